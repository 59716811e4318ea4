"""What becomes of the words, and what typed lyrics write."""

import pytest

from descant.language.analysis import analyse
from descant.source.text import apply_edits
from ide.gestures.drawn import add, answer, check, delete, join, lyric, move, refusal, resize, split

FOUR = "lead: C4 D4 E4 F4 |\nlyrics: "


@pytest.mark.parametrize(
    ("marked", "gesture", "notice"),
    [
        ("lead: C4 «D4→r» E4\nlyrics: one, «two →»three!", delete(1), "`two` is no longer sung."),
        ("lead: «C4→r» D4\nlyrics: win«-→»dow", delete(0), "`window` is now sung on one note."),
        (
            "lead: C4 «D4→r» E4\nlyrics: win«-→»dow pane",
            delete(1),
            "`window` is now sung on one note.",
        ),
        ("lead: «C4→r» D4\nlyrics: window« +→»", delete(0), "`window` is now sung on one note."),
        ("lead: «C4=win- D4=dow→C4:2=window»", join(0), "`window` is now sung on one note."),
        ("lead: «C4 D4→C4:2» E4\nlyrics: a «b →»c", join(0), "`b` is no longer sung."),
        ("lead: «C4→r» D4\nlyrics: oh« _→»", delete(0), "`oh` goes to the next note."),
        ("lead: «C4 ~D4→r D4» E4\nlyrics: oh my", delete(0), "`oh` goes to the next note."),
        (
            "language: japanese\nlead: C4 «D4→r» E4\nlyrics: ha«-na→» ga",
            delete(1),
            "`na` is no longer sung.",
        ),
        (
            "voice lead: {verbatim}\nlead: «C4→r» D4 E4\nlyrics: «oh →»go -ing",
            delete(0),
            "`oh` is no longer sung.",
        ),
        (
            "voice lead: {verbatim}\nlead: C4 D4 «E4→r» F4\nlyrics: oh go« -ing→» on",
            delete(2),
            "`ing` is no longer sung.",
        ),
        (
            "lead: «C4→r» D4 E4 «r→C4» |\nlyrics: «win-dow pane→dow pane win»",
            move(0, beats=3),
            "`window` is now sung apart, as `win` and `dow`.",
        ),
        (
            "lead: «C4→(C4 r)» D4\nlyrics: oh _",
            resize(0, beats=-0.5),
            "`_` has nothing to go on from: a rest comes before it.",
        ),
        ("lead: C4 «r→G4» E4\nlyrics: one «→la »two", add(1), ""),
        ("lead: C4 «r→G4» E4\nlyrics: one «→and »two", add(1, lyric="and"), ""),
        ("lead: C4=one «r→G4=la» E4=two", add(1), ""),
        ("lead: C4 «r→~G4» E4\nlyrics: win-dow", add(1), ""),
        ("lead: C4 D4 «r→G4» E4\nlyrics: 海(うみ)«→ら»へ", add(2), ""),
        ("lead: «C4→(C4 ~C4)» D4\nlyrics: win-dow", split(0), ""),
        ("lead: «C4→(C4 C4)» D4 E4\nlyrics: a «→_ »b _", split(0), ""),
        ("lead: «C4=a→(C4=a C4=-)» D4=b E4=-", split(0), ""),
        (
            "lead: C4 «D4→r» E4\nlyrics: read[r eh d] «on →»now{fall}",
            delete(1),
            "`on` is no longer sung.",
        ),
    ],
)
def test_other_notes_keep_their_syllables(marked, gesture, notice):
    assert check(marked, gesture).notice == notice


def test_a_word_that_passes_another_keeps_its_phonemes():
    text = "lead: C4 D4 r:2 |\nlyrics: read[r eh d] on\n"
    after = analyse(apply_edits(text, answer(text, move(0, beats=2)).edits))
    notes = after.score.voices[0].notes
    assert [(note.lyric, note.options.phonemes) for note in notes] == [
        ("on", None),
        ("read", "r eh d"),
    ]


@pytest.mark.parametrize(
    ("words", "gesture"),
    [
        ("Hel-lo, «big→old» world!", lyric(2, text="old")),
        ("Hel-lo, «big world→my dear»!", lyric(2, text="my dear")),
        ("Hel-lo, «big world→riv-er»!", lyric(2, text="riv-er")),
        ("«Hel-lo→mir-ror», big world!", lyric(0, text="mirror")),
        ("«Hel-→Oh »lo, big world!", lyric(0, text="Oh")),
        ("win-«dow→ter» big world!", lyric(1, text="ter")),
        ("«a→x» b «c→y» d", lyric(0, 2, text="x y")),
        ("«a b c→ooh ooh ooh» d", lyric(0, 1, 2, text="ooh")),
        ("a «b→_» c d", lyric(1, text="-")),
        ("river «b→+» c d", lyric(1, text="+")),
        ("Hel-lo c d", lyric(1, text="+")),
        ("a «b→la» c d", lyric(1, text=" ")),
        ("«read[r eh d]→red» b c d", lyric(0, text="red")),
        ("«海(うみ)の→きょうは» 木(き)", lyric(0, text="きょうは")),
        ("«走(はし)れ→飛(と)べよ» 木(き)", lyric(0, text="飛(と)べよ")),
        ("さ«くら→海(うみ)»へ", lyric(1, text="海(うみ)")),
        ("a «b c,→oh, my!» d", lyric(1, text="oh, my!")),
        ("a «b→oh»{fall} «c→my» d", lyric(1, text="oh, my")),
        ("さ«く→ー»らへ", lyric(1, text="ー")),
        ("春«天来→风吹»了", lyric(1, text="风吹")),
    ],
)
def test_typed_words_take_the_place_of_syllables(words, gesture):
    check(FOUR + words, gesture)


@pytest.mark.parametrize(
    "typed",
    ["#", "#1", "|", "a|b", '"hey"', "R&B", "&x", "a~b", "x[a]", "{x}", "a\\", "--", "-ing", "😀"],
)
@pytest.mark.parametrize("text", [FOUR + "a b c d # mine", "lead: C4=a D4=b E4=c F4=d | # mine"])
def test_what_would_be_notation_is_sung_as_it_was_typed(text, typed):
    after = analyse(apply_edits(text, answer(text, lyric(1, text=typed)).edits))
    assert [note.lyric for note in after.score.voices[0].notes] == ["a", typed, "c", "d"]
    assert after.index.text.endswith(" # mine")


def test_words_pass_over_a_slur_and_the_notes_that_took_them_are_selected():
    edited = check("lead: C4 ~D4 E4 F4\nlyrics: «a b→x y» c", lyric(0, text="x y"))
    assert edited.selected == ["0 lead", "2 lead"]


def test_a_word_can_be_typed_a_syllable_at_a_time():
    check("lead: C4 D4«→\nlyrics: riv-er»", lyric(0, text="riv-"), lyric(1, text="er"))


@pytest.mark.parametrize(
    ("marked", "gesture"),
    [
        ("lead:   C4 D4 E4 r | # hum«→\nlyrics: Oh, my la»\n", lyric(0, text="Oh, my")),
        ("lead: C4{fall} ~D4 E4 r |«→\r\nlyrics: la my»\r\nlead: C4\r\n", lyric(2, text="my")),
        ("lead: C4 D4:3 |«→\nlyrics: la la»\nlead: E4«→\nlyrics: my»", lyric(4, text="my")),
        ("lead: C4 D4\nalto: A3 B3«→\nalto lyrics: oh la»", lyric("0 alto", text="oh")),
        ("lead: C4 D4 E4«→\nlyrics: 海(うみ) la»", lyric(0, text="海(うみ)")),
        ("lead: C4=oh D4«→=my» E4", lyric(1, text="my")),
        ("lead: C4:4=oh |\nlead: D4«→=my» E4", lyric(4, text="my")),
    ],
)
def test_first_words_get_a_lyrics_line_unless_the_song_attaches_them(marked, gesture):
    check(marked, gesture)


def test_first_words_decide_the_language_and_later_ones_do_not():
    check("lead: C4 D4«→\nlyrics: さく»", lyric(0, text="さく"))
    check("«→voice lead: english\n»lead: C4 D4\nlyrics: oh «my→さ»", lyric(1, text="さ"))


def test_words_that_do_not_fit_are_refused():
    assert refusal(FOUR + "a b c d", lyric(3, text="x y")) == "`x y` has 2 syllables, for 1 note"
    assert "a note takes one" in refusal("lead: C4 r", add(1, lyric="riv-er"))
    assert "needs its reading in kana" in refusal(FOUR + "さくらへ", lyric(0, text="海"))
