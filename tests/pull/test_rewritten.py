"""The exact text for each kind of change. In a song, `«old→new»` marks what is rewritten."""

from fractions import Fraction

import pytest

from descant.pull import NewVoice, WantedNote
from descant.source.diagnostics import DescantError
from pull.marked import add, change, check, delete, pulled


@pytest.mark.parametrize(
    ("marked", "pitch"),
    [
        ("lead: C4  «D4→E4»:2=day{vibrato=1}  r | # why\r\n", 64),
        ("key: F\nlead: F4 «G4→Bb4»", 70),
        ("key: G\nlead: 1 «2→b3'»", 70),
        ("transpose: 2\nlead: C4 «D4→E4»", 66),
        ("lead: c4 «d4→e4»", 64),
        ("lead: C4 (r «D4→F#4»:3){detune=5}", 66),
        ("lead: 1 «x→D4{rap}» «b3→#2»", 62),
    ],
)
def test_a_pitch_is_one_token(marked, pitch):
    check(marked, change(1, pitch=pitch))


@pytest.mark.parametrize(
    ("words", "lyric"),
    [
        ("Oh, «sweet→cold» day!", "cold"),
        ("«win-dow→window pane», oh", "pane"),
        ('a «b→"b!"» c', "b!"),
        ("a «b→mi~al» c", "mi al"),
        ("«window pane→win-dow», oh", "+"),
        ("«空(そら)→そと»へ", "と"),
        ("あ«い→ー»う", "-"),
        ("ひ«は(わ)→も»へ(え)", "も"),
        ("春«天→风»来", "风"),
    ],
)
def test_a_word_changes_in_its_line(words, lyric):
    check(f"lead: C4 D4 E4\nlyrics: {words} # kept\n", change(1, lyric=lyric))


def test_a_split_word_changes_as_a_whole():
    check("lead: C4 D4 E4\nlyrics: the «riv-er→win-dow»", change(1, lyric="window"))
    check("lead: C4=«river→window» D4=+", change(0, lyric="window"))


def test_a_note_with_no_words_gets_its_own():
    check("lead: C4 D4«→=day»", change(1, lyric="day"))


def test_new_words_leave_the_language_as_it_was():
    check("«→voice lead: english\n»lead: C4=«oh→か»", change(0, lyric="か"))


def test_rhythms_change_only_where_they_must():
    check("lead: C4:.5 C4:.5 «D4:2 r→D4:3» | E4:4 |", change(2, end="3.96"))
    check("lead: C4 «D4→(r D4)» E4 r |", change(1, onset="1.47", end="2.06"))
    check("lead: «C4→C4:2/3 D4:1/3» r", change(0, end="0.67"), add("0.67", 1, 62))
    check("lead: C4:4 | «r:4→- r:3» |", change(0, end=5))
    check("lead: C4 D4«→ r E4»  # open", add(3, 4, 64))


def test_the_text_holds_unswung_times():
    check("swing: 66%\nlead: «C4→(C4 D4)» r", change(0, end="0.65"), add("0.65", 1, 62))
    check(
        "swing: 66%\nlead: «(C4 D4)→C4:5/12 D4:7/12»",
        change(0, end="0.48"),
        change(1, onset="0.48"),
    )


def test_a_nudge_into_a_neighbour_leaves_it_alone():
    check("lead: «C4→D4» E4", change(0, pitch=62, end="1.12"))


def test_the_words_follow_notes_that_come_and_go():
    check("lead: C4 «D4→r» E4\nlyrics: la «la →»la!", delete(1))
    check("lead: C4 «r→D4» E4\nlyrics: Oh, «→my »day", add(1, 2, 62, "my"))
    check("lead: «C4→r»\n«lyrics: oh →»# gone\nlead: D4\nlyrics: day", delete(0))
    check(
        "lead: C4:3 «r→D4» | E4:3 r |\nlyrics: one «|→two |» three",
        add(3, 4, 62, "two"),
    )


def test_a_word_goes_from_one_of_several_lines_that_read_the_same():
    notes = "lead: C4 «D4→r» | C4 D4 | C4 D4 |\n"
    check(f"meter: 2/4\n{notes}lyrics: a« b→»\nlyrics: a b\nlyrics: a b\n", delete(1))


def test_a_bar_check_in_the_lyrics_goes_when_it_no_longer_holds():
    check(
        "lead: C4:3 «r→D4» | «D4:4→-:4» |\nlyrics: one «| →»two",
        change(1, onset=3),
    )


CHORUS = "[A]\nlead:   C4:4 | {}:4 |\nlyrics: one two\n\n[A]\n"


def test_a_change_in_every_copy_is_written_once():
    check(CHORUS.format("«D4→E4»"), change(1, pitch=64), change(3, pitch=64))


def test_a_new_word_in_a_patch_goes_into_the_whole_line_too():
    verse = CHORUS.format("D4") + "lyrics: three «four→five»\nlead@2: E4:4=«four→five» |\n"
    check(verse, change(3, lyric="five"))


def test_pickups_grow_appear_and_go():
    check("lead: ...«→ F3» G3 | C4:4 |\nlyrics: «→oh »a day", add(2, 3, 53, "oh"))
    check("lead: ... G3 | C4:4 |\nalto: «→... F3 | »E3:4 |", alto=[add(3, 4, 53)])
    check("[A]\nlead: C4:3 r |\n[B]\nlead: «F4→... (r F4) | -» r:3 |", change(1, onset="3.5"))
    check("«→[Count-in]\nbars: 1\n\n»[A]\nlead: «... G3 | →»C4:4 |", delete(0))


def test_notes_past_the_end_lengthen_the_song():
    check("[A]\nbars: «1→2»\nlead: C4:4 |\n«→lead@2: r D4 r:2 |\n»", add(5, 6, 62))
    ending = "«→\n[Ending]\nbars: 1\nlead: -:2 r:2 |\n»"
    check("[A]\nchords: C |\nlead: C4:4 |\n" + ending, change(0, end=6))


def test_a_new_track_is_a_new_voice():
    times = [Fraction(beat) for beat in (4, 6, 8)]
    notes = [WantedNote(*times[:2], 50, "river"), WantedNote(*times[1:], 52, "+")]
    check(
        'title: T\n«→voice lead:\nvoice echo-2: "Teto" english {track="Echo 2"}\n»'
        "[A]\nlead: C4:8\n«→echo-2@2:      D3:2 E3:2 |\necho-2 lyrics: riv-er\n»",
        new_voices=[NewVoice("Echo 2", "Teto", None, notes)],
    )


@pytest.mark.parametrize(
    ("edit", "says"),
    [
        (add(5, 6, 60), "bar 2 of `lead` .* overlap"),
        (change(1, pitch=128), "bar 2 of `lead` .* MIDI"),
        (change(0, onset=-2), "bar 1 of `lead` .* before the song"),
        (change(1, end=4), "bar 2 of `lead` .* no length"),
        (add(4_000_000, 4_000_001, 60), "bar 1000001 of `lead` .* at most 20,000 bars"),
    ],
)
def test_what_no_song_can_say_is_refused(edit, says):
    with pytest.raises(DescantError, match=says):
        pulled("lead: C4:4 | D4:4 |", [edit])


def test_a_note_below_the_lowest_octave_is_refused():
    with pytest.raises(DescantError, match="B-2"):
        pulled("transpose: 1\nlead: C4 D4 r F4 | G4", [add(2, 3, 0)])
