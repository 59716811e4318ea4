"""What each gesture writes where no text is shared."""

import pytest

from descant.source.text import Edit, Span
from ide.gestures.drawn import add, answer, check, delete, join, move, refusal, resize, split

TUNE = "lead: C4 D4 E4 r |\n"


@pytest.mark.parametrize(
    ("marked", "gesture"),
    [
        ("lead:   C4  «D4→F4»   E4 r |  # mine\nchords: C\n", move(1, up=3)),
        ("key: G\nlead: 1 «2→#4'» 3 0 |\n", move(1, up=16)),
        ("key: F\ntranspose: 2\nlead: «A4→Bb4» C5 r:2 |\n", move(0, up=1)),
        ("lead: «C4 D4→C5 D5» E4 r |\n", move(0, 1, up=12)),
        ("lead: C4 D4 «E4 r→r E4» |\n", move(2, beats=1)),
        ("lead: C4 D4 «E4 r |→r:1.5 E4:.5 | -:.5 r:3.5 |»\n", move(2, beats=1.5)),
        ("lead: C4 D4 «E4 r→E4:2» |\n", resize(2, beats=1)),
        ("lead: «C4→(r C4)» D4 E4 r |\n", resize(0, beats=0.5, edge="start")),
        ("lead: C4:4 | «-:2 r:2→- r:3» |\n", resize(0, beats=-1)),
        ("meter: 6/8\nunit: .5\nlead: C4 D4 «E4 r→E4:1» r:1 |\n", resize(1, beats=0.5)),
        ("lead: C4 «D4→r» E4 r |\n", delete(1)),
        ("lead: 1 «2→0» 3 0 |\n", delete(1)),
        ("lead: (C4 «D4→r» E4) r:3 |\n", delete("1/3")),
        ("lead: C4 D4 E4 «r→(r G4 r)» |\n", add(3 + 1 / 3, 1 / 3)),
        ("lead: 1 2 3 «0→5» |\n", add(3)),
        ("lead: «C4→(C4 C4)» D4 E4 r |\n", split(0)),
        ("lead: «C4:4→C4 C4:3» |\n", split(0, at=1)),
        ("lead: «C4 D4→C4:2» E4 r |\n", join(0)),
        ("lead: «C4 D4 E4→C4:3» r |\n", join(0, 1, 2)),
        ("lead: ... «G3→G3 r» | C4:4 |\n", move(3, beats=-1)),
        ("[A]\nbars: 1\n[B]\nlead: «C4→... C4 | r» D4 r:2 |\n", move(4, beats=-1)),
        ("lead: C4:4 |\nlead@3: «D4:4→D4:3 r» |\n", resize(8, beats=-1)),
        ("swing: 66%\nlead: (C4 «D4) r:3→r) D4:.5 r:2.5» |\n", move("33/50", beats=0.5)),
        ("swing: 66%\nlead: C4 «r→(r G4)» r:2 |\n", add(1.5, 0.5)),
        ("lead: «C4→D4» r:3 |\nalto: «A3→B3» r:3 |\n", move(0, "0 alto", up=2)),
        ("\ufefflead: C4 «D4 r:2→r:3» |\r\nlyrics: one« two→»\r\n", delete(1)),
    ],
)
def test_a_gesture_changes_only_its_own_items(marked, gesture):
    assert check(marked, gesture).notice in ("", "`two` is no longer sung.")


def test_the_edit_is_no_larger_than_the_change():
    assert answer(TUNE, move(1, up=3)).edits == [Edit(Span(9, 10), "F")]


def test_a_neighbour_is_trimmed_or_removed():
    trimmed = check("lead: «C4 D4→C4:1.5 D4:.5» E4 r |\n", resize(0, beats=0.5))
    assert trimmed.notice == "Shortened 1 note to make room."
    covered = check("lead: «C4 D4→r C4» E4 r |\nlyrics: one «two →»three\n", move(0, beats=1))
    assert covered.notice == "Removed 1 note that lay in the way. `two` is no longer sung."


def test_selected_notes_grow_no_further_than_to_each_other():
    check("lead: «C4 r D4 r→C4:2 D4:2» |« r:4 |→ - r:3 |»\n", resize(0, 2, beats=2))


def test_options_stay_with_their_note_and_ornaments_at_its_edges():
    check("lead: «C4{vibrato=0} r→r C4{vibrato=0}» r:2 |\n", move(0, beats=1))
    check("lead: «C4:2{scoop fall}→C4{scoop} C4{fall}» r:2 |\n", split(0))
    check("lead: «C4{scoop} D4{fall}→C4:2{scoop fall}» r:2 |\n", join(0))
    check("lead: «C4{breath} r→C4:2{breath}» D4:2 |\n", resize(0, beats=1))


@pytest.mark.parametrize(
    ("marked", "gestures"),
    [
        ("«→lead: G4 r:3 |\n»", [add(0)]),
        ("# Mine«→\nlead: G4 r:3 |\n»", [add(0)]),
        ("key: G # sharp«→\nlead: r:4 | r G4 r:2 |»\n", [add(5)]),
        ("«→lead@6: G4 r:3 |\n»", [add(20)]),
        ('voice teto: "Teto"\r\n[Verse]«→\r\nteto: G4 r:3 |»\r\n', [add(0, voice="teto")]),
        ("chords: C | G |«→\nlead:   r:4 | G4 r:3 |»\n", [add(4)]),
        ("lead: 1 2 3 0 |«→\nalto: 5 0:3 |»\n", [add(0, voice="alto")]),
        ("lead: C4 r:3 |«→ G4 r:3 |» # end\nlyrics: Hi!«→ la»\n", [add(4)]),
        ("lead: C4«→ r:3 | r G4 r:2 |»\n", [add(5)]),
        (
            "«→lead: G4:4 | G4:4 | G4:4 | G4:4 |\nlead: G4:4 |\n»",
            [add(beat, 4) for beat in range(0, 20, 4)],
        ),
        ("[A]\nlead: 1 0:3 |\nlyrics: さ\n[B]«→\nlead: 5 0:3 |\nlyrics: ら»\n", [add(4)]),
        (
            "chords: C«→\n\n[Ending]\nbars: 2\nlead: G4 r:3 | G4 r:3 |»\n",
            [add(4), add(8)],
        ),
        ("[A]\nlead: C4:4 |\n[B] like A«→\nlead@2: G4 r:3 |»\n", [add(8)]),
    ],
)
def test_a_note_is_added_where_the_voice_has_no_bars_yet(marked, gestures):
    check(marked, *gestures)


def test_a_note_moves_across_lines_and_sections_with_its_word():
    check(
        "lead: C4 «D4 r:2→r:3» |\nlyrics: one« two→»\n"
        "lead: «r→D4» E4 r:2 |\nlyrics: «→two »three\n",
        move(1, beats=3),
    )
    check(
        "[A]\nlead: C4 «D4 r:2→r:3» |\nlyrics: one« two→»\n"
        "[B]\nchords: C | G«→\nlead:   r D4 r:2 |\nlyrics: two»\n",
        move(1, beats=4),
    )


def test_the_bar_of_a_pickup_stays_when_its_last_note_goes():
    marked = "«→[Count-in]\nbars: 1\n\n»[A]\nlead: «... G3 | →»C4:4 |\n"
    assert check(marked, delete(3)).notice == "An empty first section keeps the bar of the pickup."


@pytest.mark.parametrize(
    ("gesture", "label", "selected"),
    [
        (move(2, beats=1), "Move Note", ["3 lead"]),
        (resize(0, 1, beats=-0.5), "Resize 2 Notes", ["0 lead", "1 lead"]),
        (add(3), "Add Note", ["3 lead"]),
        (delete(0), "Delete Note", []),
        (split(1), "Split Note", ["1 lead", "3/2 lead"]),
        (join(0, 1), "Join Notes", ["0 lead"]),
        (move(0), "Move Note", ["0 lead"]),
    ],
)
def test_the_answer_names_the_step_and_the_notes_to_select(gesture, label, selected):
    edited = answer(TUNE, gesture)
    assert (edited.label, edited.selected) == (label, selected)


def test_a_swung_note_is_selected_by_where_it_sounds():
    assert answer("swing: 66%\n" + TUNE, add(3.5, 0.5)).selected == ["183/50 lead"]


@pytest.mark.parametrize(
    ("text", "gesture", "reason"),
    [
        ("lead: C4 D4\nlyrics: one\n", delete(0), "mend line 2 first: "),
        (TUNE, delete(3), "that note is no longer in the song"),
        (TUNE, delete("1/0 lead"), "that note is no longer in the song"),
        (TUNE, move(0, beats=-1), "a note can't start before the song does"),
        (TUNE, move(0, up=100), "a note must lie between C-1 and G9"),
        (TUNE, add(10**6), "a song has at most 20,000 bars"),
        (TUNE, add(3, 0), "that note is too short to write"),
        (TUNE, add(3, voice="nobody"), "the song has no voice `nobody`"),
        (TUNE, resize(0, beats=-1), "a note would have no length left"),
        (TUNE, split(0, at=2), "a note can only be split between its start and its end"),
        (TUNE, join(2), "no note comes after this one"),
        ("lead: C4{breath} r:3 |\n", delete(1), "this breath comes from the `{breath}`"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_reason(text, gesture, reason):
    assert refusal(text, gesture).startswith(reason)


@pytest.mark.parametrize(
    ("marked", "gesture"),
    [
        ("unit: .5\nlead: 3 - - - «0→-» 0 0 0 |", resize(0, beats=0.5)),
        ("lead: 1 - «2→-» 3 | 5 - 0 0 |", join(0)),
        ("lead: C4 - «D4 -→r r» | E4 - - - |", delete(2)),
        ("lead: «C4 - D4→C4:1.5 r:.5 D4» - |", resize(0, beats=-0.5)),
        ("lead: C4:2 D4:2 | «E4 - r→E4:3» r |", resize(4, beats=1)),
    ],
)
def test_lengths_are_counted_in_dashes_where_the_section_mostly_does(marked, gesture):
    check(marked, gesture)
