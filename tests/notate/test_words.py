"""How an import writes its lyrics: quotes, languages and phonemes."""

import pytest

from descant.notate.song import notate
from descant.score.imported import ImportedMusic, ImportedTrack, PlayedNote, SectionMark
from descant.score.options import NoteOptions
from descant.score.time import Fraction

SHORT = {"en": "english", "es": "spanish", "ja": "japanese"}


def text_of(lyrics, language, sections=(), **options):
    """Each lyric takes a beat, and may end in `<en` for its language or `=p.h` for phonemes."""
    notes = []
    for beat, typed in enumerate(lyrics.split()):
        lyric, _, phonemes = typed.partition("=")
        lyric, _, own = lyric.partition("<")
        stated = NoteOptions(language=SHORT.get(own), phonemes=phonemes.replace(".", " ") or None)
        stated = stated._replace(**options)
        notes.append(PlayedNote(Fraction(beat), Fraction(beat + 1), 60 + beat % 8, lyric, stated))
    music = ImportedMusic("", [ImportedTrack("lead", notes, language=language)], sections=sections)
    return notate(music, exact=True).text


@pytest.mark.parametrize(
    ("lyrics", "language", "options", "line"),
    [
        ("空 - が 舞い 'あ", "japanese", " {verbatim}", "空ーが舞~い'あ"),
        ("空 が", "japanese", "", '"空" が'),
        ("go -ing sing -ing", "english", " {verbatim}", "go -ing sing -ing"),
        ("ngo dik yat hou", "mandarin", " {latin=mandarin}", "ngo dik yat hou"),
        ("あ no<en me<en go<en br い う", "japanese", " {latin=english}", "あ no me go br いう"),
        ("the old casa<es +<es is near", "english", "", "the old ca-sa{language=spanish} is near"),
        ("oh あ<en -<en い<en", "english", "", "oh あ{language=english} _ い{language=english}"),
        ("I read=r.eh.d - it", "english", "", "I read[r eh d] _ it"),
        ("Teto=t.eh +=t.ow", "english", "", "Te-to[t eh t ow]"),
        ("き み は=w.a ね", "japanese", "", "きみ は[w a] ね"),
    ],
)
def test_lyrics_are_plain(lyrics, language, options, line):
    text = text_of(lyrics, language)
    assert f"voice lead: {language}{options}\n" in text
    assert f"lyrics: {line}\n" in text
    assert "{" not in text.partition("\nlead:")[2].partition("\n")[0]


def test_phonemes_that_a_word_would_divide_stay_on_their_note():
    assert 'C4{phonemes="t eh t ow"}' in text_of("Teto=t.eh.t.ow +", "english")


def test_what_all_notes_share_is_on_the_voice():
    text = text_of("a b c d", "english", vibrato=0.5)
    assert "voice lead: english {vibrato=0.5}\n" in text
    assert text.count("vibrato") == 1


def test_a_passage_states_its_language_once():
    english, spanish = "we row out past the old stone pier ", "el mar es gris y el sol se "
    lyrics = english + spanish.replace(" ", "<es ") + english.replace("row", "sail")
    marks = [SectionMark(name, 2 * at) for at, name in enumerate(("One", "Two", "Three"))]
    text = text_of(lyrics, "english", marks)
    assert text.count("language") == 1
    assert f"[Two] like One\nlanguage: spanish\nlyrics: {spanish.strip()}\n" in text
