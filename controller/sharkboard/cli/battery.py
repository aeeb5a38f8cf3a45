"""`sharkboard battery`: the state, the ledger and the changing of the cells."""

import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, suppress
from math import inf
from pathlib import Path
from typing import Annotated

import typer

from sharkboard.cli.bench import BenchOptions, bench_command, with_bench_options
from sharkboard.cli.findings import Result, exit_code, findings_text, print_findings_json
from sharkboard.cli.options import Force, answer_to, path_option, typed_number
from sharkboard.cli.output import check_output_file
from sharkboard.cli.packs import ledger_text, pack_figures, replay
from sharkboard.diagnostics.bench import SETTLING_SECONDS, Bench
from sharkboard.diagnostics.plot import plot_volts
from sharkboard.power.alerts import CHANGING_CELLS
from sharkboard.power.diagnosis import Finding
from sharkboard.protocol.chemistry import Chemistry
from sharkboard.protocol.client import Json
from sharkboard.protocol.errors import SharkboardError
from sharkboard.settings.backlog import writing

LOAD_SECONDS = 5.0
WATCHED_SECONDS = 3600
CsvFile = Annotated[Path | None, path_option("--csv", help="Write a log that `battery replay` reads.")]

battery = typer.Typer(no_args_is_help=True, help="Show, test and change the shark's cells.")
battery.command()(replay)


@bench_command(battery, "status")
def status(bench: Bench) -> Result:
    """Show the pack's voltage, charge and games left."""
    power, findings = _measure(bench)
    return Result(findings, {"battery": power["battery"]}, pack_figures(power["battery"]))


@bench_command(battery, "test", moves=True)
def battery_test(bench: Bench) -> Result:
    """Measure the pack under load. The shark swims for five seconds, after a countdown."""
    from sharkboard.diagnostics.trial import try_motor

    _measure(bench)  # With no meter, the shark would swim for nothing.
    findings, figures = try_motor(bench, LOAD_SECONDS)
    return Result(findings, {"battery": figures["battery"]}, pack_figures(figures["battery"]))


@battery.command()
@with_bench_options
def watch(
    options: BenchOptions,
    seconds: Annotated[int | None, typer.Option(min=1, help="End after this long, not at Ctrl-C.")] = None,
    csv_file: CsvFile = None,
    force: Force = False,
) -> None:
    """Follow the pack second by second. With the daemon running, also during a game."""
    from rich.live import Live
    from rich.text import Text

    if csv_file:
        check_output_file(csv_file, force=force)
    points: deque[tuple[float, float]] = deque(maxlen=WATCHED_SECONDS)
    with options.open_bench() as bench, ExitStack() as stack:
        (power, findings), began = _measure(bench), time.monotonic()
        write = _start_log(csv_file, power["measures_current"]) if csv_file else None
        live = None if options.as_json else stack.enter_context(Live(auto_refresh=False))
        stack.enter_context(suppress(KeyboardInterrupt))
        while (t := round(time.monotonic() - began, 1)) < (seconds or inf):
            power, findings = _measure(bench)
            if (pack := power["battery"])["volts"] is not None:
                points.append((t, pack["volts"]))
                if write:
                    write(t, pack["volts"], pack["amps"])
            if live:
                parts = (plot_volts({"•": list(points)}), pack_figures(pack), findings_text(findings), "")
                live.update(Text.from_ansi("\n\n".join(parts)), refresh=True)
            else:
                print_findings_json(bench.source, findings, {"t": t, "battery": pack})
            bench.wait(1)
            time.sleep(max(began + t + 1 - time.monotonic(), 0))  # Simulated seconds take no time.
    raise typer.Exit(exit_code(findings))


@bench_command(battery, "history")
def history(bench: Bench, csv_file: CsvFile = None, force: Force = False) -> Result:
    """List every pack, and plot their voltages under load. --csv is of the cells in the holder."""
    (power, findings), records = _measure(bench), bench.ask("power_history")
    curve, packs = records["curve"], records["packs"]
    if csv_file:
        check_output_file(csv_file, force=force)
        if not curve:
            raise SharkboardError("These cells have not driven the motor yet, so there is no log to write.")
        write = _start_log(csv_file, power["measures_current"])
        for sample in curve:
            write(sample["motor_seconds"], sample["volts"], sample["amps"])
    return Result(findings, {"curve": curve, "packs": packs}, ledger_text(packs))


@bench_command(battery, "change")
def change(
    bench: Bench,
    chemistry: Annotated[
        Chemistry | None,
        typer.Argument(case_sensitive=False, help="The new cells' type. Asked for if left out."),
    ] = None,
    name: Annotated[list[str] | None, typer.Argument(help="A name for the ledger, such as the make.")] = None,
) -> Result:
    """Say that the cells are new. This closes the last pack's entry, and clears a warning or a stop."""
    print(CHANGING_CELLS, file=sys.stderr)
    while chemistry is None:
        if not (typed := answer_to(f"Which type is in now ({', '.join(Chemistry)})?")):
            raise SharkboardError("Nothing was changed. Name the type, as in `battery change alkaline`.")
        chemistry = next((kind for kind in Chemistry if kind == typed), None)
    bench.ask("cells", chemistry=chemistry, name=" ".join(name or ()))
    bench.wait(SETTLING_SECONDS)
    power, findings = _measure(bench)
    return Result(findings, {"battery": power["battery"]})


@bench_command(battery, "calibrate")
def calibrate(
    bench: Bench,
    volts: Annotated[
        float,
        typer.Argument(metavar="VOLTS", parser=typed_number, help="Across both cells, with the shark still."),
    ],
) -> Result:
    """Trim the meter to a multimeter's reading of the pack."""
    _measure(bench)
    bench.ask("trim_meter", volts=volts)
    bench.wait(SETTLING_SECONDS)
    power, findings = _measure(bench)
    return Result(findings, {"battery": power["battery"], "volts_trim": power["volts_trim"]})


def _measure(bench: Bench) -> tuple[Json, list[Finding]]:
    power = bench.ask("power")
    if power["meter"] == "none":
        raise SharkboardError(
            'This build has no meter. Wire one, and set kind = "mcp3008" or "pico" under [meter].'
        )
    return power, [Finding(**finding) for finding in power["findings"]]


def _start_log(path: Path, with_amps: bool) -> Callable[..., None]:
    """Returns a function that appends one row at once. Three decimals could be taken for thousands."""
    columns = ("seconds", "volts", "amps")[: 3 if with_amps else 2]

    def write(*row: float | None) -> None:
        cells = ("" if value is None else f"{value:.4f}" for value in row[: len(columns)])
        with writing(path), path.open("a") as file:
            print(*cells, sep=",", file=file)

    with writing(path):
        path.write_text(",".join(columns) + "\n")
    return write
