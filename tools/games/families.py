"""Measures fairness and length on the simulated table, without rendering. Exits 1 if a target is missed.

`fair`: each family plays ten games, takes the head start that the page suggests, and plays on.
`young`: how long two children's games last. `longest`: the rounds that are hardest to end.
"""

import argparse
import itertools
import json
import statistics
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sharkboard.api.api import Api
from sharkboard.app.services import open_api
from sharkboard.game.events import Event, Started, Verdict, Winner
from sharkboard.game.lineup import start_of
from sharkboard.game.record import Json
from sharkboard.simulator.playing import play_out
from sharkboard.simulator.simulation import Child
from tools.games.playing import of_kind, simulated, simulated_settings, step_for

SLOW, QUICK = Child(reaction=1.8, misses=0.25), Child(reaction=0.5)
TWO = ("red", "blue")
BUILDS: dict[str, Json] = {"untouched": {"motor": {"kind": "none"}, "meter": {"kind": "none"}}, "motor": {}}
FIRST_GAMES = 10


@contextmanager
def family(
    seed: int, build: str, children: Sequence[Child], **options: object
) -> Iterator[tuple[Api, Callable[..., list[Event]]]]:
    """The daemon's API with a history of its own, and a function that plays a game and gives its events."""
    sections: Json = BUILDS[build] | {"game": options}
    with (
        simulated(seed, children=dict(zip(TWO, children, strict=True)), **sections) as (loop, events),
        open_api(loop, simulated_settings(**sections), True) as api,
    ):

        def play(**given: Any) -> list[Event]:
            events.clear()
            play_out(loop, start_of({"fish": TWO, **given}, loop.game.equipment, loop.game.usual_options))
            return list(events)

        step_for(loop, 2)
        yield api, play


def winners(games: Iterable[list[Event]]) -> Counter[str]:
    return Counter(won.fish for events in games for won in of_kind(events, Winner))


def rounds(events: list[Event]) -> list[float]:
    """Seconds from each start to its verdict."""
    ends = [event for event in events if isinstance(event, Verdict)]
    return [end.t - start.t for start, end in zip(of_kind(events, Started), ends, strict=True)]


def fair(args: argparse.Namespace, build: str) -> tuple[bool, Json]:
    before, after, shares, suggested = Counter[str](), Counter[str](), list[float](), Counter[int]()
    for seed in range(args.first_seed, args.first_seed + args.families):
        options = {"young": args.young, "small": TWO[:1] if args.small else (), "pace": args.pace}
        with family(seed, build, (SLOW, QUICK), **options) as (api, play):
            before += winners(play() for _ in range(FIRST_GAMES))
            head_start = api.ask("suggestion")["head_start"]
            won = winners(play(head_start=head_start) for _ in range(args.games))
        after += won
        shares.append(won["red"] / won.total())
        suggested[head_start.get("red", 0) - head_start.get("blue", 0)] += 1
    share = statistics.fmean(shares)
    return 0.4 <= share <= 0.6, {
        "slow child's wins before": f"{before['red']} of {before.total()}",
        "after": f"{after['red']} of {after.total()}",
        "mean of the families": round(share, 3),
        "standard error": round(statistics.stdev(shares) / len(shares) ** 0.5, 3),
        "families by her head start": dict(sorted(suggested.items())),
    }


def young(args: argparse.Namespace, build: str) -> tuple[bool, Json]:
    medians = {}
    pairs = {"slow and slow": (SLOW, SLOW), "slow and quick": (SLOW, QUICK)}
    for (name, children), on in itertools.product(pairs.items(), (False, True)):
        with family(args.first_seed, build, children, young=on) as (_, play):
            seconds = [rounds(play())[0] for _ in range(args.games)]
        medians[name, on] = statistics.median(seconds)
    met = all(median >= 45 for (_, on), median in medians.items() if on)
    return met, {f"{name}{', young' * on}": round(median) for (name, on), median in medians.items()}


def longest(args: argparse.Namespace, build: str) -> tuple[bool, Json]:
    """Children who never miss, with every help there is."""
    found = {}
    paces = ("normal", "fast", "gentle")[: 3 if build == "motor" else 2]
    for game, pace in itertools.product(("classic", "match", "survival"), paces):
        seconds = []
        for seed, reaction in enumerate((0.2, 0.5, 1.8), args.first_seed):
            children = (Child(reaction),) * 2
            with family(
                seed, build, children, game=game, pace=pace, young=True, head_start=dict.fromkeys(TWO, 11)
            ) as (_, play):
                seconds += [length for _ in range(args.games) for length in rounds(play())]
        found[f"{game}, {pace}"] = [len(seconds), round(max(seconds))]
    return max(most for _, most in found.values()) <= 300, {"rounds, and the longest": found}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    measures = {measure.__name__: measure for measure in (fair, young, longest)}
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--build", choices=BUILDS, action="append", help="by default both")
    parser.add_argument("--families", type=int, default=40)
    parser.add_argument("--games", type=int, default=10, help="for each family or case")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--pace", choices=["gentle", "normal", "fast"], default="normal", help="for fair")
    parser.add_argument("--small", action="store_true", help="for fair: her calls are repeated")
    parser.add_argument("--young", action="store_true", help="for fair")
    args, missed = parser.parse_args(), False
    for build in args.build or BUILDS:
        met, figures = measures[args.measure](args, build)
        print(json.dumps({"build": build, "met": met} | figures), flush=True)
        missed |= not met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
