import ctypes.util
import os
import subprocess
import sys
from contextlib import ExitStack, closing

import numpy as np
import pytest

from sharkboard.devices.speaker import CardSpeaker
from sharkboard.protocol.audio import SILENCE
from tests.devices.alsa import HAT, HDMI, JACK, LOOPBACK, USB, WEBCAM, Alsa


@pytest.fixture
def alsa(tmp_path, monkeypatch):
    return Alsa(tmp_path / "alsa", monkeypatch)


@pytest.fixture
def keep(alsa):
    with ExitStack() as stack:

        def keep(*cards, **choices):
            alsa.plug(*cards)
            return stack.enter_context(closing(CardSpeaker(**choices)))

        yield keep


def sound(*samples):
    return np.array(samples, np.int16)


def heard_on(alsa, keeper):
    keeper.play(sound(1000))
    return [card for card, samples in alsa.pull(1).items() if samples.any()]


def kind(keeper):
    return keeper.state.problem and keeper.state.problem.kind


@pytest.mark.parametrize(
    ("cards", "chosen", "problem"),
    [
        ((JACK, HDMI, WEBCAM, USB), USB, None),
        ((HDMI, LOOPBACK, HAT), HAT, None),
        ((HAT, USB), USB, None),
        ((HDMI, JACK, WEBCAM), JACK, "speaker_built_in"),
        ((HDMI, WEBCAM), HDMI, "speaker_built_in"),
    ],
)
@pytest.mark.process
def test_a_usb_or_i2s_card_goes_before_the_jack_and_hdmi(alsa, keep, cards, chosen, problem):
    keeper = keep(*cards)
    assert heard_on(alsa, keeper) == [chosen[0]]
    assert (keeper.state.output.name, kind(keeper)) == (chosen[2], problem)
    assert WEBCAM[0] not in [card.id for card in keeper.state.outputs]


@pytest.mark.process
def test_the_words_move_to_a_speaker_that_comes_late_and_follow_it_when_it_comes_back(alsa, keep):
    alsa.set_default(USB)
    keeper = keep(JACK, HDMI)
    for cards in ((JACK, HDMI, USB), (JACK, HDMI, WEBCAM, USB)):
        assert (heard_on(alsa, keeper), kind(keeper)) == ([JACK[0]], "speaker_built_in")
        alsa.plug(*cards)
        for _ in range(3):
            keeper.poll()
            assert (heard_on(alsa, keeper), kind(keeper)) == ([USB[0]], None)
        alsa.plug(JACK, HDMI)
        keeper.poll()
        keeper.poll()
    assert alsa.mixer.count(f"hw:CARD={USB[0]}") == 2, "a card that plays is left alone"


@pytest.mark.process
def test_a_speaker_that_is_pulled_out_is_missed_at_the_first_look_and_from_then_on(alsa, keep):
    alsa.busy = {HDMI[0]}  # With no screen it does not open, and a Pi 5 has no jack.
    keeper = keep(HDMI, USB)
    assert heard_on(alsa, keeper) == [USB[0]]
    alsa.plug(HDMI)
    for _ in range(4):
        keeper.poll()
        assert (keeper.state.output, kind(keeper)) == (None, "no_speaker")


@pytest.mark.process
def test_words_for_a_speaker_that_was_pulled_out_are_not_said_late_on_the_next(alsa, keep):
    keeper = keep(JACK, USB)
    assert heard_on(alsa, keeper) == [USB[0]]
    alsa.plug(JACK)
    keeper.play(sound(3, 2, 1))
    keeper.poll()
    keeper.play(sound(7))
    assert alsa.pull(2)[JACK[0]].tolist() == [7, 0]


@pytest.mark.process
def test_a_speaker_that_is_put_back_between_two_looks_is_opened_anew(alsa, keep):
    keeper = keep(USB)
    alsa.plug()
    alsa.plug(USB)
    keeper.poll()
    keeper.poll()
    assert heard_on(alsa, keeper) == [USB[0]]


@pytest.mark.process
def test_with_no_card_the_words_are_dropped_and_not_said_late(alsa, keep):
    keeper = keep(WEBCAM)
    keeper.play(sound(5, 5))
    assert (keeper.state.output, kind(keeper)) == (None, "no_speaker")
    alsa.plug(WEBCAM, USB)
    keeper.poll()
    assert not alsa.pull(2)[USB[0]].any()


@pytest.mark.process
def test_the_mixer_is_turned_up_but_never_a_microphone_or_past_0_db_on_the_jack(alsa, keep):
    keeper = keep(JACK, USB)
    assert f"--device hw:CARD={USB[0]} --stdin" in alsa.mixer
    assert "sset PCM,0 playback 100% unmute" in alsa.mixer
    keeper.choose("headphones", 100)
    assert "sset PCM,0 playback 0dB unmute" in alsa.mixer.partition(JACK[0])[2]
    assert "Mic" not in alsa.mixer


@pytest.mark.process
def test_a_chosen_card_is_kept_and_is_named_when_it_is_absent_or_busy(alsa, keep):
    keeper = keep(JACK, HDMI, USB, wanted=HDMI[0])
    assert (heard_on(alsa, keeper), kind(keeper)) == ([HDMI[0]], None)
    keeper.choose("Device", 100)
    assert (heard_on(alsa, keeper), kind(keeper)) == ([USB[0]], "speaker_absent")
    assert "choose from auto, UACDemoV10, Headphones, vc4hdmi0" in keeper.state.problem.text
    alsa.busy = {USB[0]}
    keeper.choose("auto", 100)
    assert (heard_on(alsa, keeper), kind(keeper)) == ([JACK[0]], "speaker_busy")
    alsa.busy = set()
    keeper.poll()
    assert (heard_on(alsa, keeper), kind(keeper)) == ([USB[0]], None)


def test_a_default_that_a_person_has_set_goes_before_the_jack(alsa, keep):
    alsa.set_default(HDMI)
    keeper = keep(JACK, HDMI)
    assert (heard_on(alsa, keeper), kind(keeper)) == ([HDMI[0]], None)


def test_a_desktop_keeps_its_own_output_and_mixer(alsa, keep):
    alsa.desktop = True
    assert heard_on(alsa, keep(USB)) == ["desktop"]
    assert alsa.mixer == ""


def test_a_desktops_output_that_was_away_is_taken_again(alsa, keep):
    alsa.desktop = True
    keeper = keep()
    alsa.desktop = False  # as when a laptop's headphones have gone, and it has not chosen another output yet
    alsa.plug()
    keeper.poll()
    keeper.poll()
    assert keeper.state.output is None
    alsa.desktop = True
    keeper.poll()
    assert heard_on(alsa, keeper) == ["desktop"]


@pytest.mark.process
def test_the_volume_changes_in_mid_word_and_0_lets_the_card_go(alsa, keep):
    keeper = keep(USB)
    keeper.play(sound(100, 100))
    assert alsa.pull(1)[USB[0]] == [100]
    keeper.choose("auto", 30)
    assert alsa.pull(1)[USB[0]] == [30]
    keeper.choose("auto", 0)
    keeper.poll()
    assert (alsa.streams, keeper.state.output, kind(keeper)) == ({}, None, None)
    keeper.choose("auto", 50)
    assert heard_on(alsa, keeper) == [USB[0]]


@pytest.mark.process
def test_clips_follow_each_other_and_silence_keeps_the_stream_open(alsa, keep):
    keeper = keep(USB, volume=50)
    assert alsa.pull(2)[USB[0]].tolist() == [0, 0]
    keeper.play(sound(2, 4, 6))
    keeper.play(sound(8, 10))
    assert [alsa.pull(2)[USB[0]].tolist() for _ in range(4)] == [[1, 2], [3, 4], [5, 0], [0, 0]]


@pytest.mark.process
def test_hush_cuts_off_what_is_playing_but_not_what_comes_next(alsa, keep):
    keeper = keep(USB)
    keeper.play(np.full(100, 30000, np.int16))
    keeper.play_effect(np.full(100, 30000, np.int16))
    assert alsa.pull(1)[USB[0]] == [32767]
    keeper.stop_speaking()
    keeper.play(sound(7))
    assert alsa.pull(2)[USB[0]].tolist() == [7, 0]


@pytest.mark.process
def test_an_effect_that_is_ended_fades_within_5_ms(alsa, keep):
    keeper = keep(USB)
    keeper.play_effect(np.full(5000, 1000, np.int16))
    alsa.pull(100)
    keeper.play_effect(SILENCE)
    end = alsa.pull(1000)[USB[0]]
    assert end[0] == 1000
    assert np.abs(np.diff(end)).max() < 20
    assert not end[110:].any()


ON_REAL_ALSA = """
import pathlib, sys, time, numpy
from sharkboard.devices import sound_cards, speaker
sound_cards.PROC = folder = pathlib.Path(sys.argv[1])
keeper = speaker.CardSpeaker()
keeper.play(numpy.full(2000, 9000, numpy.int16))
while not any(any(path.read_bytes()) for path in folder.glob("*.raw")):
    time.sleep(0.05)
keeper.close()
"""


@pytest.mark.skipif(not ctypes.util.find_library("asound"), reason="needs ALSA's library")
@pytest.mark.process
def test_real_miniaudio_and_alsa_play_on_the_card_that_is_named(alsa):
    """Each card is ALSA's file plugin, on a pipe that takes samples at about their pace."""
    alsa.plug(JACK, USB)
    sink = (
        f'"|while [ $(head -c 4410 | tee -a {alsa.folder}/" $CARD ".raw | wc -c) != 0 ]; do sleep 0.02; done"'
    )
    (alsa.folder / "alsa.conf").write_text(
        "pcm.plughw { @args [ CARD DEV ] @args.CARD.type string @args.DEV.type integer\n"
        f"type file slave.pcm.type null format raw file {{ @func concat strings [ {sink} ] }} }}\n"
        f'pcm.default "plughw:CARD={JACK[0]},DEV=0"'
    )
    alone = {"ALSA_CONFIG_PATH": f"{alsa.folder}/alsa.conf", "PULSE_SERVER": f"unix:{alsa.folder}/none"}
    command = [sys.executable, "-c", ON_REAL_ALSA, alsa.folder]
    subprocess.run(command, env=os.environ | alone, timeout=120, check=True)
    assert [path.stem for path in alsa.folder.glob("*.raw")] == [USB[0]]
