"""How a simulated table looks, and from where it is seen. Colours are blue, green, red."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from sharkboard.simulator.limbs import Point
from sharkvision.colours import TYPICAL_BGR

Colour = tuple[int, int, int]
Dividers = Literal["lines", "bubbles", "waves", "patches", "chevrons", "pools"]
Outline = Literal["round", "square", "octagon", "scalloped"]
Centre = Literal["island", "whirlpool", "compass"]
Colouring = Literal["spots", "spaces", "lanes"]
SharkPaint = Literal["plain", "snout", "stripes", "grin", "saddle", "spots"]
Cloth = Literal["wood", "plain", "checked", "striped", "dotted"]


@dataclass(frozen=True, slots=True)
class Mount:
    """The camera. Angles are in radians."""

    size: tuple[int, int] = (640, 480)
    distance: float = 4.2
    tilt: float = 0.16
    """The angle between its line of sight and straight down."""
    bearing: float = -math.pi / 2
    """The side of the table on which it stands."""
    roll: float = 0.0
    reach: float = 1.18
    """Half the height of the picture, as a length on the table."""
    aim: tuple[float, float] = (0.06, 0.0)

    @property
    def eye(self) -> Point:
        out, up = self.distance * math.sin(self.tilt), self.distance * math.cos(self.tilt)
        return Point(
            self.aim[0] + out * math.cos(self.bearing), self.aim[1] + out * math.sin(self.bearing), up
        )


@dataclass(frozen=True, slots=True)
class Art:
    seed: int = 1
    water: tuple[Colour, Colour] = ((196, 128, 30), (226, 186, 84))
    ink: Colour = (245, 240, 228)
    dividers: Dividers = "lines"
    outline: Outline = "round"
    centre: Centre = "island"
    colouring: Colouring = "spots"
    """What is printed in each fish's colour: a spot on its start, its whole start space, or its lane."""
    printed_fish: int = 12
    title: str = "SIMULATED"
    cloth: Cloth = "wood"
    cloth_colours: tuple[Colour, Colour] = ((104, 150, 196), (76, 116, 164))


@dataclass(frozen=True, slots=True)
class Look:
    mount: Mount = Mount()
    art: Art = Art()
    plastic: Mapping[str, Colour] = field(default_factory=lambda: TYPICAL_BGR)
    shark: Colour = (142, 116, 100)
    shark_paint: SharkPaint = "plain"
    die: Colour = (232, 236, 238)
    dotted_die: bool = False
    """One die has a dot in each spot."""
    sleeves: tuple[Colour, ...] = ((60, 58, 190), (96, 84, 72), (50, 180, 220), (160, 96, 48), (84, 140, 70))
    """The sleeves of the four players and the thrower. `skins` has the same order."""
    skins: tuple[Colour, ...] = (
        (160, 186, 232), (84, 116, 164), (178, 196, 238), (120, 160, 210), (148, 176, 224),
    )  # fmt: skip
    hair: Colour = (36, 56, 88)
    sun: tuple[float, float] = (-0.3, 0.35)
    """Towards the lamp: the way along the table for each unit of height."""
    shade: float = 0.3
    """The share of the light that a shadow takes away."""
    spare_fish: tuple[tuple[str, Point], ...] = ()
    """Fish that lie beside the board."""
