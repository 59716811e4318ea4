"""A pull leaves marks, slurs, extra syllables and breaths where they are."""

from fractions import Fraction

import pytest

from descant.language.analysis import analyse
from descant.pull import rewriting
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, Span
from pull.marked import add, change, check, delete, pulled

VERSES = "[A]\nlead: {}\nlyrics: {}\n[B] like A\nlyrics: {}\n"


def test_a_mark_stays_through_a_new_pitch_length_or_word():
    check("lead: C4 «D4→E4»{scoop loudness=-3} r\n", change(1, pitch=64))
    check("lead: C4 «D4{scoop} r→D4:2{scoop}»\n", change(1, end=3))
    check("lead: C4 D4\nlyrics: oh «day→night»{scoop}\n", change(1, lyric="night"))
    check("phrase up: C4 «D4→E4»\nlead: $up{fall} r\n", change(1, pitch=64))


def test_a_group_that_is_written_again_keeps_its_ornaments_on_its_ends():
    check("lead: «(C4 D4 E4){scoop fall}→(C4{scoop} r E4{fall})»\n", delete(1))
    check("lead: (C4{accent} «r D4{accent} r→D4{accent}»)\n", change(0, end=0.5), change(1, end=1))


def test_a_mark_on_a_tie_or_a_rest_stays_there():
    check("lead: C4:4 | «-:2{fall} r:2→-:3{fall} r» |\n", change(0, end=7))
    check("lead: «C4:4→r C4:3» | -:2{fermata} r:2 |\n", change(0, onset=1))
    check("lead: «C4:4 | -:2{fall} r:2→C4:3{fall} r | r:4» |\n", change(0, end=3))
    check("lead: «C4 r→C4:2» r:2{fermata} |\n", change(0, end=2))


def test_a_split_leaves_each_ornament_at_its_edge_and_a_level_on_both():
    marked = (
        "lead: «C4:2=oh{scoop fall tension=.5}→C4=oh{scoop tension=0.5} D4=_{fall tension=0.5}»\n"
    )
    check(marked, change(0, end=1), add(1, 2, 62, "-"))


def test_a_joined_note_has_the_ornaments_of_both():
    check("lead: «C4{scoop} D4{fall}→C4:2{scoop fall}»\n", change(0, end=2), delete(1))


def test_an_exception_states_the_marks_of_a_word_that_it_replaces():
    song = "[A] x2\nlead: C4:4\nlyrics: day[d ey]{scoop}\n"
    check(song + "«→except lead@1.1 2nd time: C4=day -> =night{scoop}\n»", change(1, lyric="night"))


def test_a_language_goes_with_its_word():
    check("lead: C4\nlyrics: «sol{language=spanish fall}→sun{fall}»\n", change(0, lyric="sun"))
    check("lead: C4«{language=spanish}→»\nlyrics: «sol→sun»\n", change(0, lyric="sun"))
    marked = "lead: C4 D4\nlyrics: «riv-er[r ih v er]→nev-er»\n"
    check(marked, change(0, lyric="never"))


def test_a_new_word_is_spelled_for_its_sections_language():
    song = 'voice lead: english\n[A]\nlanguage: japanese\nlead: C4=か D4=«さ→"月"»\n'
    check(song, change(1, lyric="月"))


def test_a_words_marks_go_with_it_and_not_with_one_syllable():
    check("lead: C4 «D4→r» E4\nlyrics: I «read[r eh d]{scoop} →»it\n", delete(1))
    check("lead: C4 «D4→r:3»\nlyrics: «riv-er→river»{tension=.3}\n", delete(1))


def test_slurs():
    check("lead: C4 ~«D4→F4» E4\nlyrics: a b\n", change(1, pitch=65))
    check(
        "lead: «C4 ~D4→C4:.5 ~D4:1.5» E4\nlyrics: a b\n", change(0, end=0.5), change(1, onset=0.5)
    )
    check("lead: C4 «~D4→r» E4\nlyrics: a b\n", delete(1))
    check("lead: C4 «~→»D4 E4\nlyrics: a «→new »b\n", change(1, lyric="new"))
    check("lead: C4 ~D4 «E4→(E4 ~F4)»\nlyrics: a b\n", change(2, end=2.5), add(2.5, 3, 65, "-"))


def test_a_slur_gets_a_word_in_one_verse():
    song = VERSES.format("C4 ~D4 E4 r", "a b", "c d")
    check(song + "«→except lead@1.2: =_ -> =new\n»", change(4, lyric="new"))


def test_notes_that_are_cut_for_an_extra_syllable():
    check("lead: C4 «D4→F4» E4\nlyrics: a in &the b\n", change(1, pitch=65), change(2, pitch=65))
    check("lead: C4 D4 E4\nlyrics: a in &«the→my» b\n", change(2, lyric="my"))
    check("lead: «C4→r» D4 E4\nlyrics: «a →»in &the b\n", delete(0))
    check("lead: C4 «D4→r» E4\nlyrics: a «in &the →»b\n", delete(1), delete(2))
    marked = "lead: C4 D4 E4\nlyrics: a in &the b\n«→except lead@1.2+.5: D4 -> F4\n»"
    check(marked, change(2, pitch=65))


def test_a_verse_gains_or_loses_an_extra_syllable():
    halved = change(3, end=4.5), add(4.5, 5, 60, "the")
    check(VERSES.format("C4 D4 E4 r", "a b c", "in «→&the »e f"), *halved)
    check(VERSES.format("C4 D4 E4 r", "a b c", "in «&the →»e f"), change(3, end=5), delete(4))


def test_a_slur_that_an_extra_syllable_takes():
    check("lead: C4 ~D4 E4\nlyrics: in &«the→my» b\n", change(1, lyric="my"))
    check("lead: C4 ~D4 E4 «F4→r»\nlyrics: in &the b« c→»\n", delete(3))
    # Before a rest, the `&` would open the next phrase.
    check("lead: C4 ~D4 E4 F4\nlyrics: in &the b c\n«→except lead@1.3: E4 -> r\n»", delete(2))


def test_morae_on_one_note():
    check("lead: C4 D4\nlyrics: «な~い→た~い»よ\n", change(0, lyric="たい"))
    check("lead: C4 D4 E4\nlyrics: 切符(き~っぷ)«は→も»\n", change(2, lyric="も"))
    check("lead: C4 D4\nlyrics: «置(お)~いて→たて»\n", change(0, lyric="た"))


def test_a_breath_goes_on_following_its_note():
    check("lead: «C4→D4»{breath} r E4\n", change(0, pitch=62))
    check("lead: «C4:2→D4:2»{breath} E4\n", change(0, pitch=62), change(1, pitch=62))
    check("lead: «C4{breath} r→C4:2{breath}» r E4\n", change(0, end=2), change(1, onset=2, end=3))


def test_the_breath_of_a_note_that_rings_on_past_the_end_is_left_alone():
    song = "[A]\nlead: «C4→D4» E4:5{breath} r:2 |\n[B] like A@1-1\n"
    check(song, change(0, pitch=62), change(3, pitch=62))


def test_a_last_breath_stays_where_it_is_when_the_song_grows():
    text = pulled("lead: C4:4{breath} |\nalto: E4:4 |\n", alto=[change(0, end=8)])
    sung = [(note.onset, note.end, note.lyric) for note in analyse(text).score.voices[0].notes]
    assert sung == [(0, 3.5, "la"), (3.5, 4, "br")]


def test_a_breath_that_is_written_out_stays_so():
    check("lead: C4=a{breath} C4=br r «E4→F4»=b\n", change(2, pitch=65))


def test_a_breath_that_is_taken_from_a_swung_beat_can_be_written_out():
    text = pulled("swing: 66%\nlead: C4=a{breath} E4=b\n", [change(1, lyric="oh")])
    notes = analyse(text).score.voices[0].notes
    assert [note.lyric for note in notes] == ["a", "oh", "b"]
    assert abs(notes[1].onset - Fraction(1, 2)) <= Fraction(1, 10)


def test_an_edge_moves_a_little_if_what_unswung_its_beat_is_deleted():
    text = pulled("swing: 66%\nlead: C4:.5=a C4:7/16=br r:1/16 E4=b\n", [delete(1)])
    first, second = analyse(text).score.voices[0].notes
    assert (first.end, second.onset) == (Fraction(5, 12), 1)


def test_a_pickup_does_not_unswing_the_note_before_it():
    song = "swing: 66%\n[A]\nlead: C4:2 r:2 |\n[B]\nlead: ... D4 | E4:4 |\n"
    text = pulled(song, [change(0, end=2.5), add(2.84, 2.92, 64)])
    assert abs(analyse(text).score.voices[0].notes[0].end - Fraction(5, 2)) <= Fraction(1, 10)


def test_a_mark_from_an_exception_does_not_keep_a_split_out_of_the_line():
    song = "[A]\nlead: «C4:4=a→C4:2=a D4:2=_» |\n[A]\nexcept lead@1: C4 -> {fermata}\n"
    splits = change(0, end=2), add(2, 4, 62, "-"), change(1, end=6), add(6, 8, 62, "-")
    check(song + "«→except lead@1.3: D4 -> {fermata}\n»", *splits)


def test_a_split_is_shared_as_its_note_is():
    song = "[A]\nlead: «C4:4=a→C4:2=a D4:2=_» | E4:4=b |\n[B] like A@1-1\n"
    check(song, change(0, end=2), add(2, 4, 62, "-"), change(2, end=10), add(10, 12, 62, "-"))


def test_a_breath_that_is_deleted_or_overrun_loses_its_mark():
    check("lead: C4{fall« breath→»} r E4\n", delete(1))
    check("lead: «C4{breath} r→C4:2» E4\n", change(0, end=2), delete(1))
    check("lead: C4:4 | «-:2{breath}→-:2» r:2 |\n", delete(1))
    marked = "[A] x2\nlead: C4{breath} r:3\n«→except lead@1.1 1st time: C4 -> {breath=off}\n»"
    check(marked, delete(1))


def test_a_breath_that_is_moved_or_left_alone_is_written_out():
    check("lead: C4=a«{breath}→» r «r→C4=br» E4=b\n", change(1, onset=2, end=3))
    check("lead: «C4=a{breath} r→r C4=br» E4=b\n", delete(0))


def test_a_breath_that_stays_behind_its_shortened_note_is_a_note_and_no_mark():
    notes = "C4 D4 «E4:2{fall breath} | r:2→E4:1.5{fall} r:.5 | E4=br r» D4 E4 |"
    check(f"lead: {notes}\nlyrics: a b c d e\n", change(2, end=3.5))
    song = VERSES.format("C4:2{fall breath} r:2 |", "a", "b")
    lines = "except lead@1.1: C4:2 -> :1.5{breath=off}\nexcept lead@1.3: r -> C4=br\n"
    check(f"{song}«→{lines}»", change(2, end=5.5))


def test_a_breath_that_is_taken_along_by_its_shortened_note_stays_a_mark():
    marked = "lead: «C4:2{fall breath} r:2→C4:1.5{fall breath} r:2.5» |\n"
    check(marked, change(0, end=1.5), change(1, onset=1.5, end=2.5))


def test_a_words_own_breath_is_deleted():
    check("lead: C4 r E4\nlyrics: day«{breath}→» oh\n", delete(1))
    check("lead: C4 D4 r E4\nlyrics: riv-er{fall« breath→»}, oh\n", delete(2))
    song = "[A] x2\nlead: C4 r:3\nlyrics: day"
    check(song + "«{breath}→»\n", delete(1), delete(3))
    check(song + "{breath}\n«→except lead@1.1 2nd time: C4 -> {breath=off}\n»", delete(3))


@pytest.mark.parametrize("cut", [1, 2, 3])
@pytest.mark.parametrize("tie", ["C4:2=a -:2{fermata} | r:4", "r:2 C4:2=a | -:2{fermata} r:2"])
def test_a_split_leaves_the_fermata_of_a_tie_on_its_beats(tie, cut):
    song = f"lead: {tie} |\n"
    [note] = analyse(song).score.voices[0].notes
    text = pulled(song, [change(0, end=note.onset + cut), add(note.onset + cut, note.end, 62, "-")])
    assert "except" not in text
    assert analyse(text).score.tempos == analyse(song).score.tempos


@pytest.mark.parametrize("cut", [9, 10])
def test_a_split_in_one_playing_does_too(cut):
    song = "[A] x2\nlead: C4:2=a -:2{fermata} | r:4 |\n"
    text = pulled(song, [change(1, end=cut), add(cut, 12, 62, "-")])
    assert analyse(text).score.fermatas == analyse(song).score.fermatas


def test_a_note_in_the_rest_that_a_delay_makes_takes_its_time_from_the_next():
    song = "lead: C4=a D4=b r:2\nalto@1.1-1.1: follow lead unison\n"
    song += "alto@1.2-1.4: follow lead unison {delay=125ms}\n"
    text = pulled(song, alto=[add(1, 1.25, 64, "oh")])
    sung = [(note.onset, note.end, note.lyric) for note in analyse(text).score.voices[1].notes]
    assert sung == [(0, 1, "a"), (1, 1.25, "oh"), (1.25, 2, "b")]


@pytest.mark.parametrize("delay", [15, 100, 200])
def test_a_late_doubles_notes_land_on_the_grid(delay):
    song = f"lead: C4=a D4=b r:2\nalto: follow lead unison {{delay={delay}ms}}\n"
    late = Fraction(delay, 500)
    moved = change(1, onset=1.5 + late, end=2.5 + late)
    check(song + "«→except alto@1.2: D4 -> @1.2+.5\n»", alto=[moved])
    check(song + "«→except alto@1.4: r -> E4=oh\n»", alto=[add(3, 4, 64, "oh")])
    fine = change(1, onset=1.125 + late, end=2 + late)
    check(song + "«→except alto@1.2: D4:1 -> :.875 @1.2+.125\n»", alto=[fine])
    repitched = change(1, onset=1 + late, end=2 + late, pitch=64)
    check(song + "«→except alto@1.2: D4 -> E4\n»", alto=[repitched])


def test_a_curve_that_stretches_over_a_new_pickup_is_no_change():
    marked = "[A]\nbars: 1\n[B]\ndynamics: p\nlead: «→... G3 | »C4:4 |\nlead.tension: .5\n"
    check(marked, add(3, 4, 55))


def test_a_note_in_some_copied_bars():
    song = "[A]\nlead: C4:4 | «D4→E4»:4 |\n[B] like A@2\n"
    check(song, change(1, pitch=64), change(2, pitch=64))
    song = "[A]\nlead: C4:6 D4:2 |\n[B] like A@1-1\n[C]\nlead: «E4→F4»:4 |\n"
    check(song, change(3, pitch=65))


def test_dynamics_do_not_spread_over_new_bars_at_the_end():
    text = pulled("[A]\ndynamics: p < f\nlead: C4:4 |\n", [add(4, 8, 62)])
    marks = analyse(text).score.voices[0].dynamics
    assert [mark.beat for mark in marks] == [0, Fraction(4, 3), Fraction(8, 3)]


@pytest.mark.parametrize(
    ("lost", "what"),
    [("{scoop}", "scoop"), ("< ", "dynamics"), ("{fermata}", "fermatas"), (" .5", "curves")],
)
def test_the_proof_sees_a_mark_that_is_lost(monkeypatch, lost, what):
    song = "dynamics: p < f\nlead: C4{scoop} D4 r:2{fermata} |\nlead.tension: 0 .5\n"

    def losing(analysis, _):
        start = analysis.index.text.index(lost)
        return [Edit(Span(start, start + len(lost)), "")]

    monkeypatch.setattr(rewriting, "voices_restored", losing)
    monkeypatch.setattr(rewriting, "exception_edits", lambda *_: [])
    monkeypatch.setattr(
        rewriting._Rewriter, "text", lambda self: self._finished(self._layout, self._written)
    )
    with pytest.raises(DescantError, match=f"bar 1 .*{what}"):
        pulled(song, [change(1)])
