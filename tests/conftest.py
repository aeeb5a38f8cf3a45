import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings

from sharkboard.cli.main import main
from tests import prelearned

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # The workers inherit the variable.
        config.add_cleanup((folder := TemporaryDirectory()).cleanup)
        os.environ[prelearned.FOLDER_VARIABLE] = folder.name


@pytest.fixture(scope="session", autouse=True)
def tables_are_learned_once():
    prelearned.install()


@pytest.fixture(scope="session")
def shared():
    """The folder of footage and recordings beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "footage").is_dir():
        reason = "needs the footage and recordings in ../shared, which are not part of the repository"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return folder


@pytest.fixture
def refusal(monkeypatch, capfd):
    """Runs a command that must fail, and gives its one line. In this process, which saves the imports."""

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["sharkboard", *map(str, words)])
        monkeypatch.setattr("signal.signal", lambda *_: None)
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capfd.readouterr()
        assert (ended.value.code, out, err.count("\n")) == (1, "", 1), err
        return err

    return run


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the tests that use a browser, and runs them first so that no worker ends alone with one."""
    for item in items:
        if "playwright" in item.fixturenames:
            item.add_marker("browser")
    items.sort(key=lambda item: not item.get_closest_marker("browser"))


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """Tests of real processes mostly wait, so one worker more than there are cores keeps the cores busy."""
    return (yield) + 1
