"""What a game's record tells: the calls, the leads, the narrowest escape, and how the dice were answered."""

from collections import defaultdict
from statistics import median

from sharkboard.game.record import LEADS, GameRecord, Json


def story_of(record: GameRecord) -> Json:
    """A part is empty or None if the game lacks what it takes: a camera, or calls that the Pi knew of."""
    samples, waits = record.of_kind(LEADS), _waits(record)
    escapes = [
        {"fish": move["fish"], "lead": move["lead"], "seconds": move["seconds"]}
        for move in record.of_kind("moved")
        if "lead" in move
    ]
    escape = min(escapes, key=lambda escape: escape["lead"], default=None)
    return {
        "leads": {
            fish: [[one["seconds"], one["leads"][fish]] for one in samples if fish in one["leads"]]
            for fish in record.players
            if samples
        },
        "eaten": list(record.eaten),
        "calls": [_call(record, event) for event in record.of_kind("eaten", "spared")],
        "escape": escape and escape | {"lead": max(escape["lead"], 0.0)},
        "reactions": {
            fish: {"seconds": round(median(waits[fish]), 1), "moves": len(waits[fish])}
            for fish in record.players
            if waits[fish]
        },
    }


def _call(record: GameRecord, event: Json) -> Json:
    """A word on a fish. One that was given after the game has its time of day, `at`."""
    call = {"fish": event["fish"], "eaten": event["event"] == "eaten"}
    call["seconds"] = round(min(record.seconds_at(event["t"]), record.seconds), 1)
    return call | {key: event[key] for key in ("by", "confidence", "reason", "at") if key in event}


def _waits(record: GameRecord) -> dict[str, list[float]]:
    """From each call to the move that answered it, unless the game stood still in between."""
    waits: dict[str, list[float]] = defaultdict(list)
    called_at: dict[str, float] = {}
    for event in record.events:
        if event["event"] == "roll":
            called_at |= dict.fromkeys(event["colours"], event["t"])
        elif event["event"] in ("paused", "doubt", "resumed"):
            called_at.clear()
        elif event["event"] == "moved" and not event["shoved"] and event["fish"] in called_at:
            waits[event["fish"]].append(event["t"] - called_at.pop(event["fish"]))
    return waits
