"""`sharkboard motor`: run, stop and test the shark's motor, and follow it over the months."""

from typing import Annotated

import typer

from sharkboard.cli.bench import BenchOptions, bench_command, with_bench_options
from sharkboard.cli.findings import Result, conclude, figure, table
from sharkboard.cli.options import agreed, typed_number
from sharkboard.cli.packs import pack_figures
from sharkboard.cli.stop import stop_motor
from sharkboard.diagnostics.bench import SETTLING_SECONDS, TEST_SECONDS, Bench
from sharkboard.diagnostics.halt import judge_stop
from sharkboard.power.diagnosis import Finding, passed
from sharkboard.protocol.errors import SharkboardError

FIGURES = {
    "inrush_amps": ("Inrush", "{:.2f} A"),
    "amps": ("Running current", "{:.2f} A"),
    "ripple_amps": ("Ripple", "{:.2f} A"),
    "volts": ("Pack under load", "{:.2f} V"),
    "sag_volts": ("Sag", "{:.2f} V"),
    "lap_seconds": ("Lap time", "{:.1f} s"),
}

motor = typer.Typer(no_args_is_help=True, help="Run, stop and test the shark's motor.")


@motor.command()
@with_bench_options
def run(
    options: BenchOptions,
    seconds: Annotated[
        float, typer.Argument(metavar="SECONDS", parser=typed_number, help="How long the shark swims.")
    ],
) -> None:
    """Run the shark, after a countdown and under every guard."""
    from sharkboard.diagnostics.trial import try_motor
    from sharkboard.settings.reader import load_settings

    longest = load_settings(options.settings).motor.longest_run_seconds
    if not 0.1 <= seconds < longest:
        raise SharkboardError(
            f"Give at least 0.1 seconds, and fewer than motor.longest_run_seconds ({longest:g})."
        )
    with options.open_bench(moves=True) as bench:
        findings, figures = try_motor(bench, seconds)
    ran = figures["run"]
    view = f"The motor ran for {ran['seconds']:.1f} s." if ran else "The motor did not start."
    conclude(bench.source, Result(findings, {"run": ran}, view), options.as_json)


@motor.command()
@with_bench_options
def stop(options: BenchOptions) -> None:
    """Stop the shark, whoever started it."""
    if options.simulate or options.fault:
        with options.open_bench() as bench:
            conclude(bench.source, Result([judge_stop(bench.ask("power"))]), options.as_json)
    stop_motor(options.settings, options.as_json)


@bench_command(motor, "test", moves=True)
def motor_test(bench: Bench) -> Result:
    """Run the shark for eight seconds, compare it with its earlier runs, and measure the pack under load."""
    from sharkboard.diagnostics.trial import try_motor

    findings, figures = try_motor(bench, TEST_SECONDS)
    views = [pack_figures(figures["battery"])]
    if figures["run"]:
        runs = [figures[name] for name in ("run", "usual", "baseline")]
        headings = ("", "This run", f"Usual (of {runs[1]['runs']})", f"First (of {runs[2]['runs']})")
        rows = [
            (label, *(figure(run[name], form) for run in runs)) for name, (label, form) in FIGURES.items()
        ]
        views.append(table([headings, *rows]))
    return Result(findings, figures, "\n\n".join(filter(None, views)))


@bench_command(motor, "history")
def history(bench: Bench) -> Result:
    """Show lap time and current by week, corrected for the pack's voltage, beside the first healthy runs."""
    record = bench.ask("power_history")["motor"]
    finding, first = Finding(**record.pop("finding")), record["baseline"]
    rows = [["Week of", "Runs", "Lap time", "", "Current", "", "Pack"]]
    for week in (first, *record["weeks"]):
        row = [week.get("monday", "First runs"), str(week["runs"])]
        for name, form in (("lap_seconds", "{:.1f} s"), ("amps", "{:.3f} A")):
            change = (
                f"{round(100 * (week[name] / first[name] - 1)):+} %" if week[name] and first[name] else ""
            )
            row += [figure(week[name], form), "" if week is first else change]
        rows.append([*row, figure(week["volts"], "{:.2f} V")])
    return Result([finding], record, table(rows) if record["weeks"] else "This shark has not run yet.")


@bench_command(motor, "new-shark")
def new_shark(
    bench: Bench, yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False
) -> Result:
    """Say that this is another shark, or another motor. Its next runs become the baseline."""
    if not (yes or agreed("Set this shark's first runs and weeks aside, and begin anew?")):
        raise SharkboardError("Nothing was changed. To begin anew, answer yes or add --yes.")
    bench.ask("new_shark")
    bench.wait(SETTLING_SECONDS)
    unsaved = [Finding(**found) for found in bench.ask("power")["findings"] if found["part"] == "storage"]
    return Result([passed("motor", "Its next runs become the baseline."), *unsaved])
