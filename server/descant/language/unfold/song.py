"""Plays the sections in order, into a score."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from descant.language.outline import Outline, Reading, Stated, WrittenSection, undeclared, value_of
from descant.language.parse.document import Document
from descant.language.parse.plain_text import name_key
from descant.language.unfold import curves
from descant.language.unfold.binding import Binder
from descant.language.unfold.excepted_song import with_exceptions
from descant.language.unfold.following import Backing
from descant.language.unfold.languages import japanese_words, languages_of, with_models_singers
from descant.language.unfold.laying import LaidSection, lay_sections
from descant.language.unfold.miscount import report_miscounts
from descant.language.unfold.outlining import read_outline
from descant.language.unfold.phrases import Phrases
from descant.language.unfold.scope import Work
from descant.language.unfold.steps import Steps
from descant.language.unfold.tempo import tempo_map
from descant.language.unfold.tracks import Turn
from descant.language.unfold.words import warn_of_wordless_notes
from descant.score.model import Band, ChordChange, Point, Score, Section, Voice
from descant.score.parameters import parameter_of
from descant.score.sums import minus, plus
from descant.score.time import ZERO, Bars, Fraction, Meter
from descant.source import limits
from descant.source.diagnostics import Diagnostic, Report
from descant.source.text import Span


class _Playing(NamedTuple):
    section: LaidSection
    first_bar: int
    start: Fraction
    transposition: int


class SectionFrame(NamedTuple):
    """What a section's place in the song decides about it."""

    reading: Reading
    transposition: int
    # The beat on which it is first played, and its length in bars.
    start: Fraction
    length: int


class Unfolded(NamedTuple):
    """All that unfolding a document finds."""

    score: Score
    diagnostics: Sequence[Diagnostic]
    # The song's opening and each heading, with the warnings turned off under it.
    ignored: Sequence[tuple[Span, frozenset[str]]]
    # For the opening and each heading too.
    frames: Sequence[SectionFrame]
    # None and empty where their spans are not the text's own, as when work is reused.
    outline: Outline | None = None
    laid: Sequence[LaidSection] = ()


def unfold(document: Document, title: str, hints: bool, steps: Steps) -> Unfolded:
    """Lay the sections, play them in order, and join each voice's notes."""
    report = Report()
    outline = read_outline(document, report)
    items = limits.Allowance(steps.most_items, limits.TOO_MANY_ITEMS)
    work = Work(report, Phrases(outline, report), items)
    binder = Binder()
    song = outline.opening.settings
    sections = lay_sections(outline, work, binder, steps)
    playings, meters = _play_in_order(sections, song)
    chords = [change for playing in playings for change in _chords_of(playing)]

    first_downbeat = playings[0].start if playings else ZERO
    tempos = [(first_downbeat, song["tempo"])] if "tempo" in song else []
    tempos += [
        (playing.start, playing.section.settings["tempo"])
        for playing in playings
        if "tempo" in playing.section.settings
    ]
    played = [_as_played(playing, song) for playing in playings if playing.section.length]
    end = played[-1].end if played else ZERO
    score = Score(
        title=value_of(song, "title", title),
        voices=_sing(outline, sections, playings, chords, end, binder, steps, hints, report),
        sections=played,
        chords=chords,
        tempos=tempo_map(tempos, first_downbeat, work.items),
        meters=meters,
        band=Band(*(value_of(song, name) for name in Band._fields)),
        audio=outline.audio,
        pickups=[
            (voice, playing.first_bar, length)
            for playing in playings
            for voice, length in _pickups_in(playing.section)
        ],
        has_exceptions=outline.has_exceptions,
    )
    everywhere = frozenset(outline.opening.ignored)
    ignored = [
        (each.span, everywhere | each.ignored) for each in (outline.opening, *outline.headed)
    ]
    frames = _frames(outline, playings)
    return Unfolded(score, report.diagnostics(), ignored, frames, outline, sections)


def _frames(outline: Outline, playings: Sequence[_Playing]) -> list[SectionFrame]:
    song, frames = outline.opening.settings, {}
    if not outline.opens_with_music:
        whole_song = value_of(song, "transpose", 0)
        frames[outline.opening] = SectionFrame(Reading().under(song), whole_song, ZERO, 0)
    for section, _, start, transposition in playings:
        if section.written not in frames:
            reading = section.scope.reading
            frames[section.written] = SectionFrame(reading, transposition, start, section.length)
    return list(frames.values())


def _chords_of(playing: _Playing) -> Sequence[ChordChange]:
    section, _, start, shift = playing
    if not section.chords or not (start or shift):
        return section.chords
    return [
        ChordChange(plus(start, onset), duration, chord and chord.transposed(shift), span)
        for onset, duration, chord, span in section.chords
    ]


def _play_in_order(
    sections: Sequence[LaidSection], song: Mapping[str, Stated]
) -> tuple[list[_Playing], list[tuple[int, Meter]]]:
    playings = []
    meters: list[tuple[int, Meter]] = []
    bar, start, earliest = 0, ZERO, ZERO
    earliest_span = Span(0, 0)
    for section in sections:
        transposition = value_of(song, "transpose", 0) + value_of(section.settings, "transpose", 0)
        for first in (part.notes[0] for part in section.parts.values() if part.notes):
            if start + first.onset < earliest:
                earliest, earliest_span = start + first.onset, first.span
        for _ in range(section.written.times if section.length else 1):
            playings.append(_Playing(section, bar, start, transposition))
            for offset, meter in enumerate(section.scope.reading.meter[: section.length]):
                if not meters or meters[-1][1] != meter:
                    meters.append((bar + offset, meter))
            bar += section.length
            start = plus(start, section.scope.bars.start(section.length))
    meters = meters or [(0, Reading().under(song).meter[0])]

    # Empty bars go first for a pickup into the first section.
    lead_in = -Bars(meters).at(earliest)
    if bar + lead_in > limits.MAX_BARS:
        raise limits.LimitExceeded(limits.TOO_MANY_BARS, earliest_span)
    if not lead_in:
        return playings, meters
    shift = lead_in * meters[0][1].length
    return (
        [
            playing._replace(first_bar=playing.first_bar + lead_in, start=playing.start + shift)
            for playing in playings
        ],
        [(first and first + lead_in, meter) for first, meter in meters],
    )


def _as_played(playing: _Playing, song: Mapping[str, Stated]) -> Section:
    section = playing.section
    settings = {**song, **section.settings}
    return Section(
        name=section.written.name,
        first_bar=playing.first_bar,
        bars=section.length,
        start=playing.start,
        end=plus(playing.start, section.scope.bars.start(section.length)),
        key=section.scope.reading.key.transposed(playing.transposition),
        swing=section.scope.reading.swing,
        feel=value_of(settings, "feel"),
        fills=value_of(settings, "fills", True),
        span=section.written.span,
        copy_of=_original(section.written).name if section.written.source else None,
        states_swing=section.scope.reading.states_swing,
    )


def _pickups_in(section: LaidSection) -> list[tuple[str, Fraction]]:
    """A voice that follows another from the section's start has that one's pickup."""
    lengths: dict[str, Fraction] = {}

    def length_of(voice: str) -> Fraction:
        if voice not in lengths and (part := section.parts.get(voice)):
            # Set first, since voices may wrongly follow one another in a circle.
            lengths[voice] = ZERO
            if part.notes and part.notes[0].onset.numerator < 0:
                lengths[voice] = -part.notes[0].onset
            elif part.windows and part.windows[0].start is None:
                lengths[voice] = length_of(name_key(part.windows[0].follow.model.text))
        return lengths.get(voice, ZERO)

    return [(voice, length) for voice in section.parts if (length := length_of(voice))]


def _original(written: WrittenSection) -> WrittenSection:
    while written.source:
        written = written.source
    return written


def _backing(chords: Sequence[ChordChange], playings: Sequence[_Playing], place: int) -> Backing:
    section, _, start, transposition = playings[place]
    first = place
    if any(part.windows for part in section.parts.values()):
        onsets = [part.notes[0].onset for part in section.parts.values() if part.notes]
        while first and playings[first].start > start + min(onsets, default=ZERO):
            first -= 1
    charts = [
        (each.section.chords, minus(each.start, start), each.transposition)
        for each in playings[first : place + 1]
    ]
    return Backing(chords, start, transposition, charts)


def _sing(
    outline: Outline,
    sections: Sequence[LaidSection],
    playings: Sequence[_Playing],
    chords: Sequence[ChordChange],
    end: Fraction,
    binder: Binder,
    steps: Steps,
    hints: bool,
    report: Report,
) -> list[Voice]:
    declared = outline.voices or {"lead": undeclared("lead", Span(0, 0))}
    voices = {key: each.voice for key, each in declared.items()}
    turns: dict[str, list[Turn]] = {key: [] for key in voices}
    drawn: dict[str, dict[str, list[Point]]] = {key: {} for key in voices}
    sung = [
        steps.sung(section.scope, binder, section.parts, _backing(chords, playings, place), voices)
        for place, section in enumerate(playing.section for playing in playings)
    ]
    if outline.has_exceptions:
        sung = with_exceptions([(each.section, each.start) for each in playings], sung, steps)
    for (section, _, start, transposition), parts in zip(playings, sung, strict=True):
        for key, notes in parts.items():
            turns[key].append(Turn(section.scope, notes, start, transposition))
        for (key, name), strokes in section.curves.items():
            for stroke in strokes:
                moved = [Point(start + beat, value) for beat, value in stroke]
                curves.paint(drawn[key].setdefault(name, []), moved, parameter_of(name).default)

    tracks = {key: steps.joined(turns[key], report) for key in voices}
    for key, language in languages_of(voices, tracks, sections, binder.miscounts).items():
        for line, words in japanese_words(key, language, tracks[key], binder.miscounts).items():
            steps.check_japanese(line, words, hints, report)
        warn_of_wordless_notes(tracks[key].laid_notes, voices[key].name, report)
        voices[key] = voices[key]._replace(
            language=language,
            notes=tracks[key].notes(language, declared[key].defaults, report),
            curves={name: curves.tidied(points, end) for name, points in drawn[key].items()},
        )
    report_miscounts(binder.miscounts, voices)
    return list(with_models_singers(voices, sections).values())
