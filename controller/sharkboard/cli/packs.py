"""Packs as a terminal shows them, and `battery replay`, which gives the ledger's line for a log."""

import string
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from sharkboard.cli.findings import figure, table
from sharkboard.cli.options import AsJson, SettingsFile, path_argument
from sharkboard.cli.output import ExitCode, print_json
from sharkboard.diagnostics.plot import duration, plot_volts
from sharkboard.protocol.chemistry import Chemistry
from sharkboard.protocol.client import Json
from sharkboard.protocol.errors import SharkboardError

MARKS = "123456789" + string.ascii_letters
HEADINGS = ("", "Name", "Type", "From", "To", "Minutes", "Games", "mAh", "Ω")


def pack_figures(pack: Json) -> str:
    if pack["percent"] is None:
        return ""
    full = round(pack["percent"] / 5)
    load = "" if pack["loaded_amps"] is None else f" at {pack['loaded_amps']:.2f} A"
    return table(
        [
            ("Charge", f"{'█' * full}{'░' * (20 - full)} {pack['percent']:.0f} %"),
            ("Games left", figure(pack["games_left"], "about {}")),
            ("At rest", figure(pack["resting_volts"], "{:.2f} V")),
            ("Under load", figure(pack["loaded_volts"], "{:.2f} V") + load),
            ("Resistance", figure(pack["ohms"], "{:.2f} Ω")),
        ]
    )


def ledger_text(packs: Sequence[Json], more: Sequence[Sequence[str]] = ()) -> str:
    """The curves, and a line for each pack. `more` has further columns: their headings, then each pack's."""
    rows, curves = [HEADINGS], {}
    for number, pack in enumerate(packs):
        mark = MARKS[number % len(MARKS)]
        curves[mark] = pack["curve"]
        dates = (_date(pack["started"]), _date(pack["ended"]))
        use = (f"{pack['minutes']:.0f}", str(pack["games"]), figure(pack["mah"], "{:.0f}"))
        rows.append(
            (mark, pack["name"] or "–", pack["chemistry"], *dates, *use, figure(pack["ohms"], "{:.2f}"))
        )
    lines = table([(*row, *(more[number] if more else ())) for number, row in enumerate(rows)])
    return f"{plot_volts(curves)}\n\n{lines}".lstrip("\n")


def replay(
    logs: Annotated[list[Path], path_argument(help="CSV: time, volts of the pack, optionally amps.")],
    chemistry: Annotated[
        Chemistry | None, typer.Option(case_sensitive=False, help="By default that of the settings.")
    ] = None,
    one_cell: Annotated[
        bool, typer.Option("--one-cell", help="The volts are of one cell: double them.")
    ] = False,
    as_json: AsJson = False,
    settings: SettingsFile = None,
) -> None:
    """Run logs through the watchdog of live play, and compare their packs."""
    from sharkboard.diagnostics.logs.reader import read_log
    from sharkboard.power.replay import replay_log
    from sharkboard.settings.reader import load_settings

    limits = load_settings(settings).battery
    limits = limits.model_copy(update={"chemistry": chemistry or limits.chemistry})
    results = []
    for path in logs:
        try:
            log = read_log(path, cells=1 if one_cell else 2)
        except SharkboardError as error:
            print(f"sharkboard: {error}", file=sys.stderr)
            continue
        result = replay_log(log.seconds, log.volts, log.amps, limits).model_dump(mode="json")
        result["pack"] |= {"name": str(path), "started": log.started, "ended": log.ended}
        if result["wrong_type"]:
            log.notes.append(f"No {limits.chemistry} cells have {log.volts.max():.2f} V. Check --chemistry.")
        for note in log.notes:
            print(f"{path}: {note}" if len(logs) > 1 else note, file=sys.stderr)
        results.append(result)
        if as_json:
            print_json(result | {"notes": log.notes}, simulated=False)
    if results and not as_json:
        print(_results_text(results))
    if len(results) < len(logs):
        raise typer.Exit(ExitCode.FAILED)


def _results_text(results: Sequence[Json]) -> str:
    packs, verdicts = [result["pack"] for result in results], [("Warning", "Stop", "Charge")]
    for result in results:
        rough = "" if result["pack"]["mah"] or not result["pack"]["minutes"] else " (rough, without amps)"
        charge = f"{result['charge'][-1][1]:.0f} % at the end{rough}"
        verdicts.append((_moment(result["warn_at"]), _moment(result["stop_at"]), charge))
    if len(results) > 1:
        return ledger_text(packs, verdicts)
    return f"{ledger_text(packs)}\n\n{table(list(zip(*verdicts, strict=True)))}"


def _moment(t: float | None) -> str:
    return "none" if t is None else f"at {t:.10g} s ({duration(t)})"


def _date(at: float | None) -> str:
    return "–" if at is None else time.strftime("%Y-%m-%d", time.localtime(at))
