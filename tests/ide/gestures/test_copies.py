"""Gestures on text that is sung more than once."""

import pytest

from descant.ide.gestures import Question
from ide.gestures.drawn import add, answer, check, delete, join, lyric, move, resize, split

VERSES = "[One]\nlead: C4 D4 E4 r |\nlyrics: rain at night\n[Two] like One\nlyrics: sun by noon\n"
CHOIR = "soprano: E4 F4 G4 r |\nalto:    C4 D4 E4 r |\nlyrics:  rain at night\n"


@pytest.mark.parametrize(
    ("text", "gesture", "message"),
    [
        (VERSES, move(0, up=1), "This note is also sung in bar 2 (`Two`)."),
        (VERSES, delete(4, 5), "These notes are also sung in bar 1 (`One`)."),
        (VERSES, add(3), "This bar is also sung in bar 2 (`Two`)."),
        (
            "[A] x2\nlead: C4:4=oh",
            lyric(0, text="ah"),
            "This syllable is also sung in bar 2 (`A`).",
        ),
        (
            "[A]\nlead: C4:4\n[A]\n[A]",
            split(4),
            "This note is also sung in bar 1 (`A`) and bar 3 (`A`).",
        ),
        (
            "phrase p: C4:4\nlead: $p | $p |",
            resize(0, beats=-1),
            "This note is also sung in bar 2.",
        ),
        (CHOIR, lyric("0 alto", text="snow"), "This syllable is also sung by `soprano`."),
    ],
)
def test_a_gesture_on_shared_text_asks_where_it_is_meant(text, gesture, message):
    assert answer(text, gesture).message == message


@pytest.mark.parametrize(
    ("text", "gesture"),
    [
        (VERSES, lyric(0, text="snow")),
        (VERSES, move(0, 4, up=1)),
        (VERSES, move(0)),
        (CHOIR, move("0 alto", up=1)),
        ("phrase p: C4:4\nlead: $p |", move(0, up=1)),
        ("lead: C4:4\nalto: follow lead 3rd below", move(0, up=2)),
        ("[A]\nlead: C4 r:3 |\n[B] like A\nlead@1: D4 r:3 |", add(1)),
        ("[A]\nlead: C4:4\n[A]\nexcept lead@1: C4 -> D4", move(4, up=2)),
    ],
)
def test_nothing_is_asked_where_the_answer_makes_no_difference(text, gesture):
    assert not isinstance(answer(text, gesture), Question)


@pytest.mark.parametrize(
    ("notes", "first", "second", "gesture"),
    [
        ("«C4→D4» D4 E4 r", "rain at night", "sun by noon", move(4, up=2)),
        ("C4 «D4→r» E4 r", "rain «at →»night", "sun «by →»noon", delete(1)),
        ("C4 D4 E4 «r→G4»", "rain at night«→ la»", "sun by noon«→ la»", add(7)),
        ("«C4 D4→C4:2» E4 r", "rain «at →»night", "sun «by →»noon", join(0)),
        ("«C4→(C4 ~C4)» D4 E4 r", "rain _ night", "sun by noon", split(0)),
        ("C4 «D4→r» E4 r", "win«-→»dow pane", "sun «by →»noon", delete(5)),
        ("C4 «D4→F4» E4 r", "rain at night", "sun by &the noon", move(1, up=3)),
        ("C4 «D4→r» E4 r", "rain «at →»night", "sun «by &the →»noon", delete(1)),
    ],
)
def test_everywhere_edits_the_notes_and_each_verse(notes, first, second, gesture):
    marked = f"[One]\nlead: {notes} |\nlyrics: {first}\n[Two] like One\nlyrics: {second}\n"
    check(marked, gesture, scope="everywhere")


@pytest.mark.parametrize(
    ("marked", "gesture"),
    [
        ("phrase p: C4 «r:3→G4 r:2»\nlead: $p | $p |\nlyrics: a «→la »b«→ la»", add(5)),
        ("[A]\nlead: C4 «r:3→F4 r:2» |\n[B] like A\ntranspose: 2", add(5)),
        ("[A]\nlead: C4:4 | D4 «r:3→G4 r:2» |\n[B] like A@2", add(9)),
        ("[A]\nlead: «C4→D4»:4\n[A]\n[A]\nexcept lead@1.1: «C4→D4» -> G4", move(0, up=2)),
        (CHOIR.replace("rain", "«rain→snow»"), lyric("0 alto", text="snow")),
    ],
)
def test_everywhere_reaches_phrases_parts_and_transposed_copies(marked, gesture):
    check(marked, gesture, scope="everywhere")


@pytest.mark.parametrize(
    ("marked", "gesture"),
    [
        (VERSES + "«→except lead@1.1: C4 -> D4\n»", move(4, up=2)),
        (VERSES.replace("night\n", "night\n«→except lead@1.2: D4 -> r\n»"), delete(1)),
        (VERSES + "«→except lead@1.4: r -> G4=la\n»", add(7)),
        ("[A] x2\nlead: C4:4\n«→except lead@1.1 2nd time: C4:4 -> :3\n»", resize(4, beats=-1)),
        ("phrase p: C4:4\nlead: $p | $p |\n«→except lead@2.1: C4 -> D4\n»", move(4, up=2)),
        (CHOIR + "«→except alto@1.1: =rain -> =snow\n»", lyric("0 alto", text="snow")),
    ],
)
def test_here_writes_an_exception(marked, gesture):
    assert check(marked, gesture, scope="here").notice.endswith("as an `except` line.")


def test_a_follower_goes_along_by_its_rule():
    check("lead: «C4 D4→C4:2» E4 r |\nalto: harmonize lead below\nchords: C", join(0))
    own_words = "lead: C4 «D4→r» E4\nlyrics: a «b →»c\nalto: follow lead unison\n"
    check(own_words + "alto lyrics: x «y →»z", delete(1))
    song = "[A]\nlead: C4:4\nalto: follow lead 3rd below\n[A]\n"
    exceptions = "«→except lead@1.1: C4 -> D4\nexcept alto@1.1: A3 -> B3\n»"
    check(song + exceptions, move(4, up=2), scope="here")
    check(song, move(4, up=2), move(4, up=-2), scope="here")


def test_a_note_of_a_follower_changes_alone():
    song = "lead: C4 D4 r:2 |\nalto: follow lead 3rd below\n"
    check(song + "«→except alto@1.1: A3 -> G3\n»", move("0 alto", up=-2))


def test_a_follow_line_stays_in_its_section_when_another_is_added():
    song = "chords: C\nlead: C4:4\nalto: follow lead unison"
    check(song + "«→\n\n[Ending]\nbars: 1\nlead: G4 r:3 |»\n", add(4))


def test_a_choir_keeps_its_words_when_one_voice_gains_or_loses_a_note():
    check(CHOIR.replace("E4 r |\nl", "E4 «r→G4=la» |\nl"), add(3, voice="alto"))
    check(CHOIR.replace("C4", "«C4→(C4 ~C4)»"), split("0 alto"))
    check(CHOIR + "«→except alto@1.2: D4 -> r\n»", delete("1 alto"))


def test_a_note_that_is_drawn_again_needs_no_exception():
    check(VERSES, delete(5), add(5, pitch=62, lyric="by"), scope="here")


def test_the_first_note_of_a_section_is_followed_too():
    song = "[A]\nlead: C4:4=oh\n[B]\nlead: «r:4→G4=la r:3» |\nalto: follow lead 3rd below\n"
    check(song, add(4), scope="here")


def test_a_note_that_gives_way_out_of_sight_is_named():
    text = (
        "[Intro]\nbars: 1\n[Chorus]\nlead: C4=oh r:3 |\nalto: follow lead 3rd below\n"
        "[Bridge]\n{}: A3:4=ah |\n[Chorus]\n"
    )
    early = resize(4, beats=-0.5, edge="start")
    for voice, place in (("alto", "bar 3 of `alto`"), ("lead", "bar 3")):
        notice = answer(text.format(voice), early, "everywhere").notice
        assert notice == f"Shortened 1 note (in {place}) to make room."


@pytest.mark.parametrize(
    ("marked", "gesture"),
    [
        (
            "[A]\nlead: C4 D4 E4 «r→F4» |\nlyrics: a b c«→ sta-»\n"
            "lead: «F4→-» G4 A4 r |\nlyrics: «sta-→»tion clock\n"
            "[B] like A\nlyrics: x y z,«→ stran-» # two\nlyrics: «stran-→»ger hums",
            resize(4, beats=-1, edge="start"),
        ),
        (
            "[A]\nlead: C4 D4 «r E4→r:2» |\nlyrics: あい« う→»\n"
            "lead: «r→E4» G4 A4 r |\nlyrics: «→う»えお\n"
            "[B] like A\nlyrics: 海(うみ)«の→»\nlyrics: «→の»空(そら)",
            move(3, beats=1),
        ),
    ],
)
def test_a_syllable_that_passes_to_another_line_does_so_in_each_verse(marked, gesture):
    assert check(marked, gesture, scope="everywhere").notice == ""
