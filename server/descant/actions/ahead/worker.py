"""Compares editors' texts with their projects in another process, so that typing never waits."""

import json
from contextlib import suppress
from pathlib import Path

from descant.actions.ahead import Difference
from descant.actions.build import project_beside
from descant.actions.check import Source, check_untried
from descant.actions.config import Config, load_config
from descant.actions.project.lineage import BUILDS, Lineage
from descant.actions.project.project_file import read_project_bytes
from descant.host import records, watch
from descant.host.programs import Worker, answer_requests
from descant.source.diagnostics import DescantError
from descant.source.encoding import Decoded
from descant.source.text import Span


def project_stamp(song: Path) -> object:
    """What changes when a song's project or its records do. None if there is no project."""
    project = project_beside(song)
    stamp = watch.stamp(project)
    return stamp and (stamp, watch.names_in(records.shelf_folder(project, BUILDS)))


class ProjectComparer:
    """Its process starts only once a project holds more than some text built."""

    def __init__(self) -> None:
        self._worker = Worker(__name__)

    def stop(self) -> None:
        """End the process, and with it a comparison that another thread is waiting for."""
        self._worker.stop()

    def differences(self, song: Path, text: str) -> list[Difference]:
        """As `differences_in`, but none for a project that can't be compared.

        Raises WorkerFailed for a fault of Descant's own.
        """
        project = project_beside(song)
        try:
            data = read_project_bytes(project)
            if data is None or Lineage(project, data, song, text).is_plain:
                return []
        except DescantError:
            return []
        reply = json.loads(self._worker.ask(json.dumps([str(song), text]).encode()))
        return [Difference(Span(*span), *rest) for span, *rest in reply]


def _answer(request: bytes) -> bytes:
    from descant.actions.ahead.finding import differences_in

    path, text = json.loads(request)
    song, config, found = Path(path), Config(), []
    with suppress(DescantError):
        config = load_config()
    with suppress(DescantError):
        checked = check_untried(Source(Decoded(text), song), config)
        found = [
            each
            for each in differences_in(project_beside(song), checked)
            if each.code not in config.ignore
            and not checked.analysis.is_ignored(each.code, each.span.start)
        ]
    return json.dumps(found).encode()


if __name__ == "__main__":
    answer_requests(lambda: _answer)
