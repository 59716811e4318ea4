"""The lines before the first section: the voices, the recordings and `ignore:`."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

from descant.language.option_values import BadValue, read_value
from descant.language.parse.parser import terminal
from descant.lyrics.phoneme_mistakes import mistake_in
from descant.notate.rows import TextRow, setting
from descant.notate.timing import simplest
from descant.notate.values import (
    braces,
    each_option,
    exact_number,
    in_quotes,
    reads_as_typed,
    short_float,
)
from descant.notate.voices import TextVoice
from descant.score.columns import stated_phonemes
from descant.score.imported import AudioTrack, ImportedTrack
from descant.score.model import Note, Voice
from descant.score.options import AUDIO_OPTIONS, VOICE_OPTIONS
from descant.score.parameters import MODE_PREFIX, vocal_mode
from descant.score.remarks import OnSongOnly
from descant.score.time import Clock
from descant.singers.abilities import BASIC_TRACKS
from descant.singers.catalogue import singer_named
from descant.singers.singability import check_singability
from descant.source.diagnostics import Report
from descant.source.text import Span
from descant.source.wording import listed, quoted

# A warning that comes so often is about the song's style, and no slip.
_A_HABIT = 5


def voice_row(voice: TextVoice, remarks: list[str]) -> TextRow:
    """A voice's `voice` line, with a remark on each setting that it can't hold."""
    part = voice.part
    options = [] if part.track == voice.name else [f"track={in_quotes(part.track)}"]
    if voice.is_rap:
        options.append("rap")
    if voice.rules.is_verbatim:
        options.append("verbatim")
    if voice.rules.latin:
        options.append(f"latin={voice.rules.latin}")
    options += each_option(voice.defaults)
    options += _mixer(part, part.track, remarks)
    options += _amounts(part.levels, part.track, remarks)
    modes: dict[str, str] = {}
    for name, amount in part.modes.items():
        option, value = MODE_PREFIX + name, short_float(amount)
        is_name = terminal("OPTION").fullmatch(option) and reads_as_typed(option)
        if is_name and vocal_mode(option) == option and _takes(MODE_PREFIX, value):
            modes[option] = value
        else:
            remarks.append(f"The text omits the vocal mode {quoted(name)} of {quoted(part.track)}.")
    options += [f"{option}={value}" for option, value in modes.items()]
    singer = in_quotes(part.singer) if part.singer and part.singer.strip() else ""
    language = voice.language if voice.notes or part.language == voice.language else ""
    return setting(
        f"voice {voice.name}", " ".join(filter(None, (singer, language, braces(options))))
    )


def _takes(option: str, value: str) -> bool:
    """Whether the notation accepts a value for an option of a voice or a recording."""
    try:
        read_value(VOICE_OPTIONS.get(option) or AUDIO_OPTIONS[option], value)
    except BadValue:
        return False
    return True


def _mixer(track: ImportedTrack | AudioTrack, name: str, remarks: list[str]) -> list[str]:
    options = _amounts({"gain": track.gain, "pan": track.pan}, name, remarks)
    return [*options, "mute"] if track.mute else options


def _amounts(amounts: Mapping[str, float], name: str, remarks: list[str]) -> list[str]:
    """The options for those of a track's numbers that are not zero."""
    options = []
    for option, amount in amounts.items():
        value = short_float(amount)
        if not _takes(option, value):
            remarks.append(f"The {option} of {quoted(name)} is out of range, and is left out.")
        elif value != "0":
            options.append(f"{option}={value}")
    return options


def audio_row(track: AudioTrack, remarks: list[str]) -> TextRow | None:
    """A recording's `audio:` line. None, with a remark, if its path or start can't be written."""
    # A path has no escapes, and is read with its accents composed, which macOS takes as well.
    path = unicodedata.normalize("NFC", track.path.replace("\\", "/"))
    start = exact_number(simplest(track.start))
    written = f'"{path}"'
    is_plain = all(char.isprintable() or char == "\u3000" for char in path) and '"' not in path
    if not (path.strip() and is_plain and reads_as_typed(written) and _takes("start", start)):
        remarks.append(f"The recording {quoted(path)} can't be written in an `audio:` line.")
        return None
    options = [] if start == "0" else [f"start={start}"]
    options += _mixer(track, path, remarks)
    return setting("audio", f"{written} {braces(options)}".strip())


def ignore_rows(
    voices: Sequence[TextVoice], recordings: int, clock: Clock, remarks: list[str]
) -> list[TextRow]:
    """An `ignore:` line for the warnings that the file's author has evidently settled already."""
    codes = ["too-many-tracks"] if len(voices) + recordings > BASIC_TRACKS else []
    found: Counter[str] = Counter()
    for voice in voices:
        singer = singer_named(voice.part.singer or "", voice.language)
        if voice.part.singer and not singer.is_known and "unknown-singer" not in codes:
            codes.append("unknown-singer")
        report = Report()
        check_singability(as_sung(voice), singer, clock, report)
        warned = [warning.code for warning in report.diagnostics()]
        # Nobody has settled the range of a voice whose singer is still to be chosen.
        found.update(code for code in warned if voice.part.singer or code != "out-of-range")
        found["unknown-phoneme"] += _with_unknown_phonemes(voice)
    codes += sorted(code for code, times in found.items() if times >= _A_HABIT)
    if not codes:
        return []
    named = listed([quoted(code) for code in codes])
    remarks.append(
        OnSongOnly(f"An `ignore:` line turns off the warnings for {named}. Delete it to see them.")
    )
    return [setting("ignore", " ".join(codes))]


def _with_unknown_phonemes(voice: TextVoice) -> int:
    """How many notes have symbols that neither Studio's table has, as a later release's may."""
    stated = (
        (stated_phonemes(note.played.lyric, note.sung_options), note.word.sung_in)
        for note in voice.notes
    )
    return sum(bool(text and mistake_in(text, language, None)) for text, language in stated)


def as_sung(voice: TextVoice) -> Voice:
    notes = [
        Note(n.onset, n.end - n.onset, n.pitch, n.played.lyric, n.sung_options, Span(at, at), None)
        for at, n in enumerate(voice.notes)
    ]
    return Voice(voice.name, "", voice.language, notes, {}, {}, Span(0, 0), voice.part.singer)
