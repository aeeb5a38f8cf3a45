"""Fits the filter's scores to recorded games, so that its probabilities match the truth in every look.

Which links a look has depends a little on the scores, so it goes round several times, beginning with a
rough guess. It needs the `training` group of dependencies.
"""

import argparse
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from sharkboard.game.fate import scores
from sharkboard.game.fate.looks import Look
from sharkboard.game.fate.scores import SCORE_RANGE, Circumstances, Group, Score, Weights, features
from sharkboard.game.fate.spots import Spot
from sharkvision.sighting import Piece, Shark, Sighting, Track
from tools.referee.lattice import DEAD, episodes
from tools.referee.recordings import Recording, add_recordings, recordings_of

FAMILIES = [
    ({Score.EATEN}, {Group.KIND, Group.COVER, Group.MOUTH, Group.LANE, Group.TIP}),
    ({Score.PUSHED, Score.SWALLOWED}, {Group.KIND, Group.COVER, Group.MOUTH, Group.PUSH, Group.TIP}),
    ({Score.LIFTED}, {Group.KIND, Group.COVER, Group.VIEW, Group.HAND, Group.PLAY, Group.TIP}),
    ({Score.KEPT, Score.HAND_GONE, Score.HAND_EXPLAINED}, {Group.COVER, Group.HAND, Group.PLAY}),
    ({Score.PUT_DOWN, Score.BROUGHT_BACK}, {Group.COVER, Group.HAND, Group.ORIGIN}),
    ({Score.SEEN, Score.MISSED}, {Group.KIND, Group.COVER, Group.VIEW, Group.PIECE, Group.HAND, Group.TIP}),
    (
        {score for score in Score if score.name.startswith("FROM_")},
        {Group.COVER, Group.VIEW, Group.PIECE, Group.HAND, Group.ORIGIN},
    ),
]
"""Scores, and what they may depend on. Given everything, they learn to tell the recorded tables apart."""
UNITS = 16
FIRST_ROUNDS = ((4, 150), (2, 300))
"""For each rough round: that every n-th game is used, and the number of steps."""
STEPS, FITS = 2800, 3
"""The last round is the mean of several fits, since each errs in a way of its own."""
BATCH, RATE = 160, 0.02
SHRINKAGE = 1e-5
PLACE_WEIGHT = 0.3
"""Of being wrong about where a fish is, beside being wrong about whether it is eaten."""
FIRST_GUESS = {
    Score.LIFTED: -2,
    Score.PUSHED: -2,
    Score.PUT_DOWN: -2.5,
    Score.BROUGHT_BACK: -4,
    Score.KEPT: -4,
    Score.SEEN: 2,
    Score.MISSED: -1,
    Score.HAND_GONE: -2,
    Score.HAND_EXPLAINED: -2,
    Score.FROM_ITS_SPACE: 1,
    Score.FROM_ELSEWHERE: -5,
    Score.FROM_AWAY: -3,
    Score.FROM_MOUTH: -7,
}

Episode = dict[str, NDArray[np.float32]]


def _mask(groups: Iterable[Group]) -> Tensor:
    """Which features belong to these groups."""
    spot, look = Spot(Piece(0, {}), covered=0), Look(Sighting(0), Shark(0, 0, 0), 0, 0)
    sizes = map(len, features(spot, spot, Circumstances(), look, Track(1, {})))
    return torch.cat([torch.full([size], group in groups) for group, size in zip(Group, sizes, strict=True)])


class Model(nn.Module):
    """Each family of scores has hidden units of its own, which see only that family's features."""

    def __init__(self) -> None:
        super().__init__()
        inputs = torch.stack([_mask(groups) for _, groups in FAMILIES], 1).float()
        outputs = torch.tensor([[score in family for score in Score] for family, _ in FAMILIES]).float()
        self._masks = {
            "hidden": inputs.repeat_interleave(UNITS, 1),
            "output": outputs.repeat_interleave(UNITS, 0),
            "direct": inputs @ outputs,
            "output_bias": outputs.sum(0),
        }
        self.hidden = nn.Parameter(torch.randn_like(self._masks["hidden"]) * 0.2)
        self.hidden_bias = nn.Parameter(torch.zeros(UNITS * len(FAMILIES)))
        self.output = nn.Parameter(torch.zeros_like(self._masks["output"]))
        self.direct = nn.Parameter(torch.zeros_like(self._masks["direct"]))
        self.output_bias = nn.Parameter(torch.tensor([float(FIRST_GUESS.get(each, 0)) for each in Score]))

    def tables(self) -> dict[str, Tensor]:
        return {name: each * self._masks.get(name, 1) for name, each in self.named_parameters()}

    def forward(self, rows: Tensor) -> Tensor:
        tables = self.tables()
        hidden = (rows @ tables["hidden"] + tables["hidden_bias"]).relu()
        sums = hidden @ tables["output"] + rows @ tables["direct"] + tables["output_bias"]
        return sums.clamp(*SCORE_RANGE)

    def size(self) -> Tensor:
        return self.hidden.square().sum() + self.output.square().sum() + self.direct.square().sum()

    def weights(self) -> Weights:
        return Weights(**{name: each.detach().double().numpy() for name, each in self.tables().items()})


class Batch:
    """Episodes side by side: the filter's recursion over all of them at once, with gradients."""

    def __init__(self, some: Sequence[Episode]) -> None:
        self._count = len(some)
        self._width = 1 + int(max(each["links"][:, 1:3].max() for each in some))
        self._shares = torch.zeros(self._count, self._width)
        rows, links, evidence, states, eaten = ([] for _ in range(5))
        first_row = first_link = first_look = 0
        for number, each in enumerate(some):
            self._shares[number, : len(each["shares"])] = torch.tensor(each["shares"])
            slot = number * self._width
            rows.append(each["rows"])
            links.append(each["links"] + (0, slot, slot, first_row, 0, 0))
            evidence.append(each["evidence"] + (first_link, first_row, 0, 0))
            look, state, bite, true = each["states"].T.astype(int)
            states.append(np.c_[look, state + slot, bite + first_row * (bite >= 0), true, look + first_look])
            eaten.append(each["eaten"])
            first_row, first_link = first_row + len(rows[-1]), first_link + len(links[-1])
            first_look += len(eaten[-1])
        self._worth = torch.tensor(np.concatenate([each["worth"] for each in some]))
        self._rows, self._eaten = (torch.tensor(np.concatenate(each)) for each in (rows, eaten))
        self._links, self._evidence, self._states = (
            torch.tensor(np.concatenate(each)).T for each in (links, evidence, states)
        )

    def losses(self, model: Model) -> tuple[Tensor, Tensor]:
        """The mean log loss of a look: on whether the fish is eaten, and on where it is."""
        fitted = model(self._rows)
        look, state, bite, true, case = self._states
        shares = self._filter(self._odds(fitted))[look, state]
        dead = torch.where(
            bite >= 0, fitted[bite.clamp(min=0), Score.EATEN].sigmoid(), (bite == DEAD).float()
        )
        eaten, placed = (
            torch.zeros(len(self._eaten)).index_add(0, case, shares * each) for each in (dead, true)
        )
        right = torch.where(self._eaten > 0, eaten, 1 - eaten)
        return self._log_loss(right), self._log_loss(placed)

    def _log_loss(self, chances: Tensor) -> Tensor:
        return -((chances.clamp(min=0) + 1e-4).log() * self._worth).sum() / self._worth.sum()

    def _odds(self, fitted: Tensor) -> Tensor:
        step, source, _, row, score = self._links[:5].long()
        chosen, moves = fitted[row, score], step % 2 == 0
        odds = self._links[5].float() * torch.where(moves, chosen.sigmoid(), chosen.exp())
        _, group = (step * self._shares.numel() + source).unique(return_inverse=True)
        odds = torch.where(moves, odds / torch.zeros_like(odds).index_add(0, group, odds)[group], odds)
        link, row, score = self._evidence[:3].long()
        weight = self._evidence[3].float() * fitted[row, score].sigmoid()
        return odds * torch.zeros_like(odds).index_add(0, link, weight).exp()

    def _filter(self, odds: Tensor) -> Tensor:
        order = self._links[0].argsort()
        sizes = self._links[0].long().bincount().tolist()
        steps = (each[order].split(sizes) for each in (*self._links[1:3].long(), odds))
        shares, looks = self._shares.flatten(), []
        for step, (source, target, each) in enumerate(zip(*steps, strict=True)):
            shares = torch.zeros_like(shares).index_add(0, target, shares.index_select(0, source) * each)
            if step % 2:
                table = shares.view(self._count, -1)
                looks.append(shares := (table / (table.sum(1, keepdim=True) + 1e-12)).flatten())
        return torch.stack(looks)


def train(examples: list[Episode], steps: int, seed: int = 0) -> Weights:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    random, model = Random(seed), Model()
    examples = random.sample(examples, len(examples))
    count = max(len(examples) // BATCH, 1)
    batches = [Batch(examples[first::count]) for first in range(count)]
    optimiser = torch.optim.Adam(model.parameters(), RATE)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=steps, pct_start=0.1)
    for step in range(steps):
        fate, place = batches[step % count].losses(model)
        optimiser.zero_grad()
        (fate + PLACE_WEIGHT * place + SHRINKAGE * model.size()).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 0.1)
        optimiser.step()
        schedule.step()
    return model.weights()


def examples_of(games: Iterable[Recording], weights: Weights) -> list[Episode]:
    return [each for game in games for each in episodes(game, weights)]


def fit(examples: list[Episode]) -> Weights:
    """One wider layer, whose scores are the mean of the fits' scores."""
    fits = [train(examples, STEPS, seed) for seed in range(FITS)]
    return Weights(
        hidden=np.hstack([each.hidden for each in fits]),
        hidden_bias=np.hstack([each.hidden_bias for each in fits]),
        output=np.vstack([each.output for each in fits]) / FITS,
        output_bias=np.mean([each.output_bias for each in fits], axis=0),
        direct=np.mean([each.direct for each in fits], axis=0),
    )


def save(weights: Weights, path: Path) -> None:
    tables = (f'"{name}": {json.dumps(table.round(3).tolist())}' for name, table in vars(weights).items())
    path.write_text("{\n" + ",\n".join(tables).replace("], [", "],\n  [") + "\n}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_recordings(parser)
    games, weights = recordings_of(parser.parse_args()), Model().weights()
    for every, steps in FIRST_ROUNDS:
        weights = train(examples_of(games[::every], weights), steps)
    save(fit(examples_of(games, weights)), scores.FILE)


if __name__ == "__main__":
    main()
