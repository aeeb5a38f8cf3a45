"""A calibration as one JSON file. docs/internals/learning.md describes the fields."""

import base64
import json
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from pydantic_core import CoreSchema, SchemaValidator
from pydantic_core import core_schema as schema

from sharkvision.calibration.corrections import find_fault
from sharkvision.calibration.model import Calibration, DiceLook, Piece
from sharkvision.calibration.templates import SIDES, WINDOW
from sharkvision.errors import VisionError
from sharkvision.files import MAX_JSON_BYTES, UnusableFileError, parse_json, write_atomically
from sharkvision.frame import Array
from sharkvision.sources.quiet import silence_opencv

VERSION = 1
_CURE = "Run `sharkboard calibrate` to make a new one."
_FINE_JPEG = [
    *(cv2.IMWRITE_JPEG_QUALITY, 95),
    *(cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444),
]


def _record(**fields: CoreSchema) -> CoreSchema:
    return schema.typed_dict_schema({name: schema.typed_dict_field(each) for name, each in fields.items()})


# Pydantic's core, since importing its models would be a quarter of the time that `referee` takes to start.
_NUMBER, _COUNT = schema.float_schema(gt=-1e6, lt=1e6), schema.int_schema(gt=-1_000_000, lt=1_000_000)
_PAIR, _TRIPLE = schema.tuple_schema([_NUMBER] * 2), schema.tuple_schema([_NUMBER] * 3)
_MATRIX, _FLAG, _TEXT = schema.tuple_schema([_TRIPLE] * 3), schema.bool_schema(), schema.str_schema()
_FILE = SchemaValidator(
    _record(
        version=schema.literal_schema([1]),
        frame_size=schema.tuple_schema([_COUNT] * 2),
        # Files without it were learned in the cropped view.
        cropped=schema.with_default_schema(_FLAG, default=True),
        view=_MATRIX,
        clockwise=_FLAG,
        track=_PAIR,
        dividers=schema.tuple_schema([_NUMBER], variadic_item_index=0),
        printed_spaces=schema.nullable_schema(_COUNT),
        mouth_shift=_NUMBER,
        fish=schema.dict_schema(_TEXT, _record(start=_COUNT, samples=_MATRIX, home=_PAIR)),
        fish_size=_PAIR,
        dice=schema.nullable_schema(_record(spot_radius=_NUMBER, body=_TRIPLE, light=_FLAG)),
        plate=_TEXT,
        shark_colour=_TEXT,
        shark_opacity=_TEXT,
    )
)


def dump_calibration(calibration: Calibration) -> str:
    atlas, dice = np.vstack(list(calibration.sides)), calibration.dice
    fields = {
        "version": VERSION,
        "frame_size": calibration.frame_size,
        "cropped": calibration.cropped,
        "view": calibration.view.tolist(),
        "clockwise": calibration.direction == 1,
        "track": calibration.radii,
        "dividers": calibration.dividers,
        "printed_spaces": calibration.printed_spaces,
        "mouth_shift": calibration.mouth_shift,
        "fish": {
            colour: {"start": piece.start, "samples": piece.samples.tolist(), "home": piece.home}
            for colour, piece in calibration.fish.items()
        },
        "fish_size": calibration.fish_size,
        "dice": dice and {"spot_radius": dice.spot_radius, "body": dice.body.tolist(), "light": dice.light},
        "plate": _encode(calibration.plate, ".jpg"),
        "shark_colour": _encode(atlas[..., :3], ".jpg"),
        "shark_opacity": _encode(atlas[..., 3], ".png"),
    }
    lines = ",\n".join(f" {json.dumps(name)}: {json.dumps(value)}" for name, value in fields.items())
    return f"{{\n{lines}\n}}\n"


def save_calibration(calibration: Calibration, path: Path | str) -> None:
    path = Path(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, dump_calibration(calibration))
    except OSError as error:
        raise VisionError(
            f"Cannot write the calibration {path}: {error.strerror}. Choose another place, or make room."
        ) from error


def load_calibration(path: Path | str) -> Calibration:
    path = Path(path)
    try:
        with path.open("rb") as file:
            return parse_calibration(file.read(MAX_JSON_BYTES), path)
    except OSError as error:
        cure = "Check its name, or run `sharkboard calibrate` to make one."
        raise VisionError(f"Cannot open the calibration {path}: {error.strerror}. {cure}") from error


def parse_calibration(content: bytes, path: Path) -> Calibration:
    """`path` is for the messages."""
    try:
        calibration = parse_json(content, path, _parse, VERSION)
    except UnusableFileError as error:
        if error.cause == "newer":
            raise VisionError(f"The calibration {error}. Upgrade Sharkboard.") from error
        raise VisionError(f"{path} is no calibration, or a damaged one. {_CURE}") from error
    if fault := find_fault(calibration):
        raise VisionError(f"The calibration {path} cannot be used: {fault}. {_CURE}")
    return calibration


def _parse(fields: dict[str, Any]) -> Calibration:
    file = _FILE.validate_python(fields)
    colour, opacity = _decode(file["shark_colour"]), _decode(file["shark_opacity"], cv2.IMREAD_GRAYSCALE)
    atlas = cv2.cvtColor(colour, cv2.COLOR_BGR2BGRA)
    atlas[..., 3] = opacity
    dice = file["dice"]
    return Calibration(
        frame_size=file["frame_size"],
        cropped=file["cropped"],
        view=np.array(file["view"]),
        plate=_decode(file["plate"]),
        direction=1 if file["clockwise"] else -1,
        radii=file["track"],
        dividers=file["dividers"],
        printed_spaces=file["printed_spaces"],
        sides=atlas.reshape(SIDES, -1, WINDOW, 4),
        mouth_shift=file["mouth_shift"],
        fish={
            name: Piece(fish["start"], np.clip(fish["samples"], 0, 255), fish["home"])
            for name, fish in file["fish"].items()
        },
        fish_size=file["fish_size"],
        dice=DiceLook(dice["spot_radius"], np.clip(dice["body"], 0, 255), dice["light"]) if dice else None,
    )


def _encode(image: Array, kind: str) -> str:
    return base64.b64encode(cv2.imencode(kind, image, _FINE_JPEG if kind == ".jpg" else [])[1].data).decode()


def _decode(text: str, mode: int = cv2.IMREAD_COLOR) -> Array:
    silence_opencv()
    try:
        image = cv2.imdecode(np.frombuffer(base64.b64decode(text, validate=True), np.uint8), mode)
    except cv2.error:
        image = None
    if image is None:
        raise ValueError("not a picture")
    return image
