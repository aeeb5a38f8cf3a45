"""The commands and readings that need only the drive, so that diagnostics can serve them without a daemon.

A reading comes with its findings, so that a client has only to show them.
"""

from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated, Protocol, TypeVar

from pydantic import AfterValidator, Field

from sharkboard.api.endpoint import Endpoints
from sharkboard.devices.drive import Drive
from sharkboard.power.causes import judge_meter, judge_pack, judge_wear
from sharkboard.power.diagnosis import passed, skipped, warned
from sharkboard.power.ledger import pack_record
from sharkboard.power.wear import Wear
from sharkboard.protocol.chemistry import Chemistry
from sharkboard.protocol.client import Json

T = TypeVar("T")
endpoints = Endpoints()


class DriveCall(Protocol):
    def with_drive(self, work: Callable[[Drive], T]) -> T: ...


def _printable(typed: str) -> str:
    if not (name := " ".join(typed.split())).isprintable():
        raise ValueError("A name has no control characters")
    return name


PackName = Annotated[str, Field(max_length=40), AfterValidator(_printable)]


@endpoints.add("POST")
def cells(call: DriveCall, chemistry: Chemistry, name: PackName = "") -> None:
    call.with_drive(lambda drive: drive.change_cells(chemistry, name))


@endpoints.add("POST")
def trim_meter(call: DriveCall, volts: float) -> None:
    call.with_drive(lambda drive: drive.trim_meter(volts))


@endpoints.add("POST")
def new_shark(call: DriveCall) -> None:
    call.with_drive(Drive.new_shark)


@endpoints.add("GET")
def power(call: DriveCall) -> Json:
    status = call.with_drive(Drive.status)
    findings = [judge_meter(status), judge_pack(status)]
    if status.storage_problem:
        findings.append(warned("storage", "bad-storage", status.storage_problem))
    return status.model_dump(mode="json") | {"findings": list(map(asdict, findings))}


@endpoints.add("GET")
def power_history(call: DriveCall) -> Json:
    """`packs` ends with the cells in the holder. The motor's figures are corrected for the voltage."""
    history, status = call.with_drive(lambda drive: (drive.history(), drive.status()))
    record = history.motors[-1]
    wear = Wear(record)
    if status.trend.amps or status.trend.lap_seconds:
        finding = judge_wear(status) or passed("motor", "It runs as on its first runs.")
    else:
        finding = skipped("motor", "Wear shows after three weeks of play, with a meter.")
    return history.model_dump(mode="json", include={"version", "pack", "curve", "runs"}) | {
        "packs": [pack.model_dump(mode="json") for pack in (*history.packs, pack_record(history))],
        "motor": {
            "baseline": wear.baseline.model_dump(mode="json") | {"runs": len(record.baseline)},
            "weeks": [wear.corrected(week).model_dump(mode="json") for week in record.weeks],
            "trend": status.trend.model_dump(mode="json"),
            "finding": asdict(finding),
        },
    }
