"""The language of a score's words, and its translations."""

import pytest

from descant.source.diagnostics import DescantError
from support.musicxml import Imported, score

GERMAN = "Der Wind geht durch das Tal und ich bin nicht mehr hier"
ENGLISH = "The wind is in the vale and I am not at home"
FRENCH = "Le vent est dans les bois et je ne suis pas là"
SECOND = "Die Nacht ist still und kalt doch du bist auch bei mir"
RUSSIAN = "там лес и дол и свет и снег и дом мой там"


def under_notes(*lines):
    stacks = zip(*(line.split() for line in lines), strict=True)
    return " | ".join(f"C4:4={'/'.join(stack)}" for stack in stacks)


def sung(data, tracks=()):
    [voice] = Imported(data, tracks).score.voices
    return voice.language, " ".join(note.lyric for note in voice.notes)


def test_french_is_not_taken_for_spanish():
    assert sung(score(under_notes(FRENCH))) == ("french", FRENCH)


def test_a_language_that_the_notation_lacks_is_named():
    found = Imported(score(under_notes("te laudamus in nocte qui es lux et pax nobis")))
    assert found.score.voices[0].language == "english"
    assert "a language that the notation lacks (perhaps Latin)" in found.remarks[0]


@pytest.mark.parametrize(("top", "language"), [(GERMAN, "german"), (RUSSIAN, "english")])
def test_a_translation_is_no_second_verse(top, language):
    data = score(under_notes(top, ENGLISH))
    assert sung(data) == (language, top)
    assert Imported(data).remarks[0] == (
        "A translation into English is left out (line 2 of the words). "
        "`--track translation` sings it instead."
    )


def test_verses_are_told_from_their_translations():
    data = score(under_notes(GERMAN, ENGLISH, SECOND, FRENCH))
    assert sung(data) == ("german", f"{GERMAN} {SECOND}")
    assert sung(data, ["translation"]) == ("english", ENGLISH)
    assert sung(data, ["Voice", "translation 2"]) == ("french", FRENCH)


def test_a_translation_that_is_not_there_is_refused():
    with pytest.raises(DescantError, match="no translation"):
        Imported(score(under_notes(GERMAN, SECOND)), ["translation"])


def test_a_pickup_that_only_the_translation_has_is_a_rest():
    assert sung(score(f"r:3 G4=/Oh | {under_notes(GERMAN, ENGLISH)}")) == ("german", GERMAN)


@pytest.mark.parametrize(("tag", "language"), [("it", "italian"), ("pt-BR", "portuguese")])
def test_the_stated_language_counts(tag, language):
    data = score("C4:2=la- D4:2=go").replace(b"<text>", f'<text xml:lang="{tag}">'.encode())
    assert sung(data)[0] == language


def test_a_stated_language_that_the_notation_lacks_is_reported():
    data = score(under_notes(FRENCH)).replace(b"<text>", b'<text xml:lang="oc">')
    assert sung(data)[0] == "english"
    assert "notation lacks" in Imported(data).remarks[0]


def test_the_default_language_counts_until_the_words_contradict_it():
    default = b'<defaults><lyric-language xml:lang="it"/></defaults><part-list>'
    assert sung(score("C4:4=oh").replace(b"<part-list>", default))[0] == "italian"
    assert sung(score(under_notes(GERMAN)).replace(b"<part-list>", default))[0] == "german"
