"""How much is left in the pack, from its voltage, its load and what has been drawn from it."""

from math import sqrt

import numpy as np

from sharkboard.power.cells import SHARES_LEFT, Cells, Curve
from sharkboard.power.values import Pack

GUESSED_AMPS = 0.25
"""The motor's current, for a build that cannot measure it."""
AS_NEW = 0.85
"""Cells that first show this share or more are taken to be new: makes differ by as much."""
KNEE_SHARE = 0.25
"""Above this share, the voltage of cells with a knee says less than the count of what was drawn."""
MIN_RISE = 0.1 * np.array(SHARES_LEFT)


def curve_at(cells: Cells, amps: float) -> Curve:
    """The discharge at any load. Losses grow about as the root of the current."""
    light, heavy = cells.light, cells.heavy
    weight = min((sqrt(max(amps, 0)) - sqrt(light.amps)) / (sqrt(heavy.amps) - sqrt(light.amps)), 2.0)
    volts = np.add(light.volts, weight * np.subtract(heavy.volts, light.volts))
    # Beyond the measured loads the curve must still rise with the charge.
    rising = np.maximum.accumulate(volts - MIN_RISE) + MIN_RISE
    if weight <= 1:
        return Curve(amps, light.mah + weight * (heavy.mah - light.mah), tuple(rising))
    return Curve(amps, heavy.mah * (heavy.mah / light.mah) ** (weight - 1), tuple(rising))


def share_by_volts(curve: Curve, volts: float) -> float:
    return float(np.interp(volts, curve.volts, SHARES_LEFT, right=1))


def used_before(cells: Cells, volts: float, amps: float) -> float:
    """The mAh that cells have given before their first reading under load."""
    curve = curve_at(cells, amps)
    share = share_by_volts(curve, volts)
    return 0.0 if share >= (KNEE_SHARE if cells.knee else AS_NEW) else (1 - share) * curve.mah


def charge_left(cells: Cells, pack: Pack) -> tuple[float, float] | None:
    """The share of the pack's life that is left at its load, and that as seconds of running."""
    amps = pack.loaded_amps or GUESSED_AMPS
    curve = curve_at(cells, amps)
    if pack.loaded_volts is not None:
        share = share_by_volts(curve, pack.loaded_volts)
    elif pack.resting_volts is not None:
        share = share_by_volts(curve_at(cells, 0), pack.resting_volts)
    else:
        return None
    mah = share * curve.mah
    if pack.used_mah is not None:
        if cells.knee:
            counted = max(curve.mah - pack.used_mah, KNEE_SHARE * curve.mah)
            mah += min(share / KNEE_SHARE, 1) * (counted - mah)
        # Setting what is left against what was really drawn cancels most of the difference between makes.
        share = mah / (mah + pack.used_mah) if mah else 0.0
    return share, mah * 3.6 / amps
