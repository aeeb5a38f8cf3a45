"""What the referee tells the rules: events that it proposes, at the time of the frame that led to them.

A `Bite` opens a question about one fish. `Eaten` closes it, often in the same frame, and so does `Spared`
when the fish is seen clear of the mouth. `Unclear` comes in between when the evidence is slow. No verdict is
safe while a question is open.
"""

from dataclasses import dataclass

from sharkboard.game.events import Eaten, Moved, Notice, Roll, Spared


@dataclass(frozen=True, slots=True)
class Bite:
    """The mouth has wholly covered the place where the fish last stood."""

    t: float
    fish: str
    covered_at: float


@dataclass(frozen=True, slots=True)
class Unclear:
    t: float
    fish: str
    covered_at: float
    reason: str | None = None


Call = Notice | Moved | Roll | Bite | Unclear | Eaten | Spared
