"""Makes one piece of music of several files, and tells their tracks apart by name."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import takewhile
from typing import NamedTuple

from descant.notate.shared_time import Ground, laid_over, moved, notes_of
from descant.notate.voice_names import own_name
from descant.score.imported import ImportedMusic, ImportedTrack
from descant.score.remarks import OnWords
from descant.score.time import ZERO, Bars, Fraction


class FileMusic(NamedTuple):
    # As remarks give it.
    name: str
    stem: str
    music: ImportedMusic

    def about(self, remarks: Sequence[str]) -> list[str]:
        """Remarks under the file's name. Those on its words stay known as such."""
        named = ((each, f"{self.name}: {each}") for each in remarks)
        return [OnWords(new, old.track) if isinstance(old, OnWords) else new for old, new in named]

    def with_parts(self, parts: Sequence[ImportedTrack]) -> "FileMusic":
        """The file with its tracks under other names, which the remarks on their words follow."""
        names = {old.track: new.track for old, new in zip(self.music.parts, parts, strict=True)}
        remarks = [
            OnWords(each, names.get(each.track, "")) if isinstance(each, OnWords) else each
            for each in self.music.remarks
        ]
        return self._replace(music=self.music._replace(parts=parts, remarks=remarks))


def with_named_tracks(
    files: Sequence[FileMusic], taken: Collection[str] = (), song_stem: str = ""
) -> list[FileMusic]:
    """Name after its file each track whose own name says nothing, or is another's too.

    `taken` are the names that a song has already, in folded case.
    """
    stems = [file.stem for file in files]
    labels = _own_parts([*stems, song_stem] if song_stem else stems)
    uses = Counter(
        name for file in files for name in {p.track.casefold() for p in file.music.parts}
    )
    named = []
    for number, (file, label) in enumerate(zip(files, labels, strict=False), 1 + bool(taken)):
        is_alone = len({part.track for part in file.music.parts}) == 1
        parts = []
        for part in file.music.parts:
            key = part.track.casefold()
            is_shared = uses[key] > 1 or key in taken
            if is_alone and _is_a_name(label) and (is_shared or _says_nothing(part)):
                part = part._replace(track=label)
            elif is_shared and (file is not files[0] or key in taken):
                told_apart = f"{label} {part.track}" if _is_a_name(label) else part.track
                is_nameless = is_alone and _says_nothing(part)
                part = part._replace(track=f"Track {number}" if is_nameless else told_apart)
            parts.append(part)
        named.append(file.with_parts(parts))
    return named


def _is_a_name(label: str) -> bool:
    """Whether a file's name could be a voice's. One with a long number is a catalogue's."""
    return bool(own_name(label)) and not re.search(r"\d{3}", label)


def _says_nothing(track: ImportedTrack) -> bool:
    """Whether a track has no name but the one that any only track gets."""
    return own_name(track.track, track.singer) in ("", "lead")


def _own_parts(stems: Sequence[str]) -> list[str]:
    """Names without the words that all start with: `main` and `low` for `rain_main`, `rain_low`."""
    words = [re.findall(r"[\W_]*[^\W_]+[)）\]】]?", stem) for stem in stems]
    alike = takewhile(lambda row: len(set(row)) == 1, zip(*words, strict=False))
    shared = len(list(alike)) if len(stems) > 1 else 0
    own = [re.sub(r"^[\W_]+|[)）\]】]$", "", "".join(each[shared:])) for each in words]
    return [
        stem if not shared or part.isdigit() else part or "lead"
        for stem, part in zip(stems, own, strict=True)
    ]


def combined(files: Sequence[FileMusic]) -> ImportedMusic:
    """The tracks of all the files, in the tempos and bars of the first."""
    first, *others = with_named_tracks(files)
    whole = first.music._replace(remarks=first.about(first.music.remarks))
    for file in others:
        whole = _joined(whole, file, first.name)
    return whole


def _joined(whole: ImportedMusic, file: FileMusic, name: str) -> ImportedMusic:
    music = file.music
    whole = _continued(whole, music)
    parts, shift, remarks = laid_over(music, Ground(name, whole.parts, whole.tempos, whole.meters))
    remarks = [*music.remarks, *remarks]
    if shift is None:
        lost = music.chords and not whole.chords
        remarks += ["Its chords are left out."] if lost else []
        music = ImportedMusic("", parts, key=music.key)
    elif shift < 0:
        whole = _a_bar_later(whole, Bars(music.meters).changes[0][1].length)
    elif shift > 0:
        music = _a_bar_later(music, shift)
    if music.chords and whole.chords and list(music.chords) != list(whole.chords):
        remarks.append(f"Its chords are left out, as {name} has others.")
    if whole.swing and shift is not None and list(music.swing) != list(whole.swing):
        remarks.append(f"It takes the swing of {name}.")
    elif music.swing and not whole.swing:
        remarks.append("Its swing goes to the whole song.")
    has_same_bars = list(music.meters) == list(whole.meters)
    return whole._replace(
        parts=[*whole.parts, *music.parts],
        key=whole.key or music.key,
        chords=whole.chords or music.chords,
        sections=whole.sections or (music.sections if has_same_bars else ()),
        audio=[*whole.audio, *(each for each in music.audio if each not in whole.audio)],
        swing=whole.swing or music.swing,
        rest_fermatas=sorted({*whole.rest_fermatas, *music.rest_fermatas}),
        remarks=[*whole.remarks, *file.about(remarks)],
    )


def _continued(whole: ImportedMusic, music: ImportedMusic) -> ImportedMusic:
    """Go on with another file's tempos and meters after the last note, if they agree until then."""
    end = max((note.end for note in notes_of(whole.parts)), default=ZERO)
    if [tempo for tempo in music.tempos if tempo.beat < end] == list(whole.tempos):
        whole = whole._replace(tempos=music.tempos)
    bars = Bars(music.meters)
    if [each for each in music.meters if bars.start(each[0]) < end] == list(whole.meters):
        whole = whole._replace(meters=music.meters)
    return whole


def _a_bar_later(music: ImportedMusic, length: Fraction) -> ImportedMusic:
    """Music after one more bar, of the tempo and the meter that it starts with."""
    parts: list[ImportedTrack] = [moved(part, lambda beat: beat + length) for part in music.parts]
    return music._replace(
        parts=parts,
        tempos=[each._replace(beat=each.beat and each.beat + length) for each in music.tempos],
        meters=[(bar and bar + 1, meter) for bar, meter in music.meters],
        chords=[each._replace(beat=each.beat + length) for each in music.chords],
        sections=[each._replace(bar=each.bar + 1) for each in music.sections],
        boundaries=[beat + length for beat in music.boundaries],
        audio=[each._replace(start=each.start + length) for each in music.audio],
        swing=[each._replace(beat=each.beat and each.beat + length) for each in music.swing],
        rest_fermatas=[(start + length, end + length) for start, end in music.rest_fermatas],
    )
