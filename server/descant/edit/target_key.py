"""Finds the transposition that takes a song or a section to a key."""

from descant.language.analysis import Analysis, analyse
from descant.language.outline import value_of
from descant.language.sections import AnalysedSection
from descant.score.pitch import Key
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted


class OtherMode(DescantError):
    """No transposition leads to the key. One leads to `possible`, which has its tonic."""

    def __init__(self, key: Key, wanted: Key) -> None:
        super().__init__(
            f"the music is in {key}, and transposing keeps the mode. For {wanted}, some notes "
            "and chords would have to be written anew"
        )
        self.possible = Key.of(wanted.tonic.name, key.mode)


class KeyNotStated(DescantError):
    """The song has no `key:` line, and is not in the key that it gets without one."""


def key_named(name: str) -> Key | None:
    read = analyse(f"key: {name}")
    is_read = len(read.lines) == 1 and all(each.code == "empty-song" for each in read.errors)
    key: Key | None = value_of(read.outline.opening.settings, "key") if is_read else None
    return key


def key_heard(analysis: Analysis, section: AnalysedSection) -> Key:
    """A section's key after any `transpose:`. The song's is the one that it states or opens in."""
    if not section.written.heading and "key" not in section.written.settings:
        section = next(iter(analysis.played_sections), section)
    return section.reading.key.transposed(section.transposition)


def is_key_known(analysis: Analysis, key: Key) -> bool:
    """Whether the song states a key, or else keeps to the one that it is read in."""
    sung = (note.pitch % 12 for voice in analysis.score.voices for note in voice.notes)
    return _states_key(analysis) or set(sung) <= key.tones


def _states_key(analysis: Analysis) -> bool:
    return any("key" in each.written.settings for each in analysis.sections)


def semitones_to(analysis: Analysis, section: AnalysedSection, name: str) -> int:
    """The shorter way to a key, and down for a tritone. Raises DescantError."""
    wanted, key = key_named(name), key_heard(analysis, section)
    if wanted is None:
        raise DescantError(
            f"{quoted(name)} is no key such as `D`, `F#m` or `E dorian`. Send a number as "
            "`semitones`"
        )
    if not is_key_known(analysis, key) or (wanted.mode != key.mode and not _states_key(analysis)):
        raise KeyNotStated(f"the song states no key, so the way to {wanted} is not known")
    if wanted.mode != key.mode:
        raise OtherMode(key, wanted)
    return (wanted.tonic.midi - key.tonic.midi + 6) % 12 - 6
