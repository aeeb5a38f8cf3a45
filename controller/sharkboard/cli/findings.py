"""How the diagnostic commands show what they found: tables, JSON and exit codes. Quick to import."""

import shutil
import sys
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import zip_longest
from typing import NamedTuple, NoReturn

from sharkboard.cli.output import ExitCode, print_json
from sharkboard.diagnostics.bench import Source
from sharkboard.power.diagnosis import Finding, Grade

EXIT_CODES = {Grade.WARNING: ExitCode.WARNING, Grade.FAULT: ExitCode.FAULT}
COLOURS = {Grade.OK: 32, Grade.SKIPPED: 90, Grade.WARNING: 33, Grade.FAULT: 31}
"""The terminal's codes for green, grey, yellow and red."""


class Result(NamedTuple):
    findings: Sequence[Finding]
    figures: Mapping[str, object] = {}
    view: str = ""
    """The same as `figures`, as text for people."""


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
        coloured = f"\x1b[{COLOURS[finding.verdict]}m{finding.verdict}\x1b[0m"
        lines.append(filled.replace(finding.verdict, coloured, 1) if sys.stdout.isatty() else filled)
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
        print("\n\n".join(filter(None, (result.view, findings_text(result.findings)))))
    sys.exit(exit_code(result.findings))
