import re

from descant.ide.inlay_hints import inlay_hints
from descant.source.text import Edit, Span, apply_edits
from support.ide import view


def check_hints(marked):
    """Hints are written `⟨so⟩`. Asking for one line gives what asking for all gives there."""
    text = re.sub("⟨.*?⟩", "", marked)
    song = view(text)
    hints = inlay_hints(song, Span(0, len(text)))
    assert apply_edits(text, [Edit.insert(at, f"⟨{label}⟩") for at, label, _ in hints]) == marked
    lines = map(Span, song.index.starts, song.index.ends)
    assert [hint for line in lines for hint in inlay_hints(song, line)] == hints


def test_bars_and_syllables():
    check_hints("lead: ... G3⟨a-⟩ | ⟨@1⟩C4:3⟨way⟩ D4=now | ⟨@2⟩r:4 |\nlyrics: a-way")


def test_bars_are_numbered_without_bar_lines_and_across_lines():
    check_hints("lead: ⟨@1⟩C4:2\nlead: D4:2 ⟨@2⟩(E4 F4):4\nlead: ⟨@3⟩r:4")


def test_each_section_and_voice_counts_for_itself():
    check_hints("[A]\nlead: ⟨@1⟩C4:4\nalto@3: C4:4 | ⟨@4⟩C4:4\n[B]\nlead: ⟨@1⟩C4:4")


def test_beats_left_at_the_end_of_a_voice():
    check_hints("meter: 6/8\nunit: .5\nlead: ⟨@1⟩C4 D4\nlead: E4{rap}⟨1.5 beats left⟩ # more")


def test_a_broken_or_wrong_bar_spoils_only_itself():
    check_hints("lead: ⟨@1⟩C4 ?? | ⟨@2⟩C4:5 | ⟨@3⟩C4⟨3 beats left⟩")
    check_hints("lead: ⟨@1⟩C4 ??")


def test_a_copy_counts_in_its_sources_meter():
    check_hints(
        "[A]\nmeter: 3/4\nbars: 1\n[B]\nmeter: 4/4\nbars: 1\n[A]\nlead: ⟨@1⟩C4:2⟨1 beat left⟩"
    )


def test_each_use_of_a_phrase_shows_its_own_syllables():
    check_hints(
        "swing: 66%\nphrase a: C4:.5 D4:.5 r\nphrase b: $a E4=hey -\n[A]\nbars: 1\n[B]\n"
        "lead: ... $a⟨a b⟩ | ⟨@1⟩$b⟨c d hey⟩ | ⟨@2⟩(F4⟨e⟩ $a⟨f g⟩):2 $a⟨h i⟩{rap} |\n"
        "lyrics: a b c d e f g h i\n[C] like B\nlyrics: j k l m n o p q r"
    )


def test_a_long_phrase_shows_its_first_syllables():
    check_hints(f"phrase a: {'C4 ' * 20}\nlead: ⟨@1⟩$a⟨{'la ' * 16}…⟩\nlyrics: {'la ' * 20}")


def test_a_slur_has_no_syllable_and_a_cut_note_has_all_of_its_own():
    check_hints(
        "[A] x2\nlead: ⟨@1⟩C4⟨and I⟩ ~D4 E4⟨may-⟩ ~F4⟨be⟩ | ⟨@2⟩G4:4⟨go home⟩ |\n"
        "lyrics: &and I may-&be go &home"
    )


def test_a_note_under_an_exception_shows_its_own_verses_word():
    verse = "[A]\nlead: ... G3⟨oh⟩ | ⟨@1⟩C4⟨one⟩ D4⟨two⟩ E4 r |\nlyrics: oh one two three\n"
    exceptions = "except lead@0.4: G3 -> A3\nexcept lead@1.2: D4 -> F4\nexcept lead@1.3: E4 -> r\n"
    check_hints(verse + exceptions)
    check_hints(verse + exceptions + "[B] like A\nlyrics: ah four five six")
