"""Mending leaves the lines that are right, and keeps the others singable on their own phrases."""

import pytest

from descant.actions.check import Source, check_untried
from descant.actions.config import Config
from descant.actions.mend import mend
from descant.language.phrased_underlay import PhrasedWords

# Each line has two phrases. The first has five notes, one of which holds a vowel.
WITH_A_HOLD = """[Verse]
lead: C4=Rain D4=on E4:.5=the D4:.5=_ C4=roof | r:4 | G4=wind F4=in E4=the D4=trees | r:4 |
lead: C4=Sun D4=on E4:.5=the D4:.5=_ C4=wall | r:4 | G4=birds F4=on E4=the D4=wire | r:4 |
[Verse 2] like Verse
"""
TWO_PHRASES = """[Verse]
lead: C4=Rain D4=on E4=the F4=roof | r:4 | G4=Wind F4=in E4=the D4=trees | r:4 |
[Verse 2] like Verse
"""


def mended(tune, *lines):
    text = tune + "".join(f"lyrics: {line}\n" for line in lines)
    return mend(check_untried(Source.of_text(text), Config()), Config(), None)


def sung(result):
    """The notes of the last section, by their syllables."""
    analysis = result.checked.analysis
    assert analysis.ok
    notes = analysis.sections[-1].sung_parts(1).notes["lead"]
    return {note.syllable.text: note for note in notes if note.syllable}


def codes(result):
    return [each.code for each in result.checked.analysis.diagnostics]


@pytest.mark.parametrize(
    "right", ["Jo at the door said, Tom, come home", "Jo at the back door said, Tom, come home"]
)
@pytest.mark.parametrize(
    "other", ["Snow on the hill, ice on that lake", "Snow on the hill, ice on that cold dark lake"]
)
def test_a_line_with_the_source_s_count_stays_whatever_its_commas_say(right, other):
    result = mended(WITH_A_HOLD, right, other)
    notes = sung(result)
    assert [notes[word].onset for word in ("door", "said", "Tom", "Snow")] == [3, 8, 9, 16]
    assert "lyrics-shifted" not in codes(result)


def test_a_comma_still_places_a_line_that_is_miscounted():
    words = "Jo at the old back door, Tom will come home", "Snow on the hill, ice on that lake"
    assert sung(mended(WITH_A_HOLD, *words))["Tom"].onset == 8


def test_a_line_starts_with_its_bar_where_the_tune_runs_on():
    tune = """language: french
[A]
lead: C4:.5=Un D4:.5=grand E4=ba- G4=teau E4=blanc | F4:.5=part E4:.5=sur D4=la C4:2=mer |
[B] like A
"""
    notes = sung(mended(tune, "Dans la nuit gri-se", "vient dé-jà le soir"))
    assert notes["vient"].onset == 4
    notes = sung(mended(tune, "U-ne bel-le ro-se", "vient dé-jà le soir"))
    assert notes["vient"].onset == 4


def test_as_many_lines_as_phrases_each_keep_to_their_own():
    first = "C4=Rain D4=falls E4:2=down | F4=on E4=my D4=tin C4:.5=roof r:.5 |"
    tune = f"[A]\nlead: {first} G4=Wind F4=blows E4:2=cold |\n[B] like A\n"
    notes = sung(mended(tune, "Snow lies deep here", "Ice grows thick on ponds now"))
    assert notes["Ice"].onset == 8


@pytest.mark.parametrize("tempo", [184, 200])
@pytest.mark.parametrize("words", ["さくらのはなびらだけ", "なくしたかぎをさがす"])
def test_a_quick_note_is_not_cut_while_a_longer_one_is_whole(tempo, words):
    tune = f"tempo: {tempo}\nlead: C4 (D4 E4) (F4 G4) (E4 D4) | C4:2 r:2 |\n"
    assert min(note.end - note.onset for note in sung(mended(tune, words)).values()) == 0.5


def test_the_last_syllable_of_a_short_line_has_the_last_long_note():
    tune = "lead: r:.5 A4:.5 A4:.5 G4:.5 A4:.5 C5 A4:.5 | F4:3 r |\n"
    assert sung(mended(tune, "そらをみつめ"))["め"].onset == 4


def test_a_line_that_stays_stranded_is_refused(monkeypatch):
    words = "Snow lies on the hill", "Ice on the lake"
    monkeypatch.setattr(PhrasedWords, "_paired", lambda self: {0: 0, 4: 4})
    assert sung(mended(TWO_PHRASES, *words))["Ice"].onset == 8
    monkeypatch.setattr(PhrasedWords, "_without_stranding", lambda self, starts, found: starts)
    result = mended(TWO_PHRASES, *words)
    assert (result.changes, codes(result)) == ([], ["lyrics-count"])
