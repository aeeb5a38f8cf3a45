"""A round that is only watched: no motor, and nobody to ask, so the referee settles its own doubts."""

from dataclasses import replace

from sharkboard.game.calls import Call, Unclear
from sharkboard.game.events import Doubt, Event, Moved, Notice, Roll, Spared, Started
from sharkboard.game.referee import Referee
from sharkboard.game.round import Round
from sharkboard.game.scene import Scene
from sharkboard.protocol.rules import DRAW_SECONDS, MIN_PLAYERS
from sharkvision.sighting import STRIDE_SECONDS, Sighting


class RecordedGame:
    def __init__(self, scene: Scene, draw_seconds: float = DRAW_SECONDS) -> None:
        """The caller passes each sighting to `scene.see` before it passes it to `watch`."""
        self._scene, self._referee = scene, Referee(scene, scene.track.starts)
        self._round = Round((), draw_seconds)  # It gets its players when the shark sets off.
        self._doubted: set[str] = set()
        self._early: list[Moved] = []

    @property
    def over(self) -> bool:
        return self._round.verdict is not None

    @property
    def abandoned(self) -> bool:
        """The shark stands, and more fish are laid out, or one that was out or in doubt is at its start."""
        scene, starts, players = self._scene, self._scene.track.starts, set(self._round.players)
        if scene.swimming or not players or not (shark := scene.last.shark):
            return False
        if scene.hands_gone and scene.is_laid_out({}) and set(scene.players) > players:
            return True
        bitten = self._doubted | (players - set(self._round.alive))
        back = {fish.colour for fish in scene.placed if fish.visible} - {*scene.off_their_starts(starts)}
        return any(scene.track.ahead(starts[fish], shark.mouth) > 0 for fish in bitten & back)

    def watch(self, sighting: Sighting) -> list[Event]:
        if self.over:
            return []
        players = self._round.players or (self._scene.players if self._scene.swimming else ())
        in_play = len(players) >= MIN_PLAYERS
        calls, now = self._referee.watch(sighting, in_play), sighting.t
        events: list[Event] = []
        if not self._round.players:
            # The shark's start takes a while to be sure of, and the first move may come sooner.
            early = [call for call in self._early if now - call.t < STRIDE_SECONDS / 2]
            if not in_play:
                self._early = early + [call for call in calls if isinstance(call, Moved)]
                return [call for call in calls if isinstance(call, Notice)]
            self._round.players = players
            events += [Started(now, players)]
            calls = [*(replace(call, t=now) for call in early), *calls]
        events += filter(None, map(self._handle_call, calls))
        return events + self._round.settle(now, now) if sighting.shark else events

    def _handle_call(self, call: Call) -> Event | None:
        if isinstance(call, Notice | Roll):
            return call
        if call.fish not in self._round.alive:
            return None
        if isinstance(call, Moved):
            return call
        self._round.apply_call(call)
        if isinstance(call, Unclear) and call.fish not in self._doubted:
            self._doubted.add(call.fish)
            return Doubt(call.t, call.fish, reason=call.reason)
        if isinstance(call, Spared) and call.fish in self._doubted:
            self._doubted.remove(call.fish)
            return call
        return None
