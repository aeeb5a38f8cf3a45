"""The options that `doctor`, `motor` and `battery` share, and the bench that those open."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import wraps
from inspect import Signature, signature
from typing import Annotated, Any, NamedTuple

import typer

from sharkboard.cli.findings import Result, conclude
from sharkboard.cli.options import AsJson, SettingsFile, Simulate
from sharkboard.diagnostics.bench import Bench, open_bench
from sharkboard.simulator.faults import Fault

SimulatedFault = Annotated[
    Fault | None,
    typer.Option(
        "--fault", metavar="NAME", case_sensitive=False, help=f"With --simulate: {', '.join(Fault)}."
    ),
]


class BenchOptions(NamedTuple):
    as_json: AsJson = False
    simulate: Simulate = False
    fault: SimulatedFault = None
    settings: SettingsFile = None

    def open_bench(self, moves: bool = False) -> AbstractContextManager[Bench]:
        return open_bench(self.settings, self.simulate, self.fault, moves)


def with_bench_options(work: Callable[..., None]) -> Callable[..., None]:
    """Adds the `BenchOptions` to a command, which gets them as its first argument."""

    @wraps(work)
    def command(**given: Any) -> None:
        work(BenchOptions(*map(given.pop, BenchOptions._fields)), **given)

    _, *own = signature(work).parameters.values()
    command.__signature__ = Signature([*own, *signature(BenchOptions).parameters.values()])  # type: ignore[attr-defined]
    return command


def bench_command(
    group: typer.Typer, name: str, moves: bool = False
) -> Callable[[Callable[..., Result]], None]:
    """Makes a command of a function that takes an open bench first."""

    def add(work: Callable[..., Result]) -> None:
        @group.command(name)
        @with_bench_options
        @wraps(work)
        def command(options: BenchOptions, **own: object) -> None:
            with options.open_bench(moves) as bench:
                result = work(bench, **own)
            conclude(bench.source, result, options.as_json)

    return add
