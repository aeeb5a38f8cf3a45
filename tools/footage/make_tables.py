"""Renders invented tables, with their truth, in the layout of the recorded games."""

import argparse
import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from random import Random

import cv2

from sharkboard.simulator.drawing.painter import Painter
from sharkboard.simulator.players import Players
from sharkboard.simulator.routines import rest_an_arm, show_the_table
from sharkboard.simulator.thrower import Thrower
from sharkboard.simulator.world import World
from tools.footage.ffmpeg import require_ffmpeg
from tools.footage.film import Film, encoder
from tools.footage.hazards import hazards_of, hazards_of_edition
from tools.footage.staging import Game
from tools.footage.truth import Truth, Witness
from tools.footage.variety import Design, edition, invent, roughened

GAMES = 3
SET_UP_RATE = 3  # frames a second, as many as learning looks at
ATTEMPTS = 800  # A close draw can take hundreds, and some tables give none.


class NoFairGameError(Exception):
    pass


def fair_game(
    design: Design, seed: int, number: int, hazards: Sequence[str] | None = None
) -> tuple[Game, Truth]:
    """Plays undrawn games until one has its hazards and can be called. Gives it unplayed, and its truth."""
    hazards = hazards or hazards_of(seed, number)
    for attempt in range(ATTEMPTS):
        game_seed = f"{seed} {number} {attempt}"
        if (witness := Witness(Game(design, hazards, game_seed))).fair:
            return Game(design, hazards, game_seed), witness.truth()
    if "draw" in hazards:
        return fair_game(design, seed, number, ["rescue" if one == "draw" else one for one in hazards])
    raise NoFairGameError(f"Table {seed} gives no fair game with {' and '.join(hazards)}. Use another seed.")


def film_set_up(design: Design, seed: int, path: Path) -> None:
    world, random = World(design.toy), Random(seed)
    world.pose = design.pose
    players = Players(world, random)
    thrower = Thrower(players, random, design.faces, design.dice_seat)
    world.run(show_the_table(players, thrower if design.dice_in_view else None, design.habits))
    for owner, seat in enumerate(design.arms):
        world.run(rest_an_arm(world, seat, owner))
    size = design.look.mount.size
    painter, film = Painter(design.toy, design.look), Film(size, design.sensor, SET_UP_RATE, seed)
    with encoder(path, size, SET_UP_RATE) as write:
        while world.busy:
            write(film.expose(painter.paint(world, thrower.on_the_table), design.light))
            world.step(world.now + 1 / SET_UP_RATE)


def film_game(game: Game, seed: Sequence[int], path: Path) -> None:
    design, size = game.design, game.look.mount.size
    painter, film = Painter(design.toy, game.look), Film(size, design.sensor, design.rate, seed)
    with encoder(path, size, design.rate) as write:
        for _ in game.frame_times():
            write(film.expose(painter.paint(game.world, game.thrower.on_the_table), game.light))


def as_json(truth: Truth) -> str:
    """One line for each move, bite and roll."""

    def value(one: object) -> str:
        if one and isinstance(one, list) and isinstance(one[0], dict):
            return "[\n  " + ",\n  ".join(map(json.dumps, one)) + "]"
        return json.dumps(one)

    return "{\n" + ",\n".join(f' "{key}": {value(one)}' for key, one in truth.items()) + "\n}\n"


def make_table(seed: int, folder: Path, rough: bool = False) -> None:
    design = roughened(invent(seed), seed) if rough else invent(seed)
    write_table(design, [fair_game(design, seed, number) for number in range(1, GAMES + 1)], seed, folder)


def make_edition(seed: int, folder: Path, games: int = 1) -> None:
    design = edition(seed)
    played = [fair_game(design, seed, n + 1, hazards_of_edition(seed + 2 * n)) for n in range(games)]
    write_table(design, played, seed, folder)


def write_table(design: Design, games: list[tuple[Game, Truth]], seed: int, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    film_set_up(design, seed, folder / "setup.mp4")
    for number, (game, truth) in enumerate(games, 1):
        film_game(game, [seed, number], folder / f"game{number}.mp4")
        (folder / f"game{number}.json").write_text(as_json(truth))
    facts = {"spaces": design.toy.spaces, "fish": design.toy.fish, "dice": design.dice_in_view}
    (folder / "table.json").write_text(json.dumps(facts) + "\n")  # Last, so that it marks a whole table.


def seed_range(text: str) -> range:
    match = re.fullmatch(r"(\d+)(?:-(\d+))?", text)
    if not match or not (seeds := range(int(match[1]), int(match[2] or match[1]) + 1)):
        raise argparse.ArgumentTypeError("give one seed or a rising range, such as 1-6")
    return seeds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT", help="gets one folder, table<seed>, for each seed")
    parser.add_argument("--seeds", type=seed_range, required=True, metavar="A-B")
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument("--rough", action="store_true", help="a stepping shark in a rough room")
    kinds.add_argument("--editions", action="store_true", help="other editions of the toy, with short games")
    parser.add_argument("--games", type=int, default=1, help="for each edition")
    args = parser.parse_args()
    require_ffmpeg()
    cv2.setNumThreads(1)
    left_out = []
    for seed in args.seeds:
        folder = args.out / f"table{seed}"
        try:
            if args.editions:
                make_edition(seed, folder, args.games)
            else:
                make_table(seed, folder, args.rough)
            print(folder, flush=True)
        except NoFairGameError as error:
            left_out.append(str(error))
    if left_out:
        sys.exit("\n".join(left_out))


if __name__ == "__main__":
    main()
