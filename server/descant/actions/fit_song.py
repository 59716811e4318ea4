"""Puts new or translated words on a song that exists."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from descant.actions.build import project_beside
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
from descant.edit.rewording.proof import (
    Unproven,
    VoiceTurn,
    prove_notes_stay,
    refuse_parted_lines,
    turn_of,
)
from descant.edit.rewording.song import reworded
from descant.edit.sections import find_section, name_and_time, sections_named
from descant.formats.lyric_files.reader import LyricFile, left_out
from descant.host import files, paths
from descant.host.backups import back_up
from descant.host.locks import locked
from descant.language.analysis import Analysis
from descant.language.parse.plain_text import name_key
from descant.score.editions import Edition
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.encoding import is_valid
from descant.source.grouping import grouped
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


class _FitRequest(NamedTuple):
    file: LyricFile
    language: str
    section: str | None
    voice: str | None
    keeps_cuts: bool
    edition: Edition | None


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
    if any(name is not None and not name.strip() for name in (section, voice)):
        raise WrongCall("the name of the section or the voice is empty")
    analysis = checked.analysis
    if any(found.code not in _OF_THE_WORDS for found in analysis.errors):
        raise SongHasErrors(checked, "nothing was written")
    file = lyrics.read([analysis.score.title, checked.source.path.stem])
    # In a project, the pieces of a note that `&` cuts are notes, and may have been tuned.
    keeps_cuts = paths.exists(project_beside(checked.source.path))
    request = _FitRequest(file, lyrics.language, section, voice, keeps_cuts, config.edition)
    song, written_out = analysis, set[VoiceTurn]()
    while True:
        try:
            text, remarks = _with_words(song, request)
            break
        except Unproven as problem:
            from descant.pull.form.plain_voices import with_plain_voices

            more = _to_write_out(analysis, problem, written_out)
            if not (plain := with_plain_voices(analysis, [*written_out, *more])):
                raise
            song, written_out = plain
    after = check(checked.source.with_text(text), config)
    refuse_new_errors(analysis, after.analysis)
    remarks = [*remarks, *_on_written_out(analysis, written_out)]
    return Fitted(after, diff_of(analysis.index.text, text), remarks)


def _with_words(analysis: Analysis, request: _FitRequest) -> tuple[str, list[str]]:
    file, language, section, voice, keeps_cuts, edition = request
    places = places_of(analysis)
    if not places:
        raise DescantError("the song has no notes to put words on")
    turns = _turns(analysis, section) if section else []
    target = Target(_voice(analysis, places, voice) if voice else None, bool(voice), turns)
    file = _for_section(file, turns[0][0].written.key) if turns else file
    languages = {name_key(each.name): each.language for each in analysis.score.voices}
    stanzas = stanzas_of(file, languages[target.voice or lead_of(places)], language)
    try:
        placed = place_words(analysis, places, stanzas, target)
    except TuneTooShort as short:
        raise DescantError(f"{short}. {_how_to_repeat(places, turns)}") from None
    refuse_parted_lines(analysis, places, placed.new)
    after, said = reworded(analysis, places, placed.new, is_whole=not section, edition=edition)
    if keeps_cuts:
        prove_notes_stay(analysis, after)
    return after.index.text, [*file.remarks, *placed.remarks, *said]


def _to_write_out(
    analysis: Analysis, problem: Unproven, done: Collection[VoiceTurn]
) -> list[VoiceTurn]:
    """The voices that can't carry their words, or if those are plain, the others beside them."""
    starts, places = {turn.start for turn in problem.turns}, places_of(analysis)
    here = [at for own in places.values() for at in own if turn_of(at).start in starts]
    singing = dict.fromkeys(map(turn_of, here))
    leading = dict.fromkeys(turn_of(place) for place in here if not place.has_models_words)
    # A `follow` finishes its last word in the next section.
    following_in = [
        turn_of(before)
        for own in places.values()
        for before, place in pairwise(own)
        if before.is_taken and before.turn != place.turn and turn_of(place) in problem.turns
    ]
    for turns in ([turn for turn in problem.turns if turn in singing], following_in, leading):
        if more := [turn for turn in turns if turn not in done]:
            return more
    raise problem


def _on_written_out(analysis: Analysis, turns: Collection[VoiceTurn]) -> list[str]:
    score, named = analysis.score, []
    for start, own in sorted(grouped(sorted(turns), lambda turn: turn.start).items()):
        voices = listed([analysis.outline.voices[turn.voice].voice.name for turn in own])
        name = score.sections[score.section_number_at(start)].name
        named.append(f"{voices} in [{name}]" if name else voices)
    where = "; ".join(dict.fromkeys(named))
    return [f"Written out note by note, to carry the new words: {where}."] if named else []


def _turns(analysis: Analysis, name: str) -> list[Turn]:
    """Every playing of the sections of a name, or the one that a `#2` picks."""
    stem, number = name_and_time(analysis, name)
    find_section(analysis, stem, 1)
    named = sections_named(analysis, stem)
    turns = [(each, time) for each in named for time in range(len(each.playings))]
    if number == 0 or (number or 1) > len(turns):
        raise DescantError(f"{quoted(named[0].written.name)} is played {count(len(turns), 'time')}")
    return [turns[number - 1]] if number else turns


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
