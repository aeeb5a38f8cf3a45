"""How much a colour looks like each fish's."""

import numpy as np

from sharkvision.board.light import BLACK
from sharkvision.frame import Array

HUE_SPREAD = 0.07
"""Share of a colour's sum: how far another lamp and the water round it move a fish's hue."""
SHADE_SPREAD = 0.5
"""Natural logarithm: how much darker or lighter a fish is in a shadow or under a lamp."""
WASHED_OUT = 0.55
"""Share of its saturation that a fish keeps in glare, or when its eyes are what shows."""
STRANGER = 4.5
"""Log odds, or three spreads: a colour that fits worse than this is none of the fish's."""
_TO_HUE = np.exp(2j * np.pi / 3 * np.arange(3))


class Palette:
    def __init__(self, colours: Array) -> None:
        """A row of BGR for each fish."""
        self._hues, self._shades = _hue_and_shade(colours)

    def odds(self, colours: Array) -> Array:
        """For each row of BGR and each fish, the log odds of that fish against a stranger."""
        hues, shades = (each[:, None] for each in _hue_and_shade(colours))
        saturation = (hues * self._hues.conj()).real / (np.abs(self._hues) ** 2 + 1e-6)
        off_hue = np.abs(hues - self._hues * saturation.clip(WASHED_OUT, 1 / WASHED_OUT**0.5))
        return np.asarray(
            STRANGER - ((off_hue / HUE_SPREAD) ** 2 + ((shades - self._shades) / SHADE_SPREAD) ** 2) / 2
        )


def _hue_and_shade(colours: Array) -> tuple[Array, Array]:
    """The hue is a complex number whose size is the saturation. A shadow changes only the shade."""
    sums = colours.sum(axis=1) + 3 * BLACK
    return colours @ _TO_HUE / sums, np.log(sums)
