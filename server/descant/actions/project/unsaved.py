"""Tells a text that an editor built without saving from the one in the song's file.

Until the editor saves, a song has two texts, and the project has the edits of one. A build or a
pull of the other must not take those edits for ones that it has undone.
"""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Source
from descant.actions.project.lineage import BUILDS
from descant.actions.project.project_file import ProjectFile
from descant.host import records
from descant.host.locks import locked
from descant.merge.records.builds import Build, OtherText
from descant.merge.state import State
from descant.source.diagnostics import DescantError


class SongVersion(NamedTuple):
    """The text that is being built or pulled into."""

    text: str
    song: State
    is_from_editor: bool = False
    # The text in the song's file, if this is an editor's and differs from it.
    saved: str | None = None

    def is_the_other(self, build: Build) -> bool:
        """Whether it descends from the text that a build was not made from."""
        other = build.other
        if other is None or self.is_from_editor:
            return other is not None and other.is_in_editor
        from descant.merge.records.similarity import text_distance

        own, its = text_distance(self.text, build.text), text_distance(self.text, other.text)
        return its < own or (its == own != 0 and other.is_in_editor)

    def base_in(self, build: Build) -> State | None:
        """What this text said when it last agreed with the project."""
        return build.other.base if build.other and self.is_the_other(build) else build.base

    def other_after(self, build: Build | None) -> OtherText | None:
        """The song's other text, for the record that follows that of the given build."""
        other = build.other if build else None
        if self.saved is not None:
            is_still_unsaved = other is not None and not other.is_in_editor
            base = other.base if other and is_still_unsaved else build and build.base
            return OtherText(self.saved, base, is_in_editor=False)
        if build is None or other is None:
            return None
        if not other.is_in_editor:
            is_the_files = self.is_the_other(build)
            return OtherText(build.text, build.base, is_in_editor=True) if is_the_files else None
        # Once the file is edited in turn, the editor's text is taken to have been given up.
        return other if self.text == build.text and not self.is_from_editor else None


def note_that_editor_saved(song: Path) -> None:
    """Record that a song has one text again, so that undoing the editor's edits is an edit."""
    project = song.with_suffix(".svp")
    # Without the note, a build still tells the two texts apart by their likeness.
    with suppress(DescantError):
        if not records.shelf_of(project, BUILDS).entries:
            return
        with locked(song, project):
            file = ProjectFile(project, None, song, "")
            newest = file.lineage.newest
            if newest and newest.build and file.lineage.is_of_this_song(newest):
                other = newest.build.other
                if other and not other.is_in_editor:
                    file.amend(newest, newest.build._replace(other=None))


def version_of(source: Source, song: State, *, is_from_editor: bool = False) -> SongVersion:
    text = source.decoded.text
    if not is_from_editor:
        return SongVersion(text, song)
    try:
        saved = Source.of_file(source.path).decoded.text
    except DescantError:
        return SongVersion(text, song, is_from_editor)
    # An editor may hold other line ends than the file, and keep a byte-order mark.
    is_saved = saved.split() == text.removeprefix("\ufeff").split()
    return SongVersion(text, song, is_from_editor, None if is_saved else saved)
