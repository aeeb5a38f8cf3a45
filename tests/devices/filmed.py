"""The simulated motor under a camera, for tests that have no table."""

from sharkboard.power.progress import Position
from sharkboard.simulator.electrics import Electrics
from sharkboard.simulator.faults import Fault


class FilmedElectrics(Electrics):
    _travelled = 0.0

    def advance(self, now):
        before = self.turns
        super().advance(now)
        if self.fault is not Fault.SLIPPING:
            self._travelled += self.toy.gait.advance(self.turns) - self.toy.gait.advance(before)

    @property
    def position(self):
        return Position(self._travelled % self.toy.spaces, self.toy.spaces)
