"""What clients can ask the table to do. docs/internals/api-reference.md describes each command."""

from functools import partial
from typing import Annotated, Any

from pydantic import Field

from sharkboard.api import readings
from sharkboard.api.endpoint import Call, Endpoints
from sharkboard.game import commands
from sharkboard.game.lineup import start_of
from sharkboard.protocol import requests
from sharkboard.protocol.audio import SAMPLE_RATE
from sharkboard.protocol.client import Json
from sharkboard.protocol.options import Mark
from sharkboard.protocol.requests import Number
from sharkboard.protocol.values import Colour, Colours, LanguageCode
from sharkboard.services.setup.hints import Hints
from sharkboard.speech.remote import NOBODY

Token = Annotated[str, Field(min_length=1, max_length=64)]
Terminal = Annotated[str, Field(max_length=64)]
"""The name that a client gives itself, so that no other keeps its `attended` run going."""

endpoints = Endpoints()
command = endpoints.add("POST")


@endpoints.add("POST", urgent=True)
def stop(call: Call) -> None:
    call.submit(commands.Stop())
    if call.table.history.doubt:
        call.submit(call.table.history.drop_doubt)


@endpoints.add("POST", urgent=True)
def pause(call: Call) -> None:
    call.submit(commands.Pause())


@command
def resume(call: Call) -> None:
    call.submit(commands.Resume())


@command
def play(call: Call, /, attended: bool = False, terminal: Terminal = "", **arguments: Any) -> None:
    snapshot = call.table.loop.snapshot
    start = start_of(arguments, snapshot.equipment, snapshot.usual_options)
    call.submit(start)
    _bind(call, attended, terminal)
    # The kind of game is kept, for the button to start next.
    if kind := {key: value for key, value in start.options.items() if key in ("game", "wins")}:
        call.table.preferences.choose(kind)


@command
def motor_run(
    call: Call,
    seconds: Annotated[float, Field(gt=0, le=3600)],
    attended: bool = False,
    terminal: Terminal = "",
) -> None:
    call.submit(commands.RunShark(seconds))
    _bind(call, attended, terminal)


@command
def attend(call: Call, terminal: Terminal = "", leaving: bool = False) -> Json:
    call.table.terminal.heartbeat(terminal, leaving)
    return {}


@command
def park(call: Call, mark: Mark | None = None) -> None:
    call.submit(commands.Park(mark))


@command
def eaten(call: Call, fish: Colours = (), game: Number | None = None) -> None:
    _judge(call, commands.MarkEaten(fish), game)


@command
def spare(call: Call, fish: Colour | None = None, game: Number | None = None) -> None:
    _judge(call, commands.Spare(fish), game)


@command
def doubt(call: Call, fish: Colour) -> None:
    _judge(call, commands.RaiseDoubt(fish))


@command
def press(call: Call) -> None:
    if not call.table.loop.interrupt():
        call.submit(partial(call.table.button.press, at=call.arrived))


@command
def hold(call: Call) -> None:
    if not call.table.loop.interrupt():
        call.submit(call.table.button.hold)


@command
def pack_away(call: Call) -> None:
    call.submit(commands.Stop())
    call.submit(call.table.setup.end)
    call.submit(call.table.shutdown.begin)


@command
def choose(call: Call, /, **changes: Any) -> None:
    call.table.preferences.choose(changes)
    call.submit(call.table.preferences.apply_prepared)


@command
def setup(call: Call, /, attended: bool = False, terminal: Terminal = "", **arguments: Any) -> None:
    asked = requests.read(requests.SetupAction, arguments)
    guide, preferences = call.table.setup, call.table.preferences
    if asked.action in ("begin", "retry"):
        changes = asked.model_dump(include={"spaces", "fish"}, exclude_none=True)
        chosen = preferences.file.changed(changes)
        before = guide.hints if asked.action == "retry" else Hints(chosen.spaces, chosen.fish)
        hints = before.updated(asked)
        call.table.loop.call(call.table.game.check_between_games)
        preferences.choose(changes)
        call.submit(preferences.apply_prepared)
        call.submit(partial(guide.retry if asked.action == "retry" else guide.begin, hints=hints))
    else:
        call.submit({"next": guide.next, "bite": guide.bite, "end": guide.end}[asked.action])
    _bind(call, attended, terminal)


@command
def correct(call: Call, /, **arguments: Any) -> None:
    asked = requests.read(requests.Correction, arguments)
    call.table.board.correct(asked, call.submit)
    if asked.fish:  # So that the order outlasts the next lap too.
        call.table.preferences.choose({"fish": asked.fish})


@command
def sound_check(call: Call) -> None:
    say_word(call, "sound_check")


@command
def say_word(call: Call, key: str | None = None) -> None:
    call.submit(partial(call.table.preferences.say, key=key))


@endpoints.add("PUT", "words/{key}")
def record_word(call: Call, key: str, sound: bytes, language: LanguageCode | None = None) -> Json:
    call.table.preferences.record(key, sound, language)
    call.submit(call.table.preferences.apply_prepared)
    return readings.words(call)


@command
def forget_words(call: Call, key: str | None = None) -> None:
    call.table.preferences.forget(key)
    call.submit(call.table.preferences.apply_prepared)


@command
def use_speaker(call: Call, seat: Token | None = None) -> None:
    call.submit(partial(call.table.speaker.choose, seat=seat or NOBODY, phone=call.phone))


@command
def speaker_cues(call: Call, seat: Token, after: Token | None = None, received: Number | None = None) -> Json:
    return {"rate": SAMPLE_RATE, "cues": call.table.speaker.remote.fetch(seat, after, received, call.phone)}


@command
def speaker_played(call: Call, seat: Token, cue: Token) -> Json:
    call.table.speaker.remote.confirm(seat, cue)
    return {}


@command
def install_voice(call: Call, language: LanguageCode | None = None) -> None:
    call.table.preferences.install_voice(language)


@command
def remove_voice(call: Call, language: LanguageCode | None = None) -> None:
    call.table.preferences.remove_voice(language)
    call.submit(call.table.preferences.apply_prepared)


@command
def erase_history(call: Call) -> None:
    call.submit(call.table.history.forget)
    call.submit(call.table.reports.forget)
    call.submit(call.table.setup.end)  # It may hold the film of a set-up that failed.
    call.table.history.archive.erase()


@endpoints.add(None)
def reload(call: Call) -> None:
    """After `sharkboard restore` has replaced the stored files."""
    call.table.preferences.reload()
    call.with_drive(lambda drive: drive.reload())
    call.table.history.load_match()
    call.submit(call.table.preferences.apply_prepared)


def _judge(call: Call, ruling: commands.Ruling, game: int | None = None) -> None:
    """The rules take it in a game that is on. For any other it is a correction of the record."""
    history = call.table.history
    if history.playing and game is None:
        call.submit(ruling)
        return
    with history.correction_lock:
        entry = None if game is None else history.find(game)
        call.submit(partial(history.correct, ruling=ruling, entry=entry))
        history.archive.flushed()


def _bind(call: Call, attended: bool, terminal: str) -> None:
    """An attended run goes on only for as long as its terminal sends `attend`."""
    if attended:
        call.submit(partial(call.table.terminal.bind, terminal=terminal))
