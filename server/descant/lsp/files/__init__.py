"""The commands that import, export, compare and restore.

Each is a function of a `Call`, in a module of its own. It answers with an outcome, or with a
question: a list whose choices carry the options for the next call. So the server keeps nothing
between two calls, and an editor needs one loop for them all. `calls` reads the arguments, `answers`
has what goes back, and `work` runs the slow part.
"""

from collections.abc import Awaitable, Callable, Mapping
from pkgutil import resolve_name
from typing import Any

from lsprotocol import types

from descant.lsp.editor_terms import explanation_of
from descant.lsp.files.answers import Answer, as_json
from descant.lsp.files.calls import Call, Kind
from descant.lsp.files.work import Cancelled
from descant.lsp.server import SongServer, field
from descant.source.diagnostics import DescantError

# Each is imported when it first runs, so that the server starts without the readers and writers.
_MODULES = {
    "descant.import": "importing",
    "descant.export": "exporting",
    "descant.openExport": "opening",
    "descant.compare": "comparing",
    "descant.restore": "restoring",
}


def register(server: SongServer) -> None:
    for command, module in _MODULES.items():
        server.command(command)(_handler(f"{__name__}.{module}"))


def _handler(module: str) -> Callable[..., Awaitable[dict[str, Any]]]:
    async def handle(ls: SongServer, *arguments: Any) -> dict[str, Any]:
        file, options, *_ = (*arguments, None, None)
        known: Mapping[str, Kind] = resolve_name(f"{module}:OPTIONS")
        ls.end_with_request()
        ls.reload_config()
        try:
            answer: Answer = await resolve_name(f"{module}:run")(Call(ls, file, options, known))
        except Cancelled:
            answer = Answer("Cancelled. Nothing was written.", ok=False, is_cancelled=True)
        except DescantError as problem:
            answer = Answer(explanation_of(problem), ok=False)
        sent = as_json(answer)
        if field(options, "interactive") is not True:
            kind = types.MessageType.Info if answer.ok else types.MessageType.Error
            ls.tell(" ".join([sent["message"], *sent["remarks"]]), kind)
        return sent

    return handle
