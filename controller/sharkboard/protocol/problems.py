"""Something that is wrong, as a value that each edge can put into its reader's language."""

from collections.abc import Mapping
from dataclasses import dataclass, field

Figure = str | int | float
NOT_CALIBRATED = "The board has not been learned yet. Run the set-up on the page, or `sharkboard setup`."


@dataclass(frozen=True, slots=True)
class Problem:
    kind: str
    """One kind for each cause with a cure of its own. The page and the voice choose their words by it."""
    text: str
    """Cause and cure in one English line, for the terminal, the log and programs."""
    figures: Mapping[str, Figure] = field(default_factory=dict)
    """All that another language needs to say the same: counts, colours, paths. Never English words."""

    def under(self, kind: str, cure: str = "") -> "Problem":
        """As a broader kind, which programs and the game go by. Its own kind becomes the figure `cause`."""
        return Problem(kind, f"{self.text} {cure}".strip(), {**self.figures, "cause": self.kind})
