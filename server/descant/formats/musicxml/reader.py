"""Reads a MusicXML score, by the steps that this package lists."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from descant.formats.importing.input_file import InputFile
from descant.formats.musicxml.document import open_score, parts_of, title_of
from descant.formats.musicxml.lines import SingerLine, lines_of
from descant.formats.musicxml.measures import read_parts
from descant.formats.musicxml.parts import sung_parts
from descant.formats.musicxml.played_marks import with_marks
from descant.formats.musicxml.route import VersePlan, plan_of, report_route
from descant.formats.musicxml.shared_words import share_words
from descant.formats.musicxml.source_words import printed_words
from descant.formats.musicxml.timeline import (
    chords_of,
    keys_of,
    sections_of,
    tempos_of,
    timeline_of,
)
from descant.formats.musicxml.tracks import voices_of
from descant.formats.musicxml.translations import settle_translations
from descant.formats.musicxml.underlay import underlay
from descant.score.imported import ChordMark, ImportedMusic
from descant.score.time import Bars
from descant.source import limits
from descant.source.diagnostics import DescantError


def read(file: InputFile) -> ImportedMusic:
    return music_of(open_score(file), file)


def music_of(root: Element, file: InputFile) -> ImportedMusic:
    """Play out a score, which may have been made from another notation."""
    report = file.report
    elements = parts_of(root)
    file, language = settle_translations(root, elements, file)
    bars, parts = read_parts(elements)
    report.bar_names = [bar.name for bar in bars]
    chosen = sung_parts(parts, file)
    sung = [each.part for each in chosen]
    report.source += printed_words([elements[at] for each in chosen for at in each.sources])
    lines = lines_of(sung, report)
    if not lines and not any(chord for bar in bars for chord in bar.chords.values()):
        raise DescantError("the score has no notes to sing")

    plan = plan_of(bars, lines, report)
    report_route(bars, plan.steps, report)
    _refuse_too_many_notes(lines, plan)
    order = [step.bar for _, step in plan.every_step()]
    timeline = timeline_of(bars, parts, sung, order, report)
    tempos = tempos_of(bars, timeline, report)
    chords = chords_of(bars, timeline, report)
    grid = Bars(timeline.meters)
    if chords:
        # The last chord holds to the end of the score, and no further.
        end = grid.start(grid.needed(timeline.starts[-1] + timeline.lengths[-1]))
        chords.append(ChordMark(end, None))
    sounded = [underlay(line, plan, timeline, report) for line in lines]
    share_words(lines, sounded, report)
    named = [(line.track, notes) for line, notes in zip(lines, sounded, strict=True)]
    voices = voices_of(named, language, report)
    keys = keys_of((sung or parts)[0], lines, bars)
    music = ImportedMusic(
        title_of(root) or file.stem,
        voices,
        tempos,
        timeline.meters,
        keys.get(0),
        chords,
        sections_of(bars, lines, plan, timeline, keys),
    )
    music = with_marks(music, bars, parts, sung, timeline, report)
    return music._replace(remarks=report.remarks(grid))


def _refuse_too_many_notes(lines: Sequence[SingerLine], plan: VersePlan) -> None:
    notes = (note for line in lines for note in line.every_note())
    total = plan.rounds * sum(plan.visits[note.bar] * len(note.pitches) for note in notes)
    if total > limits.MAX_NOTES:
        raise DescantError(f"the score has more than {limits.MAX_NOTES:,} sung notes, the limit")
