"""Where an import's lines break, and the units and rhythms that they are written in."""

from itertools import pairwise

import pytest

from descant.language.analysis import analyse
from descant.notate.song import notate
from descant.notate.timing import nearest_times, readable_times
from descant.score.imported import ImportedMusic, ImportedTrack, PlayedNote, SectionMark
from descant.score.options import NoteOptions
from descant.score.time import Fraction

ONE_SECTION = (SectionMark("A", 0),)


def notes_of(items, lyrics=None):
    """The notes of a line, and their lyrics, each after a `/` if the file starts a line there."""
    notes = analyse(f"lead: {items}").score.voices[0].notes
    typed = lyrics.split() if lyrics else ["la"] * len(notes)
    return [
        PlayedNote(n.onset, n.end, n.pitch, lyric.lstrip("/"), n.options, starts_line="/" in lyric)
        for n, lyric in zip(notes, typed, strict=True)
    ]


def text_of(notes, language="english", sections=ONE_SECTION, exact=False):
    track = ImportedTrack("lead", notes, language=language)
    return notate(ImportedMusic("", [track], sections=sections), exact=exact).text


def rows(text, label):
    return [line[8:] for line in text.splitlines() if line.startswith(f"{label}:".ljust(8))]


@pytest.mark.parametrize(
    "lyrics",
    [
        "we row out past the old pier /and turn for home as the light goes down",
        "We row out past the old pier And turn for home as the light goes down",
        "we row out past the old pier, and turn for home as the light goes down",
    ],
)
def test_even_notes_break_where_the_words_show_a_line(lyrics):
    text = text_of(notes_of("C4 D4 E4 F4 G4 A4 B4 C5 B4 A4 G4 F4 E4 D4 C4 B3", lyrics))
    assert rows(text, "lead") == ["C4 D4 E4 F4 | G4 A4 B4", "C5 | B4 A4 G4 F4 | E4 D4 C4 B3 |"]


def test_a_line_starts_with_its_pickup_and_leaves_the_rest_behind():
    items = "C4 D4 E4 F4 | G4 A4 G4 r:.75 E4:.25 | F4 E4 D4 C4 | D4 E4 C4:2 |"
    text = text_of(
        notes_of(items, "we row out past the old pier and turn for home in this dark bay")
    )
    assert rows(text, "lead")[1].startswith("E4:.25 | F4")


def test_a_long_word_takes_more_rows_of_notes_and_stays_whole():
    run = "C4:.75 D4:.25 E4:.75 F4:.25 G4:.75 F4:.25 E4:.75 D4:.25 | " * 4
    text = text_of(notes_of(f"{run} C4:4", f"glory {'- ' * 31} +"))
    assert rows(text, "lyrics") == [f"glo- {'_ ' * 31}ry"]
    assert len(rows(text, "lead")) == 3
    assert max(map(len, text.splitlines())) <= 100


def test_chinese_breaks_only_at_a_pause():
    words = "我们沿着河边走过很多安静的小村庄看见远处有灯光"
    items = f"{'C4:.5 D4:.5 ' * 8} r {'E4:.5 ' * 7}"
    text = text_of(notes_of(items, " ".join(words)), "mandarin")
    assert rows(text, "lyrics") == [words[:16], words[16:]]


def test_japanese_breaks_at_a_breath_and_not_at_a_clipped_mora():
    items = "C4 D4 E4 F4 | G4:.75 r:.25 A4 G4 F4 | E4 D4 C4 D4 | E4 F4 G4 A4 | G4 F4 E4 D4 |"
    notes = notes_of(items, " ".join("あしたのみなとまちへちいさなふねでいこう"))
    notes[9] = notes[9]._replace(options=NoteOptions(breath=True))
    text = text_of(notes, "japanese")
    assert rows(text, "lyrics") == ["あしたのみなとまちへ", "ちいさなふねでいこう"]


def test_a_section_changes_its_unit_only_for_a_clear_gain():
    quarters, eighths = "C4 D4 E4 F4 | " * 8, "G4:.5 A4 G4:.5 B4:.5 C5:.5 D5:.5 E5:.5 | " * 8
    nearly = "C4:.5 D4:.5 E4:.5 F4:.5 E4 D4 | "
    marks = [SectionMark(name, bar) for name, bar in zip("ABCD", (0, 16, 17, 25), strict=True)]
    text = text_of(notes_of(quarters * 2 + nearly + eighths + quarters * 2), sections=marks)
    settings = [line[:8] for line in text.splitlines() if line.startswith(("[", "unit"))]
    assert settings == ["[A]", "[B]", "[C]", "unit: .5", "[D] like"]


def test_a_passage_that_is_sung_early_is_put_back_on_the_beat():
    meant = [Fraction(half, 2) for half in range(2, 20)]
    early = [beat - Fraction(100 + 17 * (at % 4), 960) for at, beat in enumerate(meant)]
    notes = list(pairwise(early))
    assert [onset for onset, _ in readable_times(notes)] == meant[:-1]
    assert [onset for onset, _ in nearest_times(notes)] != meant[:-1]


def test_notes_that_are_drawn_on_sixths_stay_there():
    onsets = [Fraction(sixths, 6) for sixths in (2, 5, 8, 11, 14, 17, 18)]
    notes = list(pairwise(onsets))
    assert readable_times(notes) == notes


def test_a_note_with_its_own_phonemes_is_not_copied_under_other_words():
    notes = notes_of("C4 D4 E4 F4 | " * 2, "we row to shore we sail - home")
    for at in (2, 6):
        notes[at] = notes[at]._replace(options=NoteOptions(phonemes="not any"))
    text = text_of(notes, sections=[SectionMark("A", 0), SectionMark("B", 1)], exact=True)
    sung = analyse(text).score.voices[0].notes
    assert [note.options.phonemes for note in sung[2::4]] == ["not any"] * 2


def test_a_later_verse_moves_a_break_out_of_its_word():
    tune = "C4 D4 E4 F4 | G4 A4 G4:2 | F4 E4 D4 C4 | D4 E4 C4:2 | "
    first = "we row out past the old pier and turn for home in the dark"
    second = "the tide is high and the lantern + is lit on the sea wall"
    marks = [SectionMark("A", 0), SectionMark("B", 4)]
    text = text_of(notes_of(tune * 2, f"{first} {second}"), sections=marks)
    assert text.endswith("the lan-tern\nlyrics: is lit on the sea wall\n")
