"""Puts new or translated words on a song that exists."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Checked, SongHasErrors, Source, check
from descant.actions.config import Config
from descant.actions.lyric_input import LyricInput
from descant.actions.requests import WrongCall
from descant.actions.versions import diff_of
from descant.compose.cover.melody import lead_of
from descant.compose.cover.placing import Target, TuneTooShort, place_words
from descant.compose.cover.rows import stanzas_of
from descant.edit.proof import refuse_new_errors
from descant.edit.rewording.places import Places, Turn, places_of
from descant.edit.rewording.song import reworded
from descant.edit.sections import find_section, sections_named
from descant.formats.lyric_files.reader import LyricFile, left_out
from descant.host import files
from descant.host.backups import back_up
from descant.host.locks import locked
from descant.language.analysis import Analysis
from descant.language.parse.plain_text import name_key
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.encoding import is_valid
from descant.source.wording import count, listed, quoted

# The errors that new words may mend.
_OF_THE_WORDS = ("lyrics-count", "lyrics-bar", "kanji-reading", "small-kana")


class Fitted(NamedTuple):
    checked: Checked
    # Empty if the song has these words already.
    diff: str
    # What was guessed, and what was left out.
    remarks: Sequence[str]
    backup: Path | None = None


def fit_song(
    path: Path,
    lyrics: LyricInput,
    config: Config,
    *,
    section: str | None = None,
    voice: str | None = None,
    encoding: str | None = None,
    dry_run: bool = False,
) -> Fitted:
    """Fit words to a song's notes and save it, with a backup. If that fails, nothing is written.

    Raises SongHasErrors for an error that is not of the old words.
    """
    if path.suffix.lower() != ".song":
        raise WrongCall(f"{path} is no .song. To put words on it, use `descant import --lyrics`")
    with locked(path):
        # `encoding` may be meant for the lyrics, and UTF-8 leaves no doubt.
        is_utf8 = is_valid(files.read(path, limits.MAX_TEXT_BYTES), "utf-8")
        source = Source.of_file(path, None if is_utf8 else encoding)
        fitted = with_fitted_words(check(source, config), lyrics, config, section, voice)
        after = fitted.checked.source
        notices, was = after.notices(), source.decoded.encoding
        if after.decoded.encoding != was:
            notices.append(f"It is now UTF-8, since {was.name} lacks some of its characters.")
        fitted = fitted._replace(remarks=[*notices, *fitted.remarks])
        if dry_run or not fitted.diff:
            return fitted
        assert source.stored is not None
        backup = back_up(path, source.stored)
        after.save()
    return fitted._replace(backup=backup)


def with_fitted_words(
    checked: Checked,
    lyrics: LyricInput,
    config: Config,
    section: str | None = None,
    voice: str | None = None,
) -> Fitted:
    """A song with other words, unsaved. `section` may end in `#2`, for its second playing."""
    analysis = checked.analysis
    if any(found.code not in _OF_THE_WORDS for found in analysis.errors):
        raise SongHasErrors(checked, "nothing was written")
    places = places_of(analysis)
    if not places:
        raise DescantError("the song has no notes to put words on")
    turns = _turns(analysis, section) if section else []
    target = Target(_voice(analysis, places, voice) if voice else None, bool(voice), turns)
    file = lyrics.read([analysis.score.title, checked.source.path.stem])
    file = _for_section(file, turns[0][0].written.key) if turns else file
    languages = {name_key(each.name): each.language for each in analysis.score.voices}
    stanzas = stanzas_of(file, languages[target.voice or lead_of(places)], lyrics.language)
    try:
        placed = place_words(analysis, places, stanzas, target)
    except TuneTooShort as short:
        raise DescantError(f"{short}. {_how_to_repeat(places, turns)}") from None
    text = reworded(analysis, places, placed.new, is_whole=not section).index.text
    after = check(checked.source.with_text(text), config)
    refuse_new_errors(analysis, after.analysis)
    return Fitted(after, diff_of(analysis.index.text, text), [*file.remarks, *placed.remarks])


def _turns(analysis: Analysis, name: str) -> list[Turn]:
    """Every playing of the sections of a name, or the one that a `#2` picks."""
    stem, _, number = name.rpartition("#")
    if sections_named(analysis, name) or not (stem and number.isdecimal() and len(number) < 9):
        stem, number = name, ""
    find_section(analysis, stem, 1)
    named = sections_named(analysis, stem)
    turns = [(each, time) for each in named for time in range(len(each.playings))]
    if not 1 <= int(number or 1) <= len(turns):
        raise DescantError(f"{quoted(named[0].written.name)} is played {count(len(turns), 'time')}")
    return [turns[int(number) - 1]] if number else turns


def _voice(analysis: Analysis, places: Places, name: str) -> str:
    if name_key(name) not in places:
        names = listed([quoted(analysis.outline.voices[key].voice.name) for key in places])
        raise DescantError(f"no voice is named {quoted(name)}. Those with notes are {names}")
    return name_key(name)


def _for_section(file: LyricFile, key: str) -> LyricFile:
    """The stanzas under a section's heading, if the file has it among others."""
    own = [each for each in file.stanzas if each.has_heading and name_key(each.name) == key]
    others = [f"[{each.name}]" for each in file.stanzas if name_key(each.name) != key]
    if not own:
        return file
    return LyricFile(own, [*file.remarks, *left_out("Left out, being for other sections", others)])


def _how_to_repeat(places: Places, turns: Sequence[Turn]) -> str:
    sung = [turn[0] for turn in turns] or [own[0].section for own in places.values()]
    if name := sung[0].written.name:
        heading = f"a heading such as `[Verse 2] like {name}`"
    else:
        heading = "a heading `[Verse 1]` above the notes, and `[Verse 2] like Verse 1`"
    return f"Give one verse, or add a copy of the tune for each further one, with {heading}"
