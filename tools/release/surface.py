"""Prints every command, flag and setting of the `sharkboard` that Python finds, with its default."""

import json
from collections.abc import Iterator
from typing import Any

import typer

from sharkboard.cli.main import COMMANDS, build_app
from sharkboard.settings.sections import Settings


def flags(command: Any, line: str) -> Iterator[str]:
    yield line
    for place, parameter in enumerate(command.params):
        names = parameter.opts + parameter.secondary_opts
        for name in names if parameter.param_type_name == "option" else [f"argument {place}"]:
            yield f"{line} {name}"
            if not parameter.required:
                yield f"{line} {name} may be left out"
    for name, inner in getattr(command, "commands", {}).items():
        yield from flags(inner, f"{line} {name}")


def settings(values: dict[str, Any], path: str) -> Iterator[str]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from settings(value, f"{path}{key}.")
        else:
            yield f"{path}{key} = {value}"


if __name__ == "__main__":
    program = typer.main.get_command(build_app(list(COMMANDS)))
    print(json.dumps([*flags(program, "sharkboard"), *settings(Settings().model_dump(mode="json"), "")]))
