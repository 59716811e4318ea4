"""Repeats, endings, jumps and verses."""

import pytest

from support.musicxml import Imported, check_import, score, sound, words

SEGNO = "{<direction><direction-type><segno/></direction-type></direction>}"
CODA = SEGNO.replace("segno", "coda")
THRICE = '{<barline><repeat direction="backward" times="3"/></barline>}'
TWICE_THROUGH = "The score has more verses than repeats, so all of it is sung 2 times."
DAL_SEGNO, TO_CODA = sound('dalsegno="s"'), sound('tocoda="c"')
AT_SEGNO, AT_CODA = sound('segno="s"'), sound('coda="c"')


@pytest.mark.parametrize(
    ("form", "played"),
    [
        ("A | B :] | C", "ABABC"),
        ("A | [: B :] | C | D :]", "ABBCDCD"),
        (f"[: A {THRICE} | B", "AAAB"),
        ("[: A | [: B :] | C :]", "ABBCABBC"),
        ("[: A | [1 B .] :] | [2 C .] | D", "ABACD"),
        ("A | [1,2 B .] :] | [3 C .]", "ABABAC"),
        ("A | [1 B .] :] | [2 C | D .] :] | [3 E .] | F", "ABACDAEF"),
        ("A | [1,3 B .] :] | [2 C .] :] | [4 D .]", "ABACABAD"),
        ("A | [1 B .] | C :] | [2 D .]", "ABCAD"),
        ("A | [1 B .] :] | C", "ABAC"),
        ("A | [ B .] :] | [ C .]", "ABAC"),
        ("A | [1 B .] :] | [2 [: C .] | D :] | E", "ABACDCDE"),
        ("A | [1 B .] :] | [2 C .] | [: D | [1 E .] :] | [2 F .]", "ABACDEDF"),
        (f"A {words('Fine')} | B {words('D.C. al Fine')}", "ABA"),
        (f"[: A :] | B {words('Fine')} | C {words('D.C.')}", "AABCAB"),
        (f"A | [1 B .] :] | [2 C .] {words('Fine')} | D {words('Da Capo')}", "ABACDAC"),
        (f"A | [1 B .] {words('D.C.')} | [2 C .]", "ABAC"),
        (f"A | {AT_SEGNO} B {TO_CODA} | C {DAL_SEGNO} | {AT_CODA} [: D :]", "ABCBDD"),
        (f"A | {SEGNO} B {CODA} | C {words('D.S. al Coda')} | {CODA} D", "ABCBD"),
        (f"{SEGNO} A {words('To Coda')} | B {words('D.S.')} | {words('Coda')} C", "ABAC"),
    ],
    ids=lambda value: value if len(value) < 45 else "jumps",
)
def test_the_order_of_the_bars(form, played):
    for letter in "ABCDEF":
        form = f" {form} ".replace(f" {letter} ", f" {letter}4:4=la ")
    check_import(form, " ".join(f"{letter}4:4" for letter in played))


def test_a_jump_with_nowhere_to_go_is_reported():
    remark = "A jump is not taken, as its segno sign is missing: bar 1 of the score."
    check_import(f"C4:4=one {words('D.S.')}", "C4:4=one", remark)


def test_verse_n_is_sung_on_pass_n_as_a_copy():
    found = check_import("[: C4:4=day/night :]", "C4:4=day C4:4=night")
    assert found.text.endswith("[Verse 2] like Verse 1\nlyrics: night\n")


def test_verses_with_no_repeat_sign_share_their_refrain():
    found = Imported(score("C4:4=1.day/2.night | D4=sing E4=it F4:2=loud"))
    refrain = "D4=sing E4=it F4:2=loud"
    assert found.voices == {"Voice": f"C4:4=day {refrain} C4:4=night {refrain}"}
    assert found.remarks == [
        TWICE_THROUGH,
        "Verses with no words of their own sing those of verse 1: bar 2 of the score, in `Voice`.",
    ]


def test_a_repeat_is_taken_for_every_verse():
    remark = "A repeat is taken once for each verse: bar 2 of the score."
    sung = "C4:4=one D4:4=on C4:4=two D4:4=on C4:4=three E4:4=end"
    check_import("C4:4=one/two/three | [1 D4:4=on .] :] | [2 E4:4=end .]", sung, remark)


def test_the_third_verse_is_sung_after_the_jump():
    music = f"[: C4:4=one/two/three :] {words('Fine')} | D4:4=bridge {words('D.C.')}"
    check_import(music, "C4:4=one C4:4=two D4:4=bridge C4:4=three")


def test_a_pickup_that_a_verse_has_no_word_for_is_a_rest():
    fact = "Notes that only other verses have words for are rests in this one"
    sung = "r:3 G4=the C4:3=sun r C4:3=stars"
    check_import(
        "G4=the | C4:3=sun/stars", sung, TWICE_THROUGH, f"{fact}: bar 1 of the score, in `Voice`."
    )


def test_each_verse_opens_with_its_own_pickup():
    music = "r:2 G4:2=oh | [: C4=a/e D4=b/f E4=c/g F4=d/h | [1 G4:2=i r A4=and .] :] | [2 C4:4=j .]"
    text = Imported(score(music)).text
    assert "\n\n[Verse 1]\nlead:   ... G4:2 |" in text
    assert "[Verse 2]\nlead:   ... A4 | C4 D4 E4 F4 | C4:4 |\nlyrics: and e f g h j\n" in text
    assert "[Pickup]" not in text


def test_a_plain_copy_after_an_altered_one_keeps_its_own_words():
    mark = "{<direction><direction-type><rehearsal>Hook</rehearsal></direction-type></direction>}"
    music = " | ".join(f"{mark} C4:4={word}" for word in ("go", "stay", "go"))
    check_import(music, "C4:4=go C4:4=stay C4:4=go")


def test_named_lines_and_translations():
    data = score("C4:4=day/night/Tag | D4:4=///all")
    for number, name in enumerate(("part1verse1", "part1verse2", "1translation", "chorus"), 1):
        data = data.replace(
            f'<lyric number="{number}"'.encode(), f'<lyric number="{name}"'.encode()
        )
    found = Imported(data)
    assert found.voices == {"Voice": "C4:4=day D4:4=all C4:4=night D4:4=all"}
    assert found.remarks[0] == "A translation is left out. `--track translation` sings it instead."


def test_rehearsal_marks_and_changes_of_key_start_sections():
    mark = "{{<direction><direction-type><rehearsal>{}</rehearsal></direction-type></direction>}}"
    key = "{{<attributes><key><fifths>{}</fifths></key></attributes>}}"
    music = f"{key.format(-1)} {mark.format('A')} D4:4=one | {key.format(4)} E4:4=two"
    found = Imported(score(f"{music} | {mark.format('Bridge')} G#4:4=three"))
    assert [(each.name, str(each.key)) for each in found.score.sections] == [
        ("A", "D minor"),
        ("Part A", "E major"),
        ("Bridge", "E major"),
    ]


def test_a_verse_that_changes_a_word_here_and_there_keeps_the_others():
    bar = "C4=one/two D4=fine E4=clear F4=day"
    [voice] = Imported(score(f"[: {bar} | {bar} | {bar} :]")).score.voices
    assert " ".join(note.lyric for note in voice.notes[12:]) == " ".join(["two fine clear day"] * 3)


def test_the_end_of_a_word_that_is_printed_once_serves_every_verse():
    data = score("[: C4:2=We/They D4=row-/sail- E4=/ing :] | F4:4=Home")
    data = data.replace(b"single</syllabic><text>ing", b"end</syllabic><text>ing")
    notes = Imported(data).score.voices[0].notes
    assert [note.lyric for note in notes] == ["We", "rowing", "+", "They", "sailing", "+", "Home"]


def test_a_whole_rest_is_half_a_bar_where_a_pickup_completes_it():
    rest = "{<note><rest/><duration>48</duration><type>whole</type></note>}"
    data = score(f"C4:8=one | {rest} | D4:4=and | E4:8=two", opening="4/2")
    assert Imported(data).voices == {"Voice": "C4:8=one r:4 D4:4=and E4:8=two"}
