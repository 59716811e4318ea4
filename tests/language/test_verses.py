"""Words that differ from verse to verse: slurs, `&`, and the ways in which a copy's words fit."""

import pytest

from descant.language.analysis import analyse
from descant.language.formatter import formatted
from descant.score.model import Origin
from descant.source.text import apply_edits
from support.files import EXAMPLES
from support.songs import (
    check_notes,
    check_problem,
    codes,
    music,
    score_of,
    voice_of,
    with_fitted_words,
)


def sung(text, voice=None, warnings=()):
    return " ".join(note.lyric for note in voice_of(text, voice, warnings).notes)


@pytest.mark.parametrize(
    ("notes", "words", "expected"),
    [
        ("G4 ~A4 B4", "oh my", "G4=oh A4=- B4=my"),
        ("5 ~6 ~b7, ~#1':2", "oh", "G4=oh A4=- Bb3=- C#5:2=-"),
        ("(G4 ~A4) B4", "win-dow", "G4:.5=window A4:.5=- B4=+"),
        ("r:3 G4 | ~A4 B4", "oh | my", "r:3 G4=oh A4=- B4=my"),
        ("G4 - ~A4 - B4", "oh my", "G4:2=oh A4:2=- B4=my"),
        ("G4=oh ~A4 B4", "my", "G4=oh A4=- B4=my"),
        ("G4 ～Ａ４ B4", "そら", "G4=そ A4=- B4=ら"),
        ("G4 $turn B4", "oh my", "G4=oh A4=- G4=- B4=my"),
    ],
)
def test_a_slur_takes_no_syllable(notes, words, expected):
    check_notes(f"phrase turn: ~A4 ~G4\nlead: {notes}\nlyrics: {words}", expected)


def test_a_slur_needs_no_words_and_goes_on_into_the_next_section():
    assert sung("lead: C4 ~D4 E4") == "la - la"
    assert sung("[A]\nlead: C4:4=win-\n[B]\nlead: ~D4 E4=dow") == "window - +"


def test_a_slur_holds_in_copies_and_in_followers_with_their_own_words():
    text = """[A]
lead: C4 ~D4 E4 r
lyrics: one two
alto: follow lead 3rd below
alto lyrics: ooh aah
[B] like A
lead lyrics: three four"""
    assert sung(text) == "one - two three - four"
    assert sung(text, "alto") == "ooh - aah ooh - aah"
    assert [note.origin for note in voice_of(text, "alto").notes[:2]] == [
        Origin.WRITTEN,
        Origin.SLURRED,
    ]


@pytest.mark.parametrize("offered", ["lead: C4=oh D4=my", "lead: C4=oh ~D4"])
def test_a_syllable_on_a_slur(offered):
    check_problem("lead: C4=oh ~D4«=my»", "bad-lyric", "takes no syllable", offered=offered)


@pytest.mark.parametrize(
    ("marked", "offered"),
    [
        ("«G4~» A4", "G4 ~A4"),
        ("«G4~A4~B4»", "G4 ~A4 ~B4"),
        ("r:3 G4 «~» | A4", "r:3 G4  | ~A4"),
        ("G4 «~»(A4 B4)", "G4 (~A4 ~B4)"),
        ("G4 «~r»", "G4 r"),
    ],
)
def test_a_slur_written_in_another_way(marked, offered):
    check_problem(f"lead: {marked}", "other-notation", "a slur", offered=f"lead: {offered}")


def test_an_exception_makes_a_slur_or_gives_it_a_syllable():
    text = "lead: C4 ~D4 E4 F4\nlyrics: a b c\nexcept lead@1.2: =_ -> =oh\nexcept lead@1.4: ~G4"
    check_notes(text, "C4=a D4=oh E4=b G4=-")


@pytest.mark.parametrize(
    ("notes", "words", "expected"),
    [
        ("C4 D4", "May-&be so", "C4:.5=Maybe C4:.5=+ D4=so"),
        ("C4 D4", "in &the sun", "C4:.5=in C4:.5=the D4=sun"),
        ("C4 D4", "さ＆める", "C4:.5=さ C4:.5=め D4=る"),
        ("C4:3 D4", "beau-&ti-&ful day", "C4=beautiful C4=+ C4=+ D4=day"),
        ("C4 D4", "空(そ&ら)に", "C4:.5=そ C4:.5=ら D4=に"),
        ("C4 D4", "あ&空(そら)", "C4:.5=あ C4:.5=そ D4=ら"),
        ("C4 D4", "あ空(&そら)", "C4:.5=あ C4:.5=そ D4=ら"),
        ("C4 D4", "空(そら)&に", "C4=そ D4:.5=ら D4:.5=に"),
        ("C4 D4", "空(そら&)に", "C4=そ D4:.5=ら D4:.5=に"),
        ("C4 D4", "oh _ &my", "C4=oh D4:.5=- D4:.5=my"),
        ("r:3 C4 | -:3", "home-&ward", "r:3 C4:2=homeward C4:2=+"),
        # It takes a slurred note.
        ("C4 ~D4 E4", "May-&be so", "C4=Maybe D4=+ E4=so"),
        ("C4 ~D4 ~E4", "May-&be", "C4=Maybe D4=+ E4=-"),
        ("C4 ~D4", "beau-&ti-&ful", "C4=beautiful D4:.5=+ D4:.5=+"),
        # At the start of a phrase.
        ("C4 ~D4", "&And I", "C4:.5=And C4:.5=I D4=-"),
        ("C4:3", "&And I &go", "C4=And C4=I C4=go"),
        ("C4 r D4", "go &And I", "C4=go r D4:.5=And D4:.5=I"),
        ("C4 r D4", "go &on, I", "C4:.5=go C4:.5=on r D4=I"),
        ("C4 r D4", "a-&way I", "C4:.5=away C4:.5=+ r D4=I"),
        ("C4 r D4", "a-&way, &Oh, I", "C4:.5=away C4:.5=+ r D4:.5=Oh D4:.5=I"),
        ("C4 r D4", "さ&めた", "C4:.5=さ C4:.5=め r D4=た"),
        ("C4:4 | D4", "go | &and I", "C4:4=go D4:.5=and D4:.5=I"),
        ("C4:4 | ~D4 E4", "go | &on home", "C4:4=go D4=on E4=home"),
        ("C4 D4", "go\nlyrics: &and I", "C4=go D4:.5=and D4:.5=I"),
        ("C4:4 | D4", "go &on | home", "C4:2=go C4:2=on D4=home"),
    ],
)
def test_an_extra_syllable(notes, words, expected):
    check_notes(f"lead: {notes}\nlyrics: {words}", expected)


def test_a_note_is_cut_once_the_next_line_has_held_or_slurred_it():
    check_notes("lead: C4\nlyrics: a &b\nlead: -:3", "C4:2=a C4:2=b")
    check_notes("lead: C4\nlyrics: a &b\nlead: ~D4", "C4=a D4=b")


def test_a_bar_line_among_words_is_checked_against_the_cut_notes():
    assert codes("lead: r:2 C4:2 | -:2 D4\nlyrics: a | b c") == ["lyrics-count"]
    assert codes("lead: r:2 C4:2 | -:2 D4\nlyrics: a- | &b c") == []
    assert codes("lead: C4:2 D4:2 | E4\nlyrics: a &b | c d") == ["lyrics-bar"]


@pytest.mark.parametrize(
    ("marked", "offered"), [("rock «&» roll", "rock and roll"), ("R«&»B", "R and B")]
)
def test_an_ampersand_that_is_a_word(marked, offered):
    song = "lead: C4 D4 E4\nlyrics: "
    check_problem(song + marked, "bad-lyric", "the word that is sung", offered=song + offered)


_CUT = """\
[A]
lead: C4 E4:2 r |
lyrics: May-&be so
alto: harmonize lead below
tenor: follow lead unison
tenor lyrics: ooh aah
[B] like A
[C] like B
ignore: whose-words
lyrics: I know
[D] like C
lead lyrics: I know &it"""


def test_the_cut_belongs_to_the_words():
    assert sung(_CUT) == "Maybe + so Maybe + so I know I know it"
    assert sung(_CUT, "alto") == sung(_CUT)
    assert sung(_CUT, "tenor") == "ooh aah ooh aah I know I know it"
    first, second, third = voice_of(_CUT, "alto").notes[:3]
    assert (first.pitch, first.span) == (second.pitch, second.span)
    assert [note.origin.name for note in (first, second, third)] == ["WRITTEN", "CUT", "WRITTEN"]


def test_a_harmony_is_the_same_with_or_without_a_cut():
    text = "chords: C G Am F\nlead: E4:2 A4:2\nlyrics: a {}b\nalto: harmonize lead below"
    plain, cut = (voice_of(text.format(more), "alto").notes for more in ("", "&c "))
    assert [note.pitch for note in cut] == [plain[0].pitch, plain[0].pitch, plain[1].pitch]


def test_options_are_divided_between_the_pieces():
    text = 'lead: C4:3{scoop accent fall vibrato=0 phonemes="ey"} r\nlyrics: a &b &c'
    assert [note.options.stated() for note in voice_of(text).notes] == [
        {"vibrato": 0, "phonemes": "ey", "scoop": 2, "accent": True},
        {"vibrato": 0},
        {"vibrato": 0, "fall": 3},
    ]


def test_cut_notes_swing_and_take_exceptions_as_written_ones_do():
    song = "swing: 66%\n[A] x2\nlead: {}\nlyrics: {}\nexcept lead@1.1+.5 2nd time: C4=b -> D4"
    cut, whole = song.format("C4 E4", "a &b c"), song.format("(C4 C4) E4", "a b c")
    assert music(score_of(cut)) == music(score_of(whole))


def test_extra_syllables_count_towards_the_limit_of_notes():
    text = f"[A] x2000\nlead: C4:4\nlyrics: a{' &a' * 100}"
    assert codes(text) == ["limit"]
    assert codes("lead: C4:1/1000000\nlyrics: a &b") == ["bad-length"]


_CHOIR = """[Verse 1]
soprano: G4 A4 B4 r |
alto:    D4 (D4 E4=_) G4 r |
lyrics:  Sing to him
[Verse 2] like Verse 1
lyrics:  """


def test_new_words_keep_the_held_vowels_of_a_voice_that_they_fit_so():
    assert sung(_CHOIR + "Lord our God", "alto") == "Sing to - him Lord our - God"
    assert sung(_CHOIR + "Lord of &the sky", "alto").endswith("Lord of the sky")
    assert sung(_CHOIR + "Lord of &the sky", "soprano").endswith("Lord of the sky")
    later = _CHOIR + "Lord our God\n[Verse 3] like Verse 2\nlyrics: ev-er-more"
    assert sung(later, "alto").endswith("evermore + - +")


def test_words_for_every_note_replace_the_held_vowels():
    text = "[A]\nlead: C4 D4 E4 r\nlyrics: win-_-dow\n[B] like A\nlyrics: "
    assert sung(text + "a b c") == "window - + a b c"
    assert sung(text + "a b") == "window - + a - b"


def test_a_choir_has_one_count_for_words_that_do_not_fit():
    [found] = analyse(_CHOIR + "Lord God").diagnostics
    assert found.message == "2 syllables for 3 notes in soprano and alto: 1 too few."


_AD_LIB = """[A]
backing: {}
lead: C4=one D4=two E4=three r |
[B] like A
lyrics: """


def test_a_voice_with_other_words_keeps_them():
    text = _AD_LIB.format("r:3 G4=hey")
    assert sung(text + "a b c", "backing") == "hey hey"
    assert sung(text + "a b c", "lead") == "one two three a b c"
    assert codes(text + "a") == ["lyrics-count"]


def test_a_voice_that_sang_some_of_the_same_words_is_not_left_on_the_old_verse():
    assert codes(_AD_LIB.format("r G4=two G4=three") + "a b c") == ["lyrics-count"]


_THREE_BARS = """[A]
lead: C4:2 D4:2 | E4:4 | F4:2 G4:2 |
alto: A3:2 B3:2 | C4:2 ~B3:2 | D4:2 E4:2 |
lyrics: a b c d e
[B] like A
"""


@pytest.mark.parametrize(
    "lines",
    [
        "lyrics: v w\nlead@2: E4:2 ~F4:2 |\nlyrics: x y z",
        "lyrics: v w\nlead@2: E4:2 ~F4:2 |\nlyrics: x\nlyrics: y z",
        "lead@2: E4:2 ~F4:2 |\nlyrics: v w x y z",
        "lyrics: v w\nlead@2: E4:4 |\nlyrics: x\nlead@3: A4:2 G4:2 |\nlyrics: y z",
    ],
)
def test_words_run_on_past_a_bar_line_in_every_voice(lines):
    text = _THREE_BARS + lines
    assert sung(text, "lead").replace(" -", "") == "a b c d e v w x y z"
    assert sung(text, "alto") == "a b c - d e v w x - y z"


def test_words_that_run_on_cover_a_bar_of_other_notes():
    text = "[A]\nlead: C4:4=a | D4:4=b | E4:4=c |\n[B] like A\nlyrics: x\nlead@2: D4:2 F4:2 |\n"
    check_notes(text + "lyrics: y-es z", "C4:4=a D4:4=b E4:4=c C4:4=x D4:2=yes F4:2=+ E4:4=z")


def test_a_bar_lines_words_out_of_their_place_are_not_sung_there_by_other_voices():
    assert codes(_THREE_BARS + "lyrics: v w y z\nlead@2: G4:4 |\nlyrics: x") == ["lyrics-count"]


_TUNE = (
    "[A]\nlead: C4 D4 E4 r | F4:.5 G4:.5 A4:2 r |\nlyrics: la la la la la la\n[B] like A\nlyrics: "
)


@pytest.mark.parametrize(
    ("words", "marks"),
    [
        ("Down in the town, all is well", "&"),
        ("Down we go | all is qui-et", "&"),
        ("Come home, all is well", "_"),
        ("O-ver, all is well", "_"),
        ("あさひが ひかるよ", "&&"),
        ("空(そら) ひかる", "ー"),
    ],
)
def test_a_copys_words_are_offered_the_marks_that_even_them_out(words, marks):
    [fix] = check_problem(f"{_TUNE}«{words}»", "lyrics-count").fixes
    evened = apply_edits(_TUNE + words, fix.edits)
    assert "".join(char for char in evened if char in "&_ー") == marks
    assert codes(evened) == []


@pytest.mark.parametrize("words", ["Lord God", "Lord of the sky", "Lord", "In-de-fat-i-ga-ble"])
def test_the_offered_marks_fit_every_voice_of_a_choir(words):
    [found] = with_fitted_words(analyse(_CHOIR + words))
    assert codes(apply_edits(_CHOIR + words, found.fixes[-1].edits)) == []


def test_the_hymn_sings_each_verse_together_in_all_four_parts():
    [path] = [path for path in EXAMPLES if path.stem == "harbour-hymn"]
    text = path.read_text(encoding="utf-8")
    assert text.count("\nlyrics:") == 16
    soprano, *lower = (
        [(note.onset, note.lyric) for note in voice.notes if note.lyric != "-"]
        for voice in score_of(text).voices
    )
    assert len(soprano) == 4 * 28
    assert lower == [soprano] * 3


def test_a_fermata_and_a_breath_follow_the_last_piece():
    text = "lead: C4:2{fermata breath} D4:2\nlyrics: a &b, c"
    assert sung(text) == "a b br c"
    assert list(score_of(text).fermatas) == [(1, 2)]


@pytest.mark.parametrize(
    ("marked", "offered"), [("in «&» the", "in &the"), ("May«&»-be", "May-&be")]
)
def test_an_ampersand_that_stands_off_its_syllable(marked, offered):
    song = "lead: C4\nlyrics: "
    check_problem(song + marked, "bad-lyric", offered=song + offered)


def test_a_slur_after_a_group_is_set_apart_by_the_formatter():
    assert formatted(analyse("lead: (C4 D4)~E4 (～F4 ~G4)")) == "lead: (C4 D4) ~E4 (~F4 ~G4)\n"
