"""Settles each voice's language and singer, and finds the words that are sung in Japanese."""

from collections.abc import Iterator, Mapping, Sequence

from descant.language.parse.nodes import syllables_of
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line, Syllable
from descant.language.unfold.binding import Miscount
from descant.language.unfold.laying import LaidSection
from descant.language.unfold.steps import Joined
from descant.lyrics.scripts import language_of, script_of
from descant.score.model import Voice


def languages_of(
    voices: Mapping[str, Voice],
    sung: Mapping[str, Joined],
    sections: Sequence[LaidSection],
    miscounts: Sequence[Miscount],
) -> dict[str, str]:
    """Each voice's language: as declared, else that of the voice it follows, else by script."""
    models = _models(sections, with_own_words=False)
    languages = {}
    for key in voices:
        if stated := next((v.language for v in _lineage(key, voices, models) if v.language), None):
            languages[key] = stated
            continue
        unsung = [word for line in _miscounted(key, miscounts) for word in syllables_of(line)]
        languages[key] = language_of(sung[key].scripts() | {script_of(w.text) for w in unsung})
    return languages


def with_models_singers(
    voices: Mapping[str, Voice], sections: Sequence[LaidSection]
) -> dict[str, Voice]:
    """Give each voice that names no singer that of the voice it follows.

    The user surely owns that one.
    """
    models = _models(sections, with_own_words=True)
    cast = {}
    for key, voice in voices.items():
        named = next((each for each in _lineage(key, voices, models) if each.singer), voice)
        cast[key] = voice._replace(singer=named.singer, singer_span=named.singer_span)
    return cast


def _models(sections: Sequence[LaidSection], with_own_words: bool) -> dict[str, str]:
    """The voice that each following voice follows first."""
    return {
        voice: name_key(window.follow.model.text)
        for section in reversed(sections)
        for voice, part in section.parts.items()
        for window in part.windows
        if with_own_words or not part.own_words
    }


def _lineage(key: str, voices: Mapping[str, Voice], models: Mapping[str, str]) -> Iterator[Voice]:
    """The voice, the one that it follows, and so on."""
    seen = set()
    while key in voices and key not in seen:
        seen.add(key)
        yield voices[key]
        key = models.get(key, key)


def japanese_words(
    key: str, language: str, track: Joined, miscounts: Sequence[Miscount]
) -> dict[Line, frozenset[Syllable]]:
    """The syllables of a voice that are sung in Japanese, by their line."""
    words = track.japanese_words(language)
    for line in _miscounted(key, miscounts) if language == "japanese" else ():
        words[line] = frozenset(syllables_of(line))
    return words


def _miscounted(voice: str, miscounts: Sequence[Miscount]) -> set[Line]:
    """The lines of a voice whose last syllables may have reached no note."""
    return {line for miscount in miscounts if miscount.voice == voice for line in miscount.lines}
