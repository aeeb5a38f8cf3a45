"""A whole daemon on the simulated table's clock, which moves only while a test waits or asks."""

import threading
from concurrent.futures import Future
from contextlib import contextmanager

from sharkboard.api.status import describe
from sharkboard.app.services import open_api
from sharkboard.game.events import Said
from sharkboard.runtime.inbox import resolve_future
from sharkboard.settings.sections import Settings
from tools.games.playing import of_kind, simulated, step_for, step_until

BUTTON = {"kind": "gpio"}


def problem_kinds(status):
    return [problem["kind"] for problem in status["problems"]]


class Night:
    def __init__(self, api, events):
        self.api, self.services, self.loop, self.events = api, api.table, api.table.loop, events
        self.game, self.rig = self.loop.game, self.loop.rig
        self.wait(2)

    @property
    def status(self):
        return describe(self.services)

    @property
    def problems(self):
        return problem_kinds(self.status)

    @property
    def said(self):
        return [said.words for said in of_kind(self.events, Said)]

    def wait(self, seconds):
        step_for(self.loop, seconds)

    def until(self, condition, seconds=300):
        step_until(self.loop, condition, seconds)

    def until_quiet(self):
        self.wait(1.2)
        self.until(lambda: not self.loop.busy)

    def call(self, work):
        """As a client's thread would. The loop steps only when there is something for it to do."""
        done, loop = Future(), self.loop
        client = threading.Thread(target=resolve_future, args=(done, work))
        client.start()
        while client.is_alive():
            if loop.inbox._jobs or loop._pending:
                loop.step()
            client.join(0.001)
        return done.result(0)

    def ask(self, command, /, **arguments):
        return self.call(lambda: self.api.ask(command, **arguments))

    def fetch(self, name, /, **arguments):
        """A picture or a file."""
        return b"".join(self.api.ask(name, **arguments).pieces)

    def play(self, **arguments):
        self.ask("play", **arguments)
        self.until(lambda: self.game.phase == "over")
        self.until_quiet()
        return self.status["verdict"]

    def press(self, seconds=0.2):
        pin = self.rig.electrics.pins.pin(27)
        pin.drive_low()
        self.wait(seconds)
        pin.drive_high()
        self.loop.step()

    def until_learned(self):
        """Learning takes real time, which the table's clock must not run away from."""
        filming = self.services.setup._filming
        self.until(lambda: filming._cut)
        filming._thread.join(120)
        self.until(lambda: self.services.setup.stage != "learning")


@contextmanager
def night(seed=0, *, folder=None, picture=None, **table):
    with simulated(seed, **table) as (loop, events):
        settings = Settings(**{key: value for key, value in table.items() if key in Settings.model_fields})
        with open_api(loop, settings, True, folder, doubt_picture=picture) as api:
            yield Night(api, events)
