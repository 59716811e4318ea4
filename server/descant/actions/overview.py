"""What is hard to count by eye: bars, ranges, and syllables against notes. Errors are no bar."""

from bisect import bisect_right
from collections import Counter

from descant.actions.checking import Checked
from descant.actions.inspecting import describe_pitch, describe_sections
from descant.score.model import Voice
from descant.source.text import LineIndex
from descant.svp.shapes import Json


def overview(checked: Checked) -> Json:
    score = checked.analysis.score
    sections = describe_sections(score)
    for section in sections:
        section["sung"] = {}
    for voice in score.voices if sections else ():
        for number, counts in _counts(checked, voice).items():
            sections[number]["sung"][voice.name] = counts
    return {
        "title": score.title,
        "bars": score.bar_count(),
        "seconds": round(score.seconds(), 1),
        "tempo": score.tempos[0].bpm,
        "meter": str(score.meters[0][1]),
        "voices": [
            {
                "name": voice.name,
                "singer": singer.name,
                "language": voice.language,
                "note_count": len(pitches := [note.pitch for note in voice.notes]),
                "lowest": describe_pitch(min(pitches)) if pitches else None,
                "highest": describe_pitch(max(pitches)) if pitches else None,
            }
            for voice, singer in zip(score.voices, checked.singers, strict=True)
        ],
        "sections": sections,
    }


def _counts(checked: Checked, voice: Voice) -> dict[int, Json]:
    """By the section's number. A pickup counts with the section that it leads into."""
    index: LineIndex = checked.analysis.index
    sections = checked.analysis.score.sections
    starts = [section.start for section in sections]
    pickups = {
        index.locate(line.offset)[0]: line.offset + line.plain.column(line.plain.text.index("|"))
        for line in checked.analysis.lines
        if line.plain.text[line.body[0] :].startswith("...") and "|" in line.plain.text
    }
    lines: dict[int, Counter[int]] = {}
    worded: Counter[int] = Counter()
    for note in voice.notes:
        row = index.locate(note.span_in_tune.start)[0]
        number = bisect_right(starts, note.onset) - (note.span_in_tune.start >= pickups.get(row, 0))
        number = min(max(number, 0), len(sections) - 1)
        lines.setdefault(number, Counter())[row] += 1
        worded[number] += note.lyric_span is not None
    return {
        number: {
            "notes": by_line.total(),
            "notes_by_line": list(by_line.values())[:32],
            "with_syllables": worded[number],
        }
        for number, by_line in lines.items()
    }
