"""Tells which of the things on the track are the fish, and which fish each is."""

import colorsys
import math
from collections.abc import Mapping, Sequence
from itertools import combinations, permutations

import numpy as np

from sharkvision.board.light import BLACK
from sharkvision.colours import COLOURS, TYPICAL_BGR
from sharkvision.fish.palette import STRANGER, Palette
from sharkvision.frame import Array
from sharkvision.geometry import wrap
from sharkvision.learning.pieces import MAX_FISH, MIN_EVIDENCE, Candidate, apart

_WARMTH = 0.12
"""Natural logarithm of the gain in red, and the loss in blue: what white balance leaves of a lamp."""
_FADING = 0.15
"""Share of their saturation that all fish lose to haze, or in a small and blurred picture."""
_LAMPS, _HAZES = np.mgrid[-2:3:11j, :3].reshape(2, -1)  # more lamps are warm than cold
"""The likely conditions, in those two units."""
_HUE_SPREAD, _SATURATION_SPREAD, _VALUE_SPREAD = 6.0, 0.18, 0.3
"""Degrees, a share and a natural logarithm: how far plastic of one name differs, with gloss and shade."""
_HUE_RANGES = {"green": (-35, 20), "blue": (-30, 15), "purple": (-15, 15)}
"""Degrees from the usual hue that have the same name: lime is green, and turquoise and navy are blue."""
_GLOSS = 8
"""Levels of white that a lit fish has on top of its own colour."""
OUTLIER = 9.0
"""Squared spreads: beyond this, how far off a colour is matters little."""
_TOGETHER = 64
"""Columns: start spaces lie together, within three spaces of each other."""
_LIGHTEST = 95
"""Percentile of the print that says how light the picture is: a higher one finds glare."""
_KNOWN_EDITIONS = ("red", "yellow", "green", "blue", "white")


def name_fish(
    candidates: Sequence[Candidate], names: Sequence[str] | None, known: Mapping[str, Candidate], white: float
) -> dict[str, Candidate]:
    """As many of `names` as can be found, or with None whatever is there. `white` is the level of white."""
    free = [name for name in names or COLOURS if name not in known]
    unknown = [
        each
        for each in candidates
        if each.evidence >= MIN_EVIDENCE and all(apart(each, fish) > 0.5 for fish in known.values())
    ]
    count = max(min(len(unknown), len(free), MAX_FISH - len(known)), 0)
    costs = misfits([plastic_colour(each.samples) for each in unknown], free, white)
    costs += [name not in _KNOWN_EDITIONS for name in free]  # which settles a warm yellow against orange
    best: tuple[float, dict[str, Candidate]] = (math.inf, {})
    # Without names, a die or a crumb that lies by itself is better left out.
    for size in [count] if names else range(count + 1):
        orders = np.array(list(permutations(range(len(free)), size)), int)
        for chosen in combinations(range(len(unknown)), size):
            totals = costs[:, list(chosen), orders].sum(axis=2) + (_LAMPS**2 + _HAZES**2)[:, None]
            order = orders[totals.min(axis=0).argmin()]
            fish = {
                **known,
                **{free[name]: unknown[index] for name, index in zip(order, chosen, strict=True)},
            }
            cost = (
                totals.min() / OUTLIER
                + _scatter(list(fish.values()))
                - 2 * sum(unknown[index].evidence for index in chosen)
            )
            best = min(best, (float(cost), fish), key=lambda each: each[0])
    return {name: best[1][name] for name in names or COLOURS if name in best[1]}


def plastic_colour(samples: Array) -> Array:
    """Gloss whitens the lit part of a fish, so the hue is taken from its darker parts."""
    darker = samples[0] + samples[1]
    return np.asarray(darker * samples[1].sum() / max(darker.sum(), 1))


def _scatter(fish: Sequence[Candidate]) -> float:
    """Each fish that stands by itself counts against."""
    return 2.0 * sum(
        all(abs(wrap(one.column - other.column)) > _TOGETHER for other in fish if other is not one)
        for one in fish
    )


def misfits(colours: Sequence[Array], names: Sequence[str], white: float) -> Array:
    """Squared spreads of each BGR from the usual plastic of each name, in each likely condition."""
    usual = np.array([TYPICAL_BGR[name] for name in names]).reshape(1, 1, -1, 3) + _GLOSS
    lamps = np.exp(np.outer(_WARMTH * _LAMPS, [1, 0, -1]))[:, None, None]
    seen = np.reshape(colours, (1, -1, 1, 3)) * 255 / white * lamps
    (hue, saturation, value), (usual_hue, usual_saturation, usual_value) = _hsv(seen), _hsv(usual)
    saturation /= 1 - _FADING * _HAZES[:, None, None]
    turn = (hue - usual_hue + 180) % 360 - 180
    turn -= turn.clip(*np.reshape([_HUE_RANGES.get(name, (0, 0)) for name in names], (-1, 2)).T)
    costs = (
        saturation * usual_saturation * (turn / _HUE_SPREAD) ** 2
        + ((saturation - usual_saturation) / _SATURATION_SPREAD) ** 2
        + (np.log(value / usual_value) / _VALUE_SPREAD) ** 2
    )
    return np.asarray(np.minimum(costs, OUTLIER + np.sqrt(costs)))


def _hsv(colours: Array) -> tuple[Array, Array, Array]:
    """The hue is in degrees. Black is added, since that of a dark colour means little."""
    blue, green, red = np.moveaxis(colours + BLACK, -1, 0)
    hue, saturation, value = np.vectorize(colorsys.rgb_to_hsv, [float] * 3)(red, green, blue)
    return 360 * hue, saturation, value


def closest_colours(colours: Mapping[str, Array]) -> tuple[float, str, str]:
    """The two that the referee finds hardest to tell apart, and how many of its spreads lie between them."""
    names, samples = list(colours), np.array(list(colours.values()))
    spreads = np.sqrt(2 * (STRANGER - Palette(samples).odds(samples)))
    return min(
        (float(max(spreads[a, b], spreads[b, a])), names[a], names[b])
        for a, b in combinations(range(len(names)), 2)
    )


def white_level(empty: Array) -> float:
    """Print is never as light as white plastic, but its lightest part says how light the picture is."""
    return float(np.percentile(empty.max(axis=2), _LIGHTEST)) + 1
