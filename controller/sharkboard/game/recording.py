"""A game on a recording: no motor, and nobody to ask. The referee settles its own doubts."""

from dataclasses import replace

from sharkboard.game.calls import Call, Unclear
from sharkboard.game.events import Doubt, Event, Moved, Notice, Roll, Spared, Started
from sharkboard.game.referee import Referee
from sharkboard.game.round import Round
from sharkboard.game.scene import Scene
from sharkboard.protocol.rules import DRAW_SECONDS, FEWEST_PLAYERS
from sharkvision.sighting import STRIDE_SECONDS, Sighting


class RecordedGame:
    def __init__(self, scene: Scene, draw_seconds: float = DRAW_SECONDS) -> None:
        """Whoever shows it a sighting has shown it to `scene` first."""
        self._scene, self._referee = scene, Referee(scene, scene.track.starts)
        self._draw_seconds = draw_seconds
        self._round: Round | None = None
        self._doubted: set[str] = set()
        self._early: list[Roll | Moved] = []

    @property
    def over(self) -> bool:
        return self._round is not None and self._round.verdict is not None

    @property
    def abandoned(self) -> bool:
        """A fish that was out or in doubt stands on its start space again, ahead of a standing shark."""
        scene, round_ = self._scene, self._round
        if round_ is None or scene.swimming:
            return False
        bitten = self._doubted | (set(round_.players) - set(round_.alive))
        back = {
            f.colour for f in scene.placed if f.visible and int(f.position) == scene.track.starts[f.colour]
        }
        mouth = scene.last.shark.mouth if scene.last.shark else 0.0
        return any(scene.track.ahead(scene.track.starts[fish], mouth) > 0 for fish in bitten & back)

    def watch(self, sighting: Sighting) -> list[Event]:
        if self.over:
            return []
        calls = self._referee.watch(sighting)
        events: list[Event] = []
        if self._round is None:
            # The shark's start takes a while to be sure of, and the first throw may come sooner.
            self._early = [call for call in self._early if sighting.t - call.t < STRIDE_SECONDS / 2]
            if self._scene.swimming and len(players := self._scene.players) >= FEWEST_PLAYERS:
                self._round = Round(players, self._draw_seconds)
                events.append(Started(sighting.t, players))
                calls = [*(replace(call, t=sighting.t) for call in self._early), *calls]
            self._early += (call for call in calls if isinstance(call, Roll | Moved))
        events += (event for call in calls if (event := self._hear(call)))
        if self._round and sighting.shark:
            events += self._round.settle(sighting.t, sighting.t)
        return events

    def _hear(self, call: Call) -> Event | None:
        if isinstance(call, Notice):
            return call
        if self._round is None:
            return None
        self._round.hear(call)
        alive = self._round.alive
        match call:
            case Roll():
                return call
            case Moved() if call.fish in alive:
                return call
            case Unclear(t, fish, _, reason) if fish in alive and fish not in self._doubted:
                self._doubted.add(fish)
                return Doubt(t, fish, reason=reason)
            case Spared(_, fish) if fish in alive and fish in self._doubted:
                self._doubted.remove(fish)
                return call
        return None
