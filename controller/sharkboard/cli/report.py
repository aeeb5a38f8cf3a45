"""`sharkboard report`: the last set-up and the last game in one file."""

import sys
from pathlib import Path
from typing import Annotated

from sharkboard.app.signals import exit_on_signals
from sharkboard.cli.options import AsJson, Force, path_option
from sharkboard.cli.output import check_output_file, print_json
from sharkboard.protocol import client
from sharkboard.protocol.errors import SharkboardError
from sharkboard.settings.backlog import writing
from sharkvision.files import draft_file


def report(
    out: Annotated[Path, path_option(metavar="FILE.zip", help="The file to write.")],
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Save the last set-up and game, with their frames, to show a wrong call."""
    if out.suffix.lower() != ".zip":
        raise SharkboardError(f"{out} is no zip file. Name one like wrong-call.zip.")
    check_output_file(out, force=force)
    exit_on_signals()
    kept = client.ask("report")
    with writing(out), draft_file(out) as draft, draft.open("wb") as file:
        file.writelines(client.fetch("report.zip"))
    if as_json:
        print_json({"file": str(out), **kept}, simulated=client.ask("status")["simulated"])
    else:
        print(f"Saved in {out} ({out.stat().st_size / 1e6:.1f} MB), and sent nowhere.")
        print(f"Set-up: {_extent(kept['setup'])}.\nGame: {_extent(kept['game'])}.")
    if any(part and part["frames"] for part in (kept["setup"], kept["game"])):
        warning = "The frames may show children's hands and faces. Look through them before you pass it on."
        print(warning, file=sys.stderr if as_json else sys.stdout)


def _extent(part: client.Json | None) -> str:
    if part is None:
        return "none since Sharkboard was started or the history erased"
    if not part["frames"]:
        return "only its events, since there is no camera or keep_frames was off"
    return f"{part['frames']} frames of {part['seconds']:.0f} s"
