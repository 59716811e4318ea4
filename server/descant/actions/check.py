"""Reads a song and says all that is wrong with it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from descant.actions.config import Config
from descant.host import files, recordings
from descant.language.analysis import Analysis, AnalysisCache, analyse, refusal
from descant.score.columns import has_phonemes
from descant.score.editions import Edition
from descant.score.model import Audio, Note, Voice
from descant.singers.abilities import (
    Requirement,
    check_abilities,
    check_recording,
    check_track_count,
    requirement_of,
)
from descant.singers.casting import cast, check_singer, modes_used
from descant.singers.catalogue import Singer
from descant.singers.singability import check_singability
from descant.source import limits
from descant.source.diagnostics import DescantError, Report
from descant.source.encoding import Decoded, Encoding, decode
from descant.source.text import Edit, Span
from descant.source.wording import listed, quoted, sentence

if TYPE_CHECKING:
    from descant.actions.styles import FoundBand
    from descant.edit.fix_trials import FixTrials

# The characters that may be analysed again to try a song's fixes: about a second's work.
_MOST_TRIED = 300_000


class Source(NamedTuple):
    """A song's text, and where it lives or would live."""

    decoded: Decoded
    path: Path
    # The bytes that the file had when it was read, if it was.
    stored: bytes | None = None
    # For an editor's text that is garbled: the encoding in which its file should be opened.
    reopen_in: Encoding | None = None

    @staticmethod
    def of_text(text: str, path: Path = Path("untitled.song")) -> "Source":
        return Source(Decoded(text.removeprefix("\ufeff")), path)

    @staticmethod
    def of_file(path: Path, encoding: str | None = None) -> "Source":
        data = files.read(path, limits.MAX_TEXT_BYTES)
        return Source(decode(data, encoding), path, data)

    def notices(self) -> list[str]:
        """What to say of the file in an action that shows none of the song's warnings."""
        encoding = self.decoded.encoding
        remark = encoding.remark(f"{self.path} is not UTF-8, and was")
        return [f"{remark} Saving it as UTF-8 settles that."] if encoding.is_doubtful else []

    def with_text(self, text: str) -> "Source":
        return self._replace(decoded=self.decoded.with_text(text))

    def save(self) -> None:
        """Write the text in the file's own encoding."""
        files.save(self.path, self.require_savable())

    def require_savable(self) -> bytes:
        """The bytes to save. An editor takes no lock, so a file that it saved since is refused."""
        if self.stored is not None and files.read(self.path, limits.MAX_TEXT_BYTES) != self.stored:
            raise DescantError(f"{self.path} was saved by another program just now. Try again")
        return self.decoded.encode(self.decoded.text)


class FoundAudio(NamedTuple):
    """Where a recording is, and its length, which is None if it is missing or is not audio."""

    path: Path
    seconds: float | None


class Checked(NamedTuple):
    """A song with its diagnostics, and with all that its names were found to stand for."""

    source: Source
    analysis: Analysis
    # One for each of the score's voices, and one for each of its recordings.
    singers: Sequence[Singer] = ()
    audio: Sequence[FoundAudio] = ()
    band: "FoundBand | None" = None
    # For a song that was made from another program's file: what was guessed, and what was left out.
    remarks: Sequence[str] = ()
    # The song's own, or else the configuration's.
    edition: Edition | None = None

    def requirement(self) -> Requirement | None:
        """What a song needs beyond Studio Basic, unless it has errors or an edition is stated."""
        if self.edition or not self.analysis.ok:
            return None
        return requirement_of(self.analysis.score.voices, self.singers)


class SongHasErrors(DescantError):
    """An action can't go on with this song. It carries the diagnostics for a front end to show."""

    def __init__(self, checked: Checked, consequence: str) -> None:
        super().__init__(f"the song has errors, so {consequence}")
        self.checked = checked


def without_errors(checked: Checked, consequence: str = "nothing was written") -> Checked:
    if not checked.analysis.ok:
        raise SongHasErrors(checked, consequence)
    return checked


def check_file(
    path: Path, config: Config, encoding: str | None, *, hints: bool = False, band: bool = True
) -> Checked:
    """Read a song's file, check it, and try its fixes."""
    checked = check_file_untried(path, config, encoding, hints=hints, band=band)
    return with_tried_fixes(checked, config, hints)


def check_file_untried(
    path: Path, config: Config, encoding: str | None, *, hints: bool = False, band: bool = True
) -> Checked:
    """Read a song's file and check it. A file that can't be read gives a diagnostic too."""
    try:
        source = Source.of_file(path, encoding)
    except files.FileTooLarge:
        return Checked(Source.of_text("", path), refusal("limit", limits.TOO_MUCH_TEXT))
    except DescantError as problem:
        return Checked(Source.of_text("", path), refusal("unreadable", sentence(str(problem))))
    return check_untried(source, config, hints=hints, band=band)


def check(
    source: Source,
    config: Config,
    *,
    hints: bool = False,
    band: bool = True,
) -> Checked:
    """Check a text, and try the fixes of its diagnostics.

    Without `band`, the band's names are still checked, but it will not be played.
    """
    return with_tried_fixes(check_untried(source, config, hints=hints, band=band), config, hints)


def with_tried_fixes(checked: Checked, config: Config, hints: bool) -> Checked:
    """A song whose fixes are fit to be shown. `hints` is as it was checked."""
    analysis = checked.analysis
    fixes = [fix for found in analysis.diagnostics for fix in found.fixes]
    # A build that succeeds does not wait for suggestions to be tried.
    if not analysis.ok or any(fix.sure or hints for fix in fixes):
        tried = fix_trials(checked, config, _MOST_TRIED, hints).tried(analysis.diagnostics)
        return checked._replace(analysis=analysis.with_diagnostics(tried))
    return checked


def fix_trials(
    checked: Checked, config: Config, most_characters: int, hints: bool = True
) -> "FixTrials":
    from descant.edit.fix_trials import FixTrials

    def reanalyse(text: str) -> Analysis:
        return check_untried(checked.source.with_text(text), config, hints=hints).analysis

    return FixTrials(checked.analysis, reanalyse, most_characters)


def check_untried(
    source: Source,
    config: Config,
    *,
    hints: bool = False,
    band: bool = True,
    cache: AnalysisCache | None = None,
) -> Checked:
    """Analyse a text, and check its singers, its band and its recordings.

    Its fixes are as the checks made them, and must be tried before they are shown or applied.
    """
    if source.reopen_in:
        return Checked(source, refusal("wrong-encoding", _needs_reopening(source.reopen_in)))
    analysis = analyse(source.decoded.text, source.path.stem, hints=hints, cache=cache)
    score, report = analysis.score, Report()
    edition = score.edition or config.edition
    has_fragments = any(found.code == "word-fragments" for found in analysis.diagnostics)
    if has_fragments and not score.edition and edition and edition.generation == 2:
        from descant.language.song_fixes.spanish_symbols import for_studio_2

        analysis = analysis.with_diagnostics(for_studio_2(analysis, analysis.diagnostics))
    if edition and any(found.code == "bad-lyric" for found in analysis.diagnostics):
        from descant.language.pinyin_fixes import for_one_studio

        analysis = analysis.with_diagnostics(
            for_one_studio(analysis.diagnostics, edition.generation)
        )
    singers = [cast(voice, config.singers, config.catalogue, edition) for voice in score.voices]
    # What follows from a wrong tempo or key would be a false alarm.
    settings_known = all(found.code != "bad-value" for found in analysis.diagnostics)
    clock, recast = score.clock(), partial(_naming_singer, analysis)
    causes = partial(_transposition_of, analysis)
    for voice, singer in zip(score.voices, singers, strict=True):
        check_singer(voice, singer, report, config.catalogue)
        check_abilities(voice, singer, edition, report, analysis.ignores)
        if settings_known:
            check_singability(voice, singer, clock, report, analysis.ignores, recast, causes)
    if any(
        singer.modes and modes_used(voice)
        for voice, singer in zip(score.voices, singers, strict=True)
    ):
        from descant.actions.mode_names import check_mode_names

        check_mode_names(analysis, singers, report)
    if any(has_phonemes(voice.notes) for voice in score.voices):
        from descant.language.phoneme_checks import check_phonemes

        check_phonemes(analysis, edition.generation if edition else None, report)
    found = None
    if score.band.style is not None:
        from descant.actions.styles import check_band

        found = check_band(analysis, config, report)
    played = found if band else None
    if edition in (None, Edition.BASIC):
        check_track_count(score, singers, report, played.span if played else None)
    audio = [_find_audio(each, source.path.parent, report) for each in score.audio]
    if (encoding := source.decoded.encoding).is_doubtful:
        message = f"This file is not UTF-8, and was read as {encoding.name}."
        advice = [encoding.advice(), "Save it as UTF-8, and this warning goes."]
        report.add("legacy-encoding", message, Span(0, 0), help=advice)
    analysis = analysis.adding(report.diagnostics(), config.ignore)
    return Checked(source, analysis, singers, audio, played, edition=edition)


def _needs_reopening(encoding: Encoding) -> str:
    names = listed([encoding.name, *(Encoding(codec).name for codec in encoding.rivals)], "or")
    saved = "is" if encoding.basis == "certain" else "seems to be"
    return (
        f"Reopen this file as {names}: it {saved} saved so, and was opened in another encoding. "
        "The file is not damaged, but saving it now could lose its words."
    )


def _transposition_of(analysis: Analysis, note: Note) -> list[str]:
    """Name the section whose own `transpose:` moves a note."""
    playing = analysis.score.section_of(note)
    stated = analysis.section_of(note).settings.get("transpose") if playing else None
    if not (playing and playing.name and stated and stated.value):
        return []
    return [f"That is in [{playing.name}], after its `transpose: {stated.value}`."]


def _naming_singer(analysis: Analysis, voice: Voice, singer: str) -> list[Edit]:
    from descant.edit.voices import declare_voices

    return declare_voices(analysis, {voice.name: f'"{singer}"'})


def _find_audio(audio: Audio, folder: Path, report: Report) -> FoundAudio:
    path = recordings.locate(audio.path, folder)
    seconds = recordings.seconds_of(path)
    check_recording(audio, report)
    if seconds is None:
        report.add(
            "missing-audio",
            f"{quoted(audio.path)} is missing, or is not an audio file.",
            audio.span,
            help=["The path starts at the song's folder. The track is written with no length."],
        )
    return FoundAudio(path, seconds)
