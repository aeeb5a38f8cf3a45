"""Reports as they may reach us: packed again, cut off, swollen or foreign."""

import io
import json
import struct
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest

from sharkboard.cli.main import main
from sharkboard.cli.referee import referee
from sharkboard.game.events import Doubt, Draw, Eaten, Spared, Winner, Withdrawn
from sharkboard.game.record import GameRecord, shifted
from sharkboard.game.report import as_json
from sharkboard.protocol.errors import SharkboardError
from sharkboard.reports.footage import Footage, compress
from sharkboard.reports.format import CALIBRATION, MANIFEST, MAX_BYTES
from sharkboard.reports.reader import MAX_MEMBERS, Report
from sharkboard.reports.replay import Replay
from sharkboard.reports.writer import Contents, game_part, write_report
from sharkvision.calibration import load_calibration
from sharkvision.frame import Frame
from sharkvision.sighting import Shark, Sighting
from sharkvision.sources.video import VideoFile
from tools.reports.table import film_clock, truth_of

BOARD = load_calibration(Path(__file__).parents[1] / "formats/calibration-1.json")
ONE, TWO, THREE, *_ = BOARD.fish
FRAME = "game/00001.jpg"


def logged(*events, times=(100, 101, 102)):
    frames = [compress(Frame(t, np.zeros((48, 64, 3), np.uint8)), None) for t in times]
    header = {"t": 0, "event": "header", "fish": (ONE, TWO, THREE), "options": {"game": "classic"}}
    clock = {"t": 0, "event": "clock", "playing": True, "seconds": 0}
    stored = [shifted(one, -100) for one in map(as_json, events)]
    part = game_part(GameRecord("", (header, clock, *stored)), 100, True, Footage(MAX_BYTES, frames))
    return Contents(None, part, BOARD)


WHOLE = b"".join(write_report(logged(), [], False))
with zipfile.ZipFile(io.BytesIO(WHOLE)) as _archive:
    MEMBERS = {name: _archive.read(name) for name in _archive.namelist()}


def packed(changes, folder="", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, content in (MEMBERS | changes).items():
            if content is not None:
                archive.writestr(folder + name, content)
    return file.getvalue()


def stating(**fields):
    return packed({MANIFEST: json.dumps(json.loads(MEMBERS[MANIFEST]) | fields)})


def game_with(**fields):
    return stating(game=json.loads(MEMBERS[MANIFEST])["game"] | fields)


def placed(**fields):
    return game_with(frames=[{"t": 1, "size": [64, 48], "box": [0, 0, 64, 48]} | one for one in ({}, fields)])


HUGE_JPEG = MEMBERS[FRAME].replace(struct.pack(">BHH", 8, 48, 64), struct.pack(">BHH", 8, 30000, 30000))
BAD = {
    "empty": (lambda: b"", "no Sharkboard report"),
    "another zip": (lambda: packed({MANIFEST: None}), "no Sharkboard report"),
    "cut off": (lambda: WHOLE[:-200], "damaged"),
    "a flipped byte": (lambda: WHOLE.replace(b"JFIF", b"JFIG"), "damaged"),
    "a frame missing": (lambda: packed({FRAME: None}), "damaged"),
    "a frame that is none": (lambda: packed({FRAME: b"text"}), "damaged"),
    "a huge frame": (lambda: packed({FRAME: HUGE_JPEG}), "damaged"),
    "a huge picture": (lambda: placed(size=[60000, 60000]), "damaged"),
    "a box outside": (lambda: placed(box=[10, 0, 64, 48]), "damaged"),
    "time going back": (lambda: placed(t=0), "damaged"),
    "no time": (lambda: placed(t=float("nan")), "damaged"),
    "no colour": (lambda: game_with(players=["\x1b[2J"]), "damaged"),
    "no JSON": (lambda: packed({MANIFEST: b"[" * 100_000}), "damaged"),
    "no calibration": (lambda: packed({CALIBRATION: b"{}"}), "damaged"),
    "bzip2": (lambda: packed({}, method=zipfile.ZIP_BZIP2), "damaged"),
    "newer": (lambda: stating(version=2, game=7), "newer Sharkboard"),
    "swelling": (lambda: packed({MANIFEST: bytes(20_000_000)}), "more than any report"),
    "crowded": (lambda: packed(dict.fromkeys(map(str, range(MAX_MEMBERS)), b""), method=0), "more than any"),
    "no game": (lambda: stating(game=None), "holds no game"),
    "no frames": (lambda: game_with(frames=[]), "keep_frames"),
    "one player": (lambda: game_with(players=[ONE]), "damaged"),
    "one fish twice": (lambda: game_with(players=[ONE, ONE]), "damaged"),
    "other fish": (lambda: game_with(players=["black", "pink"]), "lacks some"),
    "other rules": (lambda: game_with(options={"dice": "cards"}), "Upgrade"),
}


@pytest.mark.parametrize("case", BAD)
@pytest.mark.slow
def test_a_bad_report_is_refused_in_one_line_before_any_frame_is_decoded(case, tmp_path, monkeypatch, capsys):
    make, cause = BAD[case]
    (path := tmp_path / "bad.ZIP").write_bytes(make())
    monkeypatch.setattr("sys.argv", ["sharkboard", "referee", str(path)])
    monkeypatch.setattr("sharkboard.cli.referee.exit_on_signals", lambda: None)
    monkeypatch.setattr("sharkboard.reports.reader.restore", lambda _: pytest.fail("decoded"))
    with pytest.raises(SystemExit, match="1"):
        main()
    out, error = capsys.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert cause in error


def test_of_a_huge_file_no_more_is_read_than_a_report_can_hold(tmp_path):
    with (path := tmp_path / "huge.zip").open("wb") as file:
        file.write(WHOLE)
        file.truncate(10 * MAX_BYTES)
    tracemalloc.start()
    try:
        with pytest.raises(SharkboardError, match="more than any report"):
            Report(path)
        assert tracemalloc.get_traced_memory()[1] < 1.1 * MAX_BYTES
    finally:
        tracemalloc.stop()


def test_a_report_that_was_unpacked_and_packed_again_is_the_same(tmp_path):
    (path := tmp_path / "again.zip").write_bytes(packed({".DS_Store": b"x"}, "sharkboard-report/"))
    assert [frame.t for frame in Report(path).frames("game")] == [0, 1, 2]


def test_fish_that_people_marked_together_are_a_draw_again():
    first, together = (
        Eaten(101, ONE, 101, "people"),
        [Eaten(105, fish, 105, "people") for fish in (TWO, THREE)],
    )
    replay = Replay(logged(first, *together).game, BOARD.track)
    events = [event for t in range(9) for event in replay.watch(Sighting(t))]
    assert events[-1] == Draw(5, (TWO, THREE))


def test_corrections_after_the_last_frame_give_the_winner_that_people_left_standing():
    in_play = [Eaten(101, ONE, 101, "people"), Eaten(102, TWO, 102, "people")]
    later = [Spared(500, TWO, "people"), Eaten(501, THREE, 501, "people")]
    replay = Replay(logged(*in_play, *later).game, BOARD.track)
    events = [event for t in range(9) for event in replay.watch(Sighting(t, Shark(0, 0, 3)))]
    assert [one.fish for one in [*events, *replay.catch_up()] if isinstance(one, Winner)] == [THREE, TWO]


def test_silence_and_playing_on_after_a_correction_fall_where_they_fell():
    doubt = [Doubt(101, ONE, "asked"), Spared(102, ONE, "silence")]
    overruled = [Eaten(103, ONE, 103, "people"), Eaten(104, TWO, 104, "people"), Spared(106, TWO, "people")]
    game = logged(*doubt, *overruled, Eaten(109, THREE, 109, "people")).game
    game.play.extend([(5.5, False), (7.0, True)])
    replay = Replay(game, BOARD.track)
    events = [event for t in range(12) for event in replay.watch(Sighting(t, Shark(0, 0, 3)))]
    assert Spared(2, ONE, "silence") in events
    assert [one for one in events if isinstance(one, Winner)] == [Winner(5, THREE), Winner(10, TWO)]


@pytest.mark.slow
def test_each_clip_that_is_named_is_saved_and_shows_the_time_before_its_call(tmp_path, monkeypatch, capsys):
    in_a_pause, at_the_end = Eaten(130, ONE, 130, "people"), Eaten(155.5, TWO, 155.5, "people")
    next_day = [Spared(9000, TWO, "people"), Eaten(9001, THREE, 9001, "people")]
    contents = logged(in_a_pause, at_the_end, *next_day, times=[*range(100, 105), *range(150, 156)])
    (path := tmp_path / "report.zip").write_bytes(b"".join(write_report(contents, [], False)))
    monkeypatch.setattr("sharkboard.cli.referee.exit_on_signals", lambda: None)
    referee(path, json_lines=True, bites=tmp_path / "bites")
    events = map(json.loads, capsys.readouterr().out.splitlines())
    (clip,) = (tmp_path / "bites").iterdir()
    assert [event.get("clip") for event in events if event["event"] == "eaten"] == [None, str(clip), None]
    assert VideoFile(clip).seconds > 3


def test_a_bite_that_is_not_called_again_is_named():
    replay = Replay(logged(Eaten(101, ONE, 100.5), Spared(102, ONE, "people")).game, BOARD.track)
    assert [event.name for t in range(4) for event in replay.watch(Sighting(t))] == ["start"]
    assert replay.differences() == [f"{ONE} was called eaten at 1.0 s, and is not now."]


def test_the_truth_is_what_people_left_standing_with_a_long_pause_cut_short():
    overruled = [Eaten(104, TWO, 103), Winner(105, THREE), Withdrawn(106), Doubt(106, TWO, "asked")]
    missed = [Spared(107, TWO, "people"), Eaten(9015, THREE, 9015, "people"), Winner(9016, TWO)]
    times = [*range(100, 111), *range(9000, 9020)]
    game = logged(Eaten(102, ONE, 101), *overruled, *missed, times=times).game
    truth = truth_of(game, film_clock(game.frames), 34)
    assert truth["eaten"] == [
        {"fish": ONE, "t": 1, "nearly": 1, "clear": 2},
        {"fish": THREE, "t": 30, "nearly": 20, "clear": 30},
    ]
    assert (truth["winner"], truth["decided"]) == (TWO, 30)
