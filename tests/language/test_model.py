"""What an `Analysis` answers beside the score."""

from fractions import Fraction

import pytest

from descant.actions.preview.excerpt import select
from descant.language.analysis import AnalysisCache, analyse
from descant.language.parse import syntax
from descant.language.unfold.runs import Run
from descant.score.model import notes_of_section
from support.files import EXAMPLES
from support.ide import at_cursor, hover_in

_A = "[A]\nlead: C4:2 r:2 |\n"
PICKUPS = {
    "written out": f"{_A}[B]\nlead: ... ‸G4 | C5:4 |",
    "from a phrase": f"phrase p: ‸G4\n{_A}[B]\nlead: ... $p | C5:4 |",
    "with its dots in a phrase": f"phrase p: ... ‸G4 |\n{_A}[B]\nlead: $p C5:4 |",
    "before a rest": f"phrase p: ‸G4\n{_A}[B]\nlead: ... $p | r C5:3 |",
    "swung": f"swing: 66%\nphrase p: ‸G4:.5\n{_A}[B]\nlead: ... $p | C5:4 |",
    "added by an exception": f"{_A}[B]\nlead: C5:4 |\nexcept lead@0.4: r -> ‸G4",
}


@pytest.mark.parametrize("marked", PICKUPS.values(), ids=PICKUPS)
def test_a_pickup_belongs_to_the_section_that_it_leads_into(marked):
    song, offset = at_cursor(marked)
    score, notes = song.score, song.score.voices[0].notes
    assert [song.section_of(note).written.name for note in notes] == ["A", "B", "B"]
    assert notes_of_section(notes, score.sections[1]) == notes[1:]
    assert select(score, section="B").start == notes[1].onset
    assert "Pickup to \\[B\\]" in hover_in(song, offset).markdown


def test_a_pickup_from_a_phrase_has_its_own_sections_warnings():
    text = "phrase p: C8\n[A]\n{}lead: C4:2 r:2 |\n[B]\n{}lead: ... $p | C5:4 |"
    ignore = "ignore: out-of-range\n"
    for ignoring, codes in [((ignore, ""), ["out-of-range"]), (("", ignore), [])]:
        song, _ = at_cursor(text.format(*ignoring) + "‸")
        assert [found.code for found in song.diagnostics] == codes


def test_a_pickup_may_be_longer_than_the_section_before():
    song = analyse(
        "[A]\nlead: C4 r:3 |\n[B]\nmeter: 1/4\nbars: 1\n[C]\nmeter: 4/4\nlead: ... G4:2 | C5"
    )
    assert [song.section_of(note).written.name for note in song.score.voices[0].notes] == [*"ACC"]


def times_of(text, number=-1):
    song = analyse(text)
    timed = song.timed(song.lines[number])
    return [(str(at.start), str(at.end)) if at.is_counted else None for at in timed.items]


def test_each_item_has_its_time():
    assert times_of("phrase p: E4 (F4 G4)\nlead: ... C4:.5 | $p (C4 D4):2 |") == [
        ("-1/2", "-1/2"), ("-1/2", "0"), ("0", "0"), ("0", "2"), ("2", "4"), ("4", "4"),
    ]  # fmt: skip


def test_time_is_unknown_from_something_unreadable_to_the_next_bar_line():
    assert times_of("lead: C4 ?? D4 | E4") == [("0", "1"), None, None, ("2", "4"), ("4", "5")]


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_items_are_timed_as_the_score_has_them_in_whatever_order_they_are_asked_for(path):
    song = analyse(path.read_text(encoding="utf-8"), cache=AnalysisCache())
    lines = [line for line in song.lines if isinstance(line.statement, syntax.Notes)]
    for line in reversed(lines):
        section = song.section_at(line.offset)
        for timed in song.timed(line).items:
            if timed.notes and section.reading.swing == Fraction(1, 2) and timed.notes[0].pitch:
                onsets = [at.note.onset for at in song.notes_written_at(timed.notes[0].span)]
                assert section.start + timed.notes[0].onset in onsets


def test_timing_a_line_reads_only_that_line(monkeypatch):
    song, read = analyse("lead: C4 D4 E4 F4 |\n" * 50), []
    real = Run.read
    monkeypatch.setattr(Run, "read", lambda *given: read.append(given) or real(*given))
    assert song.timed(song.lines[-1]).start == 49 * 4
    assert len(read) == 1


def test_each_line_of_words_knows_its_notes():
    song = analyse("[A]\nlead: C4 D4\nalto: A3 B3\nlyrics: a b\n[B] like A\nlyrics: c")
    own, copied = (
        [(at.voice, len(at.notes), at.fits, at.is_under_its_notes) for at in section.bindings]
        for section in song.sections[1:]
    )
    assert own == [("lead", 2, True, True), ("alto", 2, True, True)]
    assert copied == [("lead", 2, False, False), ("alto", 2, False, False)]


def test_a_long_chain_of_copies_is_laid_on_demand():
    copies = "".join(f"[S{number + 1}] like S{number}\n" for number in range(1500))
    song = analyse(f"[S0]\nlead: C4:4 |\n{copies}", cache=AnalysisCache())
    assert len(song.sections[-1].parts["lead"].notes) == 1


def test_a_heading_has_the_comments_right_above_it_but_not_those_that_open_the_file():
    song = analyse("# the song\n[A]\nlead: C4\n# of A\n\n# of B\n[B]\nlead: D4\n")
    texts = [song.text_of(section.extent) for section in song.sections]
    assert texts == ["# the song", "[A]\nlead: C4\n# of A", "# of B\n[B]\nlead: D4"]
