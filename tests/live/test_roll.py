"""The rows of the live roll, and how little of them an edit changes."""

import gc
import json
import random
import re
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest

from descant.language.analysis import AnalysisCache, analyse
from descant.live import roll as live_roll
from descant.live.roll import LiveRoll
from support.mixed_songs import MixedSong

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.song"))
LINE = "lead: C4 D4 E4 F4 | G4:2 E4:2 | D4 E4 F4 D4 | C4:4 |\n"
SONG = LINE + LINE.replace("G4", "A4") + LINE.replace("G4", "B4")


def drawn(text, width=800, zoom=1, roll=None, have=()):
    return (roll or LiveRoll()).draw(analyse(text), width, zoom, have)


def notes_in(roll):
    return [note for row in roll["rows"] for note in row["notes"]]


def frames(roll):
    names = "start", "end", "top", "bottom", "highest"
    return [[row[name] for name in names] for row in roll["rows"]]


def shapes(row, attribute):
    found = (each for each in ElementTree.fromstring(row["svg"]) if attribute in each.attrib)
    return [(row["notes"][int(each.get(attribute))], each) for each in found]


def x_of(row, beat):
    share = (max(beat, row["start"]) - row["start"]) / (row["end"] - row["start"])
    return row["left"] + share * (row["right"] - row["left"])


@pytest.mark.parametrize(("width", "zoom"), [(320, 1), (800, 1), (800, 4), (1500, 0.5)])
@pytest.mark.parametrize("path", EXAMPLES[::2], ids=lambda path: path.stem)
def test_every_note_is_drawn_where_its_row_says(path, width, zoom):
    text = path.read_text(encoding="utf-8")
    roll = json.loads(json.dumps(drawn(text, width, zoom)))
    every = {f"{n.onset} {v.name}" for v in analyse(text).score.voices for n in v.notes}
    assert {note["id"] for note in notes_in(roll)} == every
    assert roll["rows"][0]["start"] == 0
    assert all(one["end"] == following["start"] for one, following in pairwise(roll["rows"]))
    assert roll["rows"][-1]["end"] >= roll["end"] + 4
    for row in roll["rows"]:
        assert (row["lane"], row["right"] <= width) == (12, True)
        assert all(a < c and b < d for (a, b), (c, d) in pairwise(row["stops"]))
        assert len(shapes(row, "data-note")) == len(row["notes"])
        for note, box in shapes(row, "data-note"):
            middle = row["top"] + (row["highest"] - note["pitch"] + 0.5) * row["lane"]
            # Voices in unison lie a little apart.
            assert -0.1 <= float(box.get("y")) + float(box.get("height")) / 2 - middle <= 9.1
            assert float(box.get("x")) == pytest.approx(x_of(row, note["onset"]) + 1, abs=0.1)
            assert row["top"] + 5 * 12 < middle < row["bottom"] - 3 * 12
        for note, label in shapes(row, "data-lyric"):
            assert (label.text, float(label.get("font-size")) >= 9.5) == (note["lyric"], True)


def test_an_edit_draws_and_sends_only_its_row(monkeypatch):
    roll, calls, row_as_data = LiveRoll(), [], live_roll.row_as_data
    song = f"dynamics: p < | f\nchords: C | F\n{SONG}".replace("C4:4", "C4:4{scoop}")
    have = {row["key"] for row in drawn(song, roll=roll)["rows"]}
    monkeypatch.setattr(live_roll, "row_as_data", lambda *a: calls.append(a) or row_as_data(*a))
    after = drawn("# Moves all the text.\n" + song.replace("A4:2", "A4 r"), roll=roll, have=have)
    assert [list(row) == ["key"] for row in after["rows"]] == [True, False, True, True]
    assert len(calls) == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("ev-er-y", "e-ver-y"),
        ("tempo: 90", "tempo: 91"),
        ("swing: 60%", "swing: 66%"),
        ("chords: C", "chords: Cm"),
        ("dynamics: p", "dynamics: f"),
        ("[Verse]", "[Chorus]"),
        ("E4:3", "E4:3{fall}"),
        ("E4:3", "E4:3{fermata}"),
        ("high", "top"),
    ],
)
def test_whatever_changes_in_a_row_is_drawn(old, new):
    song = (
        "tempo: 90\nswing: 60%\nvoice high\n[Verse]\nchords: C\ndynamics: p\n"
        "high: C4:.5 D4:.5 E4:3\nlyrics: ev-er-y\n"
    )
    roll = LiveRoll()
    before, after = (drawn(text, roll=roll) for text in (song, song.replace(old, new)))
    assert (before["notice"], after["notice"]) == ("", "")
    assert after["rows"][0]["key"] != before["rows"][0]["key"]
    assert after == drawn(song.replace(old, new))


@pytest.mark.parametrize("seed", range(12))
def test_remembered_rows_are_those_of_a_fresh_drawing(seed):
    dice = random.Random(seed)
    text, cache, roll, forgetful = MixedSong(dice).text, AnalysisCache(), LiveRoll(), LiveRoll()
    for _ in range(5):
        kept = roll.draw(analyse(text, cache=cache), 700, 1, ())
        # With the same history of lanes, and no rows to reuse.
        vars(forgetful)["_drawn"] = {}
        assert kept == forgetful.draw(analyse(text), 700, 1, ())
        at = dice.choice(list(re.finditer(r"[A-G]4", text)))
        text = text[: at.start()] + dice.choice(["C5", "A3", "r", "X"]) + text[at.end() :]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("riv-er", "ri-ver"),
        ("[A]", "[Z]\nlead: r:4 |\n[A]"),
        ("[A]", "voice alto:\nvoice lead:\n[A]"),
        ("lyrics: day", 'lyrics: "+"'),
        ("lyrics: day", 'lyrics: "-"'),
        ("G4:2", "G4:2{scoop}"),
    ],
)
def test_notes_that_are_kept_between_versions_are_shown_as_fresh_ones(old, new):
    song = "[A]\nlead: C4 D4 E4:2 |\nlyrics: riv-er window\n[B] x2\nlead: G4:2 A4 B4 |\n"
    song += "lyrics: day o-ver\n[C]\nlead: C4:2 ~D4:2 |\nlyrics: now\n"
    cache = AnalysisCache()
    for text in (song, song.replace(old, new), song):
        assert LiveRoll().draw(analyse(text, cache=cache), 800, 1, ()) == drawn(text)


def test_rows_stand_still_until_a_note_nears_their_edge():
    roll = LiveRoll()
    first = frames(drawn(SONG, roll=roll))
    assert frames(drawn(SONG.replace("B4", "D5"), roll=roll)) == first
    assert frames(drawn(SONG.replace("B4", "C4"), roll=roll)) == first
    grown = drawn(SONG.replace("B4", "E5"), roll=roll)
    assert [a == b for a, b in zip(frames(grown), first, strict=True)] == [True, True, False, True]
    assert grown["rows"][2]["highest"] == 76 + 5


def test_rows_follow_a_song_that_is_moved_far():
    roll = LiveRoll()
    drawn(SONG, roll=roll)
    low = re.sub(r"([A-G])4", r"\g<1>2", SONG)
    assert frames(drawn(low, roll=roll))[:3] == frames(drawn(low))[:3]


def test_rows_are_wrapped_again_only_for_much_longer_words():
    def ends(word, roll):
        text = f"unit: .5\nlead: {'C4 ' * 32}\nlyrics: {f'{word} ' * 32}"
        return drawn(text, roll=roll)["rows"][0]["end"]

    roll = LiveRoll()
    assert (ends("la", roll), ends("love", roll), ends("love", LiveRoll())) == (16, 16, 8)
    assert ends("strengths", roll) < 16


def test_a_note_in_the_spare_bars_moves_no_row():
    roll = LiveRoll()
    before = frames(drawn(f"[A]\n{LINE}[B]\nlead: C4:4 |\n", roll=roll))
    after = frames(drawn(f"[A]\n{LINE}[B]\nlead: C4:4 | r:4 | r:4 | D4:4 |\n", roll=roll))
    assert after[:-1] == before


def test_each_step_of_zoom_changes_the_beats_in_a_row_down_to_one():
    ends = [drawn(SONG, zoom=zoom)["rows"][0]["end"] for zoom in (0.5, 0.7, 1, 1.4, 2, 2.8, 4, 8)]
    assert ends == [32, 24, 16, 12, 8, 4, 2, 1]
    second = drawn(SONG, 320, zoom=8)["rows"][1]
    assert (second["start"], second["end"]) == (1, 2)
    assert second["bars"] == [{"number": 1, "beat": 0, "beats": 4}]


def test_one_long_bar_is_cut_and_narrows_no_other():
    rows = drawn("[A]\nlead: C4:4 | C4:4\n[B]\nmeter: 7/4\nlead: D4:7", 320)["rows"]
    assert [row["end"] for row in rows[:4]] == [4, 8, 12, 15]


def test_a_pickups_bar_joins_the_first_row():
    rows = drawn(f"[A]\nlead: ... G4 | C4:4 |\n{LINE}")["rows"]
    assert [bar["number"] for bar in rows[0]["bars"]] == [1, 2, 3, 4, 5]


def test_swung_notes_lie_on_the_grid_and_the_cursor_meets_them():
    [row] = drawn("tempo: 60\nswing: 75%\nlead: C4:.5 D4:.5{scoop} E4:3")["rows"]
    note = row["notes"][1]
    assert (note["id"], note["written"], note["onset"]) == ("3/4 lead", [0.5, 1], 0.5)
    assert (note["seconds"], pytest.approx(x_of(row, 0.5), abs=0.1)) == row["stops"][1]


def test_an_empty_song_has_bars_to_draw_in():
    roll = drawn("")
    assert (roll["editable"], roll["notice"]) == (True, "This song has no notes yet.")
    [row] = roll["rows"]
    assert (row["end"], row["notes"], roll["voices"][0]["name"]) == (16, [], "lead")


def test_a_broken_song_is_drawn_and_says_where_it_is_broken():
    roll = drawn(f"{LINE}lead: C4 H9 |")
    assert (roll["editable"], roll["notice"][:8]) == (False, "Line 2: ")
    assert len(notes_in(roll)) >= 11
    refused = drawn("{\\rtf1")
    assert (refused["editable"], "rich-text" in refused["notice"]) == (False, True)


def test_a_song_that_is_too_long_is_drawn_in_part():
    roll = drawn("lead: C4 r:4799 C4")
    assert (roll["rows"][-1]["end"], roll["editable"]) == (4000, True)
    assert "first 1,000 bars" in roll["notice"]


@pytest.mark.parametrize(
    "ending",
    [
        "",
        "[B]\nlead: C4 r D4:2 |\nlyrics: riv-er\n",
        "[B]\nlead: C4 D4 E4:2 |\nlyrics: one short\n",
        "alto: harmonize lead below\n[B] like A@2-3\n",
    ],
)
def test_an_old_version_is_freed_without_the_collector_of_cycles(ending):
    """Whole analyses that wait for it make every few gestures pause."""
    song, cache, roll = f"[A]\ndynamics: p\n{SONG * 10}{ending}", AnalysisCache(), LiveRoll()
    # The first reading imports modules.
    roll.draw(analyse(song), 800, 1, ())
    gc.collect()
    gc.disable()
    try:
        for pitch in ("D4", "E4", "F4", "G4"):
            analysis = analyse(song.replace("C4", pitch, 1), cache=cache)
            analysis.timed(analysis.lines[3])
            roll.draw(analysis, 800, 1, ())
        assert gc.collect() < 100
    finally:
        gc.enable()
