"""A song's file while a page shows it: read again when it changes, saved with undo and redo."""

import threading
from collections import deque
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Checked, Source, check_untried
from descant.actions.config import Config
from descant.actions.read import is_foreign, is_project
from descant.host import files
from descant.host.locks import locked
from descant.host.watch import changes_to
from descant.language.analysis import Analysis, AnalysisCache
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.encoding import decode
from descant.source.text import Edit, apply_edits
from descant.source.wording import quoted

_STEPS_KEPT = 200


class _Step(NamedTuple):
    """The way from one saved version to another."""

    start: Source
    result: Source


class FollowedSong:
    """The file is the only truth: every answer starts by reading it."""

    def __init__(self, path: Path, config: Config, encoding: str | None = None) -> None:
        """Raises DescantError if the file is not a song that can be read."""
        self._path, self._config, self._encoding = path, config, encoding
        files.require(path)
        if is_foreign(path) or is_project(path):
            raise DescantError(
                f"{path} is not a .song, and the live roll edits a song's text. "
                "`descant import` makes a song of it, and `descant render` draws it as it is"
            )
        self._source = Source.of_file(path, encoding)
        self._cache = AnalysisCache()
        self._checked: Checked | None = None
        self._undo_steps: deque[_Step] = deque(maxlen=_STEPS_KEPT)
        self._redo_steps: deque[_Step] = deque()
        # Analyses share the cache, and may be asked for in any thread.
        self._analysing = threading.Lock()
        self.now().analysis.require_read()

    def changes(self) -> AsyncIterator[None]:
        """Each time that the file has been saved, removed or put back. Never ends."""
        return changes_to(self._path)

    def now(self) -> Checked:
        source = self._on_disk()
        checked = self._checked
        if checked is None or checked.source.decoded != source.decoded:
            checked = self._checked = self._check(source)
        return checked

    def analyse(self, text: str) -> Analysis:
        """The analysis of a text that the song may be about to have."""
        self._checked = checked = self._check(self._source.with_text(text))
        return checked.analysis

    def save(self, before: str, edits: Sequence[Edit]) -> None:
        """Make edits that were worked out for the text `before`, as one step."""
        with locked(self._path):
            start = self._on_disk()
            if start.decoded.text != before:
                raise DescantError(
                    f"{self._path.name} was changed meanwhile, so it was left as it is. Try again"
                )
            text = apply_edits(before, edits)
            if text == before:
                return
            _require_encodable(start, text)
            self._write(start.with_text(text))
            self._undo_steps.append(_Step(self._source, start))
            self._redo_steps.clear()

    def retrace(self, redo: bool) -> None:
        """Take back the latest step, or make again the latest that was taken back."""
        ahead, behind, word = self._undo_steps, self._redo_steps, "undo"
        if redo:
            ahead, behind, word = behind, ahead, "redo"
        with locked(self._path):
            if not ahead:
                raise DescantError(f"there is nothing to {word}")
            step, start = ahead[-1], self._on_disk()
            if start.stored != step.start.stored:
                raise DescantError(
                    f"{self._path.name} has been changed by another program since, "
                    f"and this {word} would take that away too"
                )
            self._write(step.result._replace(stored=start.stored))
            ahead.pop()
            behind.append(_Step(self._source, start))

    def _on_disk(self) -> Source:
        source, data = self._source, files.read(self._path, limits.MAX_TEXT_BYTES)
        if data != source.stored:
            source = self._source = Source(decode(data, self._encoding), self._path, data)
        return source

    def _write(self, source: Source) -> None:
        source.save()
        self._source = source._replace(stored=source.decoded.encode(source.decoded.text))

    def _check(self, source: Source) -> Checked:
        with self._analysing:
            return check_untried(source, self._config, cache=self._cache)


def _require_encodable(source: Source, text: str) -> None:
    """Refuse what would turn the file into UTF-8, behind the back of an editor that has it open."""
    encoding = source.decoded.encoding
    try:
        text.encode(encoding.codec)
    except UnicodeEncodeError as error:
        raise DescantError(
            f"{source.path.name} is saved as {encoding.name}, which has no "
            f"{quoted(text[error.start])}, so it was left as it is. Save it as UTF-8 first"
        ) from None
