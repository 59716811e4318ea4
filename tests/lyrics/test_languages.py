import pytest

from descant.band import plan
from descant.compose import idioms
from descant.formats.lyric_sheet import read_lyric_sheet
from descant.lyrics.guessing import UNNAMED, guess_language, is_unknown_language, language_of_tag
from descant.lyrics.languages import LANGUAGES, section_names

# Plain lines with no telltale letters, in words that neighbouring languages share.
SAMPLES = {
    "english": ["I come to you in the morning, and the river is slow", "la la la de doobie dah"],
    "japanese": ["夜の川を渡る", "yoru no kawa wo wataru hikari"],
    "mandarin": ["我们一起过河"],
    "spanish": ["la luna se va con la noche", "si tu me miras, la vida es una rosa"],
    "korean": ["우리는 강을 건너요"],
    "french": ["je marche dans la nuit avec toi", "tu es le soleil de mon matin calme"],
    "german": ["ich gehe durch die Nacht mit dir", "der Mond steht still in meinem Garten"],
    "italian": ["la luna se ne va con la notte", "tu sei il sole del mio giardino"],
    "portuguese": ["a lua vai embora com a noite", "eu quero te ver de novo, meu amor"],
}


def test_each_language_with_common_words_has_a_sample():
    assert {name for name, each in LANGUAGES.items() if each.common_words} <= SAMPLES.keys()


@pytest.mark.parametrize(
    ("language", "lyric"), [(name, lyric) for name, lyrics in SAMPLES.items() for lyric in lyrics]
)
def test_no_language_takes_the_lyrics_of_another(language, lyric):
    assert guess_language(lyric) == language


@pytest.mark.parametrize(
    "lyric",
    [
        "månen går över sjön där hemma",
        "qui est in caelis et terra",
        "te laudamus in nocte, tu es lux de caelo, non timemus",
        "de maan staat in het water en ik ben bij je",
        "řeka teče přes les a já se dívám na měsíc",
        "тихо светит луна над рекой",
        "tikho svetit luna nad rekoy spyat derevya zvyozdy goryat",
        "he nani ka pua i ka uka, aloha no ka makani",
        "la lluna és al cel i jo canto amb els ocells de la nit",
    ],
)
def test_a_language_that_the_table_lacks_is_not_taken_for_a_neighbour(lyric):
    assert guess_language(lyric) == "english"
    assert is_unknown_language([lyric])


@pytest.mark.parametrize("lyric", ["do re mi fa sol la si do", "ooh sha la la doo wop yeah"])
def test_syllables_with_no_meaning_are_no_foreign_language(lyric):
    assert guess_language(lyric) == "english"
    assert not is_unknown_language([lyric])


def test_a_tag_names_its_language():
    tags = ("de-AT", "PT", "zh-Hant", "zh-yue", "sv", "und", "")
    names = ["german", "portuguese", "mandarin", "cantonese", UNNAMED, "", ""]
    assert list(map(language_of_tag, tags)) == names


@pytest.mark.parametrize(
    ("role", "played", "drafted"),
    [
        ("intro", "INTRO", "intro"),
        ("verse", "VERSE", "verse"),
        ("prechorus", "BUILD", "prechorus"),
        ("chorus", "CHORUS", "chorus"),
        ("bridge", "BUILD", "bridge"),
        ("interlude", "SOLO", "intro"),
        ("solo", "SOLO", "solo"),
        ("outro", "OUTRO", "outro"),
    ],
)
def test_each_section_name_is_a_heading_with_its_role(role, played, drafted):
    assert section_names(role)
    for name in section_names(role):
        [stanza] = read_lyric_sheet(f"{name} 2:\nla la", "").stanzas
        assert stanza.lines == ["la la"], name
        assert plan.role_of(stanza.name).name == played, name
        assert idioms.role_of(stanza.name).name == drafted, name


def test_a_word_that_names_a_section_only_for_some_is_still_sung():
    [stanza] = read_lyric_sheet("Drop\nBuild\nEnd", "").stanzas
    assert stanza.lines == ["Drop", "Build", "End"]
