"""Invented tables through their modelled cameras, with no video file in between."""

from functools import cache
from random import Random

from sharkboard.simulator.drawing.painter import Painter
from sharkboard.simulator.players import Players
from sharkboard.simulator.routines import show_the_table
from sharkboard.simulator.thrower import Thrower
from sharkboard.simulator.world import World
from sharkvision.frame import Frame
from sharkvision.learning import calibrate
from sharkvision.learning.keyframes import PER_SECOND
from sharkvision.observer import MAX_FRAME_RATE
from tests.vision.table import calls
from tools.footage.film import Film
from tools.footage.make_tables import fair_game
from tools.footage.variety import invent, roughened


@cache
def learned(seed, rough=False):
    design = roughened(invent(seed), seed) if rough else invent(seed)
    world, random = World(design.toy), Random(seed)
    world.pose = design.pose
    players = Players(world, random)
    thrower = Thrower(players, random, design.faces, design.dice_seat)
    world.run(show_the_table(players, thrower if design.dice_in_view else None, design.habits))
    painter = Painter(design.toy, design.look)
    film = Film(design.look.mount.size, design.sensor, PER_SECOND, seed)

    def frames():
        while world.busy:
            yield Frame(world.now, film.expose(painter.paint(world, thrower.on_the_table), design.light))
            world.step(world.now + 1 / PER_SECOND)

    return calibrate(frames(), design.toy.spaces, design.toy.fish)


@cache
def refereed(seed, number, hazards=None, rough=False):
    """The events of one game, and its truth."""
    game, truth = fair_game(roughened(invent(seed), seed) if rough else invent(seed), seed, number, hazards)
    design = game.design
    every = round(design.rate / MAX_FRAME_RATE)
    painter = Painter(design.toy, game.look)
    film = Film(game.look.mount.size, design.sensor, design.rate / every, [seed, number])
    frames = (
        Frame(t, film.expose(painter.paint(game.world, game.thrower.on_the_table), game.light))
        for n, t in enumerate(game.frame_times())
        if n % every == 0
    )
    return calls(frames, learned(seed, True) if rough else learned(seed)), truth
