import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sharkboard.app.wiring import open_loop
from sharkboard.devices.drive import open_drive
from sharkboard.game.commands import RefusedError, RunShark
from sharkboard.game.events import Notice
from sharkboard.power.alerts import Alert
from sharkboard.power.logbook import MAX_SAMPLES
from sharkboard.protocol.chemistry import Chemistry
from sharkboard.protocol.errors import SharkboardError
from sharkboard.settings.power import PowerSettings
from sharkboard.simulator.electrics import WIRED, Electrics, Fault
from sharkboard.simulator.simulation import Simulation
from tests.devices.filmed import FilmedElectrics
from tools.games.playing import simulated_settings
from tools.power.discharges import load_discharges

VERSION_1 = """{"version": 1,
"pack": {"chemistry": "nimh", "worn": "flat", "resting_volts": 2.4, "loaded_volts": 1.98,
  "loaded_amps": 0.2, "ohms": 0.1, "used_mah": 1800.0, "loaded_seconds": 32400.0, "mean_loaded_volts": 2.5},
"curve": [{"at": 1.7e9, "motor_seconds": 1.0, "volts": 2.8, "amps": 0.2, "percent": 100.0}],
"runs": [{"at": 1.7e9, "seconds": 60.0, "ended_by": null, "inrush_amps": 1.4, "amps": 0.2,
  "ripple_amps": 0.02, "volts": 2.6, "sag_volts": 0.05, "lap_seconds": 55.0}]}"""


class Lockstep:
    def __init__(self, **electrics):
        self.electrics, self.now = FilmedElectrics(**electrics), 0.0
        self.drive = self.electrics.drive()
        self.hold(False, 1)

    def hold(self, wanted, seconds, interval=0.05):
        notices = []
        for _ in range(round(seconds / interval)):
            self.now += interval
            self.electrics.advance(self.now)
            notices += self.drive.step(self.now, wanted, self.electrics.position)
        return notices


@pytest.mark.slow
def test_a_real_curve_through_the_mock_chip_warns_and_then_stops_the_controller(shared):
    log = next(log for log in load_discharges(shared) if log.load == 0.5)
    quicker, notices = 20, []
    with open_loop(simulated_settings(camera={"source": "none"}), Simulation(0), aloud=False) as loop:
        electrics = loop.rig.electrics

        def cell_volts():
            return float(np.interp(loop.now * quicker, log.seconds, log.cell_volts))

        electrics.measure = lambda: (2 * cell_volts(), 0.5 * electrics.pin_high)
        loop.listeners.append(
            lambda event: isinstance(event, Notice) and notices.append((event.kind, cell_volts()))
        )
        loop.submit(RunShark(590))
        while not electrics.pin_high:
            loop.step()
        while electrics.pin_high:
            loop.step()
        assert [kind for kind, _ in notices] == ["battery_low", "battery_flat"]
        assert [volts for _, volts in notices] == pytest.approx([1.035, 1.0], abs=0.011)
        again = loop.submit(RunShark(5))
        loop.step()
        with pytest.raises(RefusedError, match="spent"):
            again.result(0)


def test_a_stall_never_restarts_by_itself_and_does_not_condemn_tired_cells():
    table = Lockstep(charge=0.3)
    table.drive.arm()
    table.hold(True, 4)
    table.electrics.fault = Fault.STALL
    assert table.hold(True, 0.4) == [Alert.STALL]
    table.electrics.fault = None
    assert table.hold(True, 30) == []
    assert not table.electrics.pin_high
    assert table.drive.arm() is None
    assert table.hold(True, 5) == []
    assert table.electrics.pin_high


@pytest.mark.slow
def test_a_pack_played_to_its_end_warns_once_stops_once_and_leaves_a_bounded_curve():
    table, notices = Lockstep(charge=0.3), []
    while not table.drive.arm():
        notices += table.hold(True, 90, interval=0.3) + table.hold(False, 3, interval=0.3)
    assert notices == [Alert.BATTERY_LOW, Alert.BATTERY_FLAT]
    assert MAX_SAMPLES / 4 < len(table.drive.history().curve) <= MAX_SAMPLES


@given(st.lists(st.sampled_from(["arm", "stop", "want", "rest", "hang", None, *Fault]), max_size=25))
@pytest.mark.slow
def test_the_pin_is_high_only_when_wanted_and_armed_since_the_last_stop(orders):
    table, armed, wanted = Lockstep(), False, False
    for order in orders:
        if order == "arm":
            armed = table.drive.arm() is None or armed
        elif order == "stop":
            table.drive.stop()
            armed = False
        elif order == "hang":
            armed = armed and not table.electrics.pin_high
            table.now += 0.5
        elif order in ("want", "rest"):
            wanted = order == "want"
        else:
            table.electrics.fault = order
        armed &= not any(notice.stops for notice in table.hold(wanted, 0.5))
        assert table.electrics.pin_high == (wanted and armed)


def test_with_no_motor_and_no_meter_nothing_is_ever_wrong():
    table = Lockstep(settings=PowerSettings())
    assert table.drive.arm() is None
    assert table.hold(True, 1000, interval=1) == []
    assert not table.electrics.pin_high


def test_one_process_owns_the_devices(tmp_path):
    with open_drive(PowerSettings(), tmp_path), pytest.raises(SharkboardError, match="Another sharkboard"):
        open_drive(PowerSettings(), tmp_path).__enter__()
    with open_drive(PowerSettings(), tmp_path) as drive:
        assert not drive.running


def test_what_was_learned_outlives_the_process(tmp_path):
    (tmp_path / "power.json").write_text(VERSION_1)
    with open_drive(WIRED, tmp_path, Electrics().pins) as drive:
        assert drive.arm() is Alert.BATTERY_FLAT
        assert drive.status().normal.lap_seconds == 55
        drive.change_cells(Chemistry.LITHIUM)
    with open_drive(WIRED, tmp_path, Electrics().pins) as drive:
        assert (drive.arm(), drive.status().battery.chemistry) == (None, Chemistry.LITHIUM)


@pytest.mark.parametrize("text", ["", VERSION_1[:100], VERSION_1.replace('"version": 1', '"version": 2')])
def test_a_file_that_cannot_be_read_is_reported_and_kept(tmp_path, text):
    (tmp_path / "power.json").write_text(text)
    with open_drive(WIRED, tmp_path, Electrics().pins) as drive:
        drive.change_cells(Chemistry.NIMH)
        drive.step(time.monotonic(), False)
        assert "power.json" in drive.status().storage_problem
    assert (tmp_path / "power.json").read_text() == text
