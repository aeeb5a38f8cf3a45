"""Colours as set-ups have measured them, in BGR, with the level of the print's white."""

import numpy as np
import pytest

from sharkvision.errors import VisionError
from sharkvision.learning import Pointers, check_request
from sharkvision.learning.naming import name_fish
from sharkvision.learning.pieces import Candidate


def test_with_nothing_on_the_track_no_fish_is_named():
    assert name_fish([], None, {}, 200) == name_fish([], ["red", "blue"], {}, 200) == {}


FIVE = Pointers(fish=dict.fromkeys(["red", "blue", "green", "yellow", "pink"], (50, 50)))


@pytest.mark.parametrize(
    ("fish", "pointers", "cause"),
    [
        (["red", "blue", "red"], None, "red fish is named twice"),
        (["red", "blue"], FIVE, "pointed out a green fish"),
        (None, FIVE, "2 to 4 fish, not 5"),
    ],
)
def test_fish_that_cannot_be_learned_are_refused_with_the_true_cause(fish, pointers, cause):
    with pytest.raises(VisionError, match=cause):
        check_request(None, fish, pointers)


@pytest.mark.parametrize(
    ("colours", "white"),
    [
        pytest.param(
            {"red": (16, 21, 96), "yellow": (19, 109, 111), "black": (18, 28, 18), "blue": (101, 46, 12)},
            121,
            id="black in green water",
        ),
        pytest.param(
            {"red": (7, 9, 74), "yellow": (6, 59, 89), "green": (9, 35, 4), "white": (47, 64, 74)},
            107,
            id="white under a dim warm lamp",
        ),
        pytest.param(
            {
                "orange": (56, 147, 245),
                "green": (61, 158, 77),
                "purple": (132, 61, 146),
                "white": (193, 230, 243),
            },
            211,
            id="a glossy orange is no warm yellow",
        ),
        pytest.param(
            {"red": (46, 45, 196), "yellow": (51, 192, 217), "green": (36, 154, 49), "blue": (187, 188, 44)},
            215,
            id="turquoise is blue",
        ),
        pytest.param(
            {"red": (70, 72, 144), "yellow": (98, 162, 176), "green": (83, 126, 74), "blue": (138, 88, 62)},
            175,
            id="in a haze red is not pink, nor yellow white",
        ),
    ],
)
def test_fish_get_the_names_that_people_give_them(colours, white):
    candidates = [
        Candidate(0.7 + lane / 5, 0, np.array([colour] * 3), (0.15, 0.1), 1)
        for lane, colour in enumerate(colours.values())
    ]
    named = name_fish(candidates, None, {}, white)
    assert {name: tuple(fish.samples[1]) for name, fish in named.items()} == colours
