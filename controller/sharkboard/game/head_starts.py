"""How far beyond its own start space each fish begins."""

from sharkboard.game.commands import RefusedError
from sharkboard.game.equipment import Equipment
from sharkboard.protocol.options import Options

# Shares of the track, from the start line.
YOUNG_START = 1 / 2
MAX_START = 2 / 3  # beyond it stands the shark's tail
USUAL_START = 5 / 24  # a guess, for a table with no camera


def head_starts(options: Options, equipment: Equipment) -> dict[str, int]:
    """Spaces for each fish with a head start. On a short track, the part that `young` adds is cut first."""
    longest = max_head_start(equipment)
    own = {fish: min(options.head_start.get(fish, 0), longest) for fish in equipment.fish}
    shared = min(_spaces_up_to(YOUNG_START, equipment), longest - max(own.values())) if options.young else 0
    return {fish: spaces + shared for fish, spaces in own.items() if spaces + shared}


def max_head_start(equipment: Equipment) -> int:
    return _spaces_up_to(MAX_START, equipment)


def check_head_starts(options: Options, equipment: Equipment) -> None:
    """Refuses a new head start that is too long. A stored one is cut to fit by `head_starts` instead."""
    longest = max_head_start(equipment)
    if max(options.head_start.values(), default=0) > longest:
        message = f"This track has room for a head start of {longest} spaces at most. Choose a shorter one."
        raise RefusedError("head_start_too_long", message, most=longest)


def _spaces_up_to(share: float, equipment: Equipment) -> int:
    track = equipment.track
    spaces = track.spaces if track else equipment.spaces
    foremost = max(track.starts.values()) if track else round(USUAL_START * spaces)
    return max(0, int(share * spaces) - foremost)
