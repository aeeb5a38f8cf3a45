import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from typer.testing import CliRunner

from sharkboard.cli.main import build_app
from sharkboard.devices.power_file import read_power_file
from sharkboard.game.record import correct
from sharkboard.history.clips import Replay
from sharkboard.history.store import Store
from sharkboard.protocol import client
from sharkboard.protocol.errors import SharkboardError
from tests.daemon.night import night
from tests.full_card import full_card
from tests.history.records import play, record_of, without_camera

FORMATS = Path(__file__).parents[1] / "formats"
SAMPLES = {
    "Kitchen.json": "calibration-1.json",
    "choices.json": "choices-1.json",
    "words/v1/da/red.wav": "word-1.wav",
    "piper/voices/da_DK-x/da_DK-x.onnx": "word-1.wav",
    "simulated/choices.json": "choices-1.json",
    "history.sqlite": "history-1.sqlite",
    "phones.json": "phones-1.json",
}
SETTINGS = "# Søren's\n[camera]\ncalibration = Kitchen.json\n"


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def history(folder):
    store = Store(folder)
    return [(store.game(game["id"]), store.replays(game["id"])) for game in store.games().games]


@pytest.fixture
def run(monkeypatch):
    def run(state, *arguments):
        """A refusal is raised."""
        monkeypatch.setenv("SHARKBOARD_STATE", str(state))
        monkeypatch.setattr("sharkboard.cli.backup.exit_on_signals", lambda: None)
        monkeypatch.setenv("SHARKBOARD_SETTINGS", str(state / "etc.toml"))
        return CliRunner().invoke(
            build_app(["backup", "restore"]), map(str, arguments), catch_exceptions=False
        )

    return run


@pytest.fixture
def old(tmp_path):
    for place, sample in SAMPLES.items():
        (tmp_path / "old" / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(FORMATS / sample, tmp_path / "old" / place)
    (tmp_path / "old/etc.toml").write_text(SETTINGS, "utf-8")
    Store(tmp_path / "old").save(record_of(names={"red": "Bo"}), 7)
    return tmp_path / "old"


@pytest.fixture
def saved(run, old, tmp_path):
    assert run(old, "backup", tmp_path / "b.zip").exit_code == 0
    return tmp_path / "b.zip"


def test_an_empty_folder_gets_the_same_history_calibration_and_voices_but_no_phones(
    run, old, saved, tmp_path
):
    new = tmp_path / "new"
    assert "history (2 games)" in run(new, "restore", saved).output
    assert history(new) == history(old)
    assert history(new)[-1][1][0].jpegs
    expected = contents(old) | {"history.sqlite": (new / "history.sqlite").read_bytes()}
    del expected["phones.json"]
    assert contents(new) == expected
    assert "history (0 games)" in run(new, "restore", saved).output
    assert (history(new), (new / "replaced").exists()) == (history(old), False)


@pytest.mark.parametrize("place", ["kitchen", ""])
def test_a_backup_leaves_out_settings_that_a_restore_would_refuse(run, old, tmp_path, place):
    (old / "etc.toml").write_text(f'[camera]\ncalibration = "{place}"\n')
    made = run(old, "backup", tmp_path / "b.zip")
    assert (made.exit_code, "ends in .json" in made.output) == (3, True)
    assert "history (2 games)" in run(tmp_path / "new", "restore", tmp_path / "b.zip").output


def test_a_backup_that_leaves_something_out_replaces_no_other(run, old, saved):
    whole = saved.read_bytes()
    Store(old).path.write_bytes(b"damaged" * 1000)
    with pytest.raises(SharkboardError, match=r"Left out: .*history\.sqlite.*another name"):
        run(old, "backup", saved, "--force")
    assert saved.read_bytes() == whole


def test_a_backup_without_the_daemons_answer_replaces_no_other(run, old, saved, monkeypatch):
    def hangs():
        raise SharkboardError("The daemon does not answer.")

    monkeypatch.setattr("sharkboard.protocol.client.running_daemon", hangs)
    with pytest.raises(SharkboardError, match=r"does not answer.*another name"):
        run(old, "backup", saved, "--force")


def test_a_restore_loses_nothing_that_was_there(run, old, saved, tmp_path):
    new = tmp_path / "new"
    Store(new).save(record_of(names={"red": "Ny"}, at=1))
    Store(new).save_replays(1, [Replay("blue", 15.0, [b"new"])])
    (new / "words/v1/da").mkdir(parents=True)
    there = {
        "etc.toml": b"version = 1",
        "choices.json": b"{",
        "words/v1/da/red.wav": b"1",
        "words/v1/da/blue.wav": b"2",
    }
    for name, content in there.items():
        (new / name).write_bytes(content)
    own = history(new)
    output = run(new, "restore", saved).output
    (kept,) = (new / "replaced").iterdir()
    assert str(kept) in output
    assert "restart" in output
    assert sorted([*contents(kept).values(), (new / "words/v1/da/blue.wav").read_bytes()]) == sorted(
        there.values()
    )
    assert history(new)[-1:] == own
    assert [(game | {"id": 0}, replays) for game, replays in history(new)[:-1]] == [
        (game | {"id": 0}, replays) for game, replays in history(old)
    ]


def test_a_damaged_history_is_kept_and_gives_way(run, old, saved):
    before = history(old)
    (old / "history.sqlite").write_bytes(b"broken")
    run(old, "restore", saved)
    assert (history(old), list(contents(old / "replaced").values())) == (before, [b"broken"])


def test_a_backup_names_what_it_must_leave_out(run, old, tmp_path):
    (old / "choices.json").write_text("{")
    path = old / "history.sqlite"
    path.write_bytes(path.read_bytes().replace(b'"Bo"', b"\"Bo'"))
    result = run(old, "backup", tmp_path / "b.zip")
    assert result.exit_code == 3
    assert ("choices.json is empty" in result.output, "Game 7 is damaged" in result.output) == (True, True)
    assert "history (1 game)" in run(tmp_path / "new", "restore", tmp_path / "b.zip").output


def test_a_backup_replaces_no_file_unasked_nor_by_half_a_one(run, old, saved):
    before = saved.read_bytes()
    with pytest.raises(SharkboardError, match="exists already"):
        run(old, "backup", saved)
    with full_card(), pytest.raises(SharkboardError, match=r"ree some space"):
        run(old, "backup", saved, "--force")
    assert (saved.read_bytes(), sorted(saved.parent.iterdir())) == (before, [saved, old])


def test_a_backup_from_before_a_correction_neither_undoes_it_nor_counts_the_game_twice(run, old, saved):
    store = Store(old)
    store.save(correct(store.record(7), ("red",), True, 30, 1)[0])
    run(old, "restore", saved)
    assert [game["winner"] for game in store.games().games] == [None, "yellow"]
    assert (store.scoreboard()["games"], store.scoreboard()["draws"]) == (2, 1)


def test_a_backup_holds_the_games_that_wait_for_a_full_card(run, tmp_path, monkeypatch):
    with without_camera(tmp_path / "state/simulated") as table:
        monkeypatch.setattr(client, "ask", table.ask)
        store = table.services.history.archive.store
        monkeypatch.setattr(store, "save", lambda *_: Path("/dev/full").write_text("game"))
        play(table, "red")
        (tmp_path / "state").mkdir(exist_ok=True)
        (tmp_path / "state/etc.toml").write_text(SETTINGS)
        result = run(tmp_path / "state", "backup", tmp_path / "b.zip", "--json")
        assert (table.problems, store.games().games) == (["storage_full"], [])
        monkeypatch.delattr(store, "save")
        assert json.loads(result.stdout).items() >= {"games": 1, "notes": [], "simulated": True}.items()
        run(tmp_path / "new", "restore", tmp_path / "b.zip")
    assert history(tmp_path / "new/simulated") == history(tmp_path / "state/simulated")


def test_the_ledger_of_packs_is_carried_and_a_damaged_one_is_set_aside(run, old, tmp_path):
    shutil.copy(FORMATS / "power-1.json", old / "power.json")
    runs = read_power_file(old / "power.json").runs
    assert "cells and motor" in run(old, "backup", tmp_path / "b.zip").output
    (old / "power.json").write_text("{")
    run(old, "restore", tmp_path / "b.zip")
    assert read_power_file(old / "power.json").runs == runs
    assert list(contents(old / "replaced").values()) == [b"{"]


def test_a_words_folder_that_is_a_link_is_saved_and_restored(run, old, tmp_path):
    (old / "words").rename(tmp_path / "usb")
    (old / "words").symlink_to(tmp_path / "usb")
    run(old, "backup", tmp_path / "b.zip")
    (tmp_path / "usb/v1/da/red.wav").unlink()
    run(old, "restore", tmp_path / "b.zip")
    assert (tmp_path / "usb/v1/da/red.wav").read_bytes() == (FORMATS / "word-1.wav").read_bytes()


def test_a_backup_that_was_unpacked_and_packed_again_is_the_same(run, old, saved, tmp_path):
    shutil.unpack_archive(saved, tmp_path / "packed/b")
    for litter in ("b/.DS_Store", "b/words/Thumbs.db", "__MACOSX/b/._choices.json"):
        (tmp_path / "packed" / litter).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "packed" / litter).write_text("x")
    run(tmp_path / "new", "restore", shutil.make_archive(tmp_path / "again", "zip", tmp_path / "packed"))
    assert history(tmp_path / "new") == history(old)
    assert contents(tmp_path / "new").keys() == contents(old).keys() - {"phones.json"}


def test_a_backup_that_is_left_unpacked_is_refused_with_the_cure(run, saved, tmp_path):
    shutil.unpack_archive(saved, tmp_path / "unpacked")
    with pytest.raises(SharkboardError, match="Pack it into a zip file"):
        run(tmp_path / "new", "restore", tmp_path / "unpacked")


def test_what_a_killed_run_leaves_is_in_plain_view_and_goes_with_the_next(run, old, saved):
    left = [saved.with_name("b.zip.sharkboard-unfinished"), old / "restoring"]
    for folder in left:
        folder.mkdir()
        (folder / "history.sqlite").write_text("pictures")
    run(old, "backup", saved, "--force")
    run(old, "restore", saved)
    assert [folder for folder in left if folder.exists()] == []


def history_after(query):
    def spoil(path):
        with zipfile.ZipFile(path) as archive:
            copy = Path(archive.extract("history.sqlite", path.with_name("copy")))
        with closing(sqlite3.connect(copy)) as file, file:
            file.execute(query)
        repacked(**{"history.sqlite": copy.read_bytes()})(path)

    return spoil


def calibration_at(place):
    return repacked(**{"settings.toml": f'[camera]\ncalibration = "{place}"\n'})


def repacked(**changes):
    def spoil(path):
        with zipfile.ZipFile(path) as archive:
            members = {name: archive.read(name) for name in archive.namelist()} | changes
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in members.items():
                if content is not None:
                    archive.writestr(name, content)

    return spoil


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "cannot be read"),
        (lambda path: path.write_text("hello"), "is no Sharkboard backup"),
        (repacked(**{"sharkboard-backup.json": None}), "is no Sharkboard backup"),
        (repacked(**{"newer/sharkboard-backup.json": "{}"}), "holds 2 backups"),
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "is cut off or damaged"),
        (
            lambda path: path.write_bytes(path.read_bytes().replace(b"gentle", b"normal")),
            "is cut off or damaged",
        ),
        (repacked(**{"choices.json": None}), "is cut off or damaged"),
        (repacked(**{"sharkboard-backup.json": json.dumps({"version": 2})}), "is from a newer Sharkboard"),
        (repacked(**{"words/v1/../x.wav": ""}), "holds 'words/v1/../x.wav'"),
        (repacked(**{"history.sqlite": "x"}), "cannot be used: history.sqlite is empty, cut off or damaged"),
        (history_after("DROP TABLE games"), "cannot be used: history.sqlite"),
        (history_after(f"UPDATE sqlite_sequence SET seq = {2**63 - 1}"), "cannot be used: history.sqlite"),
        *(
            (calibration_at(place), "cannot be used")
            for place in ("history.sqlite", "phones.json", "a\\u0000")
        ),
        (repacked(**{"settings.toml": "[moter]"}), "cannot be used: settings.toml, line 1"),
    ],
)
def test_a_broken_or_foreign_file_is_refused_by_name_and_changes_nothing(run, saved, tmp_path, spoil, cause):
    spoil(saved)
    with pytest.raises(SharkboardError) as refusal:
        run(tmp_path / "new", "restore", saved)
    assert str(refusal.value).startswith(f"{saved} {cause}")
    assert list((tmp_path / "new").iterdir()) == []


@pytest.mark.process
def test_no_changed_byte_of_the_index_gives_a_part_of_a_backup(run, old, tmp_path):
    for name in ("Kitchen.json", "history.sqlite"):
        (old / name).unlink()
    run(old, "backup", saved := tmp_path / "b.zip")
    run(tmp_path / "whole", "restore", saved)
    random, good, refused = Random(0), saved.read_bytes(), 0
    for place in random.sample(range(good.index(b"PK\1\2"), len(good)), 120):
        saved.write_bytes(good[:place] + random.randbytes(1) + good[place + 1 :])
        try:
            run(new := tmp_path / str(place), "restore", saved)
            assert contents(new) == contents(tmp_path / "whole")
        except SharkboardError:
            refused += 1
            assert contents(new) == {}
    assert refused > 40


@pytest.mark.slow
def test_a_running_daemon_takes_it_up_but_not_in_a_game(run, saved, tmp_path, monkeypatch):
    new = tmp_path / "new"
    with night(folder=new) as table:
        monkeypatch.setattr(client, "ask", table.ask)
        table.ask("play")
        before = contents(new)
        with pytest.raises(SharkboardError) as refusal:
            run(new, "restore", saved)
        assert (refusal.value.kind, contents(new)) == ("busy", before)
        table.ask("stop")
        table.until_quiet()
        run(new, "restore", saved)
        assert [word["key"] for word in table.ask("words")["words"] if word["recorded"]] == ["red"]
        table.ask("choose", dice="pi", suggest_only=False, faces=[], pace="fast")
        table.play()
        assert [game["id"] for game in table.ask("history")["games"]] == [8, 7, 1]
    assert json.loads((new / "choices.json").read_bytes())["names"] == {"red": "Åse"}
