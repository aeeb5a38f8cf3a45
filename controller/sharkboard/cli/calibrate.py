"""`sharkboard calibrate`: learns a table from its set-up, or corrects what was learned."""

import os
import re
import sys
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import cv2
import typer
from pydantic import Field, FiniteFloat, TypeAdapter, ValidationError

from sharkboard.cli.film import from_camera, open_film, with_progress
from sharkboard.cli.options import AsJson, CameraName, Force, SettingsFile, path_option, typed_number
from sharkboard.cli.output import check_output_file, show
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.languages import colour_named, colours_named, split_list
from sharkboard.protocol.requests import Correction, Degrees, Percent, Point
from sharkboard.services.setup.corrections import apply_correction
from sharkboard.settings.backlog import writing
from sharkboard.settings.reader import load_settings
from sharkboard.settings.sections import Settings
from sharkvision import learning
from sharkvision.calibration import Calibration, load_calibration, save_calibration
from sharkvision.frame import Array, Frame
from sharkvision.learning import Pointers, SetupError
from sharkvision.learning.keyframes import PER_SECOND
from sharkvision.learning.quality import assess
from sharkvision.overlay import draw_calibration
from sharkvision.sources.video import VideoFile

AUTO = "auto"
# For each option with several values: their types, and how to describe them to a person.
_FORMS: dict[str, tuple[Any, str]] = {
    "--spaces": (tuple[int], f"a whole number, like 24, or {AUTO}"),
    "--centre": (Point, "two numbers from 0 to 100, like 48,52"),
    "--nose": (Point, "two numbers from 0 to 100, like 45,74"),
    "--fish-at": (tuple[str, Percent, Percent], "a colour and two numbers from 0 to 100, like red=31,70"),
    "--track": (tuple[FiniteFloat, FiniteFloat], "numbers for the two radii, like 0.72,1.35"),
    "--dividers": (Annotated[list[Degrees], Field(min_length=1)], "numbers of degrees, like 338,351,5"),
    "--starts": (tuple[str, Annotated[int, Field(ge=0, le=999)]], "colours and spaces, like red=5,blue=6"),
}


def _in_panel(panel: str, metavar: str, text: str, **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel=panel, **more)


_correction = partial(_in_panel, "Corrections")
_pointer = partial(_in_panel, "After a failure, in percent of its picture from the left and the top")


def calibrate(
    video: Annotated[
        Path | None, path_option(help="A film of the set-up. Without it, the camera is used.")
    ] = None,
    camera: CameraName = None,
    spaces: Annotated[
        str, typer.Option(metavar="NUMBER", help="The number of spaces round the track. auto counts them.")
    ] = AUTO,
    fish: Annotated[
        str, typer.Option(help="The colours, as in red,yellow,green,blue. auto names them.")
    ] = AUTO,
    out: Annotated[Path | None, path_option(help="Where to save it, if not where the daemon looks.")] = None,
    picture: Annotated[Path | None, path_option(help="Draw what was understood, as .jpg or .png.")] = None,
    centre: Annotated[str | None, _pointer("X,Y", "The peg that the shark swims round.")] = None,
    nose: Annotated[str | None, _pointer("X,Y", "The front of the shark's mouth.")] = None,
    fish_at: Annotated[list[str] | None, _pointer("COLOUR=X,Y", "A fish. Give it once for each.")] = None,
    change: Annotated[
        Path | None, _correction("FILE", "Correct this calibration instead of learning anew.")
    ] = None,
    track: Annotated[str | None, _correction("INNER,OUTER", "The radii of the track.")] = None,
    dividers: Annotated[
        str | None, _correction("DEGREES,...", "The lines between spaces, start line first.")
    ] = None,
    mouth: Annotated[
        float | None,
        _correction("DEGREES", "How far the mouth lies ahead of its learned outline.", parser=typed_number),
    ] = None,
    starts: Annotated[str | None, _correction("COLOUR=SPACE,...", "The start spaces of fish.")] = None,
    force: Force = False,
    as_json: AsJson = False,
    settings: SettingsFile = None,
) -> None:
    """Learn the board, shark, fish and dice from one lap of the shark."""
    chosen = load_settings(settings)
    if sum(source is not None for source in (video, camera, change)) > 1:
        raise SharkboardError("--video, --camera and --change exclude each other. Give one of them.")
    count = None if _is_auto(spaces) else _parse("--spaces", spaces)[0]
    colours = None if _is_auto(fish) else colours_named(fish)
    if change and (count, colours) != (None, None):
        raise SharkboardError(
            "--change keeps the spaces and the fish. Correct spaces with --dividers, or calibrate anew."
        )
    pointers = _pointers(centre, nose, fish_at or [], video)
    if picture and picture.suffix.lower() not in (".jpg", ".jpeg", ".png"):
        raise SharkboardError(f"Cannot draw {picture}. Use a name that ends in .jpg or .png.")
    is_corrected = any(value is not None for value in (track, dividers, mouth, starts))
    if is_corrected and not (video or change):  # the numbers are from another set-up's picture
        raise SharkboardError(
            f"A correction needs a saved calibration. Add --change {chosen.camera.calibration_file}."
        )
    radii, lines, homes = _parse("--track", track), _parse("--dividers", dividers), _starts(starts)
    saved = load_calibration(change) if change else None
    saves = is_corrected or out is not None or saved is None
    out = out or change or chosen.camera.calibration_file
    # Now, and not after a set-up that would have to be filmed again.
    if saves:
        _check_out(out, video=video, picture=picture)
        _require_place("--out", out, force=force or out in (change, chosen.camera.calibration_file))
    if picture:
        _require_place("--picture", picture, force=force)

    try:
        learned = saved or _learn(video, camera, count, colours, pointers, chosen)
    except SetupError as error:
        raise SharkboardError(f"{error}{_show_failure(error, picture, rescuable=bool(video))}") from error
    asked = Correction.model_construct(radii=radii, dividers=lines, mouth_shift=mouth, starts=homes)
    calibration = apply_correction(learned, asked)
    if saves:
        save_calibration(calibration, out)
    if picture:
        _write(draw_calibration(calibration), picture)
    _show(calibration, out if saves else None, picture, as_json)


def _show(calibration: Calibration, saved: Path | None, picture: Path | None, as_json: bool) -> None:
    spaces, clockwise, remarks = len(calibration.dividers), calibration.direction == 1, assess(calibration)
    fish = ", ".join(f"{colour} on space {piece.start}" for colour, piece in calibration.fish.items())
    way = "clockwise" if clockwise else "anticlockwise"
    lines = [
        f"The track has {spaces} spaces, and the shark swims {way}.",
        f"The fish: {fish}.",
        *(f"{'check' if one.cure else 'good':6}{one.text} {one.cure or ''}".rstrip() for one in remarks),
        *(f"{done} {path}." for done, path in (("Saved", saved), ("Drew", picture)) if path),
    ]
    fields = {
        "spaces": spaces,
        "clockwise": clockwise,
        "starts": dict(calibration.track.starts),
        "dice": calibration.dice is not None,
        "remarks": [asdict(remark) for remark in remarks],
        "saved": saved and str(saved),
        "picture": picture and str(picture),
    }
    show(as_json, fields, lines, simulated=False)


def _check_out(out: Path, **others: Path | None) -> None:
    for role, other in others.items():
        if other and os.path.realpath(out) == os.path.realpath(other):
            raise SharkboardError(f"{out} is the {role}. Give --out another name, such as board.json.")


def _require_place(option: str, path: Path, *, force: bool) -> None:
    """Checks that `path` can be written. Its folder need not exist yet."""
    if os.path.lexists(path):
        check_output_file(path, force=force)
    folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
    if not (os.access(folder, os.W_OK | os.X_OK) and folder.is_dir()):
        raise SharkboardError(
            f"Cannot write {path}: {folder} is no folder that you may write in. Give {option} another place."
        )


def _learn(
    video: Path | None,
    camera: str | None,
    count: int | None,
    colours: tuple[str, ...] | None,
    pointers: Pointers,
    settings: Settings,
) -> Calibration:
    learning.check_request(count, colours, pointers)
    with open_film(video, camera, settings.camera) as film:
        frames = (
            with_progress(film, PER_SECOND)
            if isinstance(film, VideoFile)
            else _until_enter(from_camera(film))
        )
        return learning.calibrate(frames, count, colours, pointers)


def _show_failure(error: SetupError, path: Path | None, *, rescuable: bool) -> str:
    """Saves the picture of a failed set-up, and returns a sentence that says where it is."""
    if error.picture is None:
        return ""
    if path is None:
        with tempfile.NamedTemporaryFile(prefix="sharkboard-setup-", suffix=".jpg", delete=False) as file:
            path = Path(file.name)
    _write(error.picture, path)
    rescue = " To point, give --centre, --nose or --fish-at with its numbers." if rescuable else ""
    return f" What was seen is drawn in {path}.{rescue}"


def _until_enter(frames: Iterator[Frame | None]) -> Iterator[Frame]:
    print(
        "Filming. Let the shark swim once round the empty board, and stop it.",
        "Put the fish on their start spaces.",
        "Throw the dice once if the camera is to read them. Take your hands away, and press Enter.",
        sep="\n",
        file=sys.stderr,
    )
    # Windows cannot `select` on a terminal, and a thread inside `sys.stdin` would hold its lock at exit.
    typing = threading.Thread(target=os.read, args=(sys.stdin.fileno(), 1024), daemon=True)
    typing.start()
    for frame in frames:
        if frame:
            yield frame
        if not typing.is_alive():
            return


def _is_auto(typed: str) -> bool:
    return typed.strip().lower() == AUTO


def _parse(option: str, typed: str | None) -> Any:
    """The values of an option in `_FORMS`, or None if it was not given."""
    if typed is None:
        return None
    form, description = _FORMS[option]
    try:
        return TypeAdapter(form).validate_python(split_list(re.sub("[=%]", " ", typed)))
    except ValidationError:
        raise SharkboardError(f"{option} cannot read {typed!r}. It takes {description}.") from None


def _pointers(centre: str | None, nose: str | None, fish_at: list[str], video: Path | None) -> Pointers:
    fish = {colour_named(colour): (x, y) for colour, x, y in (_parse("--fish-at", one) for one in fish_at)}
    pointers = Pointers(_parse("--centre", centre), _parse("--nose", nose), fish)
    if pointers != Pointers() and not video:
        raise SharkboardError(
            "Pointing needs the film that the picture was of. Add --video, or use `sharkboard setup`."
        )
    return pointers


def _starts(typed: str | None) -> dict[str, int]:
    pairs = [] if typed is None else [_parse("--starts", word) for word in split_list(typed) or [""]]
    starts = {colour_named(colour): space for colour, space in pairs}
    if len(starts) < len(pairs):
        raise SharkboardError(f"--starts names a fish twice in {typed!r}. Give each one space.")
    return starts


def _write(image: Array, path: Path) -> None:
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(cv2.imencode(path.suffix.lower(), image)[1].tobytes())
