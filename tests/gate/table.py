"""The real loop, services, drive and firmware logic on a fake clock, with a camera that a script controls."""

from contextlib import contextmanager
from random import Random

from sharkboard.app.services import open_api
from sharkboard.devices.button import Button
from sharkboard.game.equipment import Equipment
from sharkboard.game.game import Game
from sharkboard.runtime.loop import Loop
from sharkboard.settings.sections import Settings
from sharkboard.simulator.electrics import Electrics
from sharkboard.speech.announcer import Announcer
from sharkboard.speech.language import load_language
from sharkboard.speech.phrasebook import Phrasebook
from sharkvision.sighting import Piece, Shark, Sighting, Track
from tests.firmware.stand_in import StandInPico

TRACK = Track(24, {"red": 8, "blue": 8, "green": 8})
SPACES_A_SECOND = 0.45
LONGEST_RUN_SECONDS = 40
RUNNING_STEP_SECONDS, STEP_SECONDS, FRAME_SECONDS = 0.02, 0.1, 0.06


class ScriptedRig:
    """Its fish keep ahead of the shark, so only people put them out."""

    frames = calibration_file = None
    faults = ()

    def __init__(self, settings, pico, camera):
        self.electrics = Electrics(settings=settings)
        self.pico = StandInPico(self.electrics) if pico else None
        self.drive = (self.pico or self.electrics).drive()
        self.button = Button(settings.button, self.electrics.pins)
        self.equipment = Equipment.of(settings, TRACK if camera else None)
        self.t = self.mouth = self.vision_seconds = 0.0
        self.hands = self.covered = self.camera_lost = False
        self.newest = self.newest_with_board = Sighting(0.0)
        self._camera, self._in_vision, self._frame_due = camera, None, 0.0

    @property
    def motor_on(self):
        return self.pico.motor_on if self.pico else self.electrics.pin_high

    def now(self):
        return self.t

    def advance(self, busy):
        seconds = RUNNING_STEP_SECONDS if self.electrics.pin_high else STEP_SECONDS
        self.t = round(self.t + seconds, 3)
        self.electrics.advance(self.t)
        self.mouth += SPACES_A_SECOND * self.electrics.speed * seconds
        if self._camera and not (self.camera_lost or self._in_vision) and self.t >= self._frame_due:
            self._in_vision, self._frame_due = self._look(), self.t + FRAME_SECONDS
        if self._in_vision is None or self.t < self._in_vision.t + self.vision_seconds:
            return self.t, []
        self.newest, self._in_vision = self._in_vision, None
        if self.newest.shark:
            self.newest_with_board = self.newest
        if self.vision_seconds and not self.camera_lost:
            self._in_vision = self._look()
        return self.t, [self.newest]

    def ready_for(self, launch, usual):
        return True

    def camera_problem(self):
        return None

    def _look(self):
        if self.covered:
            return Sighting(self.t)
        shark = Shark(self.mouth % TRACK.spaces, SPACES_A_SECOND * self.electrics.speed, 3)
        place = (int(self.mouth) + 8.5) % TRACK.spaces
        pieces = tuple(Piece(place, {colour: 4}, lane) for lane, colour in enumerate(TRACK.starts))
        return Sighting(self.t, shark, pieces, self.hands)


@contextmanager
def open_table(pico=True, camera=True, seed=0):
    """The API's table, and the list that its events go to."""
    settings = Settings(
        motor={"kind": "gpio", "longest_run_seconds": LONGEST_RUN_SECONDS},
        meter={"kind": "mcp3008"},
        button={"kind": "gpio"},
        board={"fish": tuple(TRACK.starts)},
        game={"doubt_seconds": 5},
    )
    rig = ScriptedRig(settings, pico, camera)
    announcer = Announcer(Phrasebook(load_language("en")), None, None)
    loop, events = Loop(rig, Game(rig.equipment, settings.game, Random(seed)), announcer), []
    loop.listeners.append(events.append)
    with open_api(loop, settings, simulated=True) as api:
        while loop.now < 2:
            loop.step()
        yield api.table, events
