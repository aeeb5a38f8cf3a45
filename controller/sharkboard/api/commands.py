"""The one table of commands, for the socket and for HTTP. They run in the client's thread."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, Literal

from sharkboard.api import games
from sharkboard.api.pictures import aim_problems, picture
from sharkboard.api.table import Table
from sharkboard.game import commands
from sharkboard.game.lineup import start_of
from sharkboard.power.report import history_json, status_json
from sharkboard.protocol import requests
from sharkboard.protocol.audio import SAMPLE_RATE
from sharkboard.protocol.client import Json
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.model import Model
from sharkboard.protocol.paths import SNAPSHOT
from sharkboard.protocol.requests import Nothing, Request
from sharkboard.runtime.service import Job
from sharkboard.services.setup.hints import Hints
from sharkboard.speech.remote import NOBODY
from sharkvision.files import write_atomically

Method = Literal["GET", "POST"] | None


@dataclass(frozen=True)
class Caller:
    table: Table
    arrived: float
    """When the request came in, by the table's clock."""
    phone: int | None = None
    """The paired phone or program that asks, over HTTP."""

    def submit(self, asked: commands.Command | Job) -> None:
        """Returns once the loop has done it, and raises what refuses it."""
        self.table.loop.submit_and_wait(asked, self.arrived)


@dataclass(frozen=True)
class Endpoint:
    request: type[Model]
    handle: Callable[[Caller, Any], Json | None]
    """One that returns nothing is answered with the status."""
    method: Method
    """Under which HTTP method it is served, if any."""
    urgent: bool
    """It stops the shark, so it must wait behind nothing and be refused for nothing."""


ENDPOINTS: dict[str, Endpoint] = {}


def endpoint(
    method: Method, request: type[Request], urgent: bool = False
) -> Callable[[Callable[[Caller, Request], Json | None]], None]:
    """The function's name is the command's."""

    def add(handle: Callable[[Caller, Request], Json | None]) -> None:
        ENDPOINTS[handle.__name__] = Endpoint(request, handle, method, urgent)

    return add


@endpoint("POST", Nothing, urgent=True)
def stop(caller: Caller, _: Nothing) -> None:
    caller.submit(commands.Stop())
    if caller.table.history.doubt:
        caller.submit(caller.table.history.drop_doubt)


@endpoint("POST", Nothing, urgent=True)
def pause(caller: Caller, _: Nothing) -> None:
    caller.submit(commands.Pause())


@endpoint("POST", Nothing)
def resume(caller: Caller, _: Nothing) -> None:
    caller.submit(commands.Resume())


@endpoint("POST", requests.StartGame)
def play(caller: Caller, asked: requests.StartGame) -> None:
    snapshot = caller.table.loop.snapshot
    caller.submit(start_of(asked, snapshot.equipment, snapshot.usual_options))
    _bind(caller, asked)
    # The kind of game is kept, for the button to start next.
    if kind := {key: value for key, value in asked.given.items() if key in ("game", "wins")}:
        caller.table.preferences.choose(kind)


@endpoint("POST", requests.MotorRun)
def motor_run(caller: Caller, asked: requests.MotorRun) -> None:
    caller.submit(commands.RunShark(asked.seconds))
    _bind(caller, asked)


@endpoint("POST", requests.Attend)
def attend(caller: Caller, asked: requests.Attend) -> Json:
    caller.table.terminal.heard(asked.terminal, asked.leaving)
    return {}


@endpoint("POST", requests.ParkAt)
def park(caller: Caller, asked: requests.ParkAt) -> None:
    caller.submit(commands.Park(asked.mark))


@endpoint("POST", requests.MarkFish)
def eaten(caller: Caller, asked: requests.MarkFish) -> None:
    _judge(caller, commands.MarkEaten(asked.fish), asked.game)


@endpoint("POST", requests.SpareFish)
def spare(caller: Caller, asked: requests.SpareFish) -> None:
    _judge(caller, commands.Spare(asked.fish), asked.game)


@endpoint("POST", requests.DoubtFish)
def doubt(caller: Caller, asked: requests.DoubtFish) -> None:
    history = caller.table.history
    after_the_game = partial(history.raise_doubt, fish=asked.fish)
    caller.submit(commands.RaiseDoubt(asked.fish) if history.playing else after_the_game)


@endpoint("POST", Nothing)
def press(caller: Caller, _: Nothing) -> None:
    if not caller.table.loop.interrupt():
        caller.submit(lambda snapshot: caller.table.button.press(snapshot, caller.arrived))


@endpoint("POST", Nothing)
def hold(caller: Caller, _: Nothing) -> None:
    if not caller.table.loop.interrupt():
        caller.submit(caller.table.button.hold)


@endpoint("POST", Nothing)
def pack_away(caller: Caller, _: Nothing) -> None:
    caller.submit(commands.Stop())
    caller.submit(caller.table.setup.end)
    caller.submit(caller.table.shutdown.begin)


@endpoint("POST", requests.AnyArguments)
def choose(caller: Caller, asked: requests.AnyArguments) -> None:
    caller.table.preferences.choose(asked.model_extra or {})
    caller.submit(caller.table.preferences.put_to_use)


@endpoint("POST", requests.Cells)
def cells(caller: Caller, asked: requests.Cells) -> None:
    loop = caller.table.loop
    loop.call(lambda: loop.rig.drive.change_cells(asked.chemistry, asked.name))


@endpoint("POST", requests.TrimMeter)
def trim_meter(caller: Caller, asked: requests.TrimMeter) -> None:
    loop = caller.table.loop
    loop.call(lambda: loop.rig.drive.trim_meter(asked.volts))


@endpoint("POST", Nothing)
def new_shark(caller: Caller, _: Nothing) -> None:
    loop = caller.table.loop
    loop.call(loop.rig.drive.new_shark)


@endpoint("POST", requests.SetupAction)
def setup(caller: Caller, asked: requests.SetupAction) -> None:
    guide, preferences = caller.table.setup, caller.table.preferences
    if asked.action in ("begin", "retry"):
        changes = asked.model_dump(include={"spaces", "fish"}, exclude_none=True)
        chosen = preferences.file.changed(changes)
        before = guide.hints if asked.action == "retry" else Hints(chosen.spaces, chosen.fish)
        hints = before.updated(asked)
        caller.table.loop.call(caller.table.loop.game.check_between_games)
        preferences.choose(changes)
        caller.submit(preferences.put_to_use)
        caller.submit(partial(guide.retry if asked.action == "retry" else guide.begin, hints=hints))
    else:
        caller.submit({"next": guide.next, "bite": guide.bite, "end": guide.end}[asked.action])
    _bind(caller, asked)


@endpoint("POST", requests.Correction)
def correct(caller: Caller, asked: requests.Correction) -> None:
    caller.table.board.correct(asked, caller.submit)
    if asked.fish:  # So that the order outlasts the next lap too.
        caller.table.preferences.choose({"fish": asked.fish})


@endpoint("POST", Nothing)
def sound_check(caller: Caller, _: Nothing) -> None:
    caller.submit(lambda snapshot: caller.table.preferences.say(snapshot, "sound_check"))


@endpoint("POST", requests.WordKey)
def say_word(caller: Caller, asked: requests.WordKey) -> None:
    caller.submit(lambda snapshot: caller.table.preferences.say(snapshot, asked.key))


@endpoint("POST", requests.WordKey)
def forget_words(caller: Caller, asked: requests.WordKey) -> None:
    caller.table.preferences.forget(asked.key)
    caller.submit(caller.table.preferences.put_to_use)


@endpoint("POST", requests.SpeakerSeat)
def use_speaker(caller: Caller, asked: requests.SpeakerSeat) -> None:
    caller.submit(lambda snapshot: caller.table.speaker.choose(snapshot, asked.seat or NOBODY, caller.phone))


@endpoint("POST", requests.SpeakerCues)
def speaker_cues(caller: Caller, asked: requests.SpeakerCues) -> Json:
    cues = [
        {
            "id": cue.id,
            "kind": cue.kind,
            "words": cue.words,
            "sound": b64encode(cue.samples.tobytes()).decode(),
        }
        for cue in caller.table.speaker.remote.fetch(asked.seat, asked.after, caller.phone)
    ]
    return {"rate": SAMPLE_RATE, "cues": cues}


@endpoint("POST", requests.PlayedCue)
def speaker_played(caller: Caller, asked: requests.PlayedCue) -> Json:
    caller.table.speaker.remote.confirm(asked.seat, asked.cue)
    return {}


@endpoint("POST", requests.VoiceLanguage)
def install_voice(caller: Caller, asked: requests.VoiceLanguage) -> None:
    caller.table.preferences.install_voice(asked.language)


@endpoint("POST", requests.VoiceLanguage)
def remove_voice(caller: Caller, asked: requests.VoiceLanguage) -> None:
    caller.table.preferences.remove_voice(asked.language)
    caller.submit(caller.table.preferences.put_to_use)


@endpoint("POST", Nothing)
def erase_history(caller: Caller, _: Nothing) -> None:
    caller.submit(caller.table.history.forget)
    caller.submit(caller.table.reports.forget)
    caller.submit(caller.table.setup.end)  # It may hold the film of a set-up that failed.
    caller.table.history.archive.erase()


@endpoint("GET", Nothing)
def status(caller: Caller, _: Nothing) -> None:
    pass


@endpoint("GET", Nothing)
def power(caller: Caller, _: Nothing) -> Json:
    loop = caller.table.loop
    return status_json(loop.call(loop.rig.drive.status))


@endpoint("GET", Nothing)
def power_history(caller: Caller, _: Nothing) -> Json:
    loop = caller.table.loop
    return history_json(loop.call(loop.rig.drive.history), loop.call(loop.rig.drive.status))


@endpoint("GET", Nothing)
def aim(caller: Caller, _: Nothing) -> Json:
    return {"problems": [asdict(problem) for problem in aim_problems(caller.table)]}


@endpoint("GET", Nothing)
def calibration(caller: Caller, _: Nothing) -> Json:
    return caller.table.board.describe(caller.table.loop.snapshot.usual_options.fast_mark)


@endpoint("GET", Nothing)
def words(caller: Caller, _: Nothing) -> Json:
    return caller.table.preferences.words()


@endpoint("GET", requests.VoiceLanguage)
def voice(caller: Caller, asked: requests.VoiceLanguage) -> Json:
    return caller.table.preferences.natural_voice(asked.language)


@endpoint("GET", requests.Games)
def history(caller: Caller, asked: requests.Games) -> Json:
    return games.list_games(caller.table, asked.limit, asked.before)


@endpoint("GET", Nothing)
def scoreboard(caller: Caller, _: Nothing) -> Json:
    return games.scoreboard(caller.table)


@endpoint("GET", Nothing)
def report(caller: Caller, _: Nothing) -> Json:
    return caller.table.reports.summary()


@endpoint("GET", Nothing)
def records(caller: Caller, _: Nothing) -> Json:
    return {"records": caller.table.history.archive.flushed().records()}


@endpoint("GET", Nothing)
def suggestion(caller: Caller, _: Nothing) -> Json:
    return games.suggest_head_starts(caller.table)


@endpoint(None, Nothing)
def reload(caller: Caller, _: Nothing) -> None:
    """After `sharkboard restore` has replaced the choices and the words."""
    caller.table.preferences.reload()
    caller.table.loop.call(caller.table.loop.rig.drive.reload)
    caller.table.history.load_match()
    caller.submit(caller.table.preferences.put_to_use)


@endpoint(None, requests.OneGame)
def game(caller: Caller, asked: requests.OneGame) -> Json:
    return games.describe_game(caller.table, asked.id)


@endpoint(None, Nothing)
def waiting_games(caller: Caller, _: Nothing) -> Json:
    """For `sharkboard backup`."""
    return {"games": games.waiting_games(caller.table)}


@endpoint(None, requests.View)
def snapshot(caller: Caller, asked: requests.View) -> Json:
    """For a terminal, which cannot show a picture."""
    jpeg, path = picture(caller.table, asked.view), caller.table.folder / SNAPSHOT
    try:
        write_atomically(path, jpeg)
    except OSError as error:
        raise SharkboardError(f"Cannot write {path}: {error.strerror}. Free some space.") from error
    return {"path": str(path)}


def _judge(caller: Caller, word: commands.MarkEaten | commands.Spare, game: int | None) -> None:
    """The rules take it in a game that is on. For any other it is a correction of the record."""
    history = caller.table.history
    if history.playing and game is None:
        caller.submit(word)
        return
    eaten = isinstance(word, commands.MarkEaten)
    fish = word.fish if isinstance(word, commands.MarkEaten) else tuple(filter(None, [word.fish]))
    with history.one_correction:
        entry = None if game is None else history.find(game)
        caller.submit(partial(history.correct, entry=entry, fish=fish, eaten=eaten))
        history.archive.flushed()


def _bind(caller: Caller, asked: requests.Attended) -> None:
    if asked.attended:
        caller.submit(partial(caller.table.terminal.bind, terminal=asked.terminal))
