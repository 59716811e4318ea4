"""Sections, their names, and copies and followers with their differences."""

import json
import random

import pytest

import descant
from descant.language.analysis import analyse
from descant.notate import near_copies
from descant.notate.section_starts import FormFinder
from descant.notate.song import notate
from descant.score.imported import SectionMark
from descant.svp.importing import music_in

LOW = [
    "C4 D4 E4 C4 | E4 D4 C4 r |",
    "D4 E4 F4 D4 | F4 E4 D4 r |",
    "E4 F4 G4 E4 | D4 C4 B3 r |",
    "A3 B3 C4 E4 | D4 D4 C4 r |",
]
HIGH = [
    "C5:2 B4 A4 | G4:1.5 A4:.5 C5 r |",
    "A4:2 C5 D5 | E5:1.5 D5:.5 B4 r |",
    "E5:2 D5 B4 | C5:1.5 B4:.5 A4 r |",
    "F4:2 A4 B4 | D5:1.5 B4:.5 C5 r |",
]
MIDDLE = [
    "r F#4 F#4 G#4 | A#4:3 r |",
    "r G#4 F#4 D#4 | F#4:3 r |",
    "r D#4 G#4 A#4 | C#5:3 r |",
    "r A#4 G#4 D#4 | G#4:3 r |",
]
WORDS = """rain wind door road boat lamp hill star moon snow tree leaf bird song bell gate wall roof
field stream stone sand wave shore night day dawn dusk light dark fire smoke bread milk salt wool
north south east west home town street bridge mill barn well pond cloud frost""".split()  # noqa: SIM905


def sung(tune, seed=None):
    """The rows of a tune, with words that depend on the seed, or none."""
    words = random.Random(seed)
    rows = []
    for line in tune:
        rows.append(f"lead: {line}")
        notes = sum(item[0] in "ABCDEFG" for item in line.replace("(", "").split())
        if seed is not None:
            rows.append("lyrics: " + " ".join(words.sample(WORDS, notes)))
    return "\n".join(rows) + "\n"


def changed(tune, **lines):
    return [lines.get(f"line{number}", line) for number, line in enumerate(tune, 1)]


def music_of(*sections):
    text = "".join(f"[S{number}]\n{body}" for number, body in enumerate(sections))
    return music_in(json.loads(descant.compile_text(text)), "")


def imported(*sections, **changes):
    text = notate(music_of(*sections)._replace(**changes)).text
    assert not analyse(text).diagnostics
    return text


def form(*sections, **changes):
    score = analyse(imported(*sections, **changes)).score
    return " ".join(f"{each.first_bar}:{each.name}" for each in score.sections)


def last_section(text):
    return [" ".join(line.split()) for line in text[text.rindex("\n[") + 1 :].splitlines()]


def test_what_returns_with_its_words_is_the_chorus():
    verses = [sung(LOW, 1), sung(LOW, 2)]
    chorus, bridge = sung(HIGH, 3), sung(MIDDLE, 4)
    assert form("bars: 4\n", verses[0], chorus, verses[1], chorus, bridge, chorus) == (
        "0:Intro 4:Verse 1 12:Chorus 20:Verse 2 28:Chorus 36:Bridge 44:Chorus"
    )


def test_what_leads_from_each_verse_to_the_chorus_is_the_pre_chorus():
    rest = sung(MIDDLE, 4), sung(HIGH, 3)
    assert form(sung(LOW, 1), *rest, "bars: 4\n", sung(LOW, 2), *rest) == (
        "0:Verse 1 8:Pre-chorus 16:Chorus 24:Interlude 28:Verse 2 36:Pre-chorus 44:Chorus"
    )


def test_without_words_the_chorus_is_what_rises_above_the_verse():
    assert form(sung(LOW), sung(HIGH), sung(LOW), sung(HIGH)) == (
        "0:Verse 1 8:Chorus 16:Verse 1 24:Chorus"
    )


@pytest.mark.parametrize(
    ("sections", "names"),
    [
        ([(LOW, 1), (MIDDLE, 2), (HIGH, 3)], "0:Part A 8:Part B 16:Part C"),
        ([(LOW, 1), (HIGH, 2), (LOW, 1)], "0:Part A 8:Part B 16:Part A"),
        ([(LOW, 1), (LOW, 2), (HIGH, 3), (LOW, 4)], "0:Verse 1 8:Verse 2 16:Bridge 24:Verse 3"),
        ([(LOW, 1), (HIGH, 2), (LOW, 3), (HIGH, 4)], "0:Verse 1 8:Part A 16:Verse 2 24:Part A2"),
    ],
)
def test_no_chorus_is_claimed_without_the_evidence(sections, names):
    assert form(*(sung(*each) for each in sections)) == names


def test_marks_outrank_guesses_and_an_ending_stays_with_its_section():
    marks = [("One", 0), ("Ending 1", 14), ("Two", 16), ("Ending 2", 30), ("", 31)]
    sections = sung(LOW, 1), sung(HIGH, 3), sung(LOW, 2), sung(HIGH, 3)
    assert form(*sections, sections=[SectionMark(*each) for each in marks]) == "0:One 16:Two"


def test_a_section_takes_a_long_pickup_along():
    verse = sung(changed(LOW, line4="A3 B3 C4 E4 | C4:.5 r:3.5 |"), 1)
    chorus = sung(changed(HIGH, line1=f"... G4 G4 A4 | {HIGH[0]}"), 3)
    text = imported(verse, chorus, sections=[SectionMark("Verse", 0), SectionMark("Hook", 8)])
    assert last_section(text)[1].startswith("lead: ... G4 G4 A4 | C5:2")


def test_no_section_starts_inside_a_word():
    text = sung(LOW[:3], 1) + "lead: A3 B3 C4 E4 | G4:4 | A4:3 r |\n"
    text += "lyrics: on and by the riv-er\n" + sung(HIGH[1:] + MIDDLE, 2)
    for marks in ([], [SectionMark("", 8)]):
        assert "8:" not in form(text, sections=marks).replace("18:", "")


def test_another_ending_is_a_patch():
    second = changed(LOW, line4="A3 B3 C4 E4 | G4:.5 A4:1.5 C5:2 |")
    text = imported(sung(LOW), sung(HIGH), sung(second))
    assert last_section(text) == ["[Part A2] like Part A", "lead@8: G4:.5 A4:1.5 C5:2 |"]


def test_one_other_note_is_an_exception():
    second = changed(LOW, line2="D4 E4 A4 D4 | F4 E4 D4 r |")
    text = imported(sung(LOW, 1), sung(HIGH, 2), sung(second, 1))
    assert last_section(text) == ["[Part A2] like Part A", "except lead@3.3: F4 -> A4"]


def test_new_words_run_on_over_a_patch_and_cut_a_note():
    second = changed(
        LOW, line1="C4 (D4 D4) E4 C4 | E4 D4 C4 r |", line3="E4:2 G4 E4 | D4 C4 B3 r |"
    )
    verse = sung(second, 2)
    one, two, three, four = (row for row in verse.splitlines() if row.startswith("lyrics"))
    words = one.split()
    assert last_section(imported(sung(LOW, 1), verse)) == [
        "[Verse 2] like Verse 1",
        " ".join([*words[:3], f"&{words[3]}", *words[4:]]),
        two,
        "lead@5: E4:2 G4 E4 |",
        three,
        four,
    ]


def test_a_last_chorus_is_transposed_with_its_patch():
    last = sung(changed(HIGH, line4="F4:2 A4 B4 | C5:4 |"), 3)
    text = imported(sung(LOW, 1), sung(HIGH, 3), sung(LOW, 2), f"transpose: 2\n{last}")
    assert last_section(text)[:3] == [
        "[Chorus 2] like Chorus",
        "transpose: 2",
        "lead@7: F4:2 A4 B4 | C5:4 |",
    ]


def test_half_a_section_is_a_copy_of_its_bars():
    marks = [SectionMark("Hook", 0), SectionMark("Tag", 8, "Hook")]
    text = imported(sung(HIGH, 3), sung(HIGH[:2], 3), sections=marks)
    assert last_section(text) == ["[Tag] like Hook@1-4"]


def test_a_voice_that_drops_out_is_silenced():
    both = sung(HIGH, 3) + "alto: A3:4 | F3:4 |\nlyrics: ooh ah\n"
    text = imported(both, sung(LOW, 1), sung(HIGH, 3))
    assert last_section(text)[1:] == ["alto: r"]


def test_a_harmony_follows_where_it_runs_parallel():
    alto = [
        "alto@1-4: follow lead 3rd below",
        "alto@5: G4 G4 G4 G4 | F4 F4 F4 r |",
        "lyrics: far a-way and long a-go",
        "alto@7-8: follow lead octave below",
        "except alto@3.4: B4 -> A4",
    ]
    tune = changed(HIGH, line2="A4 A4 C5 D5 | E5:1.5 D5:.5 B4 r |")
    rows = last_section(imported(sung(tune, 3) + "\n".join(alto)))
    assert rows[-len(alto) :] == alto


@pytest.mark.parametrize("fault", ["lead@8: D4:4 |", "lead@8: $nothing"])
def test_a_short_form_that_reads_back_wrongly_gives_way_to_the_plain_one(monkeypatch, fault):
    def spoil(overlay, patch):
        lines = write(overlay, patch)
        if overlay.downbeat == 64:
            lines[0].rows[0] = near_copies.music(*fault.split(": "))
        return lines

    write = near_copies.Overlay.patch_lines
    monkeypatch.setattr(near_copies.Overlay, "patch_lines", spoil)
    second = changed(LOW, line4="A3 B3 C4 E4 | G4:.5 A4:1.5 C5:2 |")
    last = changed(HIGH, line4="F4:4 | C5:4 |")
    text = imported(sung(LOW, 1), sung(HIGH, 3), sung(second, 2), sung(last, 3))
    assert "[Verse 2]\nlead:" in text
    assert last_section(text)[0] == "[Chorus 2] like Chorus"


@pytest.mark.parametrize("seed", range(25))
def test_varied_repeats_come_back_note_for_note(seed):
    chance = random.Random(seed)
    figures = ["E4", "G4", "r", "(E4 E4)", "(r G4)", "(- A4)", "-", "(C4 D4 E4)"]

    def varied(line):
        items = line.split()
        for _ in range(chance.choice([0, 0, 1, 2])):
            place = chance.randrange(1, len(items))
            if len(items[place]) <= 2 and items[place] != "|":
                items[place] = chance.choice(figures)
        return " ".join(items)

    sections = []
    for tune in chance.choices([LOW, HIGH], k=5):
        body = sung([varied(line) for line in tune], chance.randrange(3))
        harmony = chance.choice(["", "alto: follow lead 3rd below", "alto@3-6: follow lead unison"])
        sections.append(f"transpose: {chance.choice([0, 0, 1])}\n{body}{harmony}\n")
    music = music_of(*sections)
    analysis = analyse(notate(music).text)
    assert {found.code for found in analysis.diagnostics} <= {"no-breath", "out-of-range"}
    for voice, part in zip(analysis.score.voices, music.parts, strict=True):
        assert [(n.onset, n.end, n.pitch, n.lyric) for n in voice.notes] == [
            n[:4] for n in part.notes
        ]


def test_a_section_that_returns_has_no_exceptions_to_state_again():
    chorus = sung(HIGH + HIGH[:1], 3) + "alto: follow lead 3rd below\nexcept alto@3.4: B4 -> A4\n"
    text = imported(sung(LOW, 1), chorus, sung(LOW, 2), chorus)
    assert "except" not in text
    assert "alto@1-2: follow lead 3rd below" in " ".join(text.split())
    assert last_section(text) == ["[Chorus]"]


def test_a_change_of_key_starts_a_section():
    home = "C4 D4 E4 F4 | G4 A4 B4 A4 | G4 F4 E4 D4 | E4 G4 B4 G4 | F4 A4 F4 D4 | C4 E4 G4 r |"
    away = "G#4 F#4 D#4 E4 | C#4 F#4 B4 A4 | E4 G#4 C#4 D#4 | F#4 B3 E4 A4 | G#4 D#4 C#4 A4 |"
    close = "F#4 G#4 A4 C#4 | D#4 B3 F#4 G#4 | E4:4 |"
    assert form(sung([home, away, close])) == "0:Part A 6:Part B"
    assert form(sung([home, away, close]).replace("#", "")) == "0:Song"


def test_a_named_mark_inside_a_word_moves_to_the_next_bar():
    text = sung(LOW[:3], 1) + "lead: A3 B3 C4 E4 | G4:4 | A4:3 r |\n"
    text += "lyrics: on and by the riv-er\n" + sung(HIGH, 2)
    marks = [SectionMark("One", 0), SectionMark("Two", 8)]
    assert form(text, sections=marks) == "0:One 9:Two"
    remarks = notate(music_of(text)._replace(sections=marks)).remarks
    assert "`Two` starts in bar 10, as bar 9 starts inside a word." in remarks


def test_parts_are_numbered_without_gaps():
    third = changed(LOW, line4="A3 B3 C4 E4 | G4:.5 A4:1.5 C5:2 |")
    text = imported(sung(LOW), sung(LOW), sung(third))
    assert [line for line in text.splitlines() if line.startswith("[")] == [
        "[Part A] x2",
        "[Part A2] like Part A",
    ]


def test_two_halves_of_a_verse_are_one_section(monkeypatch):
    monkeypatch.setattr(FormFinder, "starts", lambda *_: [0, 8, 12, 16])
    assert form(sung(LOW, 1), sung(LOW, 2)) == "0:Verse 1 8:Verse 2"


def test_a_tune_with_no_words_breaks_at_its_phrases():
    jig = "G4 B4 B4 D5 B4 B4 | C5 A4 F#4 D4:1 F#4 | G4:1.5 B4 D5 G5 | F#5 D5 B4 C5 A4 F#4 |"
    jig += " G4:1.5 B4 G4 G4 | E5 C5 A4 F#5 D5 C5 | B4 A4 G4 A4 B4 C5 | A4 G4 F#4 G4:1.5 |"
    text = imported(f"meter: 6/8\nunit: .5\nlead: {jig}\n")
    bars = [line.count("|") for line in text.splitlines() if line.endswith("|")]
    assert sum(bars) == 8
    assert set(bars) <= {2, 4}


def test_sections_that_close_on_the_relative_major_give_the_key():
    minor = ["A3 C4 E4 A4 | A4:2 E4 r |", "A4 E4 A4 B4 | A4:2 E4 r |", "E4 A4 A4 E4 | A3:3 r |"]
    closing = [*minor, "A4 F4 E4 D4 | C4:3 r |"]
    marks = [SectionMark(name, 8 * at) for at, name in enumerate("ABC")]
    sections = sung(closing), sung(closing), sung([*minor, "A4 A4 E4 E4 | E4:3 r |"])
    assert "key: C\n" in imported(*sections, sections=marks)
    assert "key: Am\n" in imported(sections[2])


def test_a_patch_does_not_start_inside_a_word_that_a_project_cuts_with_a_hyphen():
    def verse(ending):
        last = f'lead: A3 B3 C4 E4 | {ending} |\nlyrics: we are all "go" "-ing" "-er" home\n'
        return sung(LOW[:3], 1) + last

    text = imported(verse("D4 D4 C4 r"), sung(HIGH, 2), verse("G4:.5 A4:1.5 C5:2"))
    assert last_section(text)[-1] == "lyrics: we are all go -ing -er home"


def test_a_rapped_run_states_it_once():
    text = imported(sung(LOW) + "lead: (C4 D4 E4 D4):4{rap} | (C4:3 D4 E4:4):2{rap} r:2 |\n")
    assert "(C4 D4 E4 D4):4{rap}" in text
    assert "C4:.75{rap} D4:.25{rap} E4{rap}" in text


VERSES = [SectionMark("Verse 1", 0), SectionMark("Verse 2", 16, "Verse 1")]


def test_the_shared_end_of_marked_verses_is_a_chorus_that_returns_by_name():
    stanzas = sung(LOW, 1) + sung(HIGH, 3), sung(LOW, 2) + sung(HIGH, 3)
    assert form(*stanzas, sections=VERSES) == "0:Verse 1 8:Chorus 16:Verse 2 24:Chorus"
    text = imported(*stanzas, sections=VERSES)
    assert text.endswith("\n\n[Chorus]\n")
    assert text.count("lyrics:") == 12


def test_a_short_stanza_with_no_marks_has_its_refrain_too():
    stanzas = [sung(LOW[:2], seed) + sung(LOW[2:], 9) for seed in (1, 2, 3)]
    assert form(*stanzas) == "0:Verse 1 4:Chorus 8:Verse 2 12:Chorus 16:Verse 3 20:Chorus"


def test_verses_that_share_only_their_last_line_stay_whole():
    stanzas = [sung([*LOW, *HIGH[:3]], seed) + sung(HIGH[3:], 9) for seed in (1, 2)]
    assert form(*stanzas, sections=VERSES) == "0:Verse 1 16:Verse 2"


def test_an_end_that_one_verse_lacks_is_no_chorus():
    stanzas = [sung(LOW, seed) + sung(HIGH, end) for seed, end in ((1, 8), (2, 8), (3, 9))]
    marks = [*VERSES, SectionMark("Verse 3", 32, "Verse 1")]
    assert form(*stanzas, sections=marks) == "0:Verse 1 16:Verse 2 32:Verse 3"


def test_a_dance_tunes_second_part_is_not_its_first_for_its_rhythm():
    first = "C4 E4 G4 C5 G4 E4 | D4 F4 A4 D5 A4 F4 | E4 G4 B4 E5 B4 G4 | F4 E4 D4 C4 E4 C4 |"
    second = "C4 E4 G4 A4 B4 D5 | D4 F4 A4 G4 E4 C4 | E4 G4 B4 A4 F4 D4 | F4 E4 D4 G4 B4 G4 |"
    tunes = (f"meter: 6/8\nunit: .5\nlead: {each} {each}\n" for each in (first, second))
    assert form(*tunes, sections=[SectionMark("", 8)]) == "0:Part A 8:Part B"


def test_words_that_return_after_each_verse_are_a_chorus_even_to_its_tune():
    sections = sung(LOW, 1), sung(LOW, 9), sung(LOW, 2), sung(LOW, 9)
    assert form(*sections) == "0:Verse 1 8:Chorus 16:Verse 2 24:Chorus"
