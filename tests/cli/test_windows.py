"""The command on a Python that lacks what Windows lacks. It has not run on Windows itself.

test_referee.py calibrates and referees on this Python.
"""

import subprocess
import sys
from importlib.metadata import version

import pytest

from sharkboard.cli.main import COMMANDS, ON_WINDOWS, main

# After the "Availability" notes in Python's manual. Libraries that choose by platform are loaded first.
WINDOWS = """
import asyncio, os, select, signal, socket, subprocess, sys
for name in ("fcntl", "termios", "tty", "pty", "pwd", "grp", "resource"):
    sys.modules[name] = None
for module, names in (
    (signal, "SIGHUP SIGKILL SIGQUIT SIGTSTP SIGCONT SIGPIPE"),
    (socket, "AF_UNIX"),
    (select, "poll select"),
    (os, "O_DIRECTORY O_NOFOLLOW O_NONBLOCK O_CLOEXEC chown fchown fchmod getuid geteuid mkfifo"),
):
    for name in names.split():
        delattr(module, name)
open_anything = os.open
def open_no_folder(path, *more, **named):
    if os.path.isdir(path):
        raise PermissionError(13, "Permission denied")
    return open_anything(path, *more, **named)
os.open = open_no_folder
from sharkboard.cli.main import main
main()
"""


@pytest.fixture
def on_windows(tmp_path, monkeypatch):
    (tmp_path / "settings.toml").write_text("version = 1\n")
    monkeypatch.setenv("SHARKBOARD_SETTINGS", str(tmp_path / "settings.toml"))
    monkeypatch.setenv("SHARKBOARD_STATE", str(tmp_path))

    def run(*words):
        done = subprocess.run([sys.executable, "-c", WINDOWS, *words], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.mark.process
def test_help_lists_what_works(on_windows):
    said = on_windows("--help")
    assert all(word in said for word in (*ON_WINDOWS, "Linux"))


@pytest.mark.process
def test_version(on_windows):
    assert on_windows("--version") == f"sharkboard {version('sharkboard')}\n"


@pytest.mark.parametrize("name", sorted(COMMANDS.keys() - ON_WINDOWS))
def test_each_other_command_says_in_one_line_what_it_needs(name, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "fcntl", None)
    monkeypatch.setattr(sys, "argv", ["sharkboard", name])
    with pytest.raises(SystemExit, match="1"):
        main()
    (line,) = capsys.readouterr().err.splitlines()
    assert f"`{name}` needs Linux" in line
