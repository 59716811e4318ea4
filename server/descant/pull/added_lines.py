"""Lays out the voices that were added to a song as an import's are: by lines, or with `follow`."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from copy import copy

from descant.edit.lines import aligned, insert_after, last_statement, remove
from descant.language.analysis import Analysis, analyse
from descant.language.parse.nodes import voice_key
from descant.language.parse.plain_text import name_key
from descant.language.sections import AnalysedSection
from descant.notate.copies import SectionMusic, interval_from
from descant.notate.line_breaks import VoicePassage
from descant.notate.partial_follows import following_rows
from descant.notate.phrases import Phrasing
from descant.notate.rows import TextRow, music
from descant.notate.tempo_and_meter import meters_in
from descant.notate.trials import OF_THE_TEXTS_MAKING
from descant.notate.voices import TextVoice, voices_of
from descant.score.breath_timing import without_breaths
from descant.score.imported import ImportedTrack, PlayedNote
from descant.score.model import Note, Score, Voice
from descant.score.swing import STRAIGHT
from descant.source.grouping import grouped
from descant.source.text import Edit, apply_edits

# Each trial reads the whole song.
_MOST_TRIALS = 24
# A section, by its place among those that are played, and a voice's name.
_Part = tuple[int, str]


def laid_out(song: Analysis, added: Sequence[TextVoice]) -> Analysis:
    """The song with its last voices, the `added` ones, in the plainest lines that sing the same.

    Each part takes the first of its forms that is read back unchanged and brings no warning.
    Failing all, it keeps the lines that it has.
    """
    voices = song.score.voices[-len(added) :]
    if any(
        len(without_breaths(v.notes)) != len(a.notes) for v, a in zip(voices, added, strict=True)
    ):
        return song
    writer = _PartWriter(song, added)
    sections = song.played_sections
    forms = {
        (number, voice.name): writer.forms(section, voice.name)
        for number, section in enumerate(sections)
        for voice in added
    }
    chosen = {part: next(each, None) for part, each in forms.items()}
    numbers = {section.written: number for number, section in enumerate(sections)}
    sources = {
        (number, name): [
            (numbers[each], name) for each in sections[number].layers[:-1] if each in numbers
        ]
        for number, name in forms
    }
    wanted, known = _sung(song), _warnings(song)
    for _ in range(_MOST_TRIALS):
        trial = analyse(apply_edits(song.index.text, list(_edits(song, chosen))))
        if len(trial.played_sections) != len(sections):
            break
        sung, warned = _sung(trial), {number for number, _ in _warnings(trial) - known}
        wrong = {part for part in {*sung, *wanted} if sung.get(part) != wanted.get(part)}
        if not (wrong or warned) and trial.ok and _frame(trial.score) == _frame(song.score):
            return trial
        blamed = {number for number, _ in wrong & chosen.keys()}
        unexplained = (warned | {number for number, _ in wrong}) - blamed
        wrong |= {part for part in chosen if part[0] in unexplained}
        open_parts = {part for part in wrong if chosen.get(part) is not None}
        due = [part for part in open_parts if open_parts.isdisjoint(sources.get(part, ()))]
        # A copy that keeps its lines may need its source to keep its own.
        needed = [
            each for part in wrong for each in sources.get(part, ()) if chosen[each] is not None
        ]
        if not (due or needed):
            break
        chosen.update({part: next(forms[part], None) for part in due} or dict.fromkeys(needed))
    return song


def _frame(score: Score) -> object:
    return [(each.start, each.end) for each in score.sections], score.tempos, score.fermatas


def _sung(song: Analysis) -> dict[_Part, list[object]]:
    """All that is heard of each part, in every playing."""
    score, sections = song.score, song.played_sections
    numbers = {each.start: n for n, section in enumerate(sections) for each in section.playings}
    sung = defaultdict(list)
    for voice in score.voices:
        for note in voice.notes:
            start = score.sections[score.section_number_at(note.beat_in_section)].start
            options = note.options._replace(language=note.options.language or voice.language)
            heard: object = note.onset - start, note.duration, note.pitch, note.lyric, options
            sung[numbers.get(start, 0), voice.name].append(heard)
    return sung


def _warnings(song: Analysis) -> Counter[tuple[int, str]]:
    """How often each diagnostic comes in each section."""
    starts = [section.written.span.start for section in song.played_sections]
    return Counter(
        (max(bisect_right(starts, each.primary.span.start) - 1, 0), each.code)
        for each in song.diagnostics
        if each.severity == "error" or each.code in OF_THE_TEXTS_MAKING
    )


def _edits(song: Analysis, chosen: Mapping[_Part, Sequence[TextRow] | None]) -> Iterator[Edit]:
    """Replace the lines of each part for which rows are chosen."""
    for number, parts in grouped(chosen, lambda part: part[0]).items():
        section = song.played_sections[number]
        blocks = {
            name_key(name): rows for _, name in parts if (rows := chosen[number, name]) is not None
        }
        old = [line for line in section.body if voice_key(line) in blocks]
        last = last_statement(section, without=old)
        texts: list[str] = []
        for rows in filter(None, blocks.values()):
            if len(rows) > 1 and (texts or last is not section.written.heading):
                texts.append("")
            texts += aligned([(row.label[:-1], row.body) for row in rows if row.is_music], last)
            texts += [row.label for row in rows if row.label and not row.is_music]
        if texts:
            yield insert_after(song, last, *texts)
        yield from (remove(song, line) for line in old)


class _PartWriter:
    """Writes what an added voice sings in a section, in each form that might serve."""

    def __init__(self, song: Analysis, added: Sequence[TextVoice]) -> None:
        self._song, self._bars = song, song.bars
        built = {voice.name: voice for voice in song.score.voices}
        self._given = {each.name: self._phrasing(each, built[each.name]) for each in added}
        # To be compared, all voices must have their words divided alike, and be swung alike.
        self._heard = {
            name: self._phrasing(lines[0]._replace(name=name), voice)
            for name, voice in built.items()
            if voice.notes
            if len(lines := voices_of([_track_of(voice)], self._bars, True, False, [])) == 1
            if len(lines[0].notes) == len(without_breaths(voice.notes))
        }

    def _phrasing(self, voice: TextVoice, built: Voice) -> Phrasing:
        """A voice's phrasing, with each note in the section that the song has it in."""
        phrasing, score = Phrasing(voice, self._bars), self._song.score

        def in_its_section(bar: int, note: Note) -> int:
            section = score.sections[score.section_number_at(note.beat_in_section)]
            return min(max(bar, section.first_bar), self._bars.needed(section.end) - 1)

        phrasing.note_bars = list(
            map(in_its_section, phrasing.note_bars, without_breaths(built.notes))
        )
        return phrasing

    def _passage(self, phrasing: Phrasing, section: AnalysedSection) -> VoicePassage:
        """What a voice sings in a section's first playing, before any transposition."""
        if semitones := section.transposition:
            phrasing = copy(phrasing)
            phrasing.notes = [n._replace(pitch=n.pitch - semitones) for n in phrasing.notes]
        first = self._bars.at(section.start)
        return VoicePassage(phrasing, self._bars, first, first + section.length)

    def forms(self, section: AnalysedSection, name: str) -> Iterator[list[TextRow]]:
        """The rows that a voice might have in a section, the shortest first."""
        passage = self._passage(self._given[name], section)
        source = section.source and self._passage(self._given[name], section.source)
        if source or not passage:
            yield []
        if not passage:
            yield [music(name, "r")]
            return
        if not all(0 <= note.pitch <= 127 for note in passage.sounding):
            return
        key, unit = section.reading.key, section.reading.unit
        lines = list(passage.lines(key, unit, from_the_top=bool(source)))
        has_words = passage.voice.has_words
        words = [passage.lyrics(line.syllables) if has_words else "" for line in lines]
        follows = self._following(section, name)
        if follows and not (source and "@" in follows[0].label):
            yield follows
        if source and has_words and len(source.own) == len(passage.own):
            yield [music(f"{name} lyrics", each) for each in words if each]
        rows = []
        for line, lyrics in zip(lines, words, strict=True):
            rows.append(music(f"{name}@{line.at}" if line.at else name, line.items))
            rows += [music(f"{name} lyrics", lyrics)] if lyrics else []
        yield rows
        # Where the playings of an `x2` differ.
        own = (line for line in section.written.exceptions if voice_key(line) == name_key(name))
        if exceptions := [TextRow(line.typed.strip()) for line in own]:
            yield rows + exceptions

    def _following(self, section: AnalysedSection, name: str) -> list[TextRow] | None:
        """The rows with which a voice follows those before it, wholly or in part."""
        if name not in self._heard:
            return None
        names = list(self._heard)
        passages = {
            each: passage
            for each in names[: names.index(name) + 1]
            if (passage := self._passage(self._heard[each], section))
        }
        models = [each for each in passages if each != name and passages[each].own]
        key, bars = section.reading.key, self._bars
        if name not in passages or not passages[name].own:
            return None
        for model in models:
            if interval := interval_from(passages[model], passages[name], key):
                return [music(name, f"follow {model} {interval}")]
        first = bars.at(section.start)
        stop = first + section.length
        whole = SectionMusic(first, stop, passages, meters_in(bars, first, stop), [])
        whole.key, whole.unit = key, section.reading.unit
        rows = following_rows(whole, name, models, bars, label=f"{name} lyrics", may_except=False)
        # Any notes among these rows would be written as they are swung.
        has_notes = any(row.body and not row.body.startswith("follow ") for row in rows or ())
        return None if has_notes and section.reading.swing != STRAIGHT else rows


def _track_of(voice: Voice) -> ImportedTrack:
    """A built voice's notes and words as those of a file."""
    sung = without_breaths(voice.notes)
    notes = [PlayedNote(note.onset, note.end, note.pitch, note.lyric) for note in sung]
    return ImportedTrack(voice.name, notes, language=voice.language)
