"""What a text's `except` lines make of the notes that its other lines write."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.language.notes import LaidNote
from descant.language.parse.syntax import Line
from descant.pull.layout import Layout, Playing
from descant.pull.tones import Tone, by_onset


class Change(NamedTuple):
    """A note as it is written and as it is sung. None is a note that is added, or removed."""

    written: Tone | None
    sung: Tone | None

    @property
    def tone(self) -> Tone:
        """The one by which the change is placed."""
        tone = self.written or self.sung
        assert tone
        return tone


class Application(NamedTuple):
    """One `except` line in one playing."""

    line: Line
    voice: str
    # None if it has lost its notes.
    changes: Sequence[Change] | None
    # It says truly how its notes are written, and changes each of them.
    is_sound: bool


def applications(layout: Layout) -> Iterator[Application]:
    if not layout.outline.has_exceptions:
        return
    playings = {(each.section.written, each.time): each for each in layout.playings}
    for section in (each.section for each in layout.playings if each.time == 1):
        for time, voice, lines in section.exceptions_by_turn():
            playing = playings[section.written, time]
            by_laid_note = {
                _whole(tone): tone for tone in layout.by_home.get((voice, playing.start), ())
            }
            laid_notes = list(by_laid_note)
            for line in lines:
                effect = section.effect_of(line, laid_notes)
                if effect is None:
                    yield Application(line, voice, None, is_sound=False)
                    continue
                changes = [
                    _change(layout, playing, by_laid_note[old] if old else None, new)
                    for old, new in effect.changes
                ]
                is_idle = any(sound_alike(*change) for change in changes)
                yield Application(line, voice, changes, not effect.is_stale and not is_idle)


def _whole(tone: Tone) -> LaidNote:
    """With any ties that hold it on."""
    assert tone.laid
    return tone.laid.ending_at(tone.end - tone.home)


def _change(layout: Layout, playing: Playing, written: Tone | None, new: LaidNote | None) -> Change:
    if new is None:
        return Change(written, None)
    sung = layout.tone_of(new, playing, written.number if written else 0)
    if written is None:
        return Change(None, sung._replace(is_added=True))
    return Change(written, sung._replace(attached=written.attached))


def sound_alike(first: Tone | None, second: Tone | None) -> bool:
    if first is None or second is None:
        return first is second
    return first.music == second.music and first.token == second.token


def sung_tones(layout: Layout) -> dict[str, list[Tone]]:
    """Those that an exception adds are numbered on from the written ones."""
    sung: dict[str, list[Tone | None]] = {
        voice: list(tones) for voice, tones in layout.tones.items()
    }
    for application in applications(layout):
        tones = sung[application.voice]
        for old, new in application.changes or ():
            if old:
                tones[old.number] = new
            elif new:
                tones.append(new._replace(number=len(tones)))
    return {voice: by_onset(filter(None, tones)) for voice, tones in sung.items()}
