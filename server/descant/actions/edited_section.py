"""Picks the section that an edit is for, and says which others the edit has changed."""

from collections.abc import Sequence
from typing import NamedTuple

from descant.edit import sections
from descant.edit.aimed.repeats import written_out
from descant.edit.aimed.sung import SungSong
from descant.edit.changed_sections import ChangedSection, changed_sections, labels_of
from descant.edit.own_lyrics import with_own_lyrics
from descant.edit.written_copies import copies_of, with_copies_written
from descant.language.analysis import Analysis, analyse
from descant.language.sections import AnalysedSection
from descant.source.diagnostics import DescantError
from descant.source.text import apply_edits
from descant.source.wording import count, listed, quoted

_MOST_NAMED = 12


class OnePlaying(NamedTuple):
    """The playing that a name such as `Chorus#2` picks, under a heading of its own."""

    analysis: Analysis
    name: str
    occurrence: int
    notices: list[str]

    @property
    def section(self) -> AnalysedSection:
        return sections.find_section(self.analysis, self.name, self.occurrence)


class Reach(NamedTuple):
    """The playings with other notes, words or chords after an edit, but for its own section's."""

    changed: Sequence[ChangedSection]
    has_own_section: bool
    # The labels of those that copy its own section, and the name that would spare them.
    copies: Sequence[str]
    name_alone: str | None


class CopiesWouldChange(DescantError):
    """An edit of one playing would reach others. It carries the heading that takes them along."""

    def __init__(self, message: str, name: str, occurrence: int | None) -> None:
        super().__init__(message)
        self.name, self.occurrence = name, occurrence


def one_playing(analysis: Analysis, name: str) -> OnePlaying | None:
    """None unless the name ends in a `#` and a number. An `x2` is written out."""
    stem, time = sections.name_and_time(analysis, name)
    if time is None:
        return None
    sections.find_section(analysis, stem, 1)
    named = sections.sections_named(analysis, stem)
    turns = [section for section in named for _ in range(section.written.times)]
    if not 1 <= time <= len(turns):
        message = f"{quoted(stem)} is played {count(len(turns), 'time')}"
        raise sections.WhichSection(message, f"{stem}#{len(turns)}")
    section, notices = turns[time - 1], []
    occurrence = named.index(section) + 1 + time - 1 - turns.index(section)
    if section.written.times > 1:
        analysis = written_out(SungSong(analysis), section).analysis
        notices.append(f"Each playing of [{section.written.name}] now has its own heading.")
    return OnePlaying(analysis, stem, occurrence, notices)


def with_copies_apart(playing: OnePlaying, *, only_words: bool) -> OnePlaying:
    """Give a playing's copies lines of their own, so that a change to it passes them by."""
    analysis, section = playing.analysis, playing.section
    places = copies_of(analysis, section)
    if not only_words:
        analysis = with_copies_written(analysis, places)
    for place in places if only_words else ():
        try:
            analysis = _with_words_stated(analysis, analysis.sections[place])
        except DescantError:
            analysis = with_copies_written(analysis, [place])
    if analysis.index.text == playing.analysis.index.text:
        return playing
    notice = f"The copies of [{section.written.name}] have lines of their own now, so they stay."
    return playing._replace(analysis=analysis, notices=[*playing.notices, notice])


def _with_words_stated(analysis: Analysis, copy: AnalysedSection) -> Analysis:
    voices = {
        voice
        for voice, notes in copy.sung_parts(1).notes.items()
        if any(note.words and note.words.offset < copy.extent.start for note in notes)
    }
    if not voices:
        return analysis
    edits = with_own_lyrics(analysis, copy, voices)
    return analyse(apply_edits(analysis.index.text, edits), analysis.score.title)


def reach_of(before: Analysis, after: Analysis, own: AnalysedSection | None) -> Reach:
    """Compare the songs before and after an edit, which may be for one section."""
    meant = {playing.start for playing in own.playings} if own else set()
    every = changed_sections(before.score, after.score)
    changed = [each for each in every if each.label and each.before.start not in meant]
    family = before.with_copies(own) if own else ()
    starts = {playing.start for copy in family for playing in copy.playings}
    copies = [each.label for each in changed if each.before.start in starts]
    name_alone = None
    if own and copies and len(own.playings) == 1:
        label = labels_of(before.score)[before.score.sections.index(own.playings[0])]
        name_alone = f"{label}#1" if label == own.playings[0].name else label
    return Reach(changed, own is not None, copies, name_alone)


def refuse_if_copies_change(reach: Reach, name: str, occurrence: int | None) -> None:
    if reach.copies:
        copies = listed([f"[{label}]" for label in reach.copies[:_MOST_NAMED]])
        message = f"that can't be done to one playing alone: it would also change {copies}"
        raise CopiesWouldChange(message, name, occurrence)
