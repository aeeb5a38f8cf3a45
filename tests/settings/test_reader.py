import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sharkboard.protocol import paths
from sharkboard.protocol.errors import SharkboardError
from sharkboard.settings.reader import load_settings
from sharkboard.settings.sections import Settings
from sharkvision.calibration.model import SPACES

SAMPLE = Path(__file__).with_name("version1.toml")
TEXT = SAMPLE.read_text()


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "s.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_settings(tmp_path / "s.toml")

    return read


def test_a_file_of_version_1_opens():
    found = load_settings(SAMPLE)
    assert found.board.fish == ("red", "yellow", "green", "white")
    assert (found.game.pace, found.speech.language, found.motor.pin) == ("gentle", "da", 27)
    assert (found.camera.source, found.battery.warn_volts) == ("/dev/v4l/by-id/usb-Cam", 2.2)
    assert found.camera.calibration_file == paths.state_folder() / "Kitchen.json"


DANISH = TEXT.replace('"red"', '"Rød"').replace('"green"', '"GRØN"').replace('"white"', '"hvid"')
AS_TYPED = {
    "bom": TEXT.encode("utf-8-sig"),
    "utf-16": DANISH.encode("utf-16"),
    "windows-1252": DANISH.encode("cp1252"),
    "crlf": TEXT.replace("\n", "\r\n"),
    "cr": TEXT.replace("\n", "\r"),
    "upper case": TEXT.upper()
    .replace("/DEV/V4L/BY-ID/USB-CAM", "/dev/v4l/by-id/usb-Cam")
    .replace("KITCHEN.JSON", "Kitchen.json"),
    "danish colours": DANISH,
    "danish without its letters": TEXT.replace('"red"', '"roed"'),
    "decimal commas": re.sub(r"(\d)\.(\d)", r"\1,\2", TEXT),
    "quoted numbers": TEXT.replace("2.2", '"2,2"').replace("= 27", '= "27"  # BCM'),
    "no quotes": TEXT.replace('"', ""),
    "curly quotes": re.sub(r'"(.*?)"', r"“\1”", TEXT),
    "lists without brackets": re.sub(r"= \[(.*)\]", lambda found: "= " + found[1].replace('"', ""), TEXT),
    "lists over several lines": TEXT.replace('", "', '",\n  "'),
    "hyphens and yes": TEXT.replace("_", "-").replace("true", "Ja"),
    "a quoted yes": TEXT.replace("true", '"ja"'),
    "a list with and": re.sub(r"fish = .*", "fish = rød, gul, grøn og hvid", TEXT),
    "utf-16 without its mark": DANISH.encode("utf-16-le"),
    "curly quotes over several lines": re.sub(r'"(.*?)"', r"‘\1’", TEXT.replace('", "', '",\n  "')),
    "one curly quote of two": re.sub(r'"(.*?)"', r'"\1”', TEXT),
    "hard spaces": TEXT.replace(" ", "\u00a0"),
    "long runs of blanks": TEXT.replace("true", f"true{' ' * 5000}#") + f"{' ' * 5000}\n",
    "no version": TEXT.replace("version = 1", ""),
}


@pytest.mark.parametrize("how", AS_TYPED)
def test_settings_as_people_type_them_mean_the_same(read, how):
    assert read(AS_TYPED[how]) == load_settings(SAMPLE)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[speech]\n\nlangauge = 'da'", "line 3: There is no setting 'langauge'. Did you mean language?"),
        ("\n[moter]\nkind = 'gpio'", "line 2: There is no setting 'moter'. Did you mean motor?"),
        ("[web]\nport = 80", "line 2: port is unknown in [web], which has listen, hosts, plain_http"),
        ("language = 'da'", "line 1: language belongs under [speech]."),
        (
            "[speech]\nlanguage = 'sv'",
            "line 2: language cannot be 'sv'. There is no language 'sv'. Choose from da, en.",
        ),
        (
            "[board]\nfish = ['red', 'mauve']",
            "line 2: fish cannot be 'mauve'. 'mauve' is no colour. Choose from red,",
        ),
        (
            "[board]\nfish = ['red', 'rød']",
            "line 2: fish cannot be ['red', 'rød']. Name 2 to 4 colours, each once.",
        ),
        (
            "[game]\npace = 'slow'",
            "line 2: pace cannot be 'slow'. It should be 'gentle', 'normal' or 'fast'.",
        ),
        ("[game]\ndraw_seconds = nan", "line 2: draw_seconds cannot be 'nan'"),
        ("[speech]\nvolume = on", "line 2: volume cannot be 'on'. Write a whole number"),
        ("speech = {volume = true}", "line 1: volume cannot be 'True'. Write a whole number"),
        ("[battery]\nwarn_volts = 2,2 V", "line 2: warn_volts cannot be '2,2 V'. Write a number such as 2.2"),
        (
            "[motor]\nlongest_run_seconds = 1,200",
            "line 2: longest_run_seconds cannot be '1,200', whose mark may be for thousands or for decimals. "
            "Write 1200 or 1.2.",
        ),
        ("[motor]\nlongest_run_seconds = '1,200'  # s", "Write 1200 or 1.2."),
        ("[motor]\nlongest_run_seconds = 1.200", "Write 1200 or 1.2."),
        ("[game]\nfast_start = maybe", "line 2: fast_start cannot be 'maybe'. Write yes or no."),
        ("[button]\nkind = yes", "line 2: kind cannot be 'yes'. It should be 'gpio' or 'none'."),
        ("[web]\nlisten = 8080", "line 2: listen cannot be '8080'. Write an address as HOST:PORT"),
        ("[button]\nkind = gpio\npin = 22", "line 3: GPIO 22 is used twice in [button]."),
        (
            "[meter]\nkind='mcp3008'\n[motor]\nkind='gpio'\npin=10",
            "line 5: GPIO 10 is used by both [motor] and [meter]",
        ),
        ("[game]\npace = 'fast'\nPace = 'gentle'", "line 3: This stands twice"),
        ("version = 2\n[future]\nx = 1", "line 1: Version 2 is for a newer Sharkboard"),
        ("motor = 17", "line 1: motor is a section"),
        ('[speech]\nlanguage = "d', "line 2: This cannot be read"),
        ("[speech]\nlanguage =", "line 2: This cannot be read"),
        (" \n", "is empty"),
        ("PK\x03\x04\x14\0\0\0\x08", "is not a settings file"),
        ("a = " + "[" * 5000, "line 1"),
        ("[motor]\npin = " + "9" * 5000, "line"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_names_its_line_and_cure_and_the_file_is_kept(read, tmp_path, text, complaint):
    with pytest.raises(SharkboardError) as refusal:
        read(text)
    assert complaint in str(refusal.value)
    assert "\n" not in str(refusal.value)
    assert (tmp_path / "s.toml").read_text() == text


@pytest.mark.parametrize("form", ['"{}"', "“{}”  # Søren’s", "'{}'", "‘{}’", "{}"])
@pytest.mark.parametrize("path", ["/home/Søren’s/da.onnx", "/home/“a”\u00a0b/James’.onnx"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_path_keeps_its_own_quotes(read, form, path, encoding):
    assert read(f"[speech]\npiper = {form.format(path)}".encode(encoding)).speech.piper == Path(path)


@pytest.mark.parametrize("filler", [" ", "\t", '"a', "’ ", "\\", "1"])
@pytest.mark.parametrize("start", ["", "[", "a", "a = ", 'a = "', "a = ["])
def test_no_long_line_makes_the_reader_hang(read, start, filler):
    """A pattern that backtracks would need hours for these."""
    with pytest.raises(SharkboardError, match="line 1"):
        read(start + filler * 15_000 + "!")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(st.integers(0, len(TEXT)), st.integers(0, 12), st.text("\"'[]{}=,.#\n\\ -aZø09", max_size=4))
@pytest.mark.slow
def test_no_slip_of_the_hand_crashes_the_reader(read, at, dropped, typed):
    with suppress(SharkboardError):
        assert isinstance(read(TEXT[:at] + typed + TEXT[at + dropped :]), Settings)


def test_no_file_means_the_defaults_but_a_named_file_must_exist(monkeypatch, tmp_path):
    monkeypatch.delenv("SHARKBOARD_SETTINGS", raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setattr(paths, "SYSTEM_SETTINGS", tmp_path / "none.toml")
    assert load_settings() == Settings()
    monkeypatch.setenv("SHARKBOARD_SETTINGS", str(tmp_path / "gone.toml"))
    with pytest.raises(SharkboardError, match=r"gone\.toml: No such file"):
        load_settings()


def test_the_manual_shows_every_setting_with_its_default(read):
    manual = (Path(__file__).parents[2] / "docs/settings.md").read_text()
    shown = read(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    assert shown.model_dump() == Settings().model_dump()
    for name, section in shown:
        if name != "version":
            without_default = {key for key, value in section if value is None}
            assert section.model_fields_set == set(type(section).model_fields) - without_default
            assert all(f"\n# {key} = " in manual for key in without_default)


def test_the_settings_take_just_the_numbers_of_spaces_that_can_be_learned(read):
    taken = []
    for spaces in range(120):
        with suppress(SharkboardError):
            taken.append(read(f"[board]\nspaces = {spaces}").board.spaces)
    assert taken == list(SPACES)


def test_the_file_goes_before_a_commands_own_defaults(tmp_path):
    (file := tmp_path / "settings.toml").write_text("[camera]\nwidth = 640\n")
    assert load_settings(file, {"camera": {"width": 960, "height": 720}}).camera.size == (640, 720)


@pytest.mark.parametrize(("typed", "meant"), [("~/a.json", "/home/bo/a.json"), ("~a.json", "~a.json")])
def test_a_tilde_is_the_home_folder_or_else_part_of_the_name(read, monkeypatch, typed, meant):
    monkeypatch.setenv("HOME", "/home/bo")
    found = read(f"[camera]\ncalibration = {typed}\n[speech]\npiper = {typed}")
    assert (found.camera.calibration_file, found.speech.piper) == (paths.state_folder() / meant, Path(meant))


def test_any_list_in_brackets_may_lack_its_quotes(read):
    found = read("[web]\nhosts = [shark.lan, my-pi]\n[game]\nsmall = [rød og blå]\nhead_start = [red=3]")
    assert found.web.hosts == ("shark.lan", "my-pi")
    assert (found.game.small, found.game.head_start) == (("red", "blue"), {"red": 3})


def test_three_decimals_are_read_where_they_can_mean_nothing_else(read):
    found = read("[meter]\ndivider = 2,015\nshunt_ohms = 0,220\n[battery]\nwarn_volts = 2.100")
    assert (found.meter.divider, found.meter.shunt_ohms, found.battery.warn_volts) == (2.015, 0.22, 2.1)


def test_auto_may_have_capitals_and_a_sound_card_keeps_its_own(read):
    speakers = [read(f"[speech]\nspeaker = {typed}").speech.speaker for typed in ("Auto", "UACDemo")]
    assert speakers == ["auto", "UACDemo"]


def test_a_number_may_have_leading_zeros(read):
    found = read("[button]\npin = 05\n[game]\ndraw_seconds = 00,5\nfast_mark = 00")
    assert (found.button.pin, found.game.draw_seconds, found.game.fast_mark) == (5, 0.5, 0)
