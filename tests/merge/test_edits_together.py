"""Edits that each keep the tuning alone keep it when one build has several of them."""

from pathlib import Path

import pytest

from support import tuned as song
from support.projects import BEAT, loaded
from support.tuned import build, change, notes, store, succeeds, swapped, tuned, tuning

pytestmark = pytest.mark.usefixtures("folder")
TUNE = "(E4 E4) (G4 E4) (A4 G4) E4 | (F4 F4) (A4 F4) D4 C4 |"
WORDS = "one two three four five six sev eight nine ten lev twelve _"
SOLO = f"{song.HEAD}[Verse]\nlead: {TUNE}\nlyrics: {WORDS}\n"
DUET = f"{SOLO}alto: C4 B3 C4:2 | A3:2 B3 G3 |\nlyrics: red green blue gold grey pink\n"


def tags_of(track):
    tuning()
    return [note.tag for note in notes(track=track)]


def with_a_syllable_more(text):
    return text.replace("three", "three and").replace(" _", "")


def started_early(word, before):
    """By a tenth of a beat, with a bump of the pitch curve in that tenth."""
    project, early = loaded("a.svp"), BEAT // 10
    group = project["tracks"][0]["mainGroup"]
    first, second = (next(n for n in group["notes"] if n["lyrics"] == w) for w in (before, word))
    first["duration"] -= early
    second.update(onset=second["onset"] - early, duration=second["duration"] + early)
    start = second["onset"]
    points = [start + early // 4, 0, start + early // 2, 80, start + 3 * early // 4, 0]
    group["parameters"]["pitchDelta"]["points"] = points
    store(project)
    return points


NUDGED = "[Intro]\nbars: 2\n[Verse]\nlead: C4=a D4=b E4=c (G4=d E4:3=e) | F4=f G4=g A4=h B4=i |\n"


def test_a_new_rhythm_in_bars_that_move_leaves_the_next_notes_early_start():
    build(NUDGED)
    start, _, peak, *_ = started_early("f", "e")
    assert "tuning kept" in build(NUDGED.replace("E4:3", "E4").replace("bars: 2", "bars: 1"))
    assert next(note.onset for note in notes() if note.word == "f") == 8 * BEAT - BEAT // 10
    points = loaded("a.svp")["tracks"][0]["mainGroup"]["parameters"]["pitchDelta"]["points"]
    assert points[:4] == [start - 4 * BEAT, 0, peak - 4 * BEAT, 80]


def test_a_curve_in_an_early_start_that_gives_way_is_named():
    build(NUDGED)
    started_early("f", "e")
    report = build(NUDGED.replace("(G4=d E4:3=e)", "(G4=d r) | r:3 B3=new"))
    assert "tuning kept" not in report
    assert "lost the ends of their curves" in report


def test_a_nudge_that_a_new_swing_replaces_is_named():
    build(SOLO)
    started_early("two", "one")
    assert "replaced edges that were timed by hand, in bar 1" in build(f"swing: 66%\n{SOLO}")


def test_a_harmony_returns_whole_under_a_new_swing():
    tuned(SOLO + song.FOLLOW, own_beat=0)
    before = tags_of("alto")
    build(SOLO)
    build(f"swing: 66%\n{SOLO}")
    build(f"swing: 66%\n{SOLO}{song.FOLLOW}")
    assert tags_of("alto") == before


def test_a_new_repeat_in_a_new_rhythm_is_tuned_as_the_first_playing():
    text = "[Verse]\nlead: C5=a D5=b E5=c r | (B4=d A4=e G4=f) E4=g D4=h r |\n"
    tuned(text, own_beat=0)
    before = tags_of("lead")
    build(text.replace("]", "] x2").replace("A4=e G4=f) E4=g", "A4=e) (G4=f E4=g)"))
    assert tags_of("lead") == before * 2


def test_words_keep_their_tuning_in_a_new_rhythm_with_new_pitches():
    tuned(SOLO, own_beat=0)
    before = tags_of("lead")
    build(SOLO.replace("(A4 G4) E4 |", "C5 (B4 D5) |"))
    assert tags_of("lead") == before


@pytest.mark.parametrize("swing", ["", "swing: 66%\n"])
@pytest.mark.parametrize("reworded", [str, with_a_syllable_more])
@pytest.mark.parametrize("is_swapped", [False, True])
def test_swing_words_and_singers_change_together(swing, reworded, is_swapped):
    tuned(DUET, own_beat=0)
    before = [tags_of("lead"), tags_of("alto")]
    build(swing + reworded(swapped(DUET) if is_swapped else DUET))
    assert [tags_of("lead"), tags_of("alto")] == (before[::-1] if is_swapped else before)


def test_a_duet_that_is_swapped_and_transposed_takes_nothing_from_a_harmony_that_goes():
    ending = "[End]\n{}lead: G4=go A4=to G4:2=bed |\nalto: B3=go C4=to B3:2=bed |\n"
    tuned(DUET + ending.format("") + "tenor: D4=go D4=to D4:2=bed |\n", own_beat=0)
    before = tags_of("lead"), tags_of("alto")
    build(swapped(DUET + ending.format("transpose: 2\n")))
    assert (tags_of("alto"), tags_of("lead")) == before


def test_phonemes_return_with_their_word_to_the_voice_that_had_it():
    build(DUET)
    change("four", phonemes="f ao r")
    build(with_a_syllable_more(swapped(DUET)))
    build(DUET)
    assert next(note.data["phonemes"] for note in notes() if note.word == "four") == "f ao r"


def test_an_exception_that_comes_to_lie_on_another_note_is_named():
    build("[A]\nlead: C4=a D4=b E4=c r | G4=d A4=e F4=f r |\n[B] like A\n")
    project = loaded("a.svp")
    project["tracks"][0]["mainGroup"]["notes"][9]["pitch"] += 2
    store(project)
    succeeds("pull", "a.song")
    text = Path("a.song").read_text()
    assert "exception" not in build(f"[Intro]\nbars: 1\n{text}")
    assert "in bar 6 has lost its exception" in build(text.replace("r | G4", "r | G4=x r:3 | G4"))


def test_a_copy_that_leaves_out_one_of_many_like_notes_stays_in_step():
    line = "lead: C4=go D4=on E4=la E4=la | E4=la E4=la G4=and A4=end |\n"
    tuned(f"[A]\n{line}", own_beat=0)
    build(f"[A]\n{line}[B]\n{line.replace('E4=la', 'r', 1)}")
    assert tags_of("lead")[8:] == [1, 2, 4, 5, 6, 7, 8]


@pytest.mark.parametrize(
    ("form", "word", "original"),
    [("A Copy B", "end", slice(0, 6)), ("B Copy A", "go", slice(10, 16))],
)
def test_a_reworded_edge_stays_with_the_original_when_a_copy_is_pasted_beside_it(
    form, word, original
):
    line = "lead: C4=go r D4=on E4=and | F4=on G4=to r A4=end |\n"
    bodies = {"A": line, "Copy": line, "B": "lead: B4=red A4=green G4=blue F4=gold |\n"}

    def written(names):
        return "".join(f"[{name}]\n{bodies[name]}" for name in names.split())

    tuned(written(form.replace("Copy", "")), own_beat=0)
    before = [note.tag for note in notes(track="lead") if f"={note.word} " in line]
    bodies["A"] = line.replace(f"={word}", "=new")
    build(written(form))
    assert tags_of("lead")[original] == before


@pytest.mark.parametrize("first", ["C5=red", "D5=red"])
def test_a_reworded_line_keeps_its_singers_when_the_next_section_swaps_them(first):
    verse = "[Verse]\nlead: G4=go A4=to B4=my C5=bed |\nalto: E4=go F4=to G4=my A4=bed |\n"
    chorus = "[Chorus]\nlead: C5=red B4=green A4:2=blue |\nalto: A4=red G4=green F4:2=blue |\n"
    tuned(song.HEAD + verse + chorus, own_beat=0)
    lead, alto = tags_of("lead"), tags_of("alto")
    build(song.HEAD + verse.replace("bed", "home") + swapped(chorus).replace("C5=red", first))
    assert (tags_of("lead"), tags_of("alto")) == (lead[:4] + alto[4:], alto[:4] + lead[4:])
