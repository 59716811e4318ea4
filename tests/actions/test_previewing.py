from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import soundfile

from descant.actions.config import Config
from descant.actions.preview.excerpt import load_preview, select
from descant.actions.preview.review import ReviewRequest, review
from descant.actions.preview.sound import Mix
from descant.actions.read import SongInput
from descant.actions.requests import ExcerptOptions, MixOptions
from descant.audio.effects import CEILING
from descant.audio.signals import RATE
from descant.host.roots import Roots
from descant.source.diagnostics import DescantError
from support.commands import descant, write
from support.listening import (
    level,
    mix_from,
    own_cache,  # noqa: F401
    pitch_at,
    preview_from,
    share_between,
    sound_of,
)

SONG = """\
[Verse]
lead: C4:4 | D4:3 r |
alto: A3:4 | B3:3 r |
[Chorus] x2
lead: ... G4 | A4:4 | E4:2 r:2 |
"""


@pytest.mark.parametrize(
    ("choice", "beats"),
    [
        ({}, (0, 24)),
        ({"section": "verse"}, (0, 8)),
        ({"section": "Chorus"}, (7, 16)),
        ({"section": "Chorus#2"}, (15, 24)),
        ({"bars": (2, 3)}, (4, 12)),
        ({"bars": (6, 99)}, (20, 24)),
        ({"section": "Chorus", "from_beat": Fraction(19, 2)}, (9.5, 16)),
    ],
)
def test_an_excerpt_has_these_beats(choice, beats):
    assert select(preview_from(SONG).score, **choice)[:2] == beats


@pytest.mark.parametrize(
    ("choice", "says"),
    [
        ({"section": "Chorsu"}, "Did you mean `Chorus`"),
        ({"section": "Chorus#3"}, "is played 2 times"),
        ({"voices": ["tuba"]}, "Choose `lead` or `alto`"),
        ({"bars": (7, 8)}, "the song has 6 bars"),
        ({"from_beat": Fraction(24)}, "past the end"),
    ],
)
def test_a_part_that_is_not_there_is_explained(choice, says):
    with pytest.raises(DescantError, match=says):
        select(preview_from(SONG).score, **choice)


def test_a_project_sounds_as_its_song_does(folder):
    descant("build", write("a.song", SONG))
    project = load_preview(SongInput(folder / "a.svp", Config()))
    mix = Mix(project, select(project.score), MixOptions("vowel"))
    assert np.array_equal(mix.samples()[0], sound_of(SONG))


def test_an_excerpt_has_its_own_notes_and_none_from_around_it():
    mix = mix_from(SONG, bars=(2, 2), voices=["Alto"])
    sound = mix.samples()[0]
    assert (mix.start_seconds, mix.seconds) == (1.75, 2.75)
    assert level(sound, 0, 0.24) < 1e-5
    assert pitch_at(sound, 0.35) == pytest.approx(59, abs=0.05)
    assert level(sound, 1.8, 2.75) < 1e-5


def test_gain_pan_and_mute_are_followed():
    text = "voice lead: {gain=-6 pan=-1}\nvoice alto: {mute}\nlead: C4:4\nalto: E4:4"
    left, right = mix_from(text).samples()
    assert (level(left, 0.5, 1.5), level(right, 0, 2)) == pytest.approx((0.0886, 0), abs=0.002)
    assert pitch_at(sound_of(text, voices=["alto"]), 0.1) == pytest.approx(64, abs=0.05)


def test_many_voices_do_not_clip():
    sound = sound_of("".join(f"voice v{n}: {{gain=6}}\nv{n}: C4:4\n" for n in range(8)))
    assert 0.8 < np.abs(sound).max() <= CEILING + 1e-6


def test_plain_chords_play_where_there_is_no_band():
    text = "chords: C | F# |\nlead: r:7 C4"
    sound = sound_of(text)
    assert share_between(sound, 0.1, 1.9, 325, 335) > 20 * share_between(sound, 2.4, 3.4, 325, 335)
    assert level(sound_of(text, band=False), 0, 3.4) < 1e-5


def test_the_band_plays_an_excerpt_as_it_plays_the_song():
    text = "style: pop\nchords: C | F | G | Am | F | C |\nlead: C4 r:23"
    whole, part = sound_of(text), sound_of(text, bars=(3, 4))
    shift = round(3.75 * RATE)
    heard = slice(2 * RATE, 4 * RATE)
    assert np.corrcoef(part[heard], whole[shift:][heard])[0, 1] > 0.9


@pytest.mark.parametrize(("meter", "seconds"), [("3/4", [0, 0.5, 1]), ("6/8", [0, 0.75])])
def test_the_click_counts_the_meter(meter, seconds):
    sound = sound_of(f"meter: {meter}\nvoice lead: {{mute}}\nlead: C4:3", click=True)
    loud = np.flatnonzero(np.abs(sound) > 0.02)
    starts = loud[np.diff(loud, prepend=-RATE) > RATE / 10] / RATE
    assert starts == pytest.approx(seconds, abs=0.001)


@pytest.mark.parametrize("name", ["take.wav", "take.mp3"])
def test_a_recording_takes_the_place_of_the_chords_at_its_own_pitch(folder, name):
    soundfile.write(name, 0.4 * np.sin(2 * np.pi * 440 * np.arange(192_000) / 48_000), 48_000)
    sound = sound_of(f'audio: "{name}"\nchords: F# | F# | F# |\nlead: r:11 C4', bars=(2, 3))
    assert share_between(sound, 0.1, 2.1, 435, 445) > 0.999
    assert level(sound, 0.1, 2.1) == pytest.approx(0.4 / 2 / 2**0.5, rel=0.03)
    assert level(sound, 2.4, 3.6) < 1e-5


def test_a_missing_recording_is_left_out_and_said(folder):
    mix = mix_from('audio: "gone.wav"\nlead: C4:4')
    mix.samples()
    assert mix.notices == ["`gone.wav` is missing, so it is left out."]


def test_too_long_a_song_is_refused_but_its_bars_are_not():
    text = "tempo: 20\nlead: " + "C4:4 | " * 151
    with pytest.raises(DescantError, match="more than 30 minutes"):
        mix_from(text)
    assert mix_from(text, bars=(150, 150)).seconds == 12.75


def test_too_much_to_speak_is_refused_but_repeats_are_not():
    def song(words):
        return "".join(f"lead: C4 r\nlyrics: {word * 10}\n" for word in words)

    words = ["".join(letters) for letters in product("abcde", repeat=4)]
    mix_from(song(words[:250] * 2))
    with pytest.raises(DescantError, match="more than 10,000 letters"):
        mix_from(song(words[:251]))


def test_progress_rises_to_the_end():
    shares = []
    mix_from(SONG).samples(shares.append)
    assert (shares[0], shares[-1]) == (0, 1)
    assert shares == sorted(shares)
    assert len(set(shares)) == 10


def test_cancelling_writes_nothing(folder):
    def cancel(share):
        if share > 0.5:
            raise TimeoutError

    song = SongInput(write(folder / "a.song", SONG), Config())
    with pytest.raises(TimeoutError):
        review(song, ExcerptOptions(), ReviewRequest(Roots([folder]).resolve, "a.png"), cancel)
    assert list(folder.iterdir()) == [song.path]


def test_a_section_has_its_pickup_from_a_phrase():
    song = "phrase p: G4\n[A]\nlead: C4:3 r |\n[B]\nlead: ... $p | C5:4"
    assert select(preview_from(song).score, section="B")[:2] == (3, 8)
