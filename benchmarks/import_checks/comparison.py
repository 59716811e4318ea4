"""Lists how a project's notes, voices and language differ from an independent reading."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from operator import attrgetter

from import_checks.expected import ExpectedNote, ExpectedVoice, Fault, Reading
from import_checks.graces import without_graces
from import_checks.sung import SungNote, SungSong, SungTrack
from import_checks.word_faults import borrowed_word_faults, word_faults

_NAMES = {
    "en": ["english"],
    "ja": ["japanese"],
    "zh": ["mandarin", "cantonese"],
    "ko": ["korean"],
    "es": ["spanish"],
    "fr": ["french"],
    "de": ["german"],
    "it": ["italian"],
    "pt": ["portuguese"],
}
_onset = attrgetter("onset")


def faults_of(song: SungSong, reading: Reading) -> list[Fault]:
    every = sorted(
        [*(note for voice in reading.voices for note in voice.notes), *reading.spare_notes],
        key=_onset,
    )
    tracks = [without_graces(track, every, reading.tolerance) for track in song.tracks]
    paired = _paired(reading, tracks)
    faults = list(_language_faults(song, reading))
    for number, voice in enumerate(reading.voices):
        if number not in paired:
            faults.append(Fault("a lost voice", voice.notes[0].bar, voice.name))
            continue
        track = tracks[paired[number]]
        pairs = [(note, _at(note, track.notes, reading.tolerance)) for note in voice.notes]
        if drift := _drift(voice, pairs):
            return [*faults, drift]
        faults += _note_faults(voice, pairs, track, reading)
        faults += word_faults(pairs, track, reading)
    for track in tracks:
        faults += _stray_notes(track, every, reading.tolerance)
        faults += borrowed_word_faults(track, every, reading)
    voiced = [tracks[index] for index in paired.values()]
    for track in tracks:
        if track not in voiced and any(_only_doubles(track, other) for other in voiced):
            faults.append(Fault("a voice that only doubles another", "", track.name))
    return faults


def _near(notes: Sequence, onset: float, tolerance: float) -> Sequence:
    first = bisect_left(notes, onset - tolerance, key=_onset)
    return notes[first : bisect_right(notes, onset + tolerance, first, key=_onset)]


def _at(note: ExpectedNote, notes: Sequence[SungNote], tolerance: float) -> SungNote | None:
    near = _near(notes, note.onset, tolerance)
    return min(near, key=lambda n: (n.pitch != note.pitch, abs(n.onset - note.onset)), default=None)


def _paired(reading: Reading, tracks: Sequence[SungTrack]) -> dict[int, int]:
    """Give each voice the track that has most of its notes."""
    fits = []
    for number, voice in enumerate(reading.voices):
        for index, track in enumerate(tracks):
            found = ((note, _at(note, track.notes, reading.tolerance)) for note in voice.notes)
            shared = sum(1 for note, sung in found if sung and sung.pitch == note.pitch)
            fits.append((-shared, abs(number - index), number, index))
    paired: dict[int, int] = {}
    for _, _, number, index in sorted(fits):
        if number not in paired and index not in paired.values():
            paired[number] = index
    return paired


def _drift(
    voice: ExpectedVoice, pairs: Sequence[tuple[ExpectedNote, SungNote | None]]
) -> Fault | None:
    """Find where the track leaves the voice for good, which makes every later note differ."""
    due = [(note, bool(sung and sung.pitch == note.pitch)) for note, sung in pairs]
    due = [(note, is_there) for note, is_there in due if not note.is_optional]
    for index, (note, is_there) in enumerate(due):
        ahead = due[index : index + 24]
        if not is_there and len(ahead) >= 8 and 2 * sum(there for _, there in ahead) < len(ahead):
            detail = f"{voice.name} at {note.onset:g}, {note.syllable!r}"
            return Fault("a passage is missing, doubled or out of time", note.bar, detail)
    return None


def _only_doubles(track: SungTrack, other: SungTrack) -> bool:
    """Tell whether a short track sings nothing but pitches that another is singing."""
    if 4 * len(track.notes) >= len(other.notes):
        return False
    for note in track.notes:
        under = {
            each.pitch for each in other.notes if each.onset < note.end and note.onset < each.end
        }
        if under != {note.pitch}:
            return False
    return True


def _note_faults(
    voice: ExpectedVoice,
    pairs: Sequence[tuple[ExpectedNote, SungNote | None]],
    track: SungTrack,
    reading: Reading,
) -> Iterator[Fault]:
    for note, sung in pairs:
        where = f"{voice.name} at {note.onset:g}, {note.syllable!r}"
        before = track.notes[max(bisect_right(track.notes, note.onset, key=_onset) - 1, 0)]
        bar = note.bar or str((sung or before).bar)
        if note.is_optional:
            continue
        if sung is None:
            yield Fault("a missing note", bar, where)
        elif sung.pitch != note.pitch:
            yield Fault("a wrong pitch", bar, f"{where}: {sung.pitch} for {note.pitch}")
        elif not any(
            -reading.end_tolerance <= end - sung.end <= sung.breath + reading.end_tolerance
            for end in (note.end, *note.other_ends)
        ):
            yield Fault("a wrong length", bar, f"{where}: ends at {sung.end:g} for {note.end:g}")


def _stray_notes(
    track: SungTrack, every: Sequence[ExpectedNote], tolerance: float
) -> Iterator[Fault]:
    for sung in track.notes:
        if all(note.pitch != sung.pitch for note in _near(every, sung.onset, tolerance)):
            before = every[max(bisect_right(every, sung.onset + tolerance, key=_onset) - 1, 0)]
            detail = f"{track.name} at {sung.onset:g}, {sung.lyric!r}"
            yield Fault("a note that no singer has", before.bar or str(sung.bar), detail)


def _language_faults(song: SungSong, reading: Reading) -> Iterator[Fault]:
    """A language that the notation lacks is right only as English, with a remark that says so."""
    if not reading.language:
        return
    notes = (note for track in song.tracks for note in track.notes)
    counts = Counter(note.language for note in notes if note.lyric not in ("-", "+", "la"))
    language = max(counts, key=counts.__getitem__, default="none")
    is_called_unknown = any("notation lacks" in remark for remark in song.remarks)
    if language not in _NAMES.get(reading.language, ["english"]):
        yield Fault("a wrong language", "", f"{language} for {reading.language}")
    elif reading.language not in _NAMES and not is_called_unknown:
        yield Fault("a wrong language", "", f"{reading.language} is taken for English")
