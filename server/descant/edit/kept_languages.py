"""Has an edit's new words sung in their own language, and all other words as they were.

A voice that declares no language takes one from all its lyrics, and its singer from that. So a few
words, coming or going, could change a whole track.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from descant.edit.rewording.languages import WantedLanguages
from descant.edit.rewording.places import places_of
from descant.edit.voices import declare_voices
from descant.edit.written_words import kept_syllables, languages_of_new, written_syllables
from descant.language.analysis import Analysis, analyse
from descant.language.outline import USUAL_RULES, DeclaredVoice, value_of
from descant.language.parse.plain_text import name_key
from descant.language.sections import AnalysedSection
from descant.notate.values import in_quotes
from descant.score.model import Note, Voice
from descant.singers.catalogue import Singer
from descant.source.grouping import grouped
from descant.source.text import Edit, apply_edits
from descant.source.wording import first_few, listed

_STATED = re.compile(r"(?i)language\s*[:=：＝]\s*\w+")
_MOST_NAMED = 8
# A voice's name_key, and the index of a syllable among those that are written.
_Sung = tuple[str, int]


def with_languages_kept(
    before: Analysis, text: str, sent: str, cast: Callable[[Voice], Singer], *, within_lines: bool
) -> tuple[str, list[str]]:
    """A changed text with the lines that its languages need, and what to tell the user.

    `sent` is the text that the edit brought: a language that it states is left as it is stated.
    `within_lines` says that the edit replaced some characters, and not whole lines.
    """
    after = analyse(text)
    if after.refusal or _as_sung(before) == _as_sung(after) or _restates_language(before, after):
        return text, []
    if within_lines:
        is_stated = _STATED.findall(before.index.text) != _STATED.findall(text)
    else:
        is_stated = bool(_STATED.search(sent))
    unchanged = {before.text_of(section.extent) for section in before.sections}
    stating = {
        number
        for number, section in enumerate(after.sections)
        if is_stated and (own := after.text_of(section.extent)) not in unchanged
        if within_lines or _STATED.search(own)
    }
    keeper = _Keeper(before, after, stating, within_lines)
    keeper.keep_voices_languages()
    keeper.state_words_languages()
    if all(old.voice.singer == new.voice.singer for old, new in _declarations(before, after)):
        keeper.keep_singers(cast)
    return keeper.song.index.text, [*_lines_added(after, keeper.song), *keeper.notices(cast)]


def _as_sung(analysis: Analysis) -> list[object]:
    return [
        (voice.language, voice.singer, [(at.lyric, at.options.language) for at in voice.notes])
        for voice in analysis.score.voices
    ]


def _declarations(before: Analysis, after: Analysis) -> list[tuple[DeclaredVoice, DeclaredVoice]]:
    """Each voice that the song had and still has, as it was declared and as it is."""
    old, new = before.outline.voices, after.outline.voices
    return [(old[key], new[key]) for key in old if key in new]


def _restates_language(before: Analysis, after: Analysis) -> bool:
    """Whether the edit itself changes the language of the song, or of a voice that it had.

    A `voice` line that is sent for a new singer or option, and names no language, does not.
    """
    had, has = (value_of(each.outline.opening.settings, "language") for each in (before, after))
    return had != has or any(
        old.rules != new.rules
        or (
            old.voice.language != new.voice.language
            and (new.voice.language or _words_on(new) <= _words_on(old))
        )
        for old, new in _declarations(before, after)
    )


def _words_on(declared: DeclaredVoice) -> set[str]:
    return set(declared.line.plain.text.split()) if declared.line else set()


def _voices(analysis: Analysis) -> dict[str, Voice]:
    return {name_key(voice.name): voice for voice in analysis.score.voices}


def _notes_singing(analysis: Analysis) -> dict[_Sung, list[tuple[Note, str]]]:
    """The notes on which each voice sings each written syllable, with their languages."""
    indexes = {each.offset: at for at, each in enumerate(written_syllables(analysis))}
    found: dict[_Sung, list[tuple[Note, str]]] = {}
    for key, voice in _voices(analysis).items():
        for note in voice.notes:
            if note.lyric_span and (at := indexes.get(note.lyric_span.start)) is not None:
                language = note.options.language or voice.language
                found.setdefault((key, at), []).append((note, language))
    return found


class _Keeper:
    """Adds to a changed song, step by step. No step adds or removes a syllable."""

    def __init__(
        self, before: Analysis, after: Analysis, stating: set[int], within_lines: bool
    ) -> None:
        """`stating` has the numbers of the sections whose languages the edit itself states."""
        self.song, self._old_voices = after, _voices(before)
        written = written_syllables(after)
        self._kept = kept_syllables(written_syllables(before), written, within_lines=within_lines)
        had, has = _notes_singing(before), _notes_singing(after)
        self._had_words = {key for key, _ in had}
        # The voices that still sing some of their old words.
        self._going_on = {key for key, at in has if (key, self._kept.get(at)) in had}
        numbers = {section: number for number, section in enumerate(after.sections)}
        # The languages in which each syllable may be sung. A copy can give an old one a second.
        self._wanted: dict[_Sung, Sequence[str]] = {}
        by_section = grouped(has, lambda at: (at[0], after.section_at(written[at[1]].offset)))
        for (key, section), sung in by_section.items():
            if numbers[section] in stating:
                continue
            for _, at in sung:
                if old := had.get((key, self._kept.get(at, -1))):
                    self._wanted[key, at] = [language for _, language in old]
            new = {at: written[at] for _, at in sorted(sung) if at not in self._kept}
            if new and after.outline.voices[key].rules == USUAL_RULES:
                for at, language in languages_of_new(new, self._usual(key, section)).items():
                    # A copy that states a language of its own keeps to it.
                    copies = {after.section_of(note) for note, _ in has[key, at]} - {section}
                    stated = [value_of(each.written.settings, "language") for each in copies]
                    self._wanted[key, at] = [language, *filter(None, stated)]

    def _usual(self, key: str, section: AnalysedSection) -> str:
        voices = self._old_voices if key in self._had_words else _voices(self.song)
        return str(value_of(section.settings, "language", voices[key].language))

    def _apply(self, edits: Sequence[Edit]) -> None:
        if edits:
            self.song = analyse(apply_edits(self.song.index.text, edits)).require_read()

    def _declare(self, wrong: Callable[[str, Voice], str]) -> None:
        """Add to voices' lines what `wrong` gives. One at a time, as others may follow that one."""
        for key in list(self.song.outline.voices):
            if (voice := _voices(self.song).get(key)) and (words := wrong(key, voice)):
                self._apply(declare_voices(self.song, {voice.name: words}))

    def keep_voices_languages(self) -> None:
        """A voice that has only new words takes their language, and any other keeps its own."""
        of_words = grouped(self._wanted, lambda sung: sung[0])

        def wrong(key: str, voice: Voice) -> str:
            outline = self.song.outline
            if key in self._going_on:
                language = self._old_voices[key].language
            elif key in of_words and "language" not in outline.opening.settings:
                [(language, _)] = Counter(self._wanted[at][0] for at in of_words[key]).most_common(
                    1
                )
            else:
                return ""
            is_right = outline.voices[key].voice.language or language == voice.language
            return "" if is_right else language

        self._declare(wrong)

    def _sections_astray(self) -> list[AnalysedSection]:
        """Those that sing a syllable in another language than is wanted."""
        astray = {
            self.song.section_of(note)
            for sung, notes in _notes_singing(self.song).items()
            for note, language in notes
            if language not in self._wanted.get(sung, [language])
        }
        return [section for section in self.song.sections if section in astray]

    def state_words_languages(self) -> None:
        astray = self._sections_astray()
        if not astray:
            return
        indexes = {each.offset: at for at, each in enumerate(written_syllables(self.song))}
        places = places_of(self.song)
        here = [place for own in places.values() for place in own if place.section in astray]
        pieces = {
            place: place.piece._replace(language=wanted[0])
            for place in here
            if place.piece and (span := place.laid.syllable_span)
            if (wanted := self._wanted.get((place.voice, indexes.get(span.start, -1))))
        }
        languages = WantedLanguages(self.song, places, pieces, is_whole=False)
        # A section's setting would also reach a voice that has no words there to mark.
        parts = grouped(here, lambda place: (place.voice, place.section)).values()
        if all(any(place.piece for place in part) for part in parts):
            self._apply(languages.for_sections(self.song))
        self._apply(languages.for_words(self.song, places_of(self.song)))

    def keep_singers(self, cast: Callable[[Voice], Singer]) -> None:
        def wrong(key: str, voice: Voice) -> str:
            if key not in self._going_on or self.song.outline.voices[key].voice.singer:
                return ""
            singer = cast(self._old_voices[key]).name
            return in_quotes(singer) if singer != cast(voice).name else ""

        self._declare(wrong)

    def notices(self, cast: Callable[[Voice], Singer]) -> Iterator[str]:
        """What reading the result back shows."""
        new: dict[str, dict[str, None]] = {}
        for (key, at), notes in _notes_singing(self.song).items():
            if at not in self._kept:
                new.setdefault(key, {}).update((language, None) for _, language in notes)
        for key, voice in _voices(self.song).items():
            singer, old = cast(voice), self._old_voices.get(key)
            if old and key not in self._going_on and old.language != voice.language:
                yield (
                    f"{voice.name} has no other words, so it is now in {voice.language.title()}, "
                    f"sung by {singer.name}."
                )
            yield from _on_new_words(voice, singer, new.get(key, {}))
        if astray := self._sections_astray():
            names = listed([f"[{each.written.name}]" for each in astray[:_MOST_NAMED]])
            yield (
                f"Some words in {names} may be sung in the wrong language. "
                "Mark them, as in `word{language=english}`."
            )


def _on_new_words(voice: Voice, singer: Singer, languages: Mapping[str, None]) -> Iterator[str]:
    if languages.keys() - {voice.language}:
        names = listed([language.title() for language in languages])
        yield f"{voice.name} is in {voice.language.title()}, and its new words are in {names}."
    if lacking := [language.title() for language in languages if not singer.sings(language)]:
        yield (
            f"Warning: {singer.name} can't sing {listed(lacking, 'or')}. "
            f"A full AI singer can: name one on the line `voice {voice.name}:`."
        )


def _lines_added(before: Analysis, after: Analysis) -> Iterator[str]:
    if after is before:
        return
    had = Counter((before.section_at(at.offset).written.name, at.typed) for at in before.lines)
    rows = []
    for line in after.lines:
        place = after.section_at(line.offset).written.name, line.typed
        had[place] -= 1
        if had[place] < 0:
            number = after.index.locate(line.offset)[0] + 1
            rows.append(f"`{line.typed.strip()[:200]}` (line {number})")
    yield (
        "So that each word has its own language and each voice its singer, these lines were added "
        f"or marked: {first_few(rows, _MOST_NAMED)}."
    )
