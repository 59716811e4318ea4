"""Finds and reads whatever can stand for a song: its text, another program's file, or lyrics."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from descant.actions.check import Checked, Source, check, check_file
from descant.actions.config import Config
from descant.actions.requests import WrongCall
from descant.host import files, paths, recordings
from descant.source.diagnostics import DescantError
from descant.source.encoding import UnknownEncoding, decode
from descant.source.wording import quoted, sentence
from descant.svp import document
from descant.svp.shapes import Json

if TYPE_CHECKING:
    from descant.actions.lyric_input import LyricInput
    from descant.score.alternatives import Alternatives
    from descant.score.imported import ImportedMusic, LooseWords

LYRICS = ".txt"
_MOST_SAVED_SONGS = 2000
_MAX_BYTES = 200 * 1024 * 1024


class CoverRefused(DescantError):
    """Another program's file could not be made a song. The message does not name the file."""


class SongInput(NamedTuple):
    """Where an action is to get a song, so that it can read it while it holds the lock."""

    path: Path
    config: Config
    # An editor's or an assistant's text, in place of the file's.
    source: Source | None = None
    encoding: str | None = None
    # Of another program's file.
    tracks: Sequence[str] = ()
    hints: bool = False
    band: bool = True
    # A file that can't be read is refused, where it would otherwise get a diagnostic.
    must_be_readable: bool = False
    # Of a file that has the wrong tempo: the one to count its beats in.
    tempo: float | None = None
    # Words to put on another program's tune.
    lyrics: "LyricInput | None" = None

    def read(self) -> Checked:
        """Read and check the song. Errors in its text are diagnostics, and are not raised."""
        path, config, source = self.path, self.config, self.source
        if source is None and is_foreign(path):
            try:
                return read_cover(self)
            except DescantError as problem:
                raise CoverRefused(str(problem)) from None
        if self.tracks:
            raise WrongCall("--track is for other programs' files, such as MIDI")
        if self.lyrics:
            raise WrongCall("--lyrics is for other programs' files. For a song, use `descant fit`")
        if source is None and not self.must_be_readable:
            return check_file(path, config, self.encoding, hints=self.hints, band=self.band)
        source = source or Source.of_file(path, self.encoding)
        return check(source, config, hints=self.hints, band=self.band)


def songs_in(named: Sequence[Path]) -> list[Path]:
    """The files that are named, and the songs in the folders that are, each once."""
    songs = []
    for path in named:
        found = paths.songs_under(path) if paths.is_folder(path) else [path]
        if not found:
            raise DescantError(f"there is no .song file in the folder {path}")
        songs += found
    return list(dict.fromkeys(songs))


def saved_texts(folders: Iterable[Path], passed_over: Collection[Path | None]) -> dict[Path, str]:
    """The text of each song under some folders that can be read, up to a limit."""
    songs = [
        path for each in folders for path in paths.songs_under(each) if path not in passed_over
    ]
    texts = {}
    for path in filter(paths.is_file, songs[:_MOST_SAVED_SONGS]):
        with suppress(DescantError):
            texts[path] = Source.of_file(path).decoded.text
    return texts


def require_file(path: Path) -> None:
    files.require(path)


def is_project(path: Path) -> bool:
    return path.suffix.lower() == ".svp"


def read_project(path: Path) -> Json:
    return document.load(files.read(path, document.MAX_PROJECT_BYTES))


def foreign_suffixes() -> tuple[str, ...]:
    """Those of the files that `read_cover` takes."""
    from descant.formats.reading import SUFFIXES

    return (*SUFFIXES, LYRICS)


def is_foreign(path: Path) -> bool:
    """Whether a file's name says that it is another program's, or plain lyrics."""
    suffix = path.suffix.lower()
    # A song's build must start fast, so it does not load the readers to find out.
    return suffix != ".song" and suffix in foreign_suffixes()


def read_cover(given: SongInput, song: Path | None = None, *, exact: bool = False) -> Checked:
    """Make a song of another program's file, or of plain lyrics, and write nothing.

    `song` is where the text would live.
    """
    path, config, encoding, tracks = given.path, given.config, given.encoding, given.tracks
    data = _bytes_of(given)
    song = song or path.with_suffix(".song")
    if _is_plain_lyrics(path, data):
        from descant.actions.new_song.drafts import song_of_lyrics

        if tracks:
            raise DescantError("plain lyrics have no tracks to choose from")
        if given.lyrics:
            raise DescantError("the file is plain lyrics itself, and has no tune to put words on")
        if given.tempo is not None:
            raise DescantError("plain lyrics have no notes to count in another tempo")
        text, remarks = song_of_lyrics(data, song, config, encoding)
    else:
        text, remarks = as_text(_music_in(data, given, song), given, exact=exact, mends_gaps=True)
    return check(Source.of_text(text, song), config)._replace(remarks=remarks)


def as_text(
    music: "ImportedMusic", given: SongInput, *, exact: bool, mends_gaps: bool = False
) -> tuple[str, Sequence[str]]:
    """Write music as a song, with any lyrics that are given for it, and remarks on both."""
    from descant.notate.song import notate

    if given.lyrics is None and music.loose_words:
        try:
            return _with_loose_words(music, music.loose_words, given, exact=exact)
        except DescantError as problem:
            why = sentence(f"those words do not fit the tune: {problem}")
            music = music._replace(remarks=[*music.remarks, why])
    if given.lyrics is None:
        notated = notate(music, exact=exact, mends_gaps=mends_gaps)
        return notated.text, notated.remarks
    from descant.compose.cover.imported import with_lyrics

    file = given.lyrics.read([music.title, given.path.stem])
    track = _track_for_words(music, given)
    language, edition = given.lyrics.language, given.config.edition
    return with_lyrics(music, file, track=track, language=language, exact=exact, edition=edition)


def _with_loose_words(
    music: "ImportedMusic", words: "LooseWords", given: SongInput, *, exact: bool
) -> tuple[str, Sequence[str]]:
    from descant.actions.lyric_input import LyricInput

    remarks = [remark for remark in music.remarks if remark not in words.outdated]
    remarks.append("The file's words are under no notes, so their places are a guess.")
    given = given._replace(lyrics=LyricInput(words.text))
    return as_text(music._replace(remarks=remarks), given, exact=exact)


def _track_for_words(music: "ImportedMusic", given: SongInput) -> int | None:
    """The first track that the user names. A project keeps its other tracks too."""
    from descant.formats.importing.input_file import tracks_named

    names = [part.track for part in music.parts]
    if not given.tracks:
        return None
    if is_project(given.path):
        return tracks_named(given.tracks[:1], names)[0]
    wanted = given.tracks[0].strip().casefold()
    return next((at for at, name in enumerate(names) if name.casefold() == wanted), None)


def alternatives_in(given: SongInput, song: Path) -> "Alternatives":
    """What else an import of another program's file, or of plain lyrics, could take."""
    from descant.score.alternatives import Alternatives, Guess

    data = _bytes_of(given)
    try:
        if not _is_plain_lyrics(given.path, data):
            return _music_in(data, given, song).alternatives
        encoding = decode(data, given.encoding).encoding
    except UnknownEncoding as problem:
        return Alternatives(Guess(problem.guess, problem.data))
    return Alternatives(Guess(encoding, data) if encoding.is_doubtful else None)


def read_music(given: SongInput, song: Path) -> "ImportedMusic":
    """The music of another program's file, before it is written as text."""
    data = _bytes_of(given)
    if _is_plain_lyrics(given.path, data):
        raise DescantError("plain lyrics have no tracks to add")
    return _music_in(data, given, song)


def holds_music(path: Path) -> bool:
    """Whether a file that is named as a text is a tune, such as one in ABC or UltraStar."""
    from descant.formats import reading

    return reading.format_of(files.read(path, _MAX_BYTES)) is not None


def _bytes_of(given: SongInput) -> bytes:
    try:
        b"\xff".decode(given.encoding or "utf-8", "replace")
    except (LookupError, ValueError):
        raise DescantError(f"{quoted(given.encoding or '')} is not a text encoding") from None
    return files.read(given.path, _MAX_BYTES)


def _is_plain_lyrics(path: Path, data: bytes) -> bool:
    from descant.formats import reading

    return path.suffix.lower() == LYRICS and not reading.format_of(data)


def _music_in(data: bytes, given: SongInput, song: Path) -> "ImportedMusic":
    from descant.formats import reading

    if given.path.suffix.lower() in (".lrc", ".srt") and not reading.format_of(data):
        raise DescantError("timed lyrics have no notes. Import a tune, and give them to `--lyrics`")
    music = reading.read_music(
        data, given.path.name, encoding=given.encoding, tracks=given.tracks, tempo=given.tempo
    )
    # A karaoke song often travels without the recording that it names.
    found = [(each, recordings.locate(each.path, given.path.parent)) for each in music.audio]
    audio = [
        each._replace(path=recordings.seen_from(song.parent, each.path, place))
        for each, place in found
        if recordings.seconds_of(place)
    ]
    return music._replace(audio=audio)
