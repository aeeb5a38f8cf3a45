"""The entry point. A small Pi is slow to import, so only what the command needs is loaded."""

import errno
import gc
import io
import os
import re
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated, NamedTuple

from sharkboard.cli.output import ExitCode
from sharkboard.protocol.errors import DISK_FULL, SharkboardError
from sharkvision.errors import VisionError

if TYPE_CHECKING:
    import typer


class Command(NamedTuple):
    module: str
    """The module in `sharkboard.cli` that has a function or a `typer.Typer` with the command's name."""
    summary: str
    """Its line in `sharkboard --help`, which imports no command."""


COMMANDS = {
    "play": Command("play", "Play one game"),
    "pause": Command("control", "Stop the shark and keep the game"),
    "resume": Command("control", "Go on with a paused game"),
    "stop": Command("control", "Stop the shark and end the game"),
    "status": Command("control", "Show the game, the shark and the cells"),
    "eaten": Command("control", "Say that a fish is eaten"),
    "spare": Command("control", "Say that a fish is not eaten"),
    "doubt": Command("control", "Stop the shark and ask about a fish"),
    "park": Command("control", "Drive the shark to a start mark"),
    "daemon": Command("daemon", "Run the table and serve the page"),
    "host": Command("host", "Play with this computer and a phone"),
    "demo": Command("demo", "Watch a simulated game"),
    "pair": Command("pair", "Let a phone or a program in"),
    "unpair": Command("pair", "Shut a phone or a program out"),
    "setup": Command("pair", "Open the set-up guide on a phone"),
    "doctor": Command("doctor", "Check every part, and name what is wrong"),
    "battery": Command("battery", "Look after the cells"),
    "motor": Command("motor", "Test, run or stop the motor"),
    "firmware": Command("firmware", "Look after the Pico"),
    "voice": Command("voice", "Install or remove the natural voice"),
    "history": Command("history", "Show, correct and export the games"),
    "backup": Command("backup", "Save all that is stored in one file"),
    "restore": Command("backup", "Bring a backup back"),
    "calibrate": Command("calibrate", "Learn a table from a film or the camera"),
    "referee": Command("referee", "Call the games in a film or the camera's view"),
    "record": Command("record", "Film a table's set-up and games"),
    "report": Command("report", "Save a file that shows a wrong call"),
}
ON_WINDOWS = ("calibrate", "referee")
NEEDS = "Linux, as on a Raspberry Pi, or macOS. On Windows, calibrate and referee work."


def main() -> None:
    # Our matrices are tiny, and idle BLAS threads spin on the cores that vision needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # The search for them reads every package.
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file's name can hold any bytes. A failed write must show while there is still time to say so.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        sys.exit(_run(sys.argv[1:]))
    except (SharkboardError, VisionError) as error:
        print(f"sharkboard: {error}", file=sys.stderr)
        sys.exit(ExitCode.FAILED)
    except OSError as error:
        if error.errno not in (*DISK_FULL, errno.EPIPE):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Or Python tries the same write again as it exits.
        if error.errno in DISK_FULL:
            print(
                f"sharkboard: The output is cut short ({error.strerror}). Free some space.", file=sys.stderr
            )
        sys.exit(ExitCode.FAILED)
    except KeyboardInterrupt:
        sys.exit(ExitCode.INTERRUPTED)


def build_app(loaded: list[str], listed: tuple[str, ...] = (), epilog: str | None = None) -> "typer.Typer":
    """The `loaded` commands can be run. The `listed` ones only appear in the help."""
    import typer

    app = typer.Typer(
        add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    show_version = typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")

    @app.callback(epilog=epilog)
    def sharkboard(version: Annotated[bool, show_version] = False) -> None:
        """Drives, watches and referees the motorised shark board game."""

    for name in listed:
        app.command(name, help=COMMANDS[name].summary)(_misplaced)
    for name in loaded:
        command = getattr(import_module(f"sharkboard.cli.{COMMANDS[name].module}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _run(words: list[str]) -> int | None:
    asked = [name for name in words[:1] if name in COMMANDS]
    posix = find_spec("fcntl") is not None  # for locks, terminals and the daemon's socket
    if asked and not posix and asked[0] not in ON_WINDOWS:
        raise SharkboardError(f"`{asked[0]}` needs {NEEDS}")
    if words in (["stop"], ["motor", "stop"]):  # Loading the parser would take longer than all the rest.
        from sharkboard.cli.stop import stop_game, stop_motor

        stop_motor() if "motor" in words else stop_game()
        return ExitCode.OK

    gc.disable()  # Modules live to the end, so searching them for garbage only slows the start.
    import typer

    try:
        if asked:
            app = build_app(asked)
        elif posix:
            app = build_app([], tuple(COMMANDS))
        else:
            app = build_app([], ON_WINDOWS, f"The other commands need {NEEDS}")
    finally:
        gc.freeze()
        gc.enable()
    try:
        exit_code: int | None = app(prog_name="sharkboard", standalone_mode=False)
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        _explain(error.format_message(), context.command_path.split()[1:] if context else asked)
        return error.exit_code
    except typer.Abort:
        return ExitCode.INTERRUPTED
    return exit_code


def _explain(message: str, asked: list[str]) -> None:
    if message.startswith("Usage:"):  # No subcommand was named, and this is the list of them.
        print(message, file=sys.stderr)
    else:
        command = " ".join(["sharkboard", *asked])
        cause = re.sub(r"not a valid int( range)?", "no whole number", " ".join(message.split()))
        stop = "" if cause.endswith((".", "?")) else "."
        print(f"sharkboard: {cause}{stop} See `{command} --help`.", file=sys.stderr)


def _misplaced() -> None:
    raise SharkboardError("Put the command right after `sharkboard`.")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"sharkboard {version('sharkboard')}")
        sys.exit(ExitCode.OK)
