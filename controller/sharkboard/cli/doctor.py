"""`sharkboard doctor`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from sharkboard.cli.bench import BenchOptions, with_bench_options
from sharkboard.cli.findings import Result, conclude
from sharkboard.cli.options import Force, path_option
from sharkboard.cli.output import check_output_file
from sharkboard.diagnostics.bench import Source
from sharkboard.diagnostics.checkup import check_all
from sharkboard.protocol.client import running_daemon


@with_bench_options
def doctor(
    options: BenchOptions,
    move: Annotated[bool, typer.Option("--move", help="Run the shark too, after a countdown.")] = False,
    picture: Annotated[
        Path | None,
        path_option(
            metavar="FILE",
            help="Check only the camera's aim: in this picture, or in a new one that is saved there.",
        ),
    ] = None,
    force: Force = False,
) -> None:
    """Check every part, and give the cure for each that fails."""
    as_json, simulate, fault, settings = options
    if picture:
        if move or simulate or fault:
            raise typer.BadParameter("--picture goes with none of --move, --simulate and --fault.")
        from sharkboard.diagnostics.aim import check_picture
        from sharkboard.settings.reader import load_settings

        if retake := force or not os.path.lexists(picture):
            check_output_file(picture, force=force)
        findings = check_picture(picture, load_settings(settings).camera, retake)
        if simulated := bool(retake and (daemon := running_daemon()) and daemon["simulated"]):
            print("This is a simulation: the daemon uses no real camera.", file=sys.stderr)
        conclude(Source("picture", simulated), Result(findings), as_json)
    source, findings = check_all(settings, simulate, fault, move)
    conclude(source, Result(findings), as_json)
