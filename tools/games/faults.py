"""Sets off each fault that must stop a simulated game, in mid-game. Exits 1 if one is missed or misnamed."""

import argparse
import json
import sys
from typing import Any

from sharkboard.game.commands import Pause, Start
from sharkboard.power.alerts import Alert
from sharkboard.power.causes import finding_for
from sharkboard.simulator.faults import Fault
from tools.games.playing import rig_of, simulated, step_for, step_until, trips

WARNINGS = (Fault.TIRED_PACK, Fault.DRAG, Fault.DIRTY_CONTACTS, Fault.WORN_MOTOR)
STOPPING = [fault for fault in Fault if fault not in WARNINGS]
TIMEOUT_SECONDS = 12


def name_in_play(fault: Fault, seed: int, **table: Any) -> tuple[str | None, float | None]:
    """The name that the first notice to stop the motor gives the fault, and the seconds until then."""
    with simulated(seed, **table) as (loop, events):
        loop.submit(Start())
        step_until(loop, lambda: rig_of(loop).electrics.pin_high)
        step_for(loop, 10 + 0.7 * seed % 2.3)
        rig_of(loop).electrics.fault, since = fault, loop.now
        if fault is Fault.STUCK_ON:
            loop.submit(Pause())
        while loop.now < since + TIMEOUT_SECONDS:
            loop.step()
            if tripped := trips(events):
                return finding_for(Alert(tripped[0].kind)).fault, round(loop.now - since, 2)
        return None, None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shark", choices=["steady", "stepping"], default="steady")
    parser.add_argument("--runs", type=int, default=1, help="for each fault, at other points of a step")
    parser.add_argument("--undrawn", action="store_true", help="take sightings from the geometry")
    args, wrong = parser.parse_args(), False
    table = {"drawn": not args.undrawn, "simulator": {"shark": args.shark}}
    for fault in STOPPING:
        names, seconds = zip(*(name_in_play(fault, seed, **table) for seed in range(args.runs)), strict=True)
        wrong |= set(names) != {fault}
        print(json.dumps({"fault": fault, "named": names, "seconds": seconds}), flush=True)
    return int(wrong)


if __name__ == "__main__":
    sys.exit(main())
