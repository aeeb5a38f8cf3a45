"""Invents a table from a seed: toy, art, room and camera."""

import colorsys
import math
from dataclasses import dataclass, replace
from random import Random
from typing import get_args

import numpy as np

from sharkboard.simulator.drawing.lens import Lens
from sharkboard.simulator.look import (
    Art,
    Centre,
    Cloth,
    Colour,
    Colouring,
    Dividers,
    Look,
    Mount,
    Outline,
    SharkPaint,
)
from sharkboard.simulator.routines import SetUpHabits
from sharkboard.simulator.toy import SharkShape, Toy
from sharkboard.simulator.world import Pose
from sharkvision.colours import TYPICAL_BGR
from sharkvision.sighting import BLANK
from tools.footage.film import Light, Sensor

FISH_SETS = [
    "red yellow green blue",
    "red yellow green white",
    "red orange green blue",
    "orange purple green yellow",
    "pink yellow blue white",
    "red yellow blue black",
    "purple orange white green",
]
WATER_AND_INK = [
    ((190, 120, 26), (226, 180, 80), (245, 240, 230)),
    ((104, 48, 14), (156, 90, 30), (228, 206, 176)),
    ((226, 204, 160), (244, 232, 204), (110, 66, 30)),
    ((136, 140, 24), (190, 196, 84), (40, 50, 24)),
    ((110, 44, 70), (164, 84, 104), (150, 226, 240)),
    ((200, 150, 50), (150, 196, 170), (250, 250, 250)),
    ((176, 92, 20), (214, 140, 44), (90, 36, 10)),
]
SHARKS = [(142, 116, 100), (184, 104, 48), (112, 52, 30), (134, 134, 130), (84, 142, 70), (150, 80, 126)]
SHARKS += [(58, 54, 52), (206, 190, 170), (70, 116, 220)]
CLOTHS: list[tuple[Cloth, Colour, Colour]] = [
    ("wood", (104, 150, 196), (76, 116, 164)),
    ("wood", (44, 64, 104), (26, 40, 72)),
    ("plain", (214, 220, 222), (176, 182, 186)),
    ("plain", (70, 110, 50), (40, 70, 30)),
    ("plain", (170, 116, 60), (130, 80, 36)),
    ("checked", (224, 226, 228), (66, 58, 186)),
    ("checked", (120, 96, 70), (60, 44, 36)),
    ("striped", (216, 222, 224), (176, 140, 96)),
    ("dotted", (196, 206, 210), (170, 178, 184)),
    ("dotted", (74, 60, 56), (50, 42, 40)),
]
SKINS = [(176, 196, 236), (148, 178, 226), (116, 154, 204), (78, 110, 158), (50, 70, 106)]
CAMERAS = [((640, 480), 30), ((960, 720), 15), ((1280, 720), 15), ((800, 600), 20), ((1024, 576), 25)]
ROUGH_TRAITS = ("long shadow", "shake", "hunting", "arms")
LIGHT_DIE, DARK_DIE = (232, 236, 238), (34, 32, 32)


@dataclass(frozen=True)
class Design:
    toy: Toy
    look: Look
    pose: Pose
    light: Light
    sensor: Sensor
    rate: float
    faces: tuple[str, ...]
    dice_seat: float
    dice_in_view: bool
    habits: SetUpHabits
    arms: tuple[float, ...] = ()
    """The seats from which an arm lies at the rim."""
    seconds: tuple[float, float] = (22, 38)
    """The shortest and the longest game."""


def invent(seed: int) -> Design:
    """Features that come in kinds go round with the seed, so that a few neighbouring seeds show them all."""
    random = Random(f"design {seed}")
    toy = _toy(random, seed)
    size, rate = CAMERAS[seed % len(CAMERAS)]
    bearing = random.uniform(0, math.tau)
    dice_seat = bearing + random.choice([-1, 1]) * math.pi / 2
    dice_in_view = seed % 3 != 0
    mount = Mount(
        size,
        distance=random.uniform(4.0, 5.2),
        tilt=math.radians(random.uniform(*[(1, 10), (8, 18), (15, 24), (24, 30)][seed % 4])),
        bearing=bearing,
        roll=random.uniform(-0.08, 0.08),
        aim=(0.12 * dice_in_view * math.cos(dice_seat), 0.12 * dice_in_view * math.sin(dice_seat)),
    )
    mount = _zoom_to_fit(mount, dice_seat if dice_in_view else None, random.uniform(1.08, 1.25))
    return Design(
        toy,
        _look(random, seed, toy, mount),
        Pose(random.uniform(0, math.tau)),
        Light.random(random),
        Sensor.random(random),
        rate,
        faces=toy.fish + (BLANK,) * (seed % 3 == 2),
        dice_seat=dice_seat,
        dice_in_view=dice_in_view,
        habits=SetUpHabits(
            wait=random.uniform(0.8, 3.0),
            # A shark that goes further must stop with its tail past the start spaces, for fish to fit there.
            laps=random.uniform(1.85, 1.95) if seed % 5 == 3 else random.uniform(1.0, 1.04),
            pause=random.uniform(2, 5) * (seed % 3 == 1),
            placing=random.uniform(1.3, 2.0) if seed % 4 == 2 else random.uniform(0.45, 0.8),
        ),
    )


def roughened(design: Design, seed: int) -> Design:
    """With the patent's shark, and two of four rough traits. Any four neighbouring seeds show them all."""
    random = Random(f"rough {seed}")
    traits = {ROUGH_TRAITS[(seed + n) % len(ROUGH_TRAITS)] for n in (0, 1)}
    look, sensor = design.look, design.sensor
    arms: tuple[float, ...] = ()
    if "long shadow" in traits:
        longer = random.uniform(1.6, 2.4) / math.hypot(*look.sun)
        look = replace(
            look, sun=(longer * look.sun[0], longer * look.sun[1]), shade=random.uniform(0.4, 0.55)
        )
    if "shake" in traits:
        sensor = replace(sensor, shake=random.uniform(0.005, 0.02))
    if "hunting" in traits:
        sensor = replace(sensor, hunting=random.uniform(0.003, 0.007))
    if "arms" in traits:
        arms = tuple(design.dice_seat + math.pi + side * random.uniform(0.6, 1.4) for side in (-1, 1))
    return replace(design, toy=design.toy.stepping(), look=look, sensor=sensor, arms=arms)


def edition(seed: int) -> Design:
    """Another edition of the toy, filmed cheaply: short games, small pictures and few frames."""
    random = Random(f"edition {seed}")
    design = invent(seed)
    design = roughened(design, seed) if random.random() < 0.3 else design
    colouring: Colouring = random.choice((*get_args(Colouring), "spaces", "lanes"))
    toy = _edition_of(design.toy, colouring, random)
    hue, saturation, value = random.random(), random.uniform(0.4, 0.9), random.uniform(90, 230)
    blue, green, red = map(round, colorsys.hsv_to_rgb(hue, saturation, value))
    mount = replace(design.look.mount, size=random.choice([(640, 480), (720, 540)]), aim=(0.0, 0.0))
    look = replace(
        design.look,
        mount=_zoom_to_fit(mount, None, random.uniform(1.05, 1.3)),
        art=replace(design.look.art, colouring=colouring),
        shark=random.choice([(blue, green, red), design.look.shark]),
        shark_paint=random.choice(get_args(SharkPaint)),
    )
    return replace(design, toy=toy, look=look, rate=7.5, dice_in_view=False, seconds=(10, 32))


def _edition_of(toy: Toy, colouring: Colouring, random: Random) -> Toy:
    spaces, fish_length = random.randint(16, 32), random.uniform(0.095, 0.16)
    width = max(random.uniform(0.3, 0.4), 2.5 * fish_length)
    inner = random.uniform(0.45, 0.94 - width)
    first = round(spaces * random.uniform(0.2, 0.26))
    starts = random.sample(range(4), 4) if colouring == "spaces" else random.choice([[0] * 4, [0, 0, 1, 1]])
    unevenness, shifts = random.choice([0, 0.08, 0.15]), [0.0]
    for space in range(1, spaces):
        room = min(0.24, unevenness * (spaces - space))
        shifts.append(min(max(shifts[-1] + random.uniform(-unevenness, unevenness), -room), room))
    toy = replace(
        toy,
        spaces=spaces,
        starts=tuple(first + start for start in starts),
        line_shifts=tuple(shifts),
        inner=inner,
        outer=inner + width,
        fish_length=fish_length,
        lap_seconds=spaces * random.uniform(1.5, 2.1),
        shark=replace(toy.shark, half_width=width / 2 + random.uniform(0.035, 0.07)),
    )
    return toy.stepping() if random.random() < 0.3 else toy


def on_another_day(design: Design, random: Random) -> Design:
    mount = design.look.mount
    nudged = replace(
        mount,
        tilt=min(abs(mount.tilt + random.uniform(-0.03, 0.03)), math.radians(30)),
        roll=mount.roll + random.uniform(-0.04, 0.04),
        reach=mount.reach * random.uniform(0.99, 1.04),
    )
    pose = Pose(random.uniform(0, math.tau), random.uniform(-0.05, 0.05), random.uniform(-0.05, 0.05))
    look = replace(design.look, mount=nudged, sun=_sun(random))
    return replace(design, look=look, pose=pose, light=Light.random(random))


def _toy(random: Random, seed: int) -> Toy:
    fish = FISH_SETS[seed % len(FISH_SETS)].split()
    random.shuffle(fish)
    spaces = random.randint(18, 30)
    first = round(spaces * random.uniform(0.21, 0.26))
    starts = random.choice([(0, 0, 0, 0), (0, 0, 0, 0), (0, 0, 1, 1), (1, 0, 1, 0), (-1, 0, 1, 2)])
    inner, width = random.uniform(0.47, 0.54), random.uniform(0.35, 0.39)
    shark = SharkShape(
        arc=random.uniform(1.25, 1.7),
        nose=random.uniform(0.17, 0.28),
        head=random.uniform(0.56, 0.66),
        half_width=width / 2 + random.uniform(0.035, 0.07),
        height=random.uniform(0.17, 0.3),
        bluntness=random.uniform(2.2, 3.6),
    )
    return Toy(
        tuple(fish),
        spaces,
        tuple(first + start for start in starts),
        clockwise=random.random() < 0.5,
        inner=inner,
        outer=inner + width,
        lap_seconds=spaces * random.uniform(2.1, 2.7),
        fish_length=random.uniform(0.11, 0.14),
        fish_height=random.uniform(0.035, 0.09),
        shark=shark,
    )


def _look(random: Random, seed: int, toy: Toy, mount: Mount) -> Look:
    def varied(colour: Colour, by: int = 14) -> Colour:
        blue, green, red = (min(max(channel + random.randint(-by, by), 0), 255) for channel in colour)
        return blue, green, red

    # A white spot needs a dark die and a black spot a light one, and a die must stand out from the cloth.
    light_die = "white" not in toy.fish and ("black" in toy.fish or random.random() < 0.7)
    die = LIGHT_DIE if light_die else DARK_DIE
    cloths = [one for one in CLOTHS if abs(np.mean(one[1:]) - np.mean(die)) > 40]
    cloth, ground, thread = random.choice(cloths)
    deep, shallow, ink = random.choice(WATER_AND_INK)
    art = Art(
        seed,
        (varied(deep), varied(shallow)),
        ink,
        get_args(Dividers)[seed % len(get_args(Dividers))],
        random.choice(["round", *get_args(Outline)]),
        random.choice(get_args(Centre)),
        printed_fish=random.randint(8, 26),
        title=random.choice(["CHOMP!", "HAJ!", "SWIM!", "DEEP SEA"]),
        cloth=cloth,
        cloth_colours=(ground, thread),
    )
    plastic = {name: varied(colour) for name, colour in TYPICAL_BGR.items()}
    shirts = [*(plastic[name] for name in toy.fish), (70, 62, 58), (150, 150, 150), deep]
    return Look(
        mount,
        art,
        plastic,
        varied(random.choice(SHARKS)),
        die=die,
        dotted_die=random.random() < 0.5,
        sleeves=tuple(varied(shirt) for shirt in random.sample(shirts, 5)),
        skins=tuple(varied(random.choice(SKINS), 6) for _ in range(5)),
        hair=random.choice([(30, 44, 70), (28, 26, 26), (96, 160, 196), (40, 76, 150)]),
        sun=_sun(random),
        shade=random.uniform(0.2, 0.5),
    )


def _sun(random: Random) -> tuple[float, float]:
    angle, slant = random.uniform(0, math.tau), random.uniform(0.15, 0.95)
    return slant * math.cos(angle), slant * math.sin(angle)


def _zoom_to_fit(mount: Mount, dice_seat: float | None, margin: float) -> Mount:
    angles = np.linspace(0, math.tau, 48)
    wanted = [(math.cos(angle), math.sin(angle), z) for angle in angles for z in (0.0, 0.15)]
    if dice_seat is not None:
        wanted += [
            (1.45 * math.cos(dice_seat + by), 1.45 * math.sin(dice_seat + by), 0.1) for by in (-0.2, 0.2)
        ]
    half = np.array(mount.size) / 2
    filled = np.abs((Lens(mount).project(np.array(wanted)) - half) / half).max()
    return replace(mount, reach=mount.reach * filled * margin)
