"""Turns a report into a table that the footage's score.py reads, with people's corrections as the truth.

A call that nobody corrected is taken as right. docs/internals/reports.md says what such a truth is worth.
"""

import argparse
import json
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from sharkboard.game.record import GameRecord, Json
from sharkboard.game.round import Clock
from sharkboard.protocol.errors import SharkboardError
from sharkboard.reports.format import GamePart, KeptFrame, SetupPart
from sharkboard.reports.reader import Report
from sharkvision.calibration import save_calibration
from sharkvision.errors import VisionError
from sharkvision.frame import Frame
from sharkvision.sources.clip import ClipWriter

RATE = 15
MAX_GAP_SECONDS = 5.0
"""A pause may have lasted all night."""
NOTICING_SECONDS = 10.0
"""For so long before people marked it, a fish that the referee missed may have been eaten."""
HANDLING_SECONDS = 2.0
"""For so long before it was called, a move or a throw may have been made."""


def film_clock(frames: Sequence[KeptFrame]) -> Clock:
    """From the report's times to the film's, in which the pauses are cut short."""
    times = np.array([frame.t for frame in frames])
    shown = np.concatenate([[0], np.minimum(np.diff(times), MAX_GAP_SECONDS).cumsum()])
    return lambda t: round(float(np.interp(t, times, shown)), 3)


def write_film(frames: Iterator[Frame], clock: Clock, path: Path) -> float:
    first = Frame(0.0, next(frames).image)
    with closing(ClipWriter(path, first, RATE)) as clip:
        for frame in frames:
            clip.write(Frame(clock(frame.t), frame.image))
    return clip.seconds


def bite(event: Json, clock: Clock) -> Json:
    covered, called = event["covered_at"], event["t"]
    unseen = event["by"] == "people" and covered == called
    return {
        "fish": event["fish"],
        "t": clock(covered),
        "nearly": clock(covered - NOTICING_SECONDS * unseen),
        "clear": clock(called),
    }


def truth_of(game: GamePart, clock: Clock, seconds: float) -> Json:
    events = [event.model_dump(exclude_unset=True) for event in game.events]
    record = GameRecord("", tuple(events))
    bites, verdict = [bite(event, clock) for event in record.eaten.values()], record.verdict

    def unchecked(event: Json) -> Json:
        """Nobody corrects a move or a throw, so none is demanded, and none that was called is a fault."""
        return {"t": clock(event["t"] - HANDLING_SECONDS), "in_view": None}

    moves = [
        unchecked(event) | {"fish": event["fish"], "steps": event["steps"]}
        for event in events
        if event["event"] == "moved"
    ]
    rolls = [
        unchecked(event)
        | {"colours": sorted(event["colours"]), "lifted": clock(event["t"] + HANDLING_SECONDS)}
        for event in events
        if event["event"] == "roll" and event["by"] == "people"
    ]
    return {
        "hazards": [],
        "players": game.players,
        "shark_starts": clock(game.began),
        "moves": [move | {"lifted": move["t"]} for move in moves],
        "rolls": rolls,
        "eaten": bites,
        "winner": verdict and verdict.get("fish"),
        "decided": bites[-1]["t"] if verdict and bites else seconds,
        "unfinished": verdict is None,
        "seconds": seconds,
    }


def told(setup: SetupPart | None) -> str:
    """What a person said of the table, as options of `calibrate`."""
    if setup is None:
        return ""
    points = {"--centre ": setup.centre, "--nose ": setup.nose}
    points |= {f"--fish-at {fish}=": point for fish, point in setup.fish_at.items()}
    pointed = "".join(f" {option}{point[0]:g},{point[1]:g}" for option, point in points.items() if point)
    return f"--spaces {setup.spaces or 'auto'} --fish {','.join(setup.fish or ['auto'])}{pointed}"


def make_table(report: Report, folder: Path) -> list[str]:
    """Returns what the reader should know."""
    setup, game, board = report.manifest.setup, report.manifest.game, report.calibration
    if not (report.manifest.frames("setup") or report.manifest.frames("game")):
        raise SharkboardError(f"{report.path} holds no frames, so there is nothing to score.")
    folder.mkdir(parents=True)
    notes = []
    if setup and setup.frames:
        write_film(report.frames("setup"), film_clock(setup.frames), folder / "setup.mp4")
    else:
        (folder / "setup.mp4").touch()
        notes.append("The report has no set-up, so setup.mp4 is empty.")
    if not (game and game.frames and board):
        facts: Json = {"spaces": setup and setup.spaces, "fish": setup and setup.fish, "dice": False}
        (folder / "table.json").write_text(json.dumps(facts))
        command = f"sharkboard calibrate --video {folder / 'setup.mp4'} {told(setup)}"
        return [*notes, f"The report has no game. Try `{command}`."]
    save_calibration(board, folder / "board.json")
    facts = {"spaces": board.track.spaces, "fish": list(board.fish), "dice": board.dice is not None}
    (folder / "table.json").write_text(json.dumps(facts))
    clock = film_clock(game.frames)
    truth = truth_of(game, clock, write_film(report.frames("game"), clock, folder / "game1.mp4"))
    (folder / "game1.json").write_text(json.dumps(truth, indent=1))
    if truth["unfinished"]:
        notes.append("The game has no verdict, which score.py will count as a fault.")
    return [*notes, f"Give score.py these arguments: {shlex.join(score_arguments(folder))}"]


def score_arguments(folder: Path) -> list[str]:
    command = [sys.executable, str(Path(__file__).with_name("calibrated.py")), str(folder.resolve())]
    return ["--command", shlex.join(command), str(folder)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path, metavar="FILE.zip")
    parser.add_argument("table", type=Path, metavar="FOLDER", help="a new folder")
    args = parser.parse_args()
    try:
        print(*make_table(Report(args.report), args.table), sep="\n")
    except (SharkboardError, VisionError) as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"Cannot make {args.table}: {error.strerror}. Name a new folder.")


if __name__ == "__main__":
    main()
