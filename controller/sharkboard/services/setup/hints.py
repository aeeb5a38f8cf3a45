"""What a person has said of the table. The rest is learned."""

from dataclasses import dataclass, field

from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.requests import SetupAction
from sharkvision.errors import VisionError
from sharkvision.learning import Pointers, check_request


@dataclass(frozen=True)
class Hints:
    spaces: int | None = None
    fish: tuple[str, ...] | None = None
    pointers: Pointers = field(default_factory=Pointers)

    def updated(self, asked: SetupAction) -> "Hints":
        """Adds new hints. Centre and nose are kept, but fish are not, so a wrong tap can be undone."""
        before = self.pointers
        hints = Hints(
            None if "spaces" in asked.auto else asked.spaces or self.spaces,
            None if "fish" in asked.auto else asked.fish or self.fish,
            Pointers(asked.centre or before.centre, asked.nose or before.nose, asked.fish_at),
        )
        try:
            check_request(hints.spaces, hints.fish, hints.pointers)
        except VisionError as error:
            raise SharkboardError(str(error)) from error
        return hints
