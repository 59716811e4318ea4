"""Writes imported music as a whole song."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from descant.notate import header
from descant.notate.chart import chart_of, tidy_chords
from descant.notate.copies import SectionMusic
from descant.notate.form import foremost_first, form_of
from descant.notate.keys import key_of
from descant.notate.line_breaks import VoicePassage
from descant.notate.mark_rows import MarkWriter
from descant.notate.marks import SWING, SongMarks
from descant.notate.moved_marks import marks_between_words
from descant.notate.phrases import Phrasing
from descant.notate.proof import Misread, Unwritable, proven
from descant.notate.rows import rows_text, setting
from descant.notate.section_languages import state_languages
from descant.notate.section_starts import marks_by_bar
from descant.notate.sections import SectionWriter
from descant.notate.tempo_and_meter import meters_in, writable_meters, writable_tempos
from descant.notate.trials import TrialText, shortest_proven
from descant.notate.units import UnitCosts
from descant.notate.values import exact_number, free_text, short_float
from descant.notate.voices import TextVoice, voices_of
from descant.notate.word_marks import with_word_marks
from descant.score.imported import ImportedMusic, ImportedTrack
from descant.score.time import COMMON_TIME, ONE, Bars, Clock, Tempo
from descant.source import limits


class NotatedVoice(NamedTuple):
    # Several voices have one part where its notes overlap.
    part: ImportedTrack
    # The origin of each of the voice's compiled notes, in order.
    origins: Sequence[Any]


class Notated(NamedTuple):
    text: str
    # By name, in the order of the `voice` lines.
    voices: Mapping[str, NotatedVoice]
    # The importer's own, and then what the text could not hold.
    remarks: Sequence[str]
    # The origin of each `audio:` line, in order.
    audio: Sequence[Any] = ()


def notate(
    imported: ImportedMusic, *, exact: bool = False, mends_gaps: bool = False, plain: bool = False
) -> Notated:
    """Write music as a text, which is read back first: any difference raises DescantError.

    `exact` keeps each note's blicks and tuning. Otherwise the rhythm is the readable one.
    `mends_gaps` gives a lyric to each `+` or `-` after a rest. A project's own are kept, so that
    its text builds back to it. A `plain` text has only exact copies and followers, and no `&`.
    """
    try:
        return _notated(imported, exact, mends_gaps, plain, marks_words=True)
    except Misread:
        # A copy's words may happen to come out even with their marks sung, and are then read so.
        return _notated(imported, exact, mends_gaps, plain, marks_words=False)


def _notated(
    imported: ImportedMusic, exact: bool, mends_gaps: bool, plain: bool, *, marks_words: bool
) -> Notated:
    """`marks_words` puts languages and phonemes on words, and not on notes."""
    remarks = list(imported.remarks)
    bars = writable_meters(imported.meters, remarks)
    tempos = writable_tempos(imported.tempos, remarks)
    voices = voices_of(imported.parts, bars, exact, mends_gaps, remarks)
    if marks_words:
        voices = [with_word_marks(voice) for voice in voices]
    # A project's rhythm is written as it is, so that an edit of the text moves no other note.
    finds_swing = not exact and all(part.shows_tuning for part in imported.parts)
    left_out: list[str] = []
    while True:
        marks = SongMarks(
            imported, voices, bars, tempos, finds_swing=finds_swing, left_out=left_out
        )
        try:
            return _written(imported, marks, tempos, exact, plain, [*remarks])
        except Unwritable as problem:
            # No song is refused for its marks.
            if isinstance(problem, Misread) or not (kind := marks.kind_to_blame(problem.kind)):
                raise
            left_out.append(kind)
            if kind != SWING or imported.swing:
                remarks.append(f"The text leaves out the {kind}, since {problem.why}.")


def _written(
    imported: ImportedMusic,
    song_marks: SongMarks,
    tempos: Sequence[Tempo],
    exact: bool,
    plain: bool,
    remarks: list[str],
) -> Notated:
    voices, bars = song_marks.voices, song_marks.bars
    sections, imported = _sections(imported, voices, bars, song_marks.swing_bars, remarks)
    key = imported.key or key_of(sections, voices)
    unit = UnitCosts((voice.notes for voice in voices), bars).best()
    is_bare = all(mark.bar for mark in imported.sections) and not song_marks.holds_first_bar
    if _is_lead_in(sections, tempos, bars) and is_bare:
        del sections[0]

    rows = [setting("title", free_text(imported.title))] if imported.title else []
    rows += [setting("key", key.symbol), setting("tempo", short_float(tempos[0].bpm))]
    if bars.meter(0) != COMMON_TIME:
        rows.append(setting("meter", bars.meter(0)))
    if unit != ONE:
        rows.append(setting("unit", exact_number(unit)))
    rows += song_marks.opening_rows(sections[0].first)
    rows += [header.voice_row(voice, remarks) for voice in voices]
    audio = [(row, each) for each in imported.audio if (row := header.audio_row(each, remarks))]
    rows += [row for row, _ in audio]
    rows += header.ignore_rows(voices, len(audio), Clock(tempos), remarks)

    marks = marks_by_bar(imported.sections, sections[-1].stop)
    # One for each text that is tried. The last is the one that is proven.
    trials: list[MarkWriter] = []

    def write(is_plain: Callable[[int], bool]) -> TrialText:
        trials.append(MarkWriter(song_marks, sections[0].first))
        writer = SectionWriter(
            bars,
            tempos,
            key,
            unit,
            marks,
            imported.key is not None,
            trials[-1],
            is_plain=lambda bar: plain or is_plain(bar),
        )
        texts = writer.write([section.unwritten() for section in sections])
        return TrialText(
            rows_text(rows), list(zip(writer.firsts, texts, strict=True)), writer.shortened
        )

    return Notated(
        shortest_proven(write, lambda analysis: proven(analysis, trials[-1], tempos, bars, exact)),
        {v.name: NotatedVoice(v.part, [note.played.origin for note in v.notes]) for v in voices},
        list(dict.fromkeys([*remarks, *trials[-1].remarks])),
        [each.origin for _, each in audio],
    )


def _sections(
    imported: ImportedMusic,
    voices: Sequence[TextVoice],
    bars: Bars,
    changes: Sequence[int],
    remarks: list[str],
) -> tuple[list[SectionMusic], ImportedMusic]:
    """Divide the music into sections, which must start at the bars where a setting `changes`.

    The music is returned too, with its marks where they now stand. What exceeds a song's
    limits is refused.
    """
    chords = tidy_chords(imported.chords)
    last_beat, last_chord = chords[-1]
    last_meter_bar, _ = bars.changes[-1]
    total = max(
        last_meter_bar + 1,
        bars.at(last_beat) + 1 if last_chord else bars.needed(last_beat),
        *(bars.needed(voice.notes[-1].end) for voice in voices if voice.notes),
        *(mark.bar + 1 for mark in imported.sections),
    )
    if total > limits.MAX_BARS:
        raise Unwritable(f"it lasts more than {limits.MAX_BARS:,} bars, the limit")
    if len(voices) > limits.MAX_VOICES:
        raise Unwritable(f"it needs more than {limits.MAX_VOICES} voices, the limit")
    phrasings = [Phrasing(voice, bars) for voice in voices if voice.notes]
    marks = marks_between_words(imported, foremost_first(phrasings), bars, total, remarks)
    imported = imported._replace(sections=marks)
    form = form_of(imported, phrasings, bars, total, changes)
    languages = state_languages(phrasings, [*(each.first for each in form), total])
    sections = []
    for first, stop, name, tune in form:
        passages = [VoicePassage(phrasing, bars, first, stop) for phrasing in phrasings]
        singing = {passage.voice.name: passage for passage in passages if passage}
        meters, chart = meters_in(bars, first, stop), chart_of(chords, bars, first, stop)
        section = SectionMusic(first, stop, singing, meters, chart, name, tune)
        section.language = languages.get(first)
        sections.append(section)
    return sections, imported


def _is_lead_in(sections: Sequence[SectionMusic], tempos: Sequence[Tempo], bars: Bars) -> bool:
    """Whether the first section is just the bar that the next one's pickup adds by itself."""
    first = sections[0]
    if len(sections) == 1 or first.stop != 1 or first.passages or first.chart:
        return False
    downbeat = bars.start(1)
    picks_up = any(passage.own[0].onset < downbeat for passage in sections[1].passages.values())
    is_steady = len(tempos) == 1 or tempos[1].beat > downbeat
    return picks_up and is_steady and bars.meter(0) == bars.meter(1)
