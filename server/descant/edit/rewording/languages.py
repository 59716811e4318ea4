"""States the languages of new words, and keeps those of the words that stay.

Each step is for what the one before leaves: a voice's language, a section's, and a word's.
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping

from descant.edit.options import with_option, with_options
from descant.edit.rewording.places import NewWords, Places, WordPlace
from descant.edit.settings import state_settings
from descant.edit.voices import declare_voices
from descant.language.analysis import Analysis
from descant.language.option_values import removal_of, states
from descant.language.outline import USUAL_RULES, value_of
from descant.language.parse import syntax
from descant.language.parse.nodes import full_end, syllables_of, voice_key
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line, Syllable, SyllableKind
from descant.language.sections import AnalysedSection
from descant.lyrics.scripts import language_in_voice, language_of_latin, script_of
from descant.score.model import NO_WORDS
from descant.source.grouping import grouped, rows_while
from descant.source.text import Edit

_OF_OLD_WORDS = ("latin", "verbatim")


class WantedLanguages:
    """The languages that a song's voices are to be sung in once some places have new words."""

    def __init__(self, before: Analysis, places: Places, new: NewWords, is_whole: bool) -> None:
        """With `is_whole`, a voice whose words are mostly new takes their language."""
        old = {name_key(voice.name): voice.language for voice in before.score.voices}
        numbers = {section: number for number, section in enumerate(before.sections)}

        def language_of(place: WordPlace) -> str:
            if place in new:
                return new[place].language
            if place.has_models_words or place.letters in ("", NO_WORDS) or place.is_breath:
                return ""
            return str(value_of(place.section.settings, "language", old[place.voice]))

        self._of_voices = dict(old)
        self._of_sections: dict[int, dict[str, str]] = {}
        for voice, own in places.items():
            if is_whole and not new.keys().isdisjoint(own):
                self._of_voices[voice] = _commonest(map(language_of, own)) or old[voice]
            for section, here in grouped(own, lambda place: place.section).items():
                if language := _commonest(map(language_of, here)):
                    self._of_sections.setdefault(numbers[section], {})[voice] = language
        # A voice that only follows is sung as its model is.
        self._followers = set()
        for voice, own in places.items():
            if all(place.has_models_words for place in own):
                model = voice_key(own[0].laid.line) or voice
                self._followers.add(voice)
                if self._of_voices[model] != old[model]:
                    self._of_voices[voice] = self._of_voices[model]
        self._all_new = {
            voice
            for voice, own in places.items()
            if any(at in new or at.has_models_words for at in own) and bool(new)
            if all(at in new or not language_of(at) for at in own)
            if voice not in self._followers or self._of_voices[voice] != old[voice]
        }
        self._of_new = {(place.voice, place.onset): piece.language for place, piece in new.items()}
        reworded = {(place.laid.syllable_span, place.onset) for place in new}
        self._of_old = {
            (voice, place.onset): _sung_in(before, place)
            for voice, own in places.items()
            for place in own
            if place not in new and place.letters not in ("", NO_WORDS) and not place.is_breath
            if not place.has_models_words or (place.laid.syllable_span, place.onset) not in reworded
        }

    def for_voices(self, analysis: Analysis) -> list[Edit]:
        declared, opening = analysis.outline.voices, analysis.sections[0]
        wrong = {
            key: wanted
            for voice in analysis.score.voices
            if (wanted := self._of_voices[key := name_key(voice.name)]) != voice.language
        }
        edits = [
            _restated(line, declared[key].voice.language, wanted)
            for key, wanted in wrong.items()
            if (line := declared[key].line) and declared[key].voice.language
        ]
        # These options say how the old words are read.
        edits += [
            _without_space_before(line, removal_of(line, part, _OF_OLD_WORDS))
            for key in self._all_new
            if (line := declared[key].line) and declared[key].rules != USUAL_RULES
            for part in getattr(line.statement, "parts", ())
            if isinstance(part, syntax.Options)
        ]
        unstated = {
            declared[key].voice.name: wanted
            for key, wanted in wrong.items()
            if not declared[key].voice.language and key not in self._followers
        }
        languages = set(self._of_voices.values())
        if unstated and len(languages) == 1 and "language" in opening.written.settings:
            return edits + state_settings(analysis, opening, {"language": languages.pop()})
        return edits + (declare_voices(analysis, unstated) if unstated else [])

    def for_sections(self, analysis: Analysis) -> list[Edit]:
        of_voices = {name_key(voice.name): voice.language for voice in analysis.score.voices}
        stated: dict[AnalysedSection | None, str] = {None: ""}
        edits = []
        for number, section in enumerate(analysis.sections[1:], 1):
            own, copied = value_of(section.written.settings, "language", ""), stated[section.source]
            wanted = self._of_sections.get(number, {})
            choices = (own, "", *wanted.values())
            # Where the voices differ, the setting must suit those that can't mark their words.
            setting = max(
                choices,
                key=lambda at: sum((at or copied or of_voices[v]) == wanted[v] for v in wanted),
            )
            stated[section] = setting or copied
            if setting != own:
                edits += state_settings(analysis, section, {"language": setting})
        return edits

    def for_words(self, analysis: Analysis, places: Places) -> list[Edit]:
        """Mark each word, new or old, that the settings would give the wrong language."""
        # By line, and the column of each syllable.
        wanted: dict[Line, dict[int, str]] = {}
        kept: dict[Line, dict[int, str]] = {}
        # By the offset of a note whose syllable is attached.
        on_notes: dict[int, str] = {}
        for place in (place for own in places.values() for place in own):
            key, line = (place.voice, place.onset), place.laid.words
            if not (place.piece and line):
                continue
            if not isinstance(line.statement, syntax.Lyrics):
                is_on_its_note = isinstance(line.statement, syntax.Tune)
                language = self._of_old.get(key) or (is_on_its_note and self._of_new.get(key))
                if language and language != _sung_in(analysis, place):
                    on_notes[place.laid.span.start] = language
            elif self._of_new.get(key):
                columns = wanted.setdefault(line, {})
                columns |= {each.start: self._of_new[key] for each in place.piece.syllables}
            elif self._of_old.get(key, "") not in ("", _sung_in(analysis, place)):
                columns = kept.setdefault(line, {})
                columns |= {each.start: self._of_old[key] for each in place.piece.syllables}
        edits = [edit for line in wanted for edit in _marks(analysis, line, wanted[line])]
        for start, language in on_notes.items():
            line, note = analysis.written_notes[start]
            edits.append(with_options(line, note, {"language": f"language={language}"}))
        return edits + [edit for line in kept for edit in _marks_to_keep(line, kept[line])]


def _without_space_before(line: Line, edit: Edit) -> Edit:
    """Where an edit takes out all of a `{…}`, take the spaces before it too."""
    start = line.offset + len(line.typed[: edit.span.start - line.offset].rstrip())
    return edit if edit.text else Edit(edit.span._replace(start=start), "")


def _commonest(languages: Iterable[str]) -> str:
    return next((name for name, _ in Counter(filter(None, languages)).most_common(1)), "")


def _sung_in(analysis: Analysis, place: WordPlace) -> str:
    """The language in which a place's syllable is sung."""
    span, (section, time) = place.laid.syllable_span, place.turn
    playing = section.playings[time]
    for voice, note in analysis.notes_singing(span) if span else ():
        if name_key(voice.name) == place.voice and analysis.score.section_of(note) == playing:
            return note.options.language or voice.language
    return ""


def _restated(line: Line, old: str, new: str) -> Edit:
    assert isinstance(line.statement, syntax.VoiceDeclaration)
    words = [part for part in line.statement.parts if isinstance(part, syntax.Word)]
    return Edit(line.span(next(at for at in words if at.text.lower() == old)), new)


def _marks(analysis: Analysis, line: Line, of_lines: Mapping[int, str]) -> Iterator[Edit]:
    """Mark the words of a line that would be sung in another language than their own."""
    for word in _unmarked_words(line, of_lines):
        last = word[-1]
        language = next(of_lines[at.start] for at in reversed(word) if at.start in of_lines)
        text = " ".join(at.text for at in word if not at.is_sign)
        if word[0].kind is SyllableKind.WORD:
            language = language_of_latin(text.split(), language)
        else:
            language = language_in_voice(script_of(text), language)
        sung = analysis.notes_singing(line.span(word[0]))
        if any((note.options.language or voice.language) != language for voice, note in sung):
            yield _marked(line, last, language)


def _marks_to_keep(line: Line, languages: Mapping[int, str]) -> Iterator[Edit]:
    for word in _unmarked_words(line, languages):
        language = next(languages[each.start] for each in word if each.start in languages)
        yield _marked(line, word[-1], language)


def _unmarked_words(line: Line, columns: Container[int]) -> Iterator[list[Syllable]]:
    """The words that have a syllable at one of some columns, and state no language."""
    said = [each for each in syllables_of(line) if each.kind is not SyllableKind.VOWEL_ON]
    for word in rows_while(said, _is_same_word):
        options = word[-1].marks and word[-1].marks.options
        is_meant = any(each.start in columns for each in word)
        if is_meant and not (options and states(options, "language")):
            yield word


def _marked(line: Line, last: Syllable, language: str) -> Edit:
    options = last.marks.options if last.marks else None
    return with_option(line, options, full_end(last), f"language={language}")


def _is_same_word(word: list[Syllable], syllable: Syllable) -> bool:
    """Whether one mark is for both. Among characters it reaches back to the last space."""
    last = word[-1]
    return syllable.continues(last) or (syllable.is_unspaced and last.end == syllable.start)
