"""Which table to simulate. It has a module of its own because the simulator is slow to import."""

from collections.abc import Mapping
from dataclasses import dataclass, field

SIMULATED_DEVICES = {"motor": {"kind": "gpio"}, "meter": {"kind": "mcp3008"}}
"""The defaults of the settings on a simulated table."""


@dataclass(frozen=True)
class Child:
    reaction: float = 0.5
    """Seconds from a call until the hand sets out."""
    misses: float = 0.0
    """The share of calls that go unheard."""


@dataclass(frozen=True)
class Simulation:
    seed: int
    fast_start: bool = False
    drawn: bool = True
    """False takes sightings straight from the geometry, for statistics over many games."""
    speed: float = 1.0
    """Simulated seconds in a real one."""
    calibrated: bool = True
    answers: bool = True
    """False leaves the doubts to real people."""
    children: Mapping[str, Child] = field(default_factory=dict)
    """By fish. A fish that is not named has a usual `Child`."""
