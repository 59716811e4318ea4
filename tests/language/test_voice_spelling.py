import pytest

from descant.language.analysis import analyse


def sung(voice, lyrics, count, more=""):
    analysis = analyse(f"voice lead: {voice}\n[A]\nlead: {'C4 ' * count}\nlyrics: {lyrics}\n{more}")
    assert [each.code for each in analysis.diagnostics] == []
    last = analysis.score.voices[-1]
    return " ".join(f"{n.lyric}:{(n.options.language or last.language)[:2]}" for n in last.notes)


@pytest.mark.parametrize(
    ("voice", "lyrics", "expected"),
    [
        ("japanese {verbatim}", "空が舞~いー", "空:ja が:ja 舞い:ja -:ja"),
        ("english {verbatim}", "go -ing win-dow", "go:en -ing:en window:en +:en"),
        ("english", "go -ing", "going:en +:en"),
        ("japanese {latin=english}", "ね take me br", "ね:ja take:en me:en br:ja"),
        ("japanese {latin=english}", "to-ma{language=japanese} no", "to:ja ma:ja no:en"),
        ("mandarin {latin=mandarin}", "ngo hou", "ngo:ma hou:ma"),
    ],
)
def test_a_voice_says_how_its_lyrics_are_read(voice, lyrics, expected):
    assert sung(voice, lyrics, len(expected.split())) == expected


def test_a_follower_reads_them_as_its_model_does():
    follower = "alto: follow lead unison"
    assert sung("japanese {verbatim latin=english}", "空 no", 2, follower) == "空:ja no:en"


def test_a_section_with_a_language_passes_over_latin():
    assert sung("japanese {latin=english}", "sol", 1, "language: spanish") == "sol:sp"


@pytest.mark.parametrize(
    ("options", "code"), [("{verbatim}", "lyrics-count"), ("", "kanji-reading")]
)
def test_kanji_are_counted_only_where_they_need_no_reading(options, code):
    analysis = analyse(f"voice lead: japanese {options}\nlead: C4 C4 C4\nlyrics: 空が")
    assert [each.code for each in analysis.errors] == [code]
