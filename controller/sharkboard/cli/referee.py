"""`sharkboard referee`: calls the games in a video, or in front of a camera, and drives nothing."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import cv2

from sharkboard.app.signals import exit_on_signals
from sharkboard.cli.film import from_camera, open_film, open_video, with_progress
from sharkboard.cli.options import AsJson, CameraName, Force, SettingsFile, path_argument, path_option
from sharkboard.cli.output import print_json
from sharkboard.game.events import Event, Started, Verdict
from sharkboard.game.report import as_json, commentary
from sharkboard.game.spectator import Spectator
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.paths import settings_file
from sharkboard.protocol.rules import DRAW_SECONDS
from sharkvision.calibration import load_calibration
from sharkvision.frame import Frame
from sharkvision.observer import MAX_FRAME_RATE, Observer
from sharkvision.sighting import Sighting
from sharkvision.sources.video import VideoFile

if TYPE_CHECKING:
    from sharkboard.cli.evidence import AnnotatedFilm, BiteClips

_UNDECIDED = "The film ends before a winner could be called."


def referee(
    video: Annotated[
        Path | None, path_argument(help="A video, or a report's zip file. Without one, the camera is used.")
    ] = None,
    calibration: Annotated[Path | None, path_option(help="From `sharkboard calibrate`.")] = None,
    camera: CameraName = None,
    json_lines: AsJson = False,
    annotate: Annotated[
        Path | None, path_option(metavar="OUT.mp4", help="A new video of what was seen.")
    ] = None,
    bites: Annotated[
        Path | None, path_option(metavar="DIR", help="Save a clip of each bite and doubt here.")
    ] = None,
    force: Force = False,
    settings: SettingsFile = None,
) -> None:
    """Call the moves, throws, bites and winner of each game."""
    if video and camera:
        raise SharkboardError("A video and --camera exclude each other. Give one of them.")
    if video and os.path.isdir(video):  # noqa: PTH112
        raise SharkboardError(f"{video} is a folder. Name a film in it, or pack a report into a zip file.")
    if video and annotate and annotate.resolve() == video.resolve():
        raise SharkboardError(f"{annotate} exists: it is the video itself. Give --annotate another name.")
    exit_on_signals()  # an MP4 that is not closed cannot be played
    cv2.setNumThreads(1)  # the strips are too small to gain from more
    with ExitStack() as stack:
        output = _Output(json_lines)
        if annotate or bites:
            from sharkboard.cli.evidence import AnnotatedFilm, BiteClips  # slow to import

            output.film = stack.enter_context(closing(AnnotatedFilm(annotate, force))) if annotate else None
            output.clips = stack.enter_context(closing(BiteClips(bites, force))) if bites else None
        if video and video.suffix.lower() == ".zip":
            _replay(video, calibration, output)
        elif video and calibration and not (settings or settings_file()):  # their reader is slow to import
            observer = Observer(load_calibration(calibration))
            _referee_video(open_video(video), observer, DRAW_SECONDS, output)
        else:
            from sharkboard.settings.reader import load_settings

            chosen = load_settings(settings)
            if not (calibration or os.path.lexists(chosen.camera.calibration_file)):
                raise SharkboardError("Name a board with --calibration. `sharkboard calibrate` learns one.")
            observer = Observer(load_calibration(calibration or chosen.camera.calibration_file))
            film = stack.enter_context(open_film(video, camera, chosen.camera, observer.calibration.cropped))
            if isinstance(film, VideoFile):
                _referee_video(film, observer, chosen.game.draw_seconds, output)
            else:
                print("Watching. Ctrl-C ends.", file=sys.stderr)
                spectator = Spectator(observer.calibration.track, chosen.game.draw_seconds)
                output.watch(filter(None, from_camera(film, MAX_FRAME_RATE)), observer, spectator.watch)


@dataclass
class _Output:
    json_lines: bool
    film: "AnnotatedFilm | None" = None
    clips: "BiteClips | None" = None
    found_board: bool = False
    ending: str = "No game was seen. One starts when the shark sets off with at least two fish on the board."
    """What is left to say if the film ends here."""

    def watch(
        self, frames: Iterable[Frame], observer: Observer, judge: Callable[[Sighting], list[Event]]
    ) -> None:
        for frame in frames:
            sighting = observer.see(frame)
            events = judge(sighting)
            self.found_board |= observer.view is not None
            for event in events:
                if isinstance(event, Started | Verdict):
                    self.ending = _UNDECIDED if isinstance(event, Started) else ""
                self.print(event)
            if self.film:
                self.film.add(frame, observer, sighting, events)
            if self.clips:
                self.clips.add(frame)

    def print(self, event: Event) -> None:
        clip = self.clips.begin(event) if self.clips else None
        if self.json_lines:
            print_json(as_json(event) | ({"clip": str(clip)} if clip else {}), simulated=False)
        else:
            print(f"{event.t:6.1f} s  {commentary(event)}" + (f" See {clip}" if clip else ""), flush=True)


def _referee_video(video: VideoFile, observer: Observer, draw_seconds: float, output: _Output) -> None:
    frames = video.frames(MAX_FRAME_RATE) if output.json_lines else with_progress(video, MAX_FRAME_RATE)
    spectator = Spectator(observer.calibration.track, draw_seconds)
    output.watch(frames, observer, spectator.watch)
    if not output.found_board:
        raise SharkboardError(
            f"The calibrated board is nowhere in {video.path}. Check that it is a film of that board, "
            "and not mirrored as by a selfie camera, or calibrate from a film of this one."
        )
    if output.ending and not (output.json_lines or spectator.blindness):
        print(output.ending)


def _replay(path: Path, calibration_file: Path | None, output: _Output) -> None:
    from sharkboard.reports.reader import Report  # slow to import, and a video needs neither
    from sharkboard.reports.replay import Replay

    report = Report(path)
    game = report.filmed_game()
    if (
        calibration := load_calibration(calibration_file) if calibration_file else report.calibration
    ) is None:
        raise SharkboardError(f"{path} holds no calibration. Name one with --calibration.")
    replay = Replay(game, calibration.track)
    output.watch(report.frames("game"), Observer(calibration), replay.watch)
    for event in replay.catch_up():
        output.print(event)
    print(
        *replay.differences() or ["The bites are those that were called at the table."],
        sep="\n",
        file=sys.stderr,
    )
    if game.dropped:
        print(f"The game was long, so {game.dropped} of its frames were not kept.", file=sys.stderr)
