"""The ledger of packs and the meter's trim, on the real drive and its file."""

import os
import shutil
import signal
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from sharkboard.api.power import power_history
from sharkboard.app.wiring import open_loop
from sharkboard.devices.drive import Drive, open_meter
from sharkboard.devices.motor import Motor
from sharkboard.devices.power_file import PowerFile, merge_power_file, read_power_file
from sharkboard.game.commands import RunShark, Start
from sharkboard.power.alerts import Alert
from sharkboard.power.causes import judge_pack
from sharkboard.power.ledger import merged
from sharkboard.power.logbook import Logbook
from sharkboard.power.values import History, Run
from sharkboard.protocol.chemistry import Chemistry
from sharkboard.protocol.errors import SharkboardError
from sharkboard.simulator.electrics import WIRED
from sharkboard.simulator.playing import play_out
from sharkboard.simulator.simulation import Simulation
from tests.devices.filmed import FilmedElectrics
from tests.full_card import by_itself, full_card
from tools.games.playing import simulated_settings

DAY = 86_400


class Table:
    def __init__(self, folder, charge=1.0):
        self.electrics, self.file, self.now = FilmedElectrics(charge=charge), PowerFile(folder), 0.0
        pins = self.electrics.pins
        self.drive = Drive(WIRED, Motor(WIRED.motor, pins), open_meter(WIRED.meter, pins), self.file)
        self.hold(False, 2)

    def hold(self, wanted, seconds):
        alerts = []
        for _ in range(round(seconds * 10)):
            self.now += 0.1
            self.electrics.advance(self.now)
            alerts += self.drive.step(self.now, wanted, self.electrics.position)
        return alerts

    def play(self, name=None, seconds=30):
        if name:
            self.drive.change_cells(Chemistry.ALKALINE, name)
            self.hold(False, 2)
        assert self.drive.arm() is None
        self.drive.count_game()
        self.hold(True, seconds)
        self.hold(False, 2)
        return self

    def close(self):
        self.drive.save()
        self.file.close()

    @property
    def records(self):
        return power_history(SimpleNamespace(with_drive=lambda work: work(self.drive)))

    @property
    def names(self):
        return [pack["name"] for pack in self.records["packs"]]


def played(times):
    logbook = Logbook(History())
    for t in times:
        logbook.add_run(Run(at=1_800_000_000 + t, seconds=30, amps=0.2))
    return logbook.history


def test_a_change_of_cells_closes_the_last_packs_entry(tmp_path):
    with closing(Table(tmp_path)) as table:
        table.play("Acme", 60).play(seconds=60)
        drawn = (1 - table.electrics.charge) * 1700
        table.play("Ørsted Max")
    with closing(Table(tmp_path)) as table:
        first, second = table.records["packs"]
    assert (first["name"], first["games"], second["name"], second["games"]) == ("Acme", 2, "Ørsted Max", 1)
    assert (first["minutes"], first["mah"]) == pytest.approx((2, drawn), rel=0.03)
    assert first["ohms"] == pytest.approx(0.33, abs=0.05)
    assert first["started"] <= first["ended"] <= second["started"]
    assert len(first["curve"]) > 10


def test_cells_that_nobody_names_get_an_entry_and_a_name_may_come_before_its_cells(tmp_path):
    with closing(Table(tmp_path, charge=0.4)) as table:
        table.play("Old").electrics.charge = 1.0
        assert table.hold(False, 2) == [Alert.FRESH_CELLS]
        table.play().electrics.charge = 0.4
        table.drive.change_cells(Chemistry.ALKALINE, "New")
        table.hold(False, 2)
        table.electrics.charge = 1.0
        assert table.hold(False, 2) == [Alert.FRESH_CELLS]
        assert table.play().names == ["Old", "", "New"]


@pytest.mark.slow
def test_games_are_counted_and_other_runs_are_not():
    with open_loop(simulated_settings(), Simulation(1, fast_start=True, drawn=False), aloud=False) as loop:
        play_out(loop, RunShark(2))
        play_out(loop, Start(("red", "blue")))
        assert loop.rig.drive.history().pack.games == 1


def test_a_voltage_that_the_named_chemistry_cannot_have_is_questioned(tmp_path):
    with closing(Table(tmp_path)) as table:
        assert judge_pack(table.drive.status()).fault is None
        table.drive.change_cells(Chemistry.NIMH)
        table.hold(False, 2)
        assert judge_pack(table.drive.status()).text.startswith("No nimh cells have 3.15 V.")


def test_what_a_release_stored_opens_with_its_pack_and_its_runs(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "formats/power-1.json", tmp_path / "power.json")
    with closing(Table(tmp_path)) as table:
        (pack,), motor = table.records["packs"], table.records["motor"]
    assert (pack["started"], pack["mah"], pack["ohms"]) == pytest.approx(
        (1798168193.172, 2.15, 0.316), abs=0.01
    )
    assert (motor["baseline"]["lap_seconds"], [week["runs"] for week in motor["weeks"]]) == (55.039, [1])


def test_the_ledger_waits_out_a_full_card(tmp_path):
    with closing(Table(tmp_path)) as table:
        table.play("First").play("Second").file.backlog.flush()
        with full_card():
            table.play("Third").file.backlog.flush()
            assert "cannot be written" in table.drive.status().storage_problem
            assert [pack.name for pack in read_power_file(table.file.path).packs] == ["First"]
        table.file.backlog.flush()
        assert by_itself(lambda: table.drive.status().storage_problem is None)
        assert [pack.name for pack in read_power_file(table.file.path).packs] == ["First", "Second"]


@pytest.mark.process
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_the_ledger_survives_a_kill(tmp_path):
    if (child := os.fork()) == 0:
        try:
            table = Table(tmp_path).play("First").play("Second", 70)
            table.file.backlog.flush()
            table.drive.save()  # The kill comes while this is being written.
        finally:
            os.kill(os.getpid(), signal.SIGKILL)
    os.waitpid(child, 0)
    with closing(Table(tmp_path)) as table:
        assert [(pack["name"], pack["games"]) for pack in table.records["packs"]] == [
            ("First", 1),
            ("Second", 1),
        ]


@pytest.mark.parametrize("card", ["new", "same"])
def test_a_restore_adds_what_is_missing_and_nothing_twice(tmp_path, card):
    backup, folder = tmp_path / "backup.json", tmp_path / "state"
    with closing(Table(folder)) as table:
        first_run = table.play("First").play("Second").drive.history().runs[0]
    (shutil.copy if card == "same" else shutil.move)(folder / "power.json", backup)
    with closing(Table(folder)) as table:
        table.play().play("Third")
        for _ in range(2):
            table.file.backlog.flush()
            merge_power_file(backup, folder / "power.json")
            table.drive.reload()
        games = [pack["games"] for pack in table.records["packs"]]
        expected = {
            "same": (["First", "Second", "Third"], [1, 2, 1]),
            "new": (["First", "Second", "", "Third"], [1] * 4),
        }
        assert (table.names, games) == expected[card]
        assert table.drive.history().motors[-1].baseline[0].at == pytest.approx(first_run.at, abs=0.001)


def test_a_trim_lasts_and_looks_like_neither_new_cells_nor_wear(tmp_path):
    with closing(Table(tmp_path, charge=0.9)) as table:
        true_volts = 1.09 * table.play("Acme").electrics.measure()[0]
        table.drive.trim_meter(true_volts)
        assert table.hold(False, 3) == []
        assert (table.play().names, table.drive.status().latest.lap_seconds) == (
            ["Acme"],
            pytest.approx(1, abs=0.02),
        )
    with closing(Table(tmp_path, charge=table.electrics.charge)) as table:
        assert table.drive.status().battery.volts == pytest.approx(true_volts, abs=0.02)


def test_a_trim_is_refused_under_load_and_beyond_a_tenth_also_in_steps(tmp_path):
    with closing(Table(tmp_path)) as table:
        table.drive.trim_meter(3.35)
        for volts in (3.55, 1.57, 0, -3.15):
            with pytest.raises(SharkboardError, match="more than 10%"):
                table.drive.trim_meter(volts)
        table.drive.arm()
        table.hold(True, 2)
        with pytest.raises(SharkboardError, match="at rest"):
            table.drive.trim_meter(3.3)


@pytest.mark.parametrize("card", ["new", "same, with its clock set back"])
def test_a_restore_leaves_the_present_shark_its_runs(tmp_path, monkeypatch, card):
    monkeypatch.setattr("time.time", lambda: at)
    at = 1_800_000_000
    with closing(Table(tmp_path)) as table:
        table.play(seconds=5)
        at += 60
        table.drive.new_shark()
        backup = table.drive.history()
    at += 600 if card == "new" else -600
    with closing(Table(tmp_path / "new" if card == "new" else tmp_path)) as table:
        table.play(seconds=5).drive.restore(backup)
        assert [run.at for run in table.drive.history().runs] == [at]
        assert [run.at for run in table.drive.history().motors[-1].baseline] == [at]


@pytest.mark.parametrize("card", ["new", "same"])
def test_a_restore_keeps_the_order_of_the_packs_when_the_clock_has_gone_back(tmp_path, monkeypatch, card):
    monkeypatch.setattr("time.time", lambda: at)
    at = 1_800_000_000
    with closing(Table(tmp_path)) as table:
        for name in ("First", "Second"):
            at -= 86_400
            table.play(name, 5)
        backup = table.drive.history()
    with closing(Table(tmp_path / "new" if card == "new" else tmp_path)) as table:
        for name in ("Third", "Fourth"):
            at -= 86_400
            table.play(name, 5)
        for _ in range(2):
            table.drive.restore(backup)
            assert table.names == ["First", "Second", "Third", "Fourth"]


@pytest.mark.parametrize("card", ["new", "same"])
def test_a_restore_keeps_the_order_of_the_runs_when_the_clock_has_gone_back(tmp_path, monkeypatch, card):
    monkeypatch.setattr("time.time", lambda: at)
    at = 1_800_000_000
    with closing(Table(tmp_path)) as table:
        backup = table.play(seconds=5).drive.history()
    at -= 600
    with closing(Table(tmp_path / "new" if card == "new" else tmp_path)) as table:
        table.play(seconds=5).drive.restore(backup)
        assert [run.at for run in table.drive.history().runs] == [at + 600, at]


@pytest.mark.parametrize("told", [False, True], ids=["backup's shark", "another shark"])
def test_a_new_card_whose_clock_is_behind_keeps_its_shark_and_its_runs(tmp_path, monkeypatch, told):
    monkeypatch.setattr("time.time", lambda: at)
    at = 1_800_000_000
    with closing(Table(tmp_path)) as table:
        table.play(seconds=5).drive.new_shark()
        backup = table.drive.history()
    at -= 600
    with closing(Table(tmp_path / "new")) as table:
        if told:
            table.drive.new_shark()
        table.play(seconds=5)
        for _ in range(2):
            table.drive.restore(backup)
            history = table.drive.history()
            assert [run.at for run in history.runs] == [at]
            baselines = [[run.at for run in motor.baseline] for motor in history.motors]
            assert baselines == [[at + 600], *[[]] * told, [at]]


def test_a_few_runs_with_an_early_date_do_not_replace_the_baseline():
    backup = played(range(0, 30 * DAY, DAY))
    assert merged(played([-DAY]), backup).motors[-1].baseline == backup.motors[-1].baseline


def test_an_old_card_takes_the_later_runs_of_its_own_shark_for_the_latest():
    own, backup = played(range(10)), played([*range(10), *range(-1, -100, -1)])
    assert merged(own, backup).runs == (*own.runs, *backup.runs)


def test_an_old_card_learns_that_its_shark_was_replaced():
    logbook = Logbook(own := played(range(10)))
    logbook.new_shark(0)
    logbook.add_run(run := Run(at=5, seconds=30, amps=0.2))
    history = merged(own, logbook.history)
    assert (history.runs, history.motors) == ((run,), logbook.history.motors)


@pytest.mark.parametrize("daemon", ["running", "stopped"])
def test_a_trim_that_a_backup_brings_looks_like_neither_new_cells_nor_wear(tmp_path, daemon):
    (backup := tmp_path / "backup.json").write_text(History(volts_trim=1.09).model_dump_json())
    table = Table(tmp_path, charge=0.9).play("Acme")
    table.drive.save()
    table.file.backlog.flush()
    merge_power_file(backup, table.file.path)
    if daemon == "running":
        table.drive.reload()
    else:
        table.file.close()
        table = Table(tmp_path, charge=table.electrics.charge)
    with closing(table):
        assert (table.hold(False, 3), table.play().names) == ([], ["Acme"])
        status = table.drive.status()
        assert (status.volts_trim, status.latest.lap_seconds) == (1.09, pytest.approx(1, abs=0.02))
