"""Files that are stamped with the wrong tempo, and `--tempo`."""

import random
from pathlib import Path

import pytest

from descant.language.analysis import analyse
from descant.score.time import Bars, Clock
from support.assistant import refused, use
from support.commands import descant, write
from support.sequences import Result, meta, midi, note, tune, ust

pytestmark = pytest.mark.usefixtures("folder")

BEATS = [4 * bar + beat for bar in range(1, 17) for beat in (0, 1.5, 2, 2.5, 3)]
TICKS_A_SECOND = 960


def played(bpm=108, late=0.0, spread=0.0, more=()):
    """A tune at one tempo, in a file that says 120."""
    chance = random.Random(2)
    times = [late + beat * 60 / bpm + chance.gauss(0, spread) for beat in BEATS]
    ticks = [round(each * TICKS_A_SECOND) for each in times]
    notes = [
        event for at, tick in enumerate(ticks) for event in note(tick, tick + 240, 60 + at % 5)
    ]
    return midi([*more, *notes]), times


def seconds(score):
    return [Clock(score.tempos).seconds(each.onset) for each in score.voices[0].notes]


def test_the_right_tempo_is_suggested_and_puts_the_notes_on_beats():
    data, times = played(spread=0.012)
    assert "`--tempo 108`" in Result(data, "a.mid").remarks
    read = Result(data, "a.mid", tempo=108)
    assert read.tempos == [(0, 108)]
    assert [each.onset for each in read.score.voices[0].notes] == BEATS
    assert seconds(read.score) == pytest.approx(times, abs=0.05)
    assert "--tempo" not in read.remarks


def test_nothing_is_suggested_for_notes_that_fit_or_that_fit_no_tempo():
    assert "--tempo" not in Result(played(120, spread=0.015)[0], "a.mid").remarks
    assert "--tempo" not in Result(played(spread=0.09)[0], "a.mid").remarks


def test_a_tempo_that_is_not_the_tune_s_is_doubted():
    assert "fit 108 far better than 101" in Result(played()[0], "a.mid", tempo=101).remarks


@pytest.mark.parametrize("late", [0.21, 0.9, -0.4, -2.15])
def test_a_first_beat_that_is_late_or_early(late):
    data, times = played(late=late)
    read = Result(data, "a.mid", tempo=108)
    assert seconds(read.score) == pytest.approx(times, abs=0.005)
    bars = Bars(read.score.meters)
    assert [bars.place(each.onset) for each in read.score.voices[0].notes] == [b % 4 for b in BEATS]


def test_tempos_meters_markers_and_remarks_move_with_the_notes():
    events = [
        *meta("set_tempo", 0, tempo=500_000),
        *meta("set_tempo", 1920, tempo=250_000),
        *meta("time_signature", 3840, numerator=3, denominator=4),
        *meta("marker", 0, text="Verse"),
        *meta("marker", 5760, text="Chorus"),
    ]
    read = Result(midi(events + tune(60, 62, 64, 65, step=1920)), "a.mid", tempo=60)
    assert (read.tempos, read.meters) == ([(0, 60)], [(0, "3/4")])
    assert seconds(read.score) == [0, 2, 3, 4]
    assert "[Chorus]" in read.text
    assert "in place of the file's 2 tempos" in read.remarks
    assert "changes of meter are left out" in read.remarks
    halved = Result(ust("あ", "い", "う", "え", "海"), "a.ust", tempo=60)
    assert "bar 1 beat 3 (`海`)" in halved.remarks


def test_the_command_and_the_tool():
    write("a.mid", played()[0])
    assert descant("import", "a.mid", "--tempo", "108").status == 0
    assert use("import_song", path="a.mid", output="b.song", tempo=108)
    assert Path("a.song").read_text() == Path("b.song").read_text()
    assert "tempo: 108\n" in Path("a.song").read_text()
    for wrong in ("0", "nan", "5000", "fast"):
        assert descant("import", "a.mid", "--tempo", wrong).status == 2
    assert "tempo" in refused("import_song", path="a.mid", tempo=0)


def test_scores_and_lyrics_are_refused():
    write("a.abc", "X:1\nK:C\nCDEF|")
    assert "change the song's `tempo:` line" in descant("import", "a.abc", "--tempo", "90").err
    assert "no notes" in descant("import", write("a.txt", "red sky"), "--tempo", "90").err


def test_a_project_becomes_a_new_song_and_is_never_built_back_into():
    write("a.song", "tempo: 120\n[A]\nlead: C4:2 D4:2 | E4:4 |\nlyrics: red sky now\n")
    assert descant("build", "a.song").status == 0
    before = Path("a.svp").read_bytes(), Path("a.song").read_text()
    ran = descant("import", "a.svp", "--tempo", "60", "--force")
    assert (ran.status, "another name with -o" in ran.err) == (1, True)
    assert "another name" in refused("import_song", path="a.svp", tempo=60)
    assert descant("import", "a.svp", "--tempo", "60", "-o", "b.song").status == 0
    score = analyse(Path("b.song").read_text()).score
    assert ([each.onset for each in score.voices[0].notes], seconds(score)) == (
        [0, 1, 2],
        [0, 1, 2],
    )
    assert (Path("a.svp").read_bytes(), Path("a.song").read_text()) == before
