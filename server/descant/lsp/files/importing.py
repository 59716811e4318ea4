"""descant.import"""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from descant.actions.build import project_beside
from descant.actions.import_choices import alternatives_of, readings, track_keys
from descant.actions.import_song import (
    Imported,
    Unsaved,
    import_copy,
    import_file,
    require_song_name,
    song_for,
    unsaved_import,
)
from descant.actions.read import SongInput, is_project, require_file
from descant.actions.save_as import free_name
from descant.actions.versions import keep_text
from descant.host import paths
from descant.lsp.files.answers import Answer, Choice, asking
from descant.lsp.files.calls import FLAG, TEXT, WHOLE_NUMBER, Call, Kind
from descant.lsp.files.work import Work, in_background
from descant.lsp.server import SongDocument
from descant.score.alternatives import Alternative, Alternatives, Guess
from descant.score.time import FASTEST_BPM, SLOWEST_BPM
from descant.source.diagnostics import DescantError
from descant.source.wording import count

OPTIONS = {
    "song": TEXT,
    "replace": FLAG,
    "encoding": TEXT,
    "tune": TEXT,
    "tracks": Kind(
        "a list of one or more strings",
        lambda value: type(value) is list and bool(value) and all(map(TEXT.admits, value)),
    ),
    "translation": WHOLE_NUMBER,
    "tempo": Kind(
        f"{SLOWEST_BPM} to {FASTEST_BPM} beats a minute, or 0 for the file's own",
        lambda value: (
            type(value) in (int, float) and (value == 0 or SLOWEST_BPM <= value <= FASTEST_BPM)
        ),
    ),
    "exact": FLAG,
}


async def run(call: Call) -> Answer:
    path, song = call.path, call.file("song") or song_for(call.path)
    require_song_name(song, "the option `song`")
    if path.suffix.lower() == ".song":
        raise DescantError(f"{path.name} is a song already, so it only needs opening")
    require_file(path)
    document = call.document(song)
    is_taken = paths.is_taken(song) or bool(document and document.text.strip())
    if is_taken and not call.options.get("replace"):
        return _which_song(path, song)
    tracks = call.options.get("tracks", ())
    try:
        if call.is_interactive:
            found = await in_background(
                call, f"Reading {path.name}", lambda work: _survey(call, song, work)
            )
            if question := _open_question(call, song, found):
                return question
            # Tracks that a reader finds by itself get more checks than those that it is given.
            if set(tracks) == {each.key for each in found.tracks if each.is_taken}:
                tracks = ()
        given = _input(call, tracks)
        if document:
            return await _into_buffer(call, given, song, document)
        return await in_background(
            call, f"Importing {path.name}", lambda _: _to_disk(call, given, song), cancellable=False
        )
    except DescantError as problem:
        raise DescantError(f"{path.name} was not imported: {call.shown(str(problem))}") from None


def _input(call: Call, tracks: Sequence[str] = ()) -> SongInput:
    stated = call.options
    return SongInput(
        call.path,
        call.ls.config,
        encoding=stated.get("encoding"),
        tracks=track_keys(stated.get("tune"), tracks, stated.get("translation", 0)),
        tempo=stated.get("tempo") or None,
    )


def _survey(call: Call, song: Path, work: Work) -> Alternatives:
    found = alternatives_of(_input(call), song)
    work.unless_cancelled()
    return found


def _to_disk(call: Call, given: SongInput, song: Path) -> Answer:
    exact, copy = call.options.get("exact", False), project_beside(song)
    # An editor builds into the project beside a song, so a song of another name needs its own.
    needs_a_copy = (
        is_project(given.path)
        and given.tempo is None
        and paths.are_one_file(song.parent, given.path.parent)
        and not (paths.is_taken(song) or paths.is_taken(copy) or song == song_for(given.path))
    )
    if needs_a_copy:
        imported = import_copy(given, song, exact=exact)
        copied = f"The song builds into {copy.name}, a copy of {given.path.name} with its tuning."
        return _answer(call, song, imported._replace(remarks=[copied, *imported.remarks]))
    force = call.options.get("replace", False)
    return _answer(call, song, import_file(given, song, exact=exact, force=force))


async def _into_buffer(call: Call, given: SongInput, song: Path, document: SongDocument) -> Answer:
    old = document.text

    def prepare(work: Work) -> Unsaved:
        imported, record = unsaved_import(given, song, exact=call.options.get("exact", False))
        work.unless_cancelled()
        return Unsaved(imported._replace(backup=keep_text(song, old)), record)

    title = f"Importing {given.path.name}"
    imported, record = await in_background(call, title, prepare)
    await call.replace_text(document, old, imported.checked.source.decoded.text, "Import")
    remarks = [*imported.remarks, *await asyncio.to_thread(record)]
    return _answer(call, song, imported._replace(remarks=remarks))._replace(is_in_buffer=True)


def _answer(call: Call, song: Path, imported: Imported) -> Answer:
    remarks = list(imported.remarks)
    if imported.problems:
        remarks.append(f"The text has {imported.problems}, which the editor marks.")
    if project := imported.project_elsewhere:
        remarks.append(
            f"The tuning stays in {project}, which is not the project that this song builds. "
            "To update that one, export the song into it as a Synthesizer V project."
        )
    kept = " Restore brings back the text that it replaced." if imported.backup else ""
    message = f"Imported {call.path.name} as {song.name}: {imported.contents}.{kept}"
    return Answer(message, remarks=[*map(call.shown, remarks)], path=song)


def _which_song(path: Path, song: Path) -> Answer:
    other = free_name(song)
    elsewhere = {"song": paths.uri_of(other), "replace": False}
    keeps, loses = f"{song.name} stays as it is", "Its text is kept as an earlier version"
    if is_project(path):
        keeps += ". The new song gets a copy of the project"
        loses += ". To keep your text and take only the changed notes, use Pull"
    return asking(
        f"{song.name} exists already. Where should {path.name} go?",
        [
            Choice(f"Import as {other.name}", elsewhere, keeps),
            Choice("Choose another name…", elsewhere, browse="song"),
            Choice(f"Replace {song.name}", {"replace": True}, loses),
        ],
    )


def _open_question(call: Call, song: Path, found: Alternatives) -> Answer | None:
    """The first thing that the file leaves in doubt, and the call has not settled."""
    stated, name = call.options, call.path.name
    if found.guess and "encoding" not in stated:
        return _which_encoding(name, found.guess)
    if found.tunes and "tune" not in stated:
        choices = [Choice(_numbered(at), {"tune": at.key}) for at in _taken_first(found.tunes)]
        return asking(f"Which tune of {name}?", choices)
    if not all(each.is_taken for each in found.tracks) and "tracks" not in stated:
        choices = [
            Choice(_numbered(at), {"tracks": [at.key]}, count(at.notes, "note"), at.is_taken)
            for at in _taken_first(found.tracks)
        ]
        return asking(f"Which tracks of {name} are sung?", choices, several="tracks")
    if found.translations and "translation" not in stated:
        choices = [
            Choice(f"Translation {number}", {"translation": number}, language)
            for number, language in enumerate(found.translations, 1)
        ]
        top = Choice("The top line of words", {"translation": 0})
        return asking(f"Which words of {name} are sung?", [top, *choices])
    if found.tempo and "tempo" not in stated:
        return _which_tempo(call.path, song, found.tempo)
    return None


def _taken_first(offered: Sequence[Alternative]) -> list[Alternative]:
    return sorted(offered, key=lambda each: not each.is_taken)


def _numbered(each: Alternative) -> str:
    return f"{each.key}. {each.name}"


def _which_encoding(name: str, guess: Guess) -> Answer:
    choices = [
        Choice(
            each.words or each.encoding.name,
            {"encoding": each.encoding.codec},
            ", ".join(filter(None, [each.language, each.encoding.name])),
        )
        for each in readings(guess)
    ]
    return asking(f"Which of these shows the words of {name} rightly?", choices)


def _which_tempo(path: Path, song: Path, better: float) -> Answer:
    options: dict[str, object] = {"tempo": better}
    detail = "The notes keep their times, and the rhythm is simpler"
    if is_project(path):
        other = free_name(song) if song == song_for(path) else song
        options["song"] = paths.uri_of(other)
        # A list cuts a long line off, so the loss comes first.
        detail = f"Without the project's tuning, as {other.name}. {detail}"
    return asking(
        f"The notes of {path.name} fit a tempo of {better:g} far better than its own.",
        [
            Choice("Keep the file's tempo", {"tempo": 0}),
            Choice(f"Count the beats at {better:g}", options, detail),
        ],
    )
