"""Refuses a rewritten song unless it has the wanted notes, and all else as it was."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

from descant.edit.proof import keeps_comments
from descant.language.analysis import Analysis
from descant.language.parse.plain_text import name_key
from descant.pull.changes import TOLERANCE, refusal
from descant.pull.targets import Target
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE, Note, Point, Score, Voice
from descant.score.time import ZERO, Fraction
from descant.source.text import Span


def prove(
    before: Analysis,
    after: Analysis,
    voices: Sequence[Voice],
    targets: Mapping[str, Sequence[Target]],
) -> None:
    """`voices` are the old ones and then the new, and `targets` are by name_key."""
    old, new = before.score, after.score
    changed = (each.onset for wanted in targets.values() for each in wanted if each.changed)
    first_change = min(changed, default=ZERO)
    sung = {name_key(voice.name): voice for voice in new.voices}
    for voice in voices:
        key = name_key(voice.name)
        _check_notes(old, voice.name, sung[key].notes if key in sung else (), targets[key])
    for found in after.diagnostics:
        if found.severity == "error":
            why = f"{found.message[0].lower()}{found.message[1:].rstrip('.')}"
            raise refusal(old, None, first_change, why)

    end = old.sections[-1].end if old.sections else ZERO
    kept = {
        "voices": [_settings(each) for each in voices] == [_settings(each) for each in new.voices],
        "curves": all(
            _curves(one, end) == _curves(other, end)
            for one, other in zip(voices, new.voices, strict=False)
        ),
        "chords": [each[:3] for each in old.chords] == [each[:3] for each in new.chords],
        "tempos": list(old.tempos) == list(new.tempos),
        "meters": list(old.meters) == list(new.meters),
        "sections": _keeps_sections(old, new),
        "comments": keeps_comments(before, after),
    }
    for what, is_kept in kept.items():
        if not is_kept:
            raise refusal(old, None, first_change, f"the song's {what} would change")


def _check_notes(
    score: Score, voice: str, notes: Sequence[Note], targets: Sequence[Target]
) -> None:
    for note, target in zip_longest(notes, targets):
        if note is None or target is None:
            raise refusal(score, voice, (note or target).onset, "a note would be lost or gained")
        is_new = target.old is None or target.old.lyric != target.lyric
        any_language = is_new or target.lyric in (HOLD_VOWEL, NEXT_SYLLABLE)
        if what := _difference(note, target, any_language):
            beat = min(note.onset, target.onset)
            raise refusal(score, voice, beat, f"a note would have the wrong {what}")


def _difference(note: Note, target: Target, any_language: bool) -> str | None:
    if abs(note.onset - target.onset) > (0 if target.keeps_onset else TOLERANCE):
        return "start"
    if abs(note.end - target.end) > (0 if target.keeps_end else TOLERANCE):
        return "length"
    if note.pitch != target.pitch:
        return "pitch"
    if note.lyric != target.lyric:
        return "lyric"
    if target.old is None:
        return None
    # A word's script can decide its language, and `-` and `+` take that of the note before.
    language = note.options.language if any_language else target.old.options.language
    return None if note.options == target.old.options._replace(language=language) else "options"


def _settings(voice: Voice) -> Voice:
    return voice._replace(notes=(), curves={}, span=Span(0, 0), singer_span=None)


def _curves(voice: Voice, end: Fraction) -> dict[str, list[Point]]:
    """Up to the old end, and without the points that only hold the last value."""
    curves = {}
    for name, points in voice.curves.items():
        kept = [point for point in points if point.beat < end]
        kept += points[len(kept) :][:1]
        while len(kept) > 1 and kept[-1].value == kept[-2].value:
            kept.pop()
        curves[name] = kept
    return curves


def _keeps_sections(old: Score, new: Score) -> bool:
    """The last may grow, and others may be added outside them."""
    now = {section.start: section for section in new.sections}
    return all(
        (same := now.get(section.start)) is not None
        and (same.key, same.swing, same.feel) == (section.key, section.swing, section.feel)
        and section.name in (same.name, "")
        and (same.end == section.end or (section is old.sections[-1] and same.end > section.end))
        for section in old.sections
    )
