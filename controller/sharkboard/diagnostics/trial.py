"""One run of the motor that a person asked for, and what it shows."""

import sys

from sharkboard.diagnostics.bench import SETTLING_SECONDS, Bench
from sharkboard.power.alerts import Alert
from sharkboard.power.causes import judge_idle_motor, judge_meter, judge_pack, judge_run
from sharkboard.power.diagnosis import Finding, warned
from sharkboard.power.guards.runaway import LATEST_ALARM_SECONDS
from sharkboard.power.values import PowerStatus
from sharkboard.protocol.client import Json
from sharkboard.protocol.errors import SharkboardError


def power_status(bench: Bench) -> PowerStatus:
    return PowerStatus.model_validate(bench.ask("power"))


def try_motor(bench: Bench, seconds: float) -> tuple[list[Finding], Json]:
    """Runs the motor, and returns findings and figures. The figure `run` is None if it did not start."""
    before = after = power_status(bench)
    baseline = bench.ask("power_history")["motor"]["baseline"]
    if before.motor == "none":
        raise SharkboardError('This build has no motor. Wire it, and set kind = "gpio" under [motor].')
    if not before.refusal:
        if not bench.source.simulated:
            print(f"Hands off: the shark swims for {seconds:g} s after the countdown.", file=sys.stderr)
        bench.run(seconds)
        bench.wait(_runaway_delay(power_status(bench)))
        after = power_status(bench)
    run = after.last_run if after.runs_ended > before.runs_ended else None
    findings = [judge_meter(after), judge_pack(after)]
    if run and after.refusal is not Alert.RUNAWAY:
        motor = judge_run(run, before.normal, after, seconds)
    elif after.refusal:
        motor = judge_idle_motor(after)
    else:
        motor = warned("motor", "stopped", "The run was stopped before it began. Try again.")
    # A run that the pack or the meter ended has been explained already.
    if motor.part == "motor" or motor.fault not in {finding.fault for finding in findings}:
        findings.append(motor)
    values = {"run": run, "usual": before.normal, "battery": after.battery}
    figures = {name: value and value.model_dump(mode="json") for name, value in values.items()}
    return findings, figures | {"baseline": baseline}


def _runaway_delay(status: PowerStatus) -> float:
    """Seconds to wait for a motor that is stuck on to be noticed. A camera needs longer than a shunt."""
    if status.measures_current:
        return SETTLING_SECONDS
    watched = status.last_run and status.last_run.lap_seconds
    return LATEST_ALARM_SECONDS if watched else 0.0
