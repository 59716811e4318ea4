"""Voices that share one set of words, and reports that are true and say each thing once."""

import pytest

from descant.formats.importing.input_file import ImportReport
from descant.formats.reading import read_music
from descant.score.time import COMMON_TIME, Bars, Fraction
from support.commands import descant, write
from support.musicxml import Imported, score
from support.sequences import Result

WORDS = "w:Bless the hill and bless the sea"


def abc(body, header=""):
    return f"X:1\nT:Hill\nM:4/4\nL:1/4\nQ:1/4=90\n{header}K:C\n{body}\n".encode()


def lyrics(body, header=""):
    parts = read_music(abc(body, header), "hill.abc").parts
    return {part.track: " ".join(note.lyric for note in part.notes) for part in parts}


def remarks(body):
    return "\n".join(read_music(abc(body), "hill.abc").remarks)


@pytest.mark.parametrize(
    ("typed", "sung"),
    [("an-gel-she can", "angel + she can"), ("wait-my true love", "wait my true love")],
)
def test_a_stray_hyphen_beside_a_short_word_is_dropped(typed, sung):
    body = f"CDEF|GAGG|]\nw:and it was the {typed}"
    assert lyrics(body) == {"lead": f"and it was the {sung}"}
    assert "make no known word is dropped: bar 2 of the score" in remarks(body)


def test_an_unknown_word_that_may_be_two_is_reported():
    body = "CDEF|GAGG|]\nw:and it was the sun-kissed blue sea"
    assert "sunkissed +" in lyrics(body)["lead"]
    assert "and it may be two: bar 2 of the score" in remarks(body)


def test_a_french_verb_keeps_the_hyphen_before_its_pronoun():
    body = "CDEF|GAGG|CDEF|]\nw:Sui-vez-moi dans les bois, dit-il, la ver-tu dort"
    assert lyrics(body) == {"lead": "Suivez-moi + + dans les bois dit-il + la vertu + dort"}
    assert "spell" not in remarks(body)
    assert Result(abc(body), "hill.abc").lyrics[:3] == ["Suivez-moi", "+", "+"]


def test_a_word_whose_start_is_marked_twice_is_not_said_to_be_lost():
    music = "C4=les D4=ai- E4=lé- F4=es | G4=dans F4=les E4=bois D4=nous"
    data = score(music).replace(b"single</syllabic><text>es", b"end</syllabic><text>es")
    found = read_music(data, "bois.musicxml")
    assert found.parts[0].notes[1].lyric == "ailées"
    assert not any("not sung" in remark for remark in found.remarks)


def test_a_unison_among_chords_is_sung_by_both_voices():
    upper, lower = read_music(abc(f"[CE][DF][EG]G|[FA][EG]C2|]\n{WORDS}"), "hill.abc").parts
    assert [note.lyric for note in lower.notes] == [note.lyric for note in upper.notes]
    assert [note.pitch for note in lower.notes] == [60, 62, 64, 67, 65, 64, 60]


def test_a_voice_that_seldom_divides_shares_only_the_unisons_between_its_chords():
    assert lyrics(f"CDEF|[FA]G[C2E2]|]\n{WORDS}")["lead low"] == "bless the sea"


@pytest.mark.parametrize("name", ["Tenor Bass", "T/B", "Tenors & Basses"])
def test_a_staff_named_for_two_voices_is_sung(name):
    body = f'V:1\nEFGG|AGE2|]\n{WORDS}\nV:2 name="{name}"\n[C,G,][D,A,][E,C][E,C]|[F,C]G,[C,2G,2]|]'
    assert list(lyrics(body).values()) == [WORDS[2:]] * 3


@pytest.mark.parametrize(
    ("second", "voices"),
    [
        ("V:2\nCDEE|FDC2|]", 2),
        ('V:2 name="Flute"\nCDEE|FDC2|]', 1),
        ("V:2\nC,4|G,4|]", 1),
        ("V:2\n[C,E,G,][D,F,A,][C,E,G,]C,|F,G,C,2|]", 1),
        ("V:2\nE,F,G,G,|A,G,E,2|]", 1),
    ],
)
def test_an_unnamed_voice_is_sung_if_it_has_its_own_tune_in_the_words_rhythm(second, voices):
    assert list(lyrics(f"V:1\nEFGG|AGE2|]\n{WORDS}\n{second}").values()) == [WORDS[2:]] * voices


PARTS = "P:A\nG|CCDE|D3\nw:I saw the hill at dawn\nP:B\nE|GGED|C3|]\nw:So ring the bells for me"


def test_a_label_inside_a_bar_starts_its_section_with_a_pickup():
    music = read_music(abc(PARTS), "hill.abc")
    assert [(mark.name, mark.bar) for mark in music.sections] == [("A", 1), ("B", 3)]


def test_parts_that_start_inside_a_bar_are_played_whole():
    verse, chorus = "I saw the hill at dawn", "So ring the bells for me"
    assert lyrics(PARTS, "P:ABA\n") == {"lead": f"{verse} {chorus} {verse}"}


def test_a_rehearsal_mark_over_a_pickup_names_the_next_bar():
    mark = "{<direction><direction-type><rehearsal>Chorus</rehearsal></direction-type></direction>}"
    data = score(f"C4:4=one | D4:3=two {mark} E4=and | F4:4=three")
    assert read_music(data, "hill.musicxml").sections[-1][:2] == ("Chorus", 2)


def test_a_slur_that_takes_one_syllable_is_reported_in_its_own_bar():
    assert "as the words then fit: bar 2 of the score" in remarks(f"CDEF|(GA)GG|]\n{WORDS}")


def test_a_tune_with_words_after_it_is_not_said_to_have_none(tmp_path):
    path = write(tmp_path / "hill.abc", abc("CDEF|GAG2|]\nW:Bless the hill and bless the sea"))
    report = descant("import", path).out
    assert "their places are a guess" in report
    assert "No part has words" not in report


def test_marks_that_are_left_out_are_named_once():
    signs = "<ornaments><trill-mark/></ornaments><articulations><staccato/></articulations>"
    data = score("C4:4=one | D4:4=two").replace(
        b"<lyric", f"<notations>{signs}</notations><lyric".encode()
    )
    assert Imported(data).remarks == [
        "Trills, rolls, turns and mordents are left out: bars 1 and 2 of the score, in `Voice`.",
        "Staccato and tenuto marks are left out: bars 1 and 2 of the score, in `Voice`.",
    ]


def test_what_holds_for_several_tracks_is_said_once():
    report = ImportReport()
    for beat, track in enumerate("ATB"):
        report.of_track(track, "is low.", "are low.")
        report.at_beat("Lengthened", track, Fraction(beat // 2))
    for beat, track in (0, "A"), (4, "T"):
        report.at_beat("Shortened", track, Fraction(beat))
    assert report.remarks(Bars([(0, COMMON_TIME)])) == [
        "`A`, `T` and `B` are low.",
        "Lengthened: 3 notes of `A`, `T` and `B`, at bar 1 beat 1 and bar 1 beat 2.",
        "Shortened: 1 note of `A`, at bar 1 beat 1.",
        "Shortened: 1 note of `T`, at bar 2 beat 1.",
    ]


@pytest.mark.parametrize(
    ("music", "fact"),
    [
        ("C4:4~=far_ | C4:4=far", "printed again under a tied note is sung once: bar 2"),
        (
            "[: C4:4=one/two | D4:4=day/long << D4:2 D4:2=/night | E4:4=go/stay :]",
            "sings them as one line: bar 2",
        ),
        (
            "[: C4:4=one/two | D4:2=day/long D4:2=/night << D4:4 | E4:4=go/stay :]",
            "the rhythm of some verses: bar 2",
        ),
        ('[: C4:4=one | D4:4=two {<sound dacapo="yes"/>} :]', "the repeat comes first: bar 2"),
    ],
)
def test_a_guess_at_what_the_page_means_is_reported_with_its_bar(music, fact):
    assert fact in "\n".join(Imported(score(music)).remarks)


def test_a_long_phrase_in_the_second_voice_is_for_every_verse():
    refrain = "C4 r:3 << C4=and D4=so E4=we F4=all | r:4 << G4:2=go E4:2=home"
    found = Imported(score(f"[: {refrain} | {' | '.join(['C4:2=red/blue D4:2=sky/sea'] * 4)} :]"))
    assert found.voices["Voice"].count("G4:2=go E4:2=home") == 2


def test_a_passage_in_a_second_language_is_reported():
    english = "w:and we will go with you to the sea and you will sing with me all\n"
    german = "w:und ich bin nicht mit dir auf dem Berg und du bist nicht bei mir im\n"
    bars = "CDEF|GAGG|CDEF|GAGG|\n"
    more = "w:when they have had their day of rest then she has what is not for us\n"
    opening = (bars + english + bars + more) * 3
    assert "seem to be" not in remarks(opening)
    found = remarks(opening + (bars + german) * 2)
    assert "Some words seem to be in german, and are sung in english" in found
    assert "-32 of the score" in found


def test_a_shared_syllable_that_runs_into_the_part_s_own_word_is_reported():
    soprano = "E4:2=the F4:2=win- | G4:2=ter G4:2=wind | G4:2=is G4:2=cold | G4:2=and G4:2=long"
    found = Imported(score(Soprano=soprano, Alto="C4:2 D4:2 | E4:4=ning | r:4 | r:4"))
    assert "their own part lacks, so check it: bar 1 of the score" in " ".join(found.remarks)


def test_a_long_phrase_that_only_one_verse_sings_is_reported():
    phrase = "C4=oh r:3 << C4=/and D4=/so E4=/we F4=/all | r:4 << G4:2=/go E4:2=/home"
    found = Imported(score(f"[: {phrase} | {' | '.join(['C4:2=red/blue D4:2=sky/sea'] * 4)} :]"))
    assert "and the others rest: bars 1 and 2 of the score" in " ".join(found.remarks)
