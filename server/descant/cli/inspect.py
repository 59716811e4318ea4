"""descant inspect"""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from descant.actions.check import Checked
from descant.actions.inspect import describe_project, describe_song, read_project
from descant.cli import output
from descant.cli.inputs import song_or_cover
from descant.host.config import load_config
from descant.source.diagnostics import DescantError
from descant.source.display import padded, printable, width
from descant.source.wording import count, minutes

_MOST_CHANGES = 6


def run(options: Namespace) -> int:
    path, checked = options.file, None
    if path.suffix.lower() == ".svp":
        try:
            facts = describe_project(read_project(path), notes=options.notes)
        except DescantError as problem:
            output.complain(str(problem), path)
            return 1
    else:
        if not (found := song_or_cover(path, load_config(), options)):
            return 1
        checked, guesses = found
        if not checked.analysis.ok:
            output.show(checked.analysis.diagnostics, checked.analysis.index, path)
            return 1
        facts = describe_song(checked, notes=options.notes)
        if guesses:
            facts["remarks"] = list(guesses)
    advice, advice_data = _advice(path, checked) if options.advice else ([], {})
    if options.json:
        output.say_json({"file": str(path), **facts, **advice_data})
    else:
        print("\n".join(map(printable, [*_lines(path.name, facts), *advice])))
    return 0


def _advice(path: Path, checked: Checked | None) -> tuple[list[str], dict[str, Any]]:
    from descant.actions.preview import advice as advising
    from descant.actions.preview import excerpt as previewing

    config = load_config()
    preview = previewing.preview_of(checked) if checked else previewing.load_preview(path, config)
    found = advising.advise(preview, None, config)
    return ["", *advising.critique_in_words(found)], advising.critique_as_data(found)


def _lines(name: str, facts: dict[str, Any]) -> Iterator[str]:
    title = facts.get("title") or f"{name} (version {facts['version']})"
    size = f"{count(facts['note_count'], 'note')}, {count(facts['bars'], 'bar')}"
    yield f"{title}: {size}, {minutes(facts['seconds'])}"
    yield "Tempo: " + _changes(
        [(f"{t['bpm']:g}", f"beat {_short(t['beat'])}") for t in facts["tempos"]]
    )
    yield "Meter: " + _changes([(m["meter"], f"bar {m['bar']}") for m in facts["meters"]])
    if sections := facts.get("sections"):
        rows = [
            (s["name"] or "-", s["bar"], s["bars"], minutes(s["seconds"]), s["key"])
            for s in sections
        ]
        yield from _table(("Section", "Bar", "Bars", "Time", "Key"), rows)
    heads = ("Track", "Name", "Singer", "Language", "Notes", "Range", "Also")
    yield from _table(heads, [_track_row(track) for track in facts["tracks"]])
    for track in facts["tracks"]:
        if notes := track.get("notes"):
            yield from ("", f"Track {track['index']}: {track['name']}")
            listing = [
                (n["bar"], _short(n["beat"]), _short(n["length"]), n["midi"], n["name"], n["lyric"])
                for n in notes
            ]
            yield from _table(("Bar", "Beat", "Length", "MIDI", "Pitch", "Lyric"), listing)
    if remarks := facts.get("remarks"):
        yield from ("", *remarks)


def _short(beats: float) -> str:
    return f"{beats:.3f}".rstrip("0").rstrip(".")


def _changes(changes: Sequence[tuple[str, str]]) -> str:
    later = [f"{value} from {place}" for value, place in changes[1:_MOST_CHANGES]]
    more = [f"and {len(changes) - _MOST_CHANGES:,} more"] * (len(changes) > _MOST_CHANGES)
    return ", ".join([changes[0][0], *later, *more])


def _track_row(track: dict[str, Any]) -> tuple[object, ...]:
    compass = f"{track['lowest']['name']}-{track['highest']['name']}" if track["lowest"] else "-"
    also: list[Any] = [
        track["audio"] is not None and f"audio: {track['audio']}",
        track["library_groups"] and count(track["library_groups"], "library group"),
        track["hidden_notes"] and f"{count(track['hidden_notes'], 'note')} trimmed out of hearing",
        track["curves"] and f"curves: {', '.join(track['curves'])}",
    ]
    who = (track["singer"] or "-", track["language"] or "-")
    return (
        track["index"],
        track["name"],
        *who,
        track["note_count"],
        compass,
        "; ".join(filter(None, also)),
    )


def _table(heads: Sequence[str], rows: Sequence[Sequence[object]]) -> Iterator[str]:
    columns = [list(map(str, column)) for column in zip(heads, *rows, strict=True)]
    columns = [column for column in columns if any(column[1:])]
    widths = [max(map(width, column)) for column in columns]
    yield ""
    for row in zip(*columns, strict=True):
        yield "  ".join(map(padded, row, widths)).rstrip()
