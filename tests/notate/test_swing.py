"""A sequenced tune that is plainly swung is written straight, with `swing:`."""

import random
from fractions import Fraction

import pytest

from descant.language.analysis import analyse
from descant.notate.song import notate
from descant.score.imported import ImportedMusic, ImportedTrack, PlayedNote

THIRD = Fraction(1, 3)


def tune(*places, beats=16, more=(), jitter=0, is_notated=True, is_project=False):
    """A note at each of these places in every beat, and at some `more` beats."""
    chance = random.Random(1)
    onsets = sorted([*(beat + place for beat in range(beats) for place in places), *more])
    onsets = [onset + Fraction(chance.randint(0, jitter), 480) for onset in onsets]
    ends = [*onsets[1:], Fraction(beats + 4)]
    edges = enumerate(zip(onsets, ends, strict=True))
    notes = [PlayedNote(onset, end, 60 + index % 5) for index, (onset, end) in edges]
    track = ImportedTrack("lead", notes, is_notated=is_notated, shows_tuning=not is_project)
    return ImportedMusic("", [track])


def furthest_moved(music, text):
    pairs = zip(analyse(text).score.voices[0].notes, music.parts[0].notes, strict=True)
    return max(abs(built.onset - played.onset) for built, played in pairs)


@pytest.mark.parametrize(
    ("music", "swing", "slack"),
    [
        (tune(0, 2 * THIRD), "66.7%", 0.001),
        (tune(0, 2 * THIRD, more=[THIRD, 5 + THIRD]), "66.7%", 0.001),
        (tune(0, Fraction(3, 5), is_notated=False), "60%", 0),
        (tune(0, Fraction(65, 100), jitter=16, is_notated=False), "66.7%", 0.04),
    ],
)
def test_a_swung_tune_is_written_straight(music, swing, slack):
    notated = notate(music, mends_gaps=True)
    assert f"swing: {swing}\n" in notated.text
    assert "/3" not in notated.text
    assert furthest_moved(music, notated.text) <= slack
    assert any(swing in remark for remark in notated.remarks)


@pytest.mark.parametrize(
    "music",
    [
        tune(0, Fraction(1, 2)),
        tune(0, Fraction(3, 4)),
        tune(0, THIRD, 2 * THIRD),
        tune(0, 2 * THIRD, beats=3),
        # An even pair of eighths could not be written among swung ones.
        tune(0, 2 * THIRD, more=[16, Fraction(33, 2)]),
        # Sixteenths, in a file whose beats lie between them.
        tune(Fraction(1, 8), Fraction(5, 8), more=[Fraction(7, 8)], is_notated=False),
        # Late throughout.
        tune(Fraction(1, 12), Fraction(7, 12), is_notated=False),
    ],
)
def test_other_tunes_are_not(music):
    assert "swing" not in notate(music, mends_gaps=True).text


@pytest.mark.parametrize("exact", [True, False])
def test_an_exact_import_and_a_project_keep_their_rhythm(exact):
    music = tune(0, 2 * THIRD, is_project=not exact)
    assert furthest_moved(music, notate(music, exact=exact).text) == 0
