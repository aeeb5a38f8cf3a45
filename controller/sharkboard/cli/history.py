"""`sharkboard history`: the games played, their stories and corrections, exports and erasing."""

import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from sharkboard.app.signals import exit_on_signals
from sharkboard.cli.options import AsJson, Force, agreed
from sharkboard.cli.output import check_output_file, show
from sharkboard.game.record import Json, correct
from sharkboard.history import tables
from sharkboard.history.clips import as_clip
from sharkboard.history.store import Listing, Store, damaged_games
from sharkboard.history.story import story_of
from sharkboard.protocol import client
from sharkboard.protocol.errors import NotFoundError, SharkboardError
from sharkboard.protocol.languages import colours_named
from sharkboard.protocol.paths import SIMULATED, state_folder
from sharkboard.settings.backlog import writing
from sharkvision.files import draft_file

_SOURCES = {
    "referee": ", said the referee",
    "people": ", said the players",
    "silence": ", since nobody answered",
}


def history(
    game: Annotated[
        int | None, typer.Argument(min=0, max=2**53 - 1, help="The number of a game, to tell its story.")
    ] = None,
    clip: Annotated[
        Path | None, typer.Option(metavar="FILE.mp4", help="Save that game's last bite as a clip.")
    ] = None,
    spare: Annotated[
        list[str] | None, typer.Option(metavar="FISH", help="Correct that game: this fish was not eaten.")
    ] = None,
    eaten: Annotated[
        list[str] | None,
        typer.Option(metavar="FISH", help="Correct that game: this fish was eaten. Repeat it for a draw."),
    ] = None,
    export: Annotated[str | None, typer.Option(metavar="csv|json", help="Print every game.")] = None,
    erase: Annotated[bool, typer.Option("--erase", help="Erase every game and picture.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Erase without asking.")] = False,
    simulate: Annotated[bool, typer.Option("--simulate", help="Of the simulated table.")] = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Show the latest games and the scoreboard, or show or correct one game."""
    if erase and export:
        raise SharkboardError("--erase and --export exclude each other. Export first, then erase.")
    if as_json and export:
        raise SharkboardError("--json and --export exclude each other. Use --export json.")
    if game is not None and (erase or export):
        raise SharkboardError("--erase and --export are for all the games. Leave the number out.")
    if game is None and (clip or spare or eaten):
        raise SharkboardError("That needs the number of a game, as in `sharkboard history 12 --spare red`.")
    status = client.running_daemon()
    daemon = status if status and status["keeps_games"] else None
    simulated = simulate or bool(daemon and daemon["simulated"])
    served = bool(daemon and daemon["simulated"] == simulated)
    if simulated and not simulate:
        print("This is the simulated table's history, since the daemon simulates.", file=sys.stderr)
    store = Store(state_folder() / SIMULATED if simulated else state_folder())
    if export:
        sys.stdout.buffer.writelines(map(str.encode, tables.export(store.all_games(), export.lower())))
        sys.stdout.flush()
        return
    if erase:
        if not (yes or agreed("Erase every game and picture for good?")):
            raise SharkboardError("Nothing was erased. To erase, answer yes or add --yes.")
        client.ask("erase_history") if served else store.erase()
        fields, lines = {"erased": True}, ["The history is erased."]
    elif game is None:
        # A daemon knows which game is still on, and has checked every game for damage.
        listing = Listing(**client.ask("history")) if served else store.games()
        fields, lines = _overview(listing, client.ask("scoreboard") if served else store.scoreboard())
        if not (listing.games or simulated) and Store(state_folder() / SIMULATED).path.exists():
            print("For the simulated table's games, add --simulate.", file=sys.stderr)
    else:
        saved, said = _save_clip(store, game, clip, force) if clip else ({}, [])  # It may be refused.
        _correct(store, game, colours_named(*spare or ()), colours_named(*eaten or ()), served)
        fields, lines = _one_game(store, game) if spare or eaten or not clip else ({}, [])
        fields, lines = fields | saved, lines + said
    show(as_json, fields, lines, simulated=simulated)


def _correct(store: Store, game: int, spare: tuple[str, ...], eaten: tuple[str, ...], served: bool) -> None:
    """Corrects a game. A daemon that has this history does it, since the game may still be on its table."""
    corrections: list[tuple[tuple[str, ...], bool]] = [((fish,), False) for fish in spare]
    corrections += [(eaten, True)] if eaten else []
    if not corrections:
        return
    record = store.record(game)
    for fish, is_eaten in corrections:  # First on a copy, so that a refusal changes nothing.
        record = correct(record, fish, is_eaten, record.end + 1, round(time.time()))[0]
    if not served:
        store.save(record)
        return
    for fish, is_eaten in corrections:
        client.ask("eaten" if is_eaten else "spare", game=game, fish=" ".join(fish))
    if store.record(game).alive != record.alive:
        raise SharkboardError(
            f"The correction is made, but waits to be written to {store.path}. Free some space."
        )


def _overview(listing: Listing, score: Json) -> tuple[Json, list[str]]:
    lines = [_line(game) for game in reversed(listing.games)]
    if listing.damaged:
        print(damaged_games(listing.damaged), file=sys.stderr)
    elif not lines:
        lines.append("No game has been played yet.")
    if listing.games:
        lines.append(f"\nGames: {score['games']}. Draws: {score['draws']}.")
    for player in score["players"]:
        lines.append(f"{player['wins']:4} of {player['games']:<4} {player['name'] or player['colour']}")
    for record in score["records"]:
        pace, young = record["pace"] and f"{record['pace']} pace", record["young"] and "young"
        way = ", ".join(filter(None, [f"{record['dice']} dice", pace, young]))
        lines.append(f"Survival record, {way}: {record['seconds']} s in game {record['game']}")
    return listing._asdict() | {"scoreboard": score}, lines


def _line(game: Json) -> str:
    who = _who(game)
    if game["winner"]:
        champion = game.get("standing", {}).get("champion") == game["winner"]
        result = f"{who[game['winner']]} won{' the match' if champion else ''}"
    elif "lasted" in game:
        result = f"lasted {game['lasted']} s"
    else:
        result = "unfinished" if "unfinished" in game else "a draw"
    seconds = int(game["lasted" if "lasted" in game else "seconds"])  # Rounded down, as on the page.
    return f"{game['id']:4}  {_date(game['at'])}  {seconds:3} s  {', '.join(who.values())}: {result}"


def _date(at: int) -> str:
    return f"{datetime.fromtimestamp(at, UTC).astimezone():%Y-%m-%d %H:%M}"


def _who(game: Json) -> dict[str, str]:
    return {colour: game["names"].get(colour, colour) for colour in game["fish"]}


def _one_game(store: Store, number: int) -> tuple[Json, list[str]]:
    game, story = store.game(number), story_of(store.record(number))
    who, lines = _who(game), [_line(game).strip()]
    lines += [_call(call, who.get(call["fish"], call["fish"])) for call in story["calls"]]
    if story["eaten"]:
        lines.append(f"Eaten, in order: {', '.join(who.get(fish, fish) for fish in story['eaten'])}.")
    for fish, leads in story["leads"].items():
        if leads:
            lines.append(f"Longest lead of {who[fish]}: {max(lead for _, lead in leads):.1f} spaces.")
    if escape := story["escape"]:
        name, seconds = who.get(escape["fish"], escape["fish"]), int(escape["seconds"])
        lines.append(f"Narrowest escape: {name}, by {escape['lead']:.1f} spaces after {seconds} s.")
    for fish, reaction in story["reactions"].items():
        lines.append(f"From call to move for {who[fish]}: {reaction['seconds']:.1f} s.")
    return game | {"story": story}, lines


def _call(call: Json, name: str) -> str:
    finding = f"{name} was {'eaten' if call['eaten'] else 'not eaten'}"
    if "at" in call:
        return f"Corrected on {_date(call['at'])}: {finding}."
    source = _SOURCES.get(call.get("by", ""), "")
    return f"After {int(call['seconds'])} s {finding}{source}. {call.get('reason', '')}".strip()


def _save_clip(store: Store, game: int, path: Path, force: bool) -> tuple[Json, list[str]]:
    if path.suffix.lower() != ".mp4":
        raise SharkboardError(f"A clip is an MP4 file. Give it a name like {path.stem or 'bite'}.mp4.")
    check_output_file(path, force=force)
    if not (replays := store.replays(game)):
        raise NotFoundError(
            f"Game {game} has no replay. That takes a camera, and the oldest make room for new ones."
        )
    exit_on_signals()
    with writing(path), draft_file(path) as draft:
        draft.write_bytes(as_clip(replays[-1]))
    return {"file": str(path)}, [f"Saved {path}."]
