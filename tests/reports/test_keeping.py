"""What the daemon keeps and when it lets go of it, and what may go into the file."""

import pytest

from sharkboard.game.events import Eaten, Notice, Said
from sharkboard.game.report import as_json
from sharkboard.power.diagnosis import failed, passed
from sharkboard.protocol.errors import NotFoundError
from sharkboard.reports.privacy import listed_event, listed_finding
from sharkboard.reports.reader import Report
from sharkboard.runtime.keeper import LEAD_IN_SECONDS
from sharkboard.services.reports import HALTED_SECONDS
from sharkvision.observer import Observer
from sharkvision.sighting import Sighting
from tests.daemon.night import night
from tools.reports.table import make_table


def saved(table, folder):
    (path := folder / "report.zip").write_bytes(table.fetch("report.zip"))
    return Report(path)


def test_a_failed_set_up_is_kept_until_the_history_is_erased(tmp_path):
    with night(drawn=True, calibrated=False) as table:
        table.ask("setup", action="begin")
        table.ask("setup", action="next")
        table.until(lambda: table.game.phase == "running")
        table.wait(2)
        table.ask("stop")
        table.until(lambda: table.services.setup.stage == "clear")
        report = saved(table, tmp_path)
        setup = report.manifest.setup
        assert (setup.learned, setup.fault, report.manifest.game) == (False, "stopped", None)
        assert len(setup.frames) > 10
        assert next(report.frames("setup")).image.std() > 20
        table.ask("erase_history")
        assert table.ask("report")["setup"] is None
        assert saved(table, tmp_path).manifest.setup is None
        with pytest.raises(NotFoundError):
            table.fetch("report_frame", part="setup", frame=0)


def test_a_report_holds_what_the_last_try_was_told_and_not_the_choices(tmp_path):
    with night(drawn=True, calibrated=False) as table:

        def told():
            table.until_learned()
            table.wait(0.5)
            setup = saved(table, tmp_path).manifest.setup
            return setup.spaces, setup.fish

        table.ask("setup", action="begin", auto=["spaces", "fish"])
        for _ in ("clear", "lap", "fish"):
            table.ask("setup", action="next")
            table.wait(1)
        assert told() == (None, None)
        table.ask("setup", action="retry", spaces=20, fish="red,blue")
        assert told() == (20, ("red", "blue"))
        table.ask("setup", action="retry", centre=[48, 52.5], nose=[45, 74], fish_at={"red": [31, 70]})
        told()
        advice = make_table(saved(table, tmp_path), tmp_path / "table")[-1]
        assert "--spaces 20 --fish red,blue --centre 48,52.5 --nose 45,74 --fish-at red=31,70`" in advice


@pytest.mark.slow
def test_a_pause_adds_no_frames_and_the_switch_erases_them(tmp_path):
    with night(drawn=True) as table:
        table.ask("play")
        table.until(lambda: table.game.phase == "playing")
        table.wait(1)
        table.ask("pause")
        table.wait(HALTED_SECONDS + 1)
        kept = table.ask("report")["game"]
        table.wait(2)
        assert table.ask("report")["game"] == kept
        assert kept["cropped"]
        assert 2 < saved(table, tmp_path).manifest.game.began <= LEAD_IN_SECONDS + 0.2
        table.ask("choose", keep_frames=False)
        table.ask("resume")
        table.until(lambda: table.game.phase == "playing")
        table.wait(1)
        report = saved(table, tmp_path)
        assert not report.manifest.game.frames
        assert "resumed" in [event.event for event in report.manifest.game.events]
        table.ask("stop")
        table.ask("choose", keep_frames=True)
        table.ask("play", dice="camera")
        table.until(lambda: table.game.phase == "playing")
        table.wait(1)
        last = saved(table, tmp_path).manifest.game.frames[-1]
        assert last.box == (0, 0, *last.size)
        table.ask("stop")
        table.ask("erase_history")
        assert table.ask("report")["game"] is None
        assert table.rig.frames.keeper.game is None


@pytest.mark.slow
def test_a_doubts_picture_that_a_hidden_board_held_up_is_not_taken_after_an_erase(tmp_path, monkeypatch):
    with night(drawn=True, folder=tmp_path, picture=tmp_path / "doubt.jpg") as table:
        table.ask("play")
        table.until(lambda: table.game.phase == "playing")
        with monkeypatch.context() as covered:
            covered.setattr(Observer, "see", lambda _, frame: Sighting(frame.t))
            table.ask("doubt", fish="red")
            table.ask("stop")
            table.ask("erase_history")
        table.wait(3)
        assert not table.game.blindness
        assert not (tmp_path / "doubt.jpg").exists()


def test_a_text_goes_in_only_if_it_is_listed():
    eaten = as_json(Eaten(2.0, "red", 1.0))
    assert listed_event(eaten | {"player": "Asta", "at": 1_800_000_000}) == eaten
    assert listed_event(as_json(Said(1.0, "Asta wins"))) is None
    notice = as_json(Notice(1.0, "storage", "/home/asta is full", {"path": "/home/asta", "free": 3}))
    assert listed_event(notice) == {"t": 1.0, "event": "notice", "kind": "storage", "figures": {"free": 3}}
    assert listed_finding(passed("speaker", "Asta's AirPods")).keys() == {"part", "verdict", "fault"}
    assert "text" not in listed_finding(failed("gpio", "no-gpio", "Cannot lock /home/asta/lock."))
    assert listed_finding(passed("pack", "2.9 V."))["text"] == "2.9 V."
