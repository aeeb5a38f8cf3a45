from dataclasses import replace
from math import exp

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sharkboard.power.alerts import Alert
from sharkboard.power.values import PackState, Reading
from sharkboard.power.watchdog import Watchdog
from sharkboard.protocol.chemistry import Chemistry
from sharkboard.settings.power import BatterySettings


class Watched:
    def __init__(self, pack=None, **settings):
        self.watchdog, self.t = Watchdog(BatterySettings(**settings), pack), 0.0

    def hold(self, volts, amps, seconds=5.0, interval=0.02):
        """With amps of None the motor runs, unmeasured."""
        notices = []
        for _ in range(round(seconds / interval)):
            self.t += interval
            notices += self.watchdog.step(self.t, Reading(volts, amps), loaded=amps != 0)
        return notices

    def wear_out(self):
        assert self.hold(2.5, 0) + self.hold(2.05, 0.3, 20) == [Alert.BATTERY_LOW]
        assert self.hold(1.95, 0.3) == [Alert.BATTERY_FLAT]
        return self


def test_a_spent_pack_is_not_cleared_by_rest_the_master_switch_or_a_restart():
    pack = Watched().wear_out()
    for volts in (2.3, 2.5, 2.7):
        assert pack.hold(volts, 0, 600, interval=1) == []
    assert pack.hold(0, 0) + pack.hold(2.72, 0) == [Alert.NO_PACK, Alert.BATTERY_FLAT]
    restarted = Watched(replace(pack.watchdog.pack))
    assert restarted.watchdog.refusal is Alert.BATTERY_FLAT
    assert restarted.hold(2.75, 0) == [Alert.BATTERY_FLAT]


@pytest.mark.parametrize("volts", [3.2, 2.85, 3.55], ids=["alkaline", "nimh", "lithium"])
def test_b3_new_cells_are_noticed_and_their_type_is_asked_for(volts):
    pack = Watched().wear_out()
    pack.hold(2.4, 0)
    assert pack.hold(0, 0) + pack.hold(volts, 0) == [Alert.NO_PACK, Alert.FRESH_CELLS]
    assert pack.watchdog.refusal is None
    assert "battery change" in Alert.FRESH_CELLS.advice


def test_a_persons_word_sets_the_type_and_clears_the_stop():
    pack = Watched().wear_out()
    pack.watchdog.change_cells(Chemistry.NIMH)
    assert pack.hold(2.6, 0) == []
    assert (pack.watchdog.status().chemistry, pack.watchdog.refusal) == (Chemistry.NIMH, None)


def warned():
    pack = Watched()
    assert pack.hold(2.6, 0) + pack.hold(2.3, 0.25, 9000, interval=1) == []
    assert pack.hold(2.05, 0.25, 600, interval=1) + pack.hold(2.4, 0) == [Alert.BATTERY_LOW]
    return pack


@pytest.mark.parametrize("restarted", [False, True])
@pytest.mark.parametrize("amps", [0.25, None])
def test_half_used_cells_lose_the_old_packs_warning_by_running_well(restarted, amps):
    pack = Watched(replace(warned().watchdog.pack)) if restarted else warned()
    if not restarted:
        pack.hold(0, 0)
    pack.hold(2.65, 0)
    for _ in range(4):
        assert pack.hold(2.33, amps, 90, interval=0.1) + pack.hold(2.6, 0) == []
    status = pack.watchdog.status()
    assert (status.state, pack.watchdog.pack.worn) == (PackState.GOOD, PackState.GOOD)
    assert 20 < status.percent < 60
    assert pack.hold(2.05, amps, 600, interval=1) == [Alert.BATTERY_LOW]


def test_a_low_pack_that_has_recovered_overnight_keeps_its_warning():
    pack = warned()
    pack.hold(0, 0)
    pack.hold(2.65, 0)
    for second in range(900):
        assert pack.hold(2.05 + 0.4 * exp(-second / 180), 0.25, 1, interval=0.1) == []
        assert pack.watchdog.state is PackState.LOW


def test_cells_that_were_never_disconnected_keep_their_warning():
    pack = warned()
    assert pack.hold(2.33, 0.25, 900, interval=1) == []
    assert pack.watchdog.state is PackState.LOW


def test_cells_that_dip_to_the_stop_level_at_each_step_keep_their_warning():
    pack = warned()
    pack.hold(0, 0)
    pack.hold(2.6, 0)
    for _ in range(150):
        pack.hold(2.45, 0.15, 3, interval=0.1)
        pack.hold(1.98, 0.6, 0.6, interval=0.1)
        assert pack.watchdog.state is PackState.LOW


def test_running_well_never_lifts_a_stop():
    pack = Watched().wear_out()
    pack.hold(0, 0)
    pack.hold(2.65, 0)
    pack.hold(2.4, 0.25, 900, interval=1)
    assert pack.watchdog.refusal is Alert.BATTERY_FLAT


def test_older_cells_do_not_inherit_the_charge_of_newer_ones():
    pack = Watched()
    pack.hold(3.0, 0.2)
    pack.hold(0, 0)
    pack.hold(2.45, 0)
    assert pack.watchdog.status().percent < 40


@pytest.mark.parametrize(
    ("volts", "state"),
    [
        (1.9, PackState.FLAT),
        (0.01, PackState.NO_PACK),
        (1.55, PackState.WRONG_VOLTAGE),
        (4.6, PackState.WRONG_VOLTAGE),
    ],
)
def test_each_trouble_has_its_own_name_and_refuses_a_start(volts, state):
    pack = Watched()
    assert pack.hold(volts, 0) == [state.alert]
    assert pack.watchdog.refusal is state.alert


def test_a_pack_switched_off_while_running_is_missing_not_flat():
    pack = Watched()
    pack.hold(2.8, 0.2)
    assert pack.hold(1.2, 0.1, 0.1) + pack.hold(0, 0) == [Alert.NO_PACK]
    assert pack.hold(2.9, 0) == []
    assert pack.watchdog.refusal is None


@pytest.mark.parametrize("interval", [0.001, 0.02, 0.05, 0.094, 0.1])
@pytest.mark.parametrize("volts", [1.95, 1.2, 0.0])
def test_a_collapse_stops_within_a_second(interval, volts):
    for before in (2.0, 2.03, 2.06, 2.1):
        pack = Watched()
        pack.hold(2.6, None, before, interval)
        assert any(notice.stops for notice in pack.hold(volts, None, 1.0 - interval / 2, interval))


@pytest.mark.parametrize("interval", [0.001, 0.02, 0.1, 1, 16, 300])
@pytest.mark.parametrize("glitch", [0.0, 1.5])
@pytest.mark.parametrize("rows_before", [0, 1, 50])
def test_a_lone_low_reading_is_nothing(interval, glitch, rows_before):
    pack = Watched()
    notices = pack.hold(2.4, None, rows_before * interval, interval) + pack.hold(
        glitch, None, interval, interval
    )
    assert notices + pack.hold(2.4, None, max(5, 5 * interval), interval) == []


@pytest.mark.parametrize("interval", [1, 16, 60, 120])
def test_a_row_that_catches_an_inrush_does_not_condemn_a_sound_pack(interval):
    pack = Watched()
    notices = pack.hold(2.3, 0.3, 20 * interval, interval) + pack.hold(1.9, 0.3, interval, interval)
    assert notices + pack.hold(2.3, 0.3, 20 * interval, interval) == []


def test_lone_zeros_do_not_add_up_to_a_missing_pack():
    pack = Watched()
    assert [pack.hold(2.6, 0.3, 30, interval=10) + pack.hold(0, 0, 10, interval=10) for _ in range(5)] == [
        []
    ] * 5


def test_a_slow_log_that_touches_the_stop_level_warns_and_stops_once_it_stays_there():
    pack = Watched()
    assert pack.hold(2.2, 0.3, 9000, interval=5) == []
    assert pack.hold(1.99, 0.3, 10, interval=5) + pack.hold(2.2, 0.3, 60, interval=5) == [Alert.BATTERY_LOW]
    assert pack.hold(1.99, 0.3, 180, interval=5) == [Alert.BATTERY_FLAT]


def test_a_short_rest_after_a_heavy_load_is_no_warning():
    pack = Watched()
    assert pack.hold(2.15, 0.5) + pack.hold(2.24, 0) == []
    assert pack.hold(2.12, 0) == [Alert.BATTERY_LOW]


def test_the_short_runs_of_the_gentle_pace_are_counted_in_full():
    pack = Watched()
    for _ in range(100):
        pack.hold(3.0, 0.36, 1.5)
        pack.hold(3.1, 0, 2)
    assert pack.watchdog.pack.used_mah == pytest.approx(15, rel=0.01)


def test_inrush_after_a_slow_idle_is_nothing():
    pack = Watched()
    assert pack.hold(2.5, 0, 10, interval=1) + pack.hold(1.5, 1.0, 0.25) + pack.hold(2.3, 0.2) == []


def test_without_current_a_strong_pack_that_gives_way_is_a_stall():
    pack = Watched()
    for t in range(10):
        pack.watchdog.step(t - 10, Reading(3.0), loaded=False)
    assert pack.hold(1.9, None, 0.8) == [Alert.STALL]
    assert pack.watchdog.refusal is None


def test_resistance_and_games_left_allow_for_the_load():
    light, heavy = Watched(), Watched()
    for pack, amps in ((light, 0.1), (heavy, 0.5)):
        pack.hold(3.1, 0)
        pack.hold(3.1 - 0.4 * amps, amps)
        assert pack.watchdog.status().ohms == pytest.approx(0.4)
    assert light.watchdog.status().games_left == pytest.approx(21.9 * 3600 / 90, rel=0.05)
    assert heavy.watchdog.status().games_left == pytest.approx(1.8 * 3600 / 90, rel=0.05)


def test_the_levels_can_be_set():
    pack = Watched(warn_volts=2.6, stop_volts=2.4)
    assert pack.hold(2.55, 0.2) + pack.hold(2.35, 0.2) == [Alert.BATTERY_LOW, Alert.BATTERY_FLAT]


@given(
    st.sampled_from(Chemistry),
    st.lists(st.tuples(st.floats(0, 400), st.floats(-1, 7), st.none() | st.floats(0, 9)), max_size=40),
)
def test_any_readings_give_a_charge_in_range(chemistry, rows):
    watchdog, t = Watchdog(BatterySettings(chemistry=chemistry)), 0.0
    for gap, volts, amps in rows:
        t += gap
        watchdog.step(t, Reading(volts, amps), loaded=amps != 0)
        assert 0 <= (watchdog.status().percent or 0) <= 100
