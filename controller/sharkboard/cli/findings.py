"""What the diagnostic commands share: their options, tables, JSON and exit codes."""

import shutil
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from inspect import Signature, signature
from itertools import zip_longest
from typing import Annotated, NamedTuple, NoReturn

import typer

from sharkboard.cli.options import AsJson, SettingsFile, Simulate
from sharkboard.cli.output import ExitCode, print_json
from sharkboard.diagnostics.bench import Source, open_bench
from sharkboard.power.diagnosis import Finding, Grade
from sharkboard.simulator.faults import Fault

SimulatedFault = Annotated[
    Fault | None,
    typer.Option(
        "--fault", metavar="NAME", case_sensitive=False, help=f"With --simulate: {', '.join(Fault)}."
    ),
]
EXIT_CODES = {Grade.WARNING: ExitCode.WARNING, Grade.FAULT: ExitCode.FAULT}
COLOURS = {Grade.OK: "green", Grade.SKIPPED: "bright_black", Grade.WARNING: "yellow", Grade.FAULT: "red"}


class Result(NamedTuple):
    findings: Sequence[Finding]
    figures: Mapping[str, object] = {}
    view: str = ""
    """It shows to people what `figures` give to programs."""


Work = Callable[..., Result]


def figure(value: float | None, form: str) -> str:
    return "–" if value is None else form.format(value)


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def findings_text(findings: Sequence[Finding]) -> str:
    verdict_width = max(len(finding.verdict) for finding in findings)
    part_width = max(len(finding.part) for finding in findings)
    lines, width = [], max(shutil.get_terminal_size().columns, 50)
    for finding in findings:
        margin = f"{finding.verdict:{verdict_width}}  {finding.part:{part_width}}  "
        text = f"{finding.fault}: {finding.text}" if finding.fault else finding.text
        filled = textwrap.fill(
            text, width, initial_indent=margin, subsequent_indent=" " * len(margin), break_on_hyphens=False
        )
        lines.append(typer.style(finding.verdict, COLOURS[finding.verdict]) + filled[len(finding.verdict) :])
    return "\n".join(lines)


def print_findings_json(source: Source, findings: Sequence[Finding], figures: Mapping[str, object]) -> None:
    faults = list(dict.fromkeys(finding.fault for finding in findings if finding.fault))
    summary = {"source": source.name, "ok": not faults, "faults": faults}
    print_json({**summary, **figures, "findings": list(map(asdict, findings))}, simulated=source.simulated)


def exit_code(findings: Sequence[Finding]) -> int:
    return max(EXIT_CODES.get(finding.verdict, ExitCode.OK) for finding in findings)


def conclude(source: Source, result: Result, as_json: bool) -> NoReturn:
    if as_json:
        print_findings_json(source, result.findings, result.figures)
    else:
        typer.echo("\n\n".join(filter(None, (result.view, findings_text(result.findings)))))
    raise typer.Exit(exit_code(result.findings))


def bench_command(group: typer.Typer, name: str, moves: bool = False) -> Callable[[Work], None]:
    """Makes a command of a function that takes an open bench, and adds the options that all such share."""

    def add(work: Work) -> None:
        def command(
            as_json: AsJson = False,
            simulate: Simulate = False,
            fault: SimulatedFault = None,
            settings: SettingsFile = None,
            **own: object,
        ) -> None:
            with open_bench(settings, simulate, fault, moves) as bench:
                result = work(bench, **own)
            conclude(bench.source, result, as_json)

        (_, *own), (*shared, _) = signature(work).parameters.values(), signature(command).parameters.values()
        command.__signature__ = Signature([*own, *shared])  # type: ignore[attr-defined]
        group.command(name, help=work.__doc__)(command)

    return add
