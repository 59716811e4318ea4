"""Whatever an editor accepts by reflex must leave complete text as it is."""

import re
from pathlib import Path

import pytest

from descant.ide.completion import completions
from descant.ide.empty_song import INVITATION
from descant.ide.inlay_hints import inlay_hints
from descant.source.text import Span
from descant.source.wording import has_letters_of
from support.ide import at_cursor, view

EXAMPLES = Path(__file__).parents[2] / "examples"
SONG = "[Verse]\nchords: C | G |\nlead: C4 D4 E4 F4 | G4:4 |\nlyrics: one two three four five\n"


def offers(marked):
    return completions(*at_cursor(marked))


def preselected(marked):
    return [each.label for each in offers(marked) if each.is_preselected]


@pytest.mark.parametrize(
    ("marked", "typed"),
    [
        ("chords: C | F | D‸", "D"),
        ("chords: E7‸", "E7"),
        ("key: g‸", "g"),
        ("key: G\nlead: F4‸", "F4"),
        ("lead: C4:1‸", "1"),
        ("lead: C4:1‸ |", "1"),
        ("lead: C4:.2‸", ".2"),
        ("lead: C4{scoop‸}", "scoop"),
        ("dynamics: p‸", "p"),
        ("style: Jazz‸", "Jazz"),
        ("[Verse‸]", "Verse"),
        ("voice al‸", "al"),
        ('voice lead: "Teto‸"', "Teto"),
        ("say the: dh‸", "dh"),
    ],
)
def test_what_is_complete_comes_first(marked, typed):
    first = offers(marked)[0]
    assert (first.label, first.text) == (typed, None)
    assert not preselected(marked)


def test_longer_words_are_still_offered_after_it():
    assert {"Dm", "Dm7"} <= {each.label for each in offers("chords: D‸")}


@pytest.mark.parametrize(
    ("marked", "label"),
    [
        ("so‸", "song"),
        ("tem‸", "tempo"),
        ("style: ja‸", "jazz"),
        ("[Cho‸", "Chorus"),
        ("lead: C4{vi‸", "vibrato"),
        ("lead: C4\nalto: h‸", "harmonize"),
        ("phrase hook: C4\nlead: $h‸", "$hook"),
    ],
)
def test_the_ending_of_an_unfinished_word_is_preselected(marked, label):
    assert preselected(marked) == [label]


@pytest.mark.parametrize(
    "marked", ["‸", "style:‸", "lead: F‸", "lead: C4\nalto: f‸", "lead: C4:.‸", "meter: 1‸"]
)
def test_nothing_is_preselected_where_the_next_keys_could_match_something_else(marked):
    assert offers(marked)
    assert not preselected(marked)


def changes_in(song):
    """What a reflex would change at the end of a word, with the newest list or an older one."""
    for line in re.finditer(".+", song):
        older = []
        for end in range(line.start() + 1, line.end() + 1):
            found = completions(view(song[:end]), end)
            ends_a_word = song[end - 1] != " " and song[end] in " \n"
            is_closed = not re.search(r'[\[{][^\]}]*$|^[^"]*"[^"]*$', song[line.start() : end])
            if ends_a_word and is_closed and ":" in song[line.start() : end - 1]:
                for offered in (found, *older):
                    left = [x for x in offered if has_letters_of(x.label, song[x.span.start : end])]
                    same = [x for x in left if x.label == song[x.span.start : end]]
                    if left and left[0].span.start < end and not same:
                        yield song[line.start() : end], left[0].label
            if any(each.is_preselected for each in found):
                older.append(found)


def test_no_word_would_be_changed_while_a_song_is_typed():
    song = (EXAMPLES / "paper-boats.song").read_text(encoding="utf-8")
    assert list(changes_in(song.partition("[Chorus]")[0])) == []


def snippets(marked):
    return {each.label: each.text for each in offers(marked) if each.kind == "snippet"}


@pytest.mark.parametrize("line", ["key: C‸", "lyrics: the line‸", "# like‸", "‸lead: C4"])
def test_snippets_are_offered_only_on_a_line_of_their_own(line):
    assert not snippets(SONG + line)


def test_snippets_wait_for_what_they_name_and_are_offered_once():
    assert " ".join(snippets("‸")) == "song section line voice… dynamics… say… phrase…"
    labels = [each.label for each in offers("voice double\n" + SONG + "‸")]
    assert len(labels) == len(set(labels))


def test_each_snippet_left_as_it_is_compiles():
    found = snippets(SONG + "‸")
    assert " ".join(found) == (
        "section line like tag harmonize follow range double curve voice… dynamics… say… phrase…"
    )
    for label, text in found.items():
        assert view(SONG + re.sub(r"\$\{\d:([^}]*)\}", r"\1", text)).ok, label


@pytest.mark.parametrize(
    ("text", "is_invited"),
    [("", True), ("# A song\r\n\r\n", True), ("# A so", False), ("s", False), ("key: C\n", False)],
)
def test_a_blank_song_has_an_invitation_on_its_empty_last_line(text, is_invited):
    hints = inlay_hints(view(text), Span(0, len(text)))
    assert hints == [(len(text), INVITATION, "invitation")] * is_invited
