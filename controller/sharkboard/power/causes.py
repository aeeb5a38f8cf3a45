"""From figures to the name of a fault and its cure. One cause gets one name."""

from dataclasses import replace

from sharkboard.power.alerts import NEW_CELLS, Alert
from sharkboard.power.diagnosis import Finding, failed, passed, skipped, warned
from sharkboard.power.values import Normal, PackState, PowerStatus, Run
from sharkboard.power.wear import SLOW, WORN, ratio

HEAVY, WEAK = 1.35, 0.92
"""The current and the voltage of one run, as ratios to the usual, that explain a change."""
MIN_SLOWING, USUAL_SLOWING = 0.1, 0.15
"""Drag slows a lap by these fractions of the rise in current. A worn motor draws more at the same speed."""
LAP_NOISE = 0.025
"""The normal scatter of the lap time's trend. While drag could hide in it, both drag and wear are named."""
_CAUSES = {
    Alert.BATTERY_LOW: ("pack", "tired-pack"),
    Alert.BATTERY_FLAT: ("pack", "flat-pack"),
    Alert.NO_PACK: ("pack", "no-pack"),
    Alert.WRONG_VOLTAGE: ("pack", "wrong-voltage"),
    Alert.METER_LOST: ("meter", "no-meter"),
    Alert.PICO_RESET: ("meter", "pico-reset"),
    Alert.OLD_FIRMWARE: ("meter", "no-meter"),
    Alert.STALL: ("motor", "stall"),
    Alert.NOT_MOVING: ("motor", "slipping"),
    Alert.OPEN_CIRCUIT: ("motor", "switch-off"),
    Alert.RUNAWAY: ("motor", "stuck-on"),
    Alert.ERRATIC: ("motor", "erratic"),
    Alert.ERRATIC_AGAIN: ("motor", "erratic"),
    Alert.OVERTIME: ("motor", "overtime"),
    Alert.LEASE_LAPSED: ("motor", "held-up"),
}


def finding_for(alert: Alert) -> Finding:
    return (failed if alert.stops else warned)(*_CAUSES[alert], alert.advice)


def judge_meter(status: PowerStatus) -> Finding:
    if status.meter == "none":
        return skipped("meter", 'meter.kind is "none", so nothing is known of the cells.')
    if status.battery.state is PackState.NO_METER:
        return failed(*_CAUSES[Alert.METER_LOST], status.meter_problem or Alert.METER_LOST.advice)
    trimmed = f", trimmed by {status.volts_trim - 1:+.1%}" if status.volts_trim != 1 else ""
    if not status.measures_current:
        return passed(
            "meter",
            f"The {status.meter} answers{trimmed}, with volts only: resistance and inrush are unknown, "
            "the charge is rough, and only the camera sees a stall or a loose wire.",
        )
    return passed("meter", f"The {status.meter} answers{trimmed}.")


def judge_pack(status: PowerStatus) -> Finding:
    battery = status.battery
    if battery.volts is None:
        return skipped("pack", "Not measured.")
    if battery.state.alert:
        finding = finding_for(battery.state.alert)
        return replace(finding, text=f"{battery.volts:.2f} V. {finding.text}")
    if battery.wrong_type:
        cure = "Name their type with `sharkboard battery change`, or trim the meter with `battery calibrate`."
        return warned(
            "pack", "wrong-type", f"No {battery.chemistry} cells have {battery.volts:.2f} V. {cure}"
        )
    left = "" if battery.percent is None else f", about {battery.percent:.0f} % left"
    return passed("pack", f"{battery.volts:.2f} V, {battery.chemistry}{left}.")


def judge_idle_motor(status: PowerStatus) -> Finding:
    if status.motor == "none":
        return skipped("motor", 'motor.kind is "none": a person switches the shark.')
    if status.refusal is Alert.RUNAWAY:
        return finding_for(Alert.RUNAWAY)
    if status.refusal:
        return skipped("motor", "It cannot start until the fault above is put right.")
    return judge_wear(status) or skipped("motor", "Not moved. `sharkboard doctor --move` runs it.")


def judge_run(run: Run, normal: Normal, status: PowerStatus, asked_seconds: float) -> Finding:
    """`normal` is that of the runs before this one, and `status` is from after it."""
    if run.ended_by:
        return finding_for(run.ended_by)
    if run.seconds < asked_seconds - 1:
        return warned("motor", "stopped", "The run was stopped early. Try again.")
    heavier, slower = ratio(run.amps, normal.amps) or 1, ratio(run.lap_seconds, normal.lap_seconds) or 1
    if heavier >= HEAVY:
        return _drag(f"The motor draws {heavier - 1:.0%} more than usual")
    if worn := judge_wear(status):
        return worn
    if (ratio(run.volts, normal.volts) or 1) <= WEAK and slower >= SLOW:
        text = f"A lap takes {slower - 1:.0%} longer than usual, since the cells are weaker."
        if (status.latest.lap_seconds or 1) < SLOW:
            return warned("motor", "tired-pack", f"{text} For full speed use {NEW_CELLS}.")
        slower = status.latest.lap_seconds or 1
    if slower >= SLOW:
        return _slow(f"A lap takes {slower - 1:.0%} longer than usual", knows_amps=run.amps is not None)
    if run.amps is None and run.lap_seconds is None:
        if status.measures_current:
            return passed("motor", "It ran too briefly to be measured. `sharkboard motor test` runs longer.")
        return passed("motor", "It was switched on and off. With no current or lap time, only you can judge.")
    return passed(
        "motor", "It runs as usual." if normal.runs else "It runs. Later tests compare with this one."
    )


def judge_wear(status: PowerStatus) -> Finding | None:
    """Finds a rise in current or lap time over weeks. The last run must show half, so a cleaning counts."""
    amps, lap = status.trend.amps or 1, status.trend.lap_seconds
    if amps >= WORN and (status.latest.amps or 1) >= (1 + amps) / 2:
        return _drag_or_wear(amps - 1, lap - 1 if lap else None)
    if lap and lap >= SLOW and (status.latest.lap_seconds or 1) >= (1 + lap) / 2:
        found = f"At the same voltage, a lap has come to take {lap - 1:.0%} longer than on its first runs"
        return _slow(found, knows_amps=status.trend.amps is not None)
    return None


def _drag_or_wear(heavier: float, slower: float | None) -> Finding:
    found = f"The motor has come to draw {heavier:.0%} more than on its first runs"
    cure = "Clear the wheel, jaws and pivot of hair. If the current stays high, the motor is wearing out."
    if slower is not None and USUAL_SLOWING * heavier >= LAP_NOISE:
        if slower >= max(MIN_SLOWING * heavier, LAP_NOISE):
            return _drag(f"{found}, and a lap takes {slower:.0%} longer")
        if slower <= USUAL_SLOWING * heavier - LAP_NOISE:
            return warned("motor", "worn-motor", f"{found}, at the same speed. {cure}")
    return warned("motor", "drag-or-worn-motor", f"{found}. Either something drags or it is worn. {cure}")


def _drag(found: str) -> Finding:
    cure = "Clear the wheel, jaws and pivot of hair, and free the wires."
    return warned("motor", "drag", f"{found}: something drags. {cure}")


def _slow(found: str, knows_amps: bool) -> Finding:
    if knows_amps:
        cause = "Cells and current do not explain it, so the voltage is lost on the way."
        return warned("motor", "dirty-contacts", f"{found}. {cause} Clean the slip ring and the dummy cells.")
    cause = "With no current to go by, the cause cannot be told."
    return warned("motor", "slow", f"{found}. {cause} Check the cells, then for drag, then the contacts.")
