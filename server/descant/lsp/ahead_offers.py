"""The quick fixes and the lens of a song whose project is ahead."""

from lsprotocol import types

from descant.lsp.ahead_marks import diagnostic_of
from descant.lsp.commands import PULL, SETTLE
from descant.lsp.server import SongDocument
from descant.source.text import Span

_PULL = "Pull the project's changes"


def ahead_fixes(document: SongDocument, selection: Span) -> list[types.CodeAction]:
    """The fixes of the differences that a selection touches, or else of those on its lines."""
    doc, uri = document.snapshot(), document.uri
    index = doc.analysis.index
    first, last = (index.locate(offset)[0] for offset in selection)
    touched, on_lines = (
        [
            at
            for at in document.ahead.within(document.text)
            if at.span.start <= end and start <= at.span.end
        ]
        for start, end in (selection, (index.starts[first], index.ends[last]))
    )
    conflicts = [at for at in touched if at.conflict] or [at for at in on_lines if at.conflict]
    actions = []
    for each in conflicts:
        for title, side in (("Take the text's", "text"), ("Take the project's", "project")):
            named = f"{title} ({each.conflict})" if len(conflicts) > 1 else title
            choice = {"conflict": each.conflict, "take": side}
            command = types.Command(named, SETTLE, arguments=[uri, choice])
            actions.append(_fix(command, [diagnostic_of(each, doc.positions)]))
    if behind := [diagnostic_of(at, doc.positions) for at in on_lines if at.can_be_pulled]:
        pull = _fix(types.Command(_PULL, PULL, arguments=[uri]), behind)
        pull.is_preferred = not conflicts
        actions.append(pull)
    return actions


def _fix(command: types.Command, fixed: list[types.Diagnostic]) -> types.CodeAction:
    return types.CodeAction(command.title, types.CodeActionKind.QuickFix, fixed, command=command)


def ahead_lenses(document: SongDocument) -> list[types.CodeLens]:
    if not any(each.can_be_pulled for each in document.ahead.within(document.text)):
        return []
    top = document.snapshot().positions.range(Span(0, 0))
    return [types.CodeLens(top, types.Command(_PULL, PULL, arguments=[document.uri]))]
