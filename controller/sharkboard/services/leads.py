"""Follows how far each fish is ahead of the shark, for the story of a game."""

import math

from sharkboard.game.events import Moved
from sharkboard.game.phase import Phase
from sharkboard.game.record import LEADS, Json
from sharkboard.runtime.service import Snapshot

SAMPLE_SECONDS = 0.5
IN_THE_MOUTH = 2.0  # spaces behind the mouth, within which a fish is not a lap ahead


class Leads:
    """A lead is the spaces from the mouth to the middle of a fish."""

    def __init__(self) -> None:
        self._sampled_at = -math.inf
        self._seconds = 0.0
        self._standing: dict[str, float] = {}
        """The lead of each fish when it was last seen standing."""
        self._latest: dict[str, float] = {}
        self._steps: dict[str, int] = {}

    def escape(self, move: Moved) -> Json:
        """The lead that a fish had just before this move. Call it before `see` gets the fish's new place."""
        forwards = move.steps > self._steps.get(move.fish, 0) and not move.shoved
        self._steps[move.fish] = move.steps
        lead = self._standing.pop(move.fish, None)
        return {"lead": round(lead, 1), "seconds": self._seconds} if forwards and lead is not None else {}

    def see(self, snapshot: Snapshot) -> Json | None:
        """Returns a LEADS event for the game's record, if one is due."""
        chase, sighting, track = snapshot.chase, snapshot.sighting, snapshot.equipment.track
        if not (snapshot.phase is Phase.PLAYING and chase and track and sighting and sighting.shark):
            self._standing.clear()
            return None
        self._seconds, leads = round(chase.seconds, 1), {}
        for fish in (fish for fish in snapshot.placed if fish.colour in chase.alive):
            lead = (fish.position - sighting.shark.mouth + IN_THE_MOUTH) % track.spaces - IN_THE_MOUTH
            # The track is a ring, so a spared fish that the mouth has passed would seem to be a lap ahead.
            latest = self._latest.get(fish.colour, lead)
            if lead - latest > track.spaces / 2 or (not fish.visible and lead > latest):
                lead = latest
            self._latest[fish.colour] = lead
            leads[fish.colour] = round(max(lead, 0.0), 1)
            if fish.visible:
                self._standing[fish.colour] = lead
        if chase.seconds - self._sampled_at < SAMPLE_SECONDS:
            return None
        self._sampled_at = chase.seconds
        return {"t": snapshot.now, "event": LEADS, "seconds": self._seconds, "leads": leads}
