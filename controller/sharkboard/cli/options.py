"""Options and questions that several commands share."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

path_option = partial(typer.Option, readable=False)
path_argument = partial(typer.Argument, readable=False)
"""The parser leaves a file's rights to the command, whose refusal has a cure."""

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]
SettingsFile = Annotated[
    Path | None, path_option("--settings", help="The settings file, instead of the usual one.")
]
Simulate = Annotated[bool, typer.Option("--simulate", help="Use the simulated table instead of the devices.")]
CameraName = Annotated[str | None, typer.Option(help="auto, usb, ribbon or a device's path.")]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same dice and simulated game.")]
Spoken = Annotated[
    str | None, typer.Option("--language", metavar="da|en", help="The language that is spoken.")
]


def typed_number(typed: str | float) -> float:
    """Takes a decimal comma too, and the unit of volts, seconds or degrees."""
    try:
        return float(str(typed).lower().rstrip("vs°").replace(",", "."))
    except ValueError:
        raise typer.BadParameter("Write a number such as 2.5.") from None


def answer_to(question: str) -> str:
    """In lower case, and empty if the input has ended."""
    print(question, end=" ", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() if sys.stdin else ""


def agreed(question: str) -> bool:
    return answer_to(f"{question} [y/N]") in ("y", "yes", "j", "ja")
