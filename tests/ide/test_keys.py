"""The offers to take a song or a section to another key."""

import re

import pytest

from descant.ide.refactor.keys import key_offers
from descant.ide.refactor.offer import Selection
from descant.language.analysis import analyse
from descant.score.spelling import key_at
from descant.source.text import Span, apply_edits

NOTES = "[Verse]\nchords: Am |\nlead: A4 C5 D5 E5 |\n[Chorus]\nlead: C5 B4 A4 G4 |\n"


def offers(text, place, anywhere=False):
    at = text.index(place)
    return list(key_offers(Selection(analyse(text), Span(at, at)), anywhere))


def pitches(text):
    return [note.pitch for note in analyse(text).score.voices[0].notes]


@pytest.mark.parametrize("key", ["C", "Am", "F#", "Eb minor", "D dorian", "Cb"])
@pytest.mark.parametrize(("place", "first_moved"), [("key", 0), ("[Chorus]", 4)])
def test_each_offer_leads_to_the_key_and_the_notes_that_it_names(key, place, first_moved):
    text = f"key: {key}\n{NOTES}"
    found = offers(text, place)
    assert len(found) == 11
    for offer in found:
        name, way, amount = re.search(r" to (.+) \((\w+) (\d)", offer.title).groups()
        shift = int(amount) * (1 if way == "up" else -1)
        after = apply_edits(text, offer.edits())
        moved = [each + shift * (at >= first_moved) for at, each in enumerate(pitches(text))]
        assert pitches(after) == moved
        assert str(key_at(analyse(after).score, first_moved)) == name


def test_no_key_is_named_for_a_song_whose_key_is_not_known():
    found = offers("title: A\nlead: F#4 G#4 A#4 B4 |", "title")
    assert found[0].title == "Transpose the song up 5 semitones"


def test_on_a_note_they_are_offered_only_when_asked_for():
    assert offers(f"key: C\n{NOTES}", "B4") == []
    assert len(offers(f"key: C\n{NOTES}", "B4", anywhere=True)) == 22
