"""OpenUtau's project: YAML, with parts that are placed on tracks."""

from collections.abc import Sequence
from typing import Any

from descant.formats.importing.assembly import (
    SequencedTrack,
    StatedTiming,
    assemble,
    check_size,
    title_of,
    wanted_tracks,
)
from descant.formats.importing.containers import check_depth, check_values
from descant.formats.importing.fields import (
    Fields,
    beats_in,
    is_on,
    number_in,
    record_in,
    records_in,
    text_in,
    whole,
)
from descant.formats.importing.input_file import InputFile
from descant.formats.importing.report import ImportReport
from descant.formats.utau.aliases import track_of
from descant.lyrics.languages import LANGUAGES
from descant.score.imported import ImportedMusic, PlayedNote
from descant.score.time import ZERO
from descant.source.diagnostics import DescantError
from descant.source.encoding import decode
from descant.source.wording import quoted


def read(file: InputFile) -> ImportedMusic:
    report = ImportReport()
    text, encoding = decode(file.data, file.encoding)
    report.say(encoding.remark())
    project = _load(text)
    if not isinstance(project, dict) or not project.keys() & {"voice_parts", "ustx_version"}:
        raise DescantError("this is not an OpenUtau project")
    parts = records_in(project, "voice_parts")
    notes: dict[int, list[PlayedNote]] = {}
    total = 0
    for part in parts:
        start, stated = beats_in(part, "position", 0), records_in(part, "notes")
        check_size(total := total + len(stated))
        for note in stated:
            onset = start + beats_in(note, "position")
            end = onset + beats_in(note, "duration")
            played = PlayedNote(onset, end, whole(note, "tone"), text_in(note, "lyric"))
            notes.setdefault(whole(part, "track_no", 0), []).append(played)
    settings = dict(enumerate(records_in(project, "tracks")))
    every = [_track(at, settings.get(at, {}), notes[at], report) for at in sorted(notes)]
    if any(_is_tuned(part) for part in parts):
        report.say("Pitch bends, vibrato, curves and changes to single phonemes are left out.")
    for recording in records_in(project, "wave_parts"):
        name = text_in(recording, "relative_path") or text_in(recording, "name")
        report.say(f"The recording {quoted(name)} is left out. An `audio:` line adds it.")
    sung = wanted_tracks(every, file.tracks, report)
    return assemble(title_of(text_in(project, "name"), file.stem), sung, _timing(project), report)


def _load(text: str) -> Any:
    """Parse YAML with every value as text, or the lyrics `no` and `on` would be false and true."""
    import yaml

    anchored: dict[str | None, Any] = {}
    value: Any
    values = 0
    # The open collections, a mapping as its keys and values in turn.
    stack: list[tuple[list[Any], str | None]] = [([], None)]
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.CollectionStartEvent):
                stack.append(([], event.anchor))
                check_depth(len(stack) - 1)
                continue
            if isinstance(event, yaml.ScalarEvent):
                value, anchor = event.value, event.anchor
            elif isinstance(event, yaml.AliasEvent):
                value, anchor = anchored[event.anchor], None
            elif isinstance(event, yaml.CollectionEndEvent):
                value, anchor = stack.pop()
                if isinstance(event, yaml.MappingEndEvent):
                    value = dict(zip(value[::2], value[1::2], strict=True))
            else:
                continue
            check_values(values := values + 1)
            stack[-1][0].append(value)
            if anchor:
                anchored[anchor] = value
    except (yaml.YAMLError, KeyError, TypeError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1:,}" if mark else ""
        raise DescantError(f"the file's YAML is damaged{where}") from None
    return next(iter(stack[0][0]), None)


def _track(
    index: int, stated: Fields, notes: Sequence[PlayedNote], report: ImportReport
) -> SequencedTrack:
    track = track_of(text_in(stated, "track_name") or f"Track {index + 1}", notes, report)
    return track._replace(
        language=track.language or _language_of(text_in(stated, "phonemizer")),
        gain=round(number_in(stated.get("volume")) or 0, 1),
        pan=round((number_in(stated.get("pan")) or 0) / 100, 2),
        mute=is_on(stated, "mute"),
    )


def _language_of(phonemizer: str) -> str:
    """Return the language that a phonemizer's name speaks of, or an empty string."""
    # Of `EnglishToJapanese` and `ChineseCantonese`, the language that is named last is sung.
    places = {
        name: max(phonemizer.lower().rfind(word) for word in (name, *each.phonemizer_words))
        for name, each in LANGUAGES.items()
    }
    last = max(places, key=places.__getitem__)
    return last if places[last] >= 0 else ""


def _is_tuned(part: Fields) -> bool:
    return bool(records_in(part, "curves")) or any(
        note.get("phoneme_overrides")
        or number_in(note.get("tuning"))
        or number_in(record_in(note, "vibrato").get("length"))
        or len(records_in(record_in(note, "pitch"), "data")) > 2
        for note in records_in(part, "notes")
    )


def _timing(project: Fields) -> StatedTiming:
    """Read the tempos and meters. Before version 0.6 there was one of each, whose keys linger."""
    tempos = [
        (beats_in(each, "position", 0), number_in(each.get("bpm")))
        for each in records_in(project, "tempos")
    ]
    meters = [
        (
            whole(each, "bar_position", 0),
            whole(each, "beat_per_bar", 4),
            whole(each, "beat_unit", 4),
        )
        for each in records_in(project, "time_signatures") or [project]
    ]
    only = [(ZERO, number_in(project["bpm"]))] if "bpm" in project else []
    return StatedTiming(tempos or only, meters)
