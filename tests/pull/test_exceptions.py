"""Where text is shared, a change is written where it was made, and only for what changed."""

from fractions import Fraction

import pytest

from descant.pull import NewVoice, WantedNote
from pull.marked import add, change, check, delete, pulled, sides_of
from support.songs import score_of

# The lead's notes 0 to 3 are the first chorus's, 4 to 7 the second's and 8 to 11 the third's.
CHORUS = """\
[Chorus]
lead:   E4 G4 A4 B4:.5 r:.5 |
lyrics: Down the riv-er
alto:   follow lead 3rd below
{}
[Chorus] x2
{}"""


def chorus(first="", others=""):
    return CHORUS.format(first, others)


def new(*lines):
    return "«→" + "".join(f"except {line}\n" for line in lines) + "»"


def test_a_new_pitch_freezes_no_word():
    marked = chorus(new("lead@1.2: G4 -> F4"))
    check(marked, change(1, pitch=65))
    voices = score_of(sides_of(marked)[1].replace("the", "a")).voices
    assert [note.lyric for voice in voices for note in voice.notes[1::4]] == ["a"] * 6


@pytest.mark.parametrize(
    ("line", "edits"),
    [
        ("@1.2: =the -> =a", [change(1, lyric="a")]),
        ("@1.2: G4=the -> F4=a", [change(1, lyric="a", pitch=65)]),
        ("@1.3: =riv- =er -> =win- =dow", [change(2, lyric="window")]),
        ("@1.4: B4:.5 -> :1", [change(3, end=4)]),
        ("@1.2: G4:1 -> :.5 @1.2+.5", [change(1, onset="1.5")]),
        ("@1.4: B4 -> @1.4+.5", [change(3, onset="3.5", end=4)]),
        ("@1.2: G4 -> r", [delete(1)]),
        ("@1.1: E4 G4 A4 B4 -> r", [delete(index) for index in range(4)]),
        ("@1.3: =riv- B4 -> =river r", [delete(3)]),
        ("@1.4+.5: r -> C5:.5=oh", [add("3.5", 4, 72, "oh")]),
        ("@1.1: E4 G4 -> F4 A4", [change(0, pitch=65), change(1, pitch=69)]),
    ],
)
def test_each_kind_of_change_states_only_itself(line, edits):
    check(chorus(new(f"lead{line}")), *edits)


def test_a_change_in_a_copy_a_pass_or_a_follower_is_written_there():
    check(chorus(new("alto@1.2: E4 -> D4")), alto=[change(1, pitch=62)])
    check(chorus("", new("lead@1.2 2nd time: G4 -> F4")), change(9, pitch=65))
    check(chorus("", new("lead@1.2: G4 -> F4")), change(5, pitch=65), change(9, pitch=65))


def everywhere(edit, **fields):
    return [edit(index, **fields) for index in (1, 5, 9)]


def test_a_change_made_alike_everywhere_is_written_in_place():
    words = everywhere(change, lyric="a")
    check(chorus().replace("the", "«the→a»"), *words, alto=words)
    lead, alto = everywhere(change, pitch=65), everywhere(change, pitch=62)
    check(chorus().replace("G4", "«G4→F4»"), *lead, alto=alto)
    gone = everywhere(delete)
    check(chorus().replace("G4", "«G4→r»").replace("the ", "«the →»"), *gone, alto=gone)
    added = [add(beat - Fraction(1, 2), beat, 72, "oh") for beat in (4, 8, 12)]
    below = [add(beat - Fraction(1, 2), beat, 69, "oh") for beat in (4, 8, 12)]
    marked = chorus().replace("B4:.5 r:.5", "«B4:.5 r:.5→(B4 C5)»").replace("-er", "-er«→ oh»")
    check(marked, *added, alto=below)


def test_a_follower_that_was_left_alone_keeps_its_notes_and_its_lines():
    line = new("lead@1.2: G4 -> F4")
    check(chorus(line, line), *everywhere(change, pitch=65))


def test_a_change_that_no_follower_hears_is_made_in_place():
    check("lead: «G4→G#4»\nalto: follow lead 3rd below\n", change(0, pitch=68))


def test_an_unshared_change_beside_an_exception_is_made_in_place():
    song = "[A]\nlead: C4 D4\nlyrics: a b\n[B] like A\nlyrics: «c→e» d\n"
    check(song + new("lead@1.1: C4 -> E4"), change(2, pitch=64, lyric="e"))


def test_a_second_pull_updates_an_exception_or_removes_it():
    check(chorus("except lead@1.2: G4 -> «F4→D4» # lower\n"), change(1, pitch=62))
    check(chorus("except lead@1.2: «G4 -> F4→G4=the -> F4=a»\n"), change(1, lyric="a"))
    check(chorus("«except lead@1.2: G4 -> F4\n→»"), change(1, pitch=67))
    check(chorus("«except lead@1.2: G4 -> F4 →»# lower\n"), change(1, pitch=67))
    check(chorus("«except lead@1.2: G4 -> r\n→»"), add(1, 2, 67, "the"))
    check(chorus("«except lead@1.4+.5: r -> C5:.5=oh\n→»"), delete(4))
    check(chorus("", "except lead@1.2«→ 1st time»: G4 -> F4\n"), change(9, pitch=67))


def test_an_exception_goes_when_the_others_catch_up():
    song = "[A]\nlead: «C4→D4»:4\n«except lead@1: C4 -> D4\n→»[A]\n"
    check(song, change(1, pitch=62))


def test_other_exceptions_stay_as_they_were_typed():
    own = "except lead@1:   F4{vibrato=0}\nexcept alto@1.2: C4 -> D4\n"
    check(chorus(own + new("lead@1.3: A4 -> G4")), change(2, pitch=67))
    check(chorus("except «lead@1: F4→lead@1.1: E4 -> D4»{vibrato=0}\n"), change(0, pitch=62))


def test_it_is_written_in_the_sections_own_terms():
    song = "key: G\n[A]\nlead: 1 2\n[A]\ntranspose: 2\n"
    check(song + new("lead@1.2: 2 -> 3"), change(3, pitch=61))
    swung = "swing: 66%\n[A]\nlead: (C4 D4)\n[A]\n"
    check(swung + new("lead@1.1+.5: D4 -> E4"), change(3, pitch=64))


def test_a_phrase_changes_only_if_all_its_uses_do():
    check("phrase up: C4 «D4→E4»\nlead: $up $up |", change(1, pitch=64), change(3, pitch=64))
    check("phrase up: C4 D4\nlead: $up $up |\n" + new("lead@1.4: D4 -> E4"), change(3, pitch=64))


def test_a_pickup_belongs_to_the_section_that_it_leads_into():
    song = "[A]\nlead: ... G3 | C4:3 r |\n[A]\n"
    check(song + new("lead@0.4: G3 -> A3"), change(2, pitch=57))
    anticipated = "[A]\nlead: C4:3 r |\n[A]\n" + new("lead@1.1: C4:3 -> :3.5 @0.4+.5")
    check(anticipated, change(1, onset="3.5"))


def test_one_voice_of_a_choir():
    choir = "soprano: C5 D5 r\nalto: E4 F4 r\nlyrics: Oh, joy!\n"
    boy = [change(1, lyric="boy")]
    check(choir.replace("joy", "«joy→boy»"), soprano=boy, alto=boy)
    check(choir + new("alto@1.2: =joy -> =boy"), alto=boy)
    check(choir + new("alto@1.2: F4 -> r"), alto=[delete(1)])
    check(choir.replace("F4", "«F4→G4»"), alto=[change(1, pitch=67)])
    check(choir.replace("F4 r", "F4 «r→G4=ah»"), alto=[add(2, 3, 67, "ah")])


def test_a_word_of_a_second_verse_is_not_cut_for_an_exception():
    song = "[A]\nlead: C4 D4\nlyrics: a b\n[B] like A\nlyrics: riv-er\n"
    check(song + new("lead@1.1: =riv- D4 -> =river r"), delete(3))


def test_a_note_held_into_one_playing_of_a_section():
    song = "[A]\nlead: C4:3 r |\n" + new("lead@1.1: C4:3 -> :5") + "[B]\nlead: r D4 r:2 |\n[B]\n"
    check(song, change(0, end=5))


def test_a_bar_of_new_notes_in_a_copy_is_one_line():
    song = "[A]\nlead: C4:4=one | D4:4=two |\n[A]\n«→lead@2: E4:2=and F4:2=so |\n»"
    check(song, delete(3), add(12, 14, 64, "and"), add(14, 16, 65, "so"))


def test_a_new_track_leaves_the_sections_where_it_is_silent_alone():
    def echo(*beats):
        notes = [WantedNote(Fraction(beat), Fraction(beat + 2), 60, "oh") for beat in beats]
        return [NewVoice("echo", None, "english", notes)]

    song = "voice lead\n«→voice echo: english\n»[A]\nlead: C4:4\n{}[A]\n"
    check(song.format(new("echo@1.1: r -> C4:2=oh")), new_voices=echo(0))
    lines = "«→echo:        C4:2 r:2 |\necho lyrics: oh\n»"
    check(song.format(lines), new_voices=echo(0, 4))


def test_a_note_past_the_end_of_a_followed_voice():
    song = "lead: C4:4 |\nalto: follow lead unison\n"
    assert pulled(song, [add(5, 6, 62)]) == f"bars: 2\n{song}except lead@2.2: r -> D4\n"
