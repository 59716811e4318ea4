"""Loads a song or a project to hear or draw, and chooses a part of it."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Checked, FoundAudio, without_errors
from descant.actions.read import SongInput, is_project, read_project
from descant.actions.requests import ExcerptOptions, Listener
from descant.host import recordings
from descant.lyrics.languages import LANGUAGES
from descant.lyrics.scripts import language_of, script_of
from descant.score.imported import ImportedTrack
from descant.score.model import Audio, Band, Note, Score, Section, Voice, notes_of_section
from descant.score.pitch import Key
from descant.score.swing import STRAIGHT
from descant.score.time import ZERO, Bars, Fraction
from descant.source.diagnostics import DescantError
from descant.source.text import Span
from descant.source.wording import closest, count, did_you_mean, listed, quoted
from descant.svp.importing import music_in

# The place of whatever has no text behind it.
NOWHERE = Span(0, 0)
_NAMES_SHOWN = 12


class Preview(NamedTuple):
    path: Path
    score: Score
    # One for each of the score's recordings.
    recordings: Sequence[FoundAudio]
    # None for a project.
    checked: Checked | None = None

    @property
    def text(self) -> str:
        return self.checked.analysis.index.text if self.checked else ""


class Excerpt(NamedTuple):
    # In beats.
    start: Fraction
    end: Fraction
    # Whole, with the notes outside the excerpt too.
    voices: Sequence[Voice]


def load_excerpt(
    song: SongInput, wanted: ExcerptOptions, listener: Listener
) -> tuple[Preview, Excerpt]:
    preview = load_preview(song)
    if preview.checked:
        listener.notices(preview.checked.source.notices())
    return preview, select(preview.score, **wanted._asdict())


def load_preview(song: SongInput) -> Preview:
    """Read a song or a project as a score.

    A project has no chords, and one nameless section in C that spans its notes.
    """
    return _preview_of_project(song.path) if is_project(song.path) else preview_of(song.read())


def preview_of(checked: Checked) -> Preview:
    without_errors(checked, "it can't be previewed")
    return Preview(checked.source.path, checked.analysis.score, checked.audio, checked)


def _preview_of_project(path: Path) -> Preview:
    project = read_project(path)
    played = music_in(project, path.stem)
    voices = [_voice_of(part, number) for number, part in enumerate(played.parts, 1)]
    audio = [
        Audio(each.path.replace("\\", "/"), each.start, each.gain, each.pan, each.mute, NOWHERE)
        for each in played.audio
    ]
    places = [recordings.locate(each.path, path.parent) for each in audio]
    found = [FoundAudio(place, recordings.seconds_of(place)) for place in places]
    bars = Bars(played.meters)
    last = max((voice.notes[-1].end for voice in voices if voice.notes), default=ZERO)
    length = bars.needed(last)
    whole = Section(
        "", 0, length, ZERO, bars.start(length), Key.of("C"), STRAIGHT, None, False, NOWHERE
    )
    sections = [whole] if length else []
    score = Score(played.title, voices, sections, (), played.tempos, played.meters, Band(), audio)
    return Preview(path, score, found)


def _voice_of(part: ImportedTrack, number: int) -> Voice:
    notes = [
        Note(each.onset, each.end - each.onset, each.pitch, each.lyric, each.options, NOWHERE, None)
        for each in part.notes
        if each.end > each.onset >= 0 and not each.origin[1].is_muted
    ]
    language = part.language
    if language not in LANGUAGES:
        language = language_of(script_of(note.lyric) for note in notes)
    name = part.track or f"Track {number}"
    mixed = Voice(name, name, language, notes, {}, part.modes, NOWHERE, part.singer)
    return mixed._replace(gain=part.gain, pan=part.pan, mute=part.mute)


def select(
    score: Score,
    *,
    section: str | None = None,
    bars: tuple[int, int] | None = None,
    voices: Sequence[str] = (),
    from_beat: Fraction | None = None,
) -> Excerpt:
    """Choose a part of a score. It is the whole song, unless something narrows it.

    `section` is a name, with `#2` for its second playing, and takes its pickup with it. `bars` are
    the first and the last, counted from 1. `from_beat` counts from 0 at the start of the song. A
    muted voice stays muted unless it is named.
    """
    if section is not None and bars is not None:
        raise DescantError("choose a section or some bars, not both")
    chosen = _voices_named(score, voices) if voices else score.voices
    start, end = ZERO, score.end_of_sound
    if not end:
        raise DescantError("there are no notes or chords to preview")
    if section is not None:
        found = _section_named(score, section)
        start = _start_with_pickups(found, chosen)
        end = found.end
    if bars is not None:
        start, end = _bar_range(score.bars(), bars, end)
    if from_beat is not None:
        if from_beat >= end:
            raise DescantError(f"beat {float(from_beat):g} is past the end, beat {float(end):g}")
        start = max(start, from_beat)
    return Excerpt(start, end, chosen)


def excerpt_of(score: Score, playing: Section) -> Excerpt:
    """One playing of a section, with its pickup."""
    start = _start_with_pickups(playing, score.voices)
    return Excerpt(start, playing.end, score.voices)


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _unknown(name: str, what: str, known: Sequence[str]) -> DescantError:
    names = [each for each in dict.fromkeys(known) if each]
    if not names:
        instead = ". Choose some bars instead" if what == "section" else ""
        return DescantError(f"there is no {what} {quoted(name)}: none has a name{instead}")
    choice = f" Choose {listed([quoted(each) for each in names[:_NAMES_SHOWN]], 'or')}."
    advice = did_you_mean(closest(name, names)) or choice
    return DescantError(f"there is no {what} {quoted(name)}.{advice}")


def _voices_named(score: Score, names: Sequence[str]) -> list[Voice]:
    def answers_to(voice: Voice, name: str) -> bool:
        return _folded(name) in (_folded(voice.name), _folded(voice.track))

    for name in names:
        if not any(answers_to(voice, name) for voice in score.voices):
            raise _unknown(name, "voice", [voice.name for voice in score.voices])
    return [
        voice._replace(mute=False)
        for voice in score.voices
        if any(answers_to(voice, name) for name in names)
    ]


def _section_named(score: Score, written: str) -> Section:
    def playings(name: str) -> list[Section]:
        return [each for each in score.sections if _folded(each.name) == _folded(name)]

    if exact := playings(written):
        return exact[0]
    name, _, turn = written.rpartition("#")
    if not (turn.isdecimal() and len(turn) < 9 and (found := playings(name))):
        raise _unknown(written, "section", [each.name for each in score.sections])
    if not 1 <= int(turn) <= len(found):
        raise DescantError(f"{quoted(found[0].name)} is played {count(len(found), 'time')}")
    return found[int(turn) - 1]


def _start_with_pickups(section: Section, voices: Sequence[Voice]) -> Fraction:
    firsts = [note for voice in voices for note in notes_of_section(voice.notes, section)[:1]]
    return min([section.start, *(note.onset for note in firsts)])


def _bar_range(lines: Bars, bars: tuple[int, int], end: Fraction) -> tuple[Fraction, Fraction]:
    first, last = bars
    if not 1 <= first <= last:
        raise DescantError("bars count from 1, and the first comes before the last")
    if first > (total := lines.needed(end)):
        raise DescantError(f"there is no bar {first:,}: the song has {count(total, 'bar')}")
    return lines.start(first - 1), lines.start(min(last, total))
