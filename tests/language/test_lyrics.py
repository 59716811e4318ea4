import re

import pytest

from descant.ide.fixes import fixes_of
from descant.language.analysis import analyse
from descant.source.text import apply_edits
from support.songs import check_mended, check_notes, check_problem, voice_of


def song(words, notes, language=""):
    return f"voice lead: {language}\nlead: {'C4 ' * notes}\nlyrics: {words}"


@pytest.mark.parametrize(
    ("language", "words", "lyrics"),
    [
        ("", "love beautiful", "love/beautiful"),
        ("", "riv-er riv- er riv -er", "river/+/river/+/river/+"),
        ("", "love _ _ love - - love__", "love/-/-/love/-/-/love/-/-"),
        ("", "glo- _ _ ry glo-_-_-ry", "glory/-/-/+/glory/-/-/+"),
        ("", "hello +", "hello/+"),
        ("", "dear, ¡Ay! (oh) well—no… don't 'cause", "dear/Ay/oh/well/no/don't/'cause"),
        ("", '"do!" "a \\"b\\"" "\\u00e9"', 'do!/a "b"/é'),
        ("", "riv-\nlyrics: er", "river/+"),
        ("", "oh # not sung", "oh"),
        ("spanish", "co-ra-zón que~el que‿el", "corazón/+/+/que el/que el"),
        ("spanish", "te~es-pe-ro", "te es/pe/ro"),
        ("japanese", "sa-ku-ra", "sa/ku/ra"),
        ("", "きょうはスター", "きょ/う/は/ス/タ/-"),
        ("", "空(そら)へ 駆(か)ける", "そ/ら/へ/か/け/る"),
        ("", 'かっぱさん "かっ"', "か/っ/ぱ/さ/ん/かっ"),
        ("", "ね ー あ ーー 空(そら)ー ら〜", "ね/-/あ/-/-/そ/ら/-/ら/-"),
        ("", "「ファイト」、だ。", "ファ/イ/ト/だ"),
        ("", "月亮，啊〜", "月/亮/啊/-"),
        ("mandarin", "yue-liang", "yue/liang"),
        ("cantonese", "月光 jyut6-gwong1", "月/光/jyut6/gwong1"),
        ("", "사랑 해", "사/랑/해"),
        ("korean", "sa-rang", "sa/rang"),
        ("", "a b c d | e", "a/b/c/d/e"),
    ],
)
def test_syllables(language, words, lyrics):
    expected = lyrics.split("/")
    warnings = ["word-fragments"] if words == "te~es-pe-ro" else []
    notes = voice_of(song(words, len(expected), language), warnings=warnings).notes
    assert [note.lyric for note in notes] == expected


@pytest.mark.parametrize(
    ("words", "notes", "language"),
    [
        ("a", 1, "english"),
        ("사 の", 2, "japanese"),
        ("月 사", 2, "korean"),
        ("月 oh", 2, "mandarin"),
    ],
)
def test_the_language_follows_the_lyrics(words, notes, language):
    assert voice_of(song(words, notes)).language == language


@pytest.mark.parametrize("language", ["japanese", "mandarin", "cantonese", "korean"])
def test_a_word_that_is_no_romanisation_is_english(language):
    notes = voice_of(song("ba-by _ ma", 4, language)).notes
    assert [(note.lyric, note.options.language) for note in notes] == [
        ("baby", "english"),
        ("+", "english"),
        ("-", "english"),
        ("ma", None),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("lead: C4:2=love (A4=riv- B4=er) G4=_", "C4:2=love A4:.5=river B4:.5=+ G4=-"),
        ('lead: C4=Oh, D4="do!" E4=que~el', "C4=Oh D4=do! E4=que el"),
        ("lead: A4=かっ B4=ター C5=ー D5=空(そら)", "A4=かっ B4=ター C5=- D5=そら"),
        ("lead: C4 D4=you E4\nlyrics: oh too", "C4=oh D4=you E4=too"),
        ("lead: C4=riv- D4\nlyrics: er", "C4=river D4=+"),
        ("lead: C4 r D4 - E4\nlyrics: a b c", "C4=a r D4:2=b E4=c"),
        ("lead: C4\nlead: D4 E4\nlyrics: a b\nlyrics: c", "C4=a D4=b E4=c"),
        ("lead: C4\nchords: C\n\n# soft\nlyrics: a", "C4=a"),
        ("[A]\nlead: C4:4=riv-\n[B]\nlead: D4=er", "C4:4=river D4=+"),
    ],
)
def test_which_note_takes_which_syllable(text, expected):
    check_notes(text, expected)


@pytest.mark.parametrize(
    ("lines", "lead", "alto"),
    [
        ("lyrics: a", "E4:4=a", "C4:4=a"),
        ("alto lyrics: x\nlyrics: a", "E4:4=a", "C4:4=x"),
        ("lyrics: a\nalto lyrics: x", "E4:4=a", "C4:4=x"),
        ("lyrics: a\n[A]\nlyrics: b", "E4:4=a E4:4=b", "C4:4=a C4:4=b"),
        ("lyrics: a\n[A]\nalto lyrics: x", "E4:4=a E4:4=a", "C4:4=a C4:4=x"),
        ("lead lyrics: a\n[A]\nlyrics: b", "E4:4=a E4:4=b", "C4:4 C4:4"),
    ],
)
def test_which_voice_takes_which_words(lines, lead, alto):
    text = f"[A]\nlead: E4:4\nalto: C4:4\n{lines}"
    check_notes(text, lead, "lead")
    check_notes(text, alto, "alto")


def test_too_few_syllables_are_shown_bar_by_bar():
    found = check_problem(
        "lead: ... G3 | C4:2 D4:2 | E4:2 F4:2 |\nlyrics: «the riv-er _»",
        "lyrics-count",
        "4 syllables for 5 notes: 1 too few.",
    )
    assert found.help[:3] == ("pickup:  G3=the", "bar 1:   C4=riv- D4=er", "bar 2:   E4=_ F4=?")


def test_too_many_syllables_show_those_left_over():
    found = check_problem("lead: C4\nlyrics: «oh my dear»", "lyrics-count", "2 too many")
    assert found.help == ("bar 1:   C4=oh", "no note: my dear")


def test_one_miscount_under_a_choir_is_one_error():
    check_problem("alto: C4\nbass: C3\nlyrics: «oh my»", "lyrics-count", "in alto and bass")


VERSE = "[A]\nlead: C4:2 D4:2 |\nlyrics: a b\nlead: E4:2 F4:2 |\nlyrics: c d\n[B] like A\n"


def test_a_miscount_does_not_move_the_next_lines_words():
    analysis = analyse(VERSE.replace("a b", "a"))
    assert [note.lyric for note in analysis.score.voices[0].notes[:4]] == ["a", "la", "c", "d"]
    assert len(analysis.diagnostics) == 1


def test_a_copied_verse_is_counted_line_by_line():
    found = check_problem(VERSE + "lyrics: e f\nlyrics: «g»", "lyrics-count", "1 syllable for 2")
    assert found.help[0] == "bar 2:   E4=g F4=?"
    check_mended(VERSE + "lyrics: «river»\nlyrics: g h", "lyrics-count", "riv-er")


def test_miscounts_that_cancel_out_in_a_copy_are_a_warning():
    check_problem(VERSE + "lyrics: «e f g»\nlyrics: h", "lyrics-shifted", "starts 1 note late")


@pytest.mark.parametrize(
    ("language", "words", "notes", "split"),
    [
        ("", "Twinkle twinkle", 4, "Twin-kle twin-kle"),
        ("", "the morning, so gold-en", 6, "the morn-ing, so gold-en"),
        ("", "window _ light", 4, "win-dow _ light"),
        ("spanish", "mi corazón", 4, "mi co-ra-zón"),
        ("japanese", "sakura", 3, "sa-ku-ra"),
    ],
)
def test_words_are_split_where_that_makes_the_count_fit(language, words, notes, split):
    check_mended(song(f"«{words}»", notes, language), "lyrics-count", split)


def test_a_split_that_is_one_of_several_is_only_offered():
    check_problem(song("«yellow window»", 3), "lyrics-count", offered=song("yellow win-dow", 3))


@pytest.mark.parametrize(
    ("marked", "code", "says"),
    [
        (song("a «|» b", 2), "lyrics-bar", "`b` should start a bar, but falls inside bar 1."),
        (song("あ «ゃ»", 2), "small-kana", "no syllable alone"),
        (song("«_» a", 2), "nothing-to-continue", "no note comes before"),
        ("lead: C4=a r D4=«+»", "nothing-to-continue", "a rest comes before"),
        (song("a «riv-»", 2), "broken-word", "never finished"),
        (song("well«--»no", 2), "bad-lyric", "One hyphen"),
        (song("you «&» me", 2), "bad-lyric", "the word that is sung"),
        (song("«при-вет мир»", 3), "bad-lyric", "Latin letters"),
        (song('«"»oh', 1), "bad-lyric", "not closed"),
        (song("«~» oh", 1), "bad-lyric", "que~el"),
        (song("a«\ufffd\ufffd»", 1), "bad-lyric", "wrong encoding"),
        (song('«"\\q"»', 1), "bad-lyric", "backslash"),
        ("lead: C4=a r=«b»", "bad-lyric", "A rest takes no syllable."),
        ("lead: C4=a -=«b»", "bad-lyric", "lengthens the note"),
        ("lead: C4«=a_b»", "bad-lyric", "not one syllable"),
        ("lead: (C4 D4)«=la»", "bad-lyric", "follows one note"),
        ("lead: C4=a «D4 E4»", "no-words", "2 notes here will sing `la`"),
        ("lyrics: «oh»\nlead: C4", "lyrics-without-notes", "no notes"),
        ("lead: C4=a\nlyrics: «a»", "lyrics-without-notes", "waiting for words"),
        (VERSE + "lead@2: G4:4\nlyrics«@2: x»", "bad-line", "take no `@bar`"),
        (VERSE + "lead lyrics«@2: x»", "bad-line", "take no `@bar`"),
        (VERSE + "lyrics: e f «g» h\nlead@2: G4=x", "unsung-words", "`g h`"),
        ("[A]\nlead: C4:4=«riv-» D4=er\n[A]\nlead@2: E4=oh", "broken-word", "cuts a word"),
    ],
)
def test_problems(marked, code, says):
    check_problem(marked, code, says)


@pytest.mark.parametrize(
    ("words", "notes", "fixed"),
    [
        ("«空»へ", 3, "空(そら)へ"),
        ("«駆»ける", 3, "駆(か)ける"),
        ("«真夜中»の", 5, "真夜中(まよなか)の"),
        ("«私»の", 4, "私(わたし)の"),
    ],
)
def test_the_dictionary_supplies_readings(words, notes, fixed):
    pytest.importorskip("fugashi")
    found = check_problem(song(words, notes), "kanji-reading", offered=song(fixed, notes))
    assert apply_edits(re.sub("[«»]", "", song(words, notes)), found.fixes[0].edits) == song(
        fixed, notes
    )
    assert found.fixes[0].is_guess


@pytest.mark.parametrize(
    ("words", "fixed"),
    [("«好»き(すき)", "好(す)き"), ("«空» (そら)", "空(そら)"), ("«空»《そら》", "空(そら)")],
)
def test_a_misplaced_reading_is_moved_and_not_sung_twice(words, fixed):
    check_problem(song(words, 2), "kanji-reading", fixed=song(fixed, 2))


def test_a_particle_is_a_hint_and_is_built_as_written():
    pytest.importorskip("fugashi")
    check_problem(song("きみ«は»", 3), "particle", "as `ha`", offered=song("きみは(わ)", 3))
    check_notes(song("きみは(わ)はな", 5), "C4=き C4=み C4=わ C4=は C4=な")
    check_notes("lead: C4=へ(え) C4=あ", "C4=え C4=あ")
    check_notes(song("きみは", 3), "C4=き C4=み C4=は")


def test_a_fix_says_how_it_splits():
    [one] = analyse("lead: C4 D4\nlyrics: Harbour").diagnostics
    [two] = analyse("lead: C4 D4 E4 F4\nlyrics: Harbour river").diagnostics
    assert one.fixes[0].title == "Split it as `Har-bour`"
    assert two.fixes[0].title == "Split them as `Har-bour` and `riv-er`"


@pytest.mark.parametrize("patch", ["G4=g A4=h", "G4 A4\nlyrics: g h", "G4=g A4=_ B4=h"])
def test_new_words_may_cover_a_patch_that_sings_them(patch):
    assert not analyse(f"{VERSE}lyrics: e f g h\nlead@2: {patch}").diagnostics


def test_only_the_words_that_a_patch_lacks_are_unsung():
    check_problem(VERSE + "lyrics: e f g «h»\nlead@2: G4=g A4=x", "unsung-words", ": `h`.")


def test_a_miscount_under_a_copy_mentions_its_patch():
    (found,) = analyse(VERSE + "lyrics: e f g\nlead@2: G4=g A4=h").diagnostics
    assert found.help[-1].startswith("The count leaves out 2 notes that a `@bar` line replaces.")


def test_a_number_before_a_kanji_is_not_dropped_by_a_fix():
    found = analyse('voice lead: "Teto"\nlead: C4 D4 E4 F4\nlyrics: 1人で').diagnostics[0]
    assert (found.code, "1人(ひとり)" in found.message, found.fixes) == ("kanji-reading", True, ())


def test_particles_are_mended_together_and_in_quotes_get_no_reading():
    pytest.importorskip("fugashi")
    text = song('ぼく"は"そらへいく', 8)
    analysis = analyse(text, hints=True)
    *_, together = fixes_of(analysis, analysis.diagnostics[-1])
    assert apply_edits(text, together.edits) == song('ぼく"わ"そらへ(え)いく', 8)
