"""Every setting and its default. docs/settings.md explains them."""

import os
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from sharkboard.protocol.model import Model
from sharkboard.protocol.options import Options
from sharkboard.protocol.paths import state_folder
from sharkboard.protocol.values import Box, LanguageCode, OutputId, Spaces, Volume
from sharkboard.settings.power import PowerSettings
from sharkboard.settings.web import WebSettings

PHONE = "phone"
"""The camera's source when only a paired phone is to be the camera."""


class BoardSettings(Model):
    """For a table with no camera. With one, the calibration knows these."""

    fish: Box = ("red", "yellow", "green", "blue")
    spaces: Spaces = 24
    lap_seconds: float = Field(default=55.0, ge=5, le=300)


def _expanded(typed: str | Path) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (Path's raises for an unknown user)


def _camera_name(typed: str) -> str:
    return typed if "/" in typed or "." in typed else typed.lower()


class CameraSettings(Model):
    source: Annotated[str, AfterValidator(_camera_name)] = "auto"
    width: int = Field(default=640, ge=160, le=1920)
    height: int = Field(default=480, ge=120, le=1920)
    fps: int = Field(default=15, ge=5, le=60)
    mains_hertz: Literal[50, 60] | None = Field(default=None, description="By the time zone when left out")
    hold: bool = Field(default=True, description="Keeps focus, exposure and white balance through a game")
    calibration: Annotated[Path, AfterValidator(_expanded)] = Path("board.json")
    keep_frames: bool = True

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def recording(self) -> Path | None:
        """The film that `source` names, if any: in the working folder, or else in the state folder."""
        path = _expanded(self.source)
        if not path.suffix or os.path.realpath(path).startswith(("/dev/video", "/dev/v4l/")):
            return None
        return path if os.path.exists(path) else state_folder() / path  # noqa: PTH110

    @property
    def calibration_file(self) -> Path:
        return state_folder() / self.calibration


class SpeechSettings(Model):
    language: LanguageCode = "en"
    volume: Volume = 100
    speaker: OutputId = "auto"
    sounds: bool = True
    reminders: bool = False
    piper: Annotated[Path, AfterValidator(_expanded)] | None = None


class ButtonSettings(Model):
    kind: Literal["gpio", "none"] = "none"
    pin: int = Field(default=27, ge=2, le=27)
    led_pin: int = Field(default=22, ge=2, le=27)

    @property
    def pins(self) -> tuple[int, ...]:
        return (self.pin, self.led_pin) if self.kind == "gpio" else ()


class SimulatorSettings(Model):
    shark: Literal["steady", "stepping"] = "steady"

    @property
    def steps(self) -> bool:
        return self.shark == "stepping"


class Settings(PowerSettings):
    version: Literal[1] = 1
    game: Options = Options()
    board: BoardSettings = BoardSettings()
    camera: CameraSettings = CameraSettings()
    speech: SpeechSettings = SpeechSettings()
    button: ButtonSettings = ButtonSettings()
    web: WebSettings = WebSettings()
    simulator: SimulatorSettings = SimulatorSettings()
