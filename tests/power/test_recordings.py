"""The watchdog on real measurements."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from sharkboard.diagnostics.logs.reader import read_log
from sharkboard.power import replay as replaying
from sharkboard.power.cells import CELLS
from sharkboard.power.replay import replay_log
from sharkboard.protocol.chemistry import Chemistry
from sharkboard.settings.power import BatterySettings
from tools.power.discharges import Discharge, load_discharges
from tools.power.fit_cells import fit


@pytest.fixture(scope="module")
def discharges(shared):
    return load_discharges(shared)


@pytest.mark.parametrize("with_amps", [True, False])
@pytest.mark.slow
def test_every_discharge_warns_and_stops_in_time(discharges, with_amps):
    replays = [(log, log.replay(with_amps)) for log in discharges]
    assert len(replays) == 72
    assert [(log.make, log.load, misses) for log, replay in replays if (misses := log.misses(replay))] == []
    if with_amps:
        for log, replay in replays:
            loggers_own_mah = float(log.path.read_text().splitlines()[-1].split(",")[4])
            assert replay.pack.mah == pytest.approx(loggers_own_mah, rel=0.02)
        alkaline = [(log, log.charge_error(replay)) for log, replay in replays if log.chemistry == "alkaline"]
        assert np.mean([error for _, error in alkaline]) <= 4
        assert np.mean([error for log, error in alkaline if log.held_out]) <= 4


@pytest.mark.slow
def test_rows_minutes_apart_do_as_well(discharges):
    logs = [log.thinned(8) for log in discharges]
    assert [(log.make, log.load, misses) for log in logs if (misses := log.misses(log.replay()))] == []


@pytest.mark.parametrize(("rows_on", "rows_off"), [(1, 1), (2, 2), (1, 4), (6, 4)])
def test_runs_and_rests_of_a_few_rows_do_as_well(discharges, rows_on, rows_off):
    for log in [log for log in discharges if log.held_out and log.load == 0.5][:4]:
        rows, run_seconds = [], []
        for row, volts in enumerate(2 * log.cell_volts):
            spell = [(volts, 0.5)] + [(volts + 0.25, 0.0)] * rows_off * ((row + 1) % rows_on == 0)
            rows += spell
            run_seconds += [log.seconds[row]] * len(spell)
        found = replay_log(16.0 * np.arange(len(rows)), *np.array(rows).T, BatterySettings())
        without_rests = SimpleNamespace(
            warn_at=run_seconds[round(found.warn_at / 16)],
            stop_at=run_seconds[round(found.stop_at / 16)],
            charge=[(run_seconds[round(t / 16)], percent) for t, percent in found.charge],
        )
        assert log.misses(without_rests) == []
        assert log.charge_error(without_rests) == pytest.approx(log.charge_error(log.replay()), abs=0.5)


def test_the_curves_are_those_of_the_makes_not_held_out(discharges):
    for chemistry in (Chemistry.ALKALINE, Chemistry.LITHIUM):
        for curve in (CELLS[chemistry].light, CELLS[chemistry].heavy):
            assert (curve.mah, curve.volts) == fit(discharges, chemistry, curve.amps)


def test_charge_figures_are_dense_and_use_no_later_row(discharges):
    log = discharges[2]
    whole = log.replay().charge
    assert np.diff([*(t for t, _ in whole), log.seconds[-1]]).max() <= log.seconds[-1] / 100
    cut = replace(log, seconds=log.seconds[:300], cell_volts=log.cell_volts[:300], amps=log.amps[:300])
    assert cut.replay().charge == [figure for figure in whole if figure[0] <= cut.seconds[-1]]


@pytest.mark.parametrize("amps", [0.1, 0.25, 0.5, 1.0])
@pytest.mark.parametrize("plateau", [1.2, 1.28])
def test_a_modelled_nimh_cell_warns_and_stops_in_time(amps, plateau):
    used = np.linspace(0, 1.01, 1000)
    volts = plateau + 0.15 * np.exp(-used / 0.06) - 0.07 * used**3 - 0.2 * np.exp((used - 1) / 0.025)
    log = Discharge("model", Chemistry.NIMH, used * 2.0 * 3600 / amps, volts, np.full(1000, amps))
    assert log.misses(log.replay()) == []


@pytest.mark.parametrize("chemistry", Chemistry)
@pytest.mark.parametrize("number", range(1, 6))
def test_a_real_motors_dips_are_nothing(shared, number, chemistry):
    table = np.loadtxt(
        shared / f"recordings/noisy-pack/batteryVoltage{number}.csv", delimiter=",", skiprows=1
    )
    millis, millivolts, mode = table.T[:3]
    volts = millivolts * 2.4 / np.median(millivolts[mode == 0])
    length = millis[-1] - millis[0] + 5
    seconds = np.concatenate([(millis + repeat * length) / 1000 for repeat in range(10)])
    result = replay_log(seconds, np.tile(volts, 10), seconds * np.nan, BatterySettings(chemistry=chemistry))
    assert (result.warn_at, result.stop_at) == (None, None)


@pytest.mark.slow
def test_the_loggers_own_files_are_read_whole(discharges):
    for discharge in discharges:
        log = read_log(discharge.path, cells=1)
        expected = discharge.seconds, 2 * discharge.cell_volts, discharge.amps
        np.testing.assert_allclose((log.seconds, log.volts, log.amps), expected)


@pytest.mark.slow
@pytest.mark.parametrize(("step", "rows_on"), [(0.02, 30_000), (1, 30_000), (1, 90)])
def test_pooling_steady_rows_gives_the_result_of_reading_each(monkeypatch, step, rows_on):
    rows = np.arange(30_000)
    on = rows % (rows_on + 30) < rows_on
    volts = np.interp(rows, [0, 3000, 24_000, 29_000, 30_000], [3, 2.7, 2.2, 2.0, 1.8]) + 0.15 * ~on
    log = step * rows, volts + np.random.default_rng(0).normal(0, 0.01, len(rows)), 0.25 * on
    pooled = replay_log(*log, BatterySettings())
    monkeypatch.setattr(replaying, "UNPOOLED_ROWS", len(rows))
    whole = replay_log(*log, BatterySettings())
    assert (pooled.warn_at, pooled.stop_at) == pytest.approx((whole.warn_at, whole.stop_at), rel=0.001)
    moments = np.linspace(0, whole.warn_at, 50)
    percents = [np.interp(moments, *np.array(outcome.charge).T) for outcome in (pooled, whole)]
    assert percents[0] == pytest.approx(percents[1], abs=1)


@pytest.mark.parametrize(
    ("chemistry", "usual", "dip", "rows", "amps", "verdicts"),
    [
        ("alkaline", 2.15, 2.01, 4, 0.25, (False, False)),
        ("alkaline", 2.15, 2.01, 30, 0.25, (True, False)),
        ("alkaline", 2.15, 1.8, 2, 0.25, (False, True)),
        ("alkaline", 2.4, 2.2, 2, 0.0, (True, False)),
        ("nimh", 2.45, 2.1, 12, 0.25, (True, False)),
    ],
)
def test_pooling_hides_no_dip(monkeypatch, chemistry, usual, dip, rows, amps, verdicts):
    monkeypatch.setattr(replaying, "UNPOOLED_ROWS", 100)
    monkeypatch.setattr(replaying, "POOLS", 20)
    volts = np.full(2000, usual)
    volts[1800 : 1800 + rows] = dip
    log = np.arange(2000.0), volts, np.full(2000, amps), BatterySettings(chemistry=chemistry)
    pooled = replay_log(*log)
    monkeypatch.setattr(replaying, "UNPOOLED_ROWS", 2000)
    whole = replay_log(*log)
    assert (whole.warn_at is not None, whole.stop_at is not None) == verdicts
    assert (pooled.warn_at, pooled.stop_at) == pytest.approx((whole.warn_at, whole.stop_at), abs=1)


@pytest.mark.parametrize("start", range(300, 340, 4))
def test_pooling_does_not_stretch_a_brief_dip_into_a_stop(monkeypatch, start):
    monkeypatch.setattr(replaying, "UNPOOLED_ROWS", 10)
    monkeypatch.setattr(replaying, "POOLS", 8)
    volts = np.full(450, 2.4)
    volts[start : start + 10] = 1.5
    outcome = replay_log(0.02 * np.arange(450), volts, np.full(450, 0.25), BatterySettings())
    assert (outcome.warn_at, outcome.stop_at) == (None, None)
