"""Changes the text that an editor holds, as one step of its undo history."""

from collections.abc import Iterable

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from descant.lsp import to_lsp
from descant.lsp.server import SongDocument, SongServer
from descant.source.diagnostics import DescantError
from descant.source.text import Edit


def versioned(ls: SongServer, edit: types.WorkspaceEdit, version: int) -> types.WorkspaceEdit:
    """One document's edit with its version, so that a client refuses it after more typing."""
    if not edit.changes or not ls.client_can("workspace.workspace_edit.document_changes"):
        return edit
    [(uri, edits)] = edit.changes.items()
    document = types.OptionalVersionedTextDocumentIdentifier(uri, version)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, edits)])


async def edit_buffer(
    ls: SongServer, document: SongDocument, text: str, edits: Iterable[Edit], label: str
) -> None:
    """Have the editor make edits that were worked out for `text`.

    Raises DescantError if the document holds another text by now, or the editor does not make them.
    """
    if not ls.client_can("workspace.apply_edit"):
        raise DescantError("this editor does not let Descant change a song's text")
    if ls.document(document.uri) is not document or document.text != text:
        raise DescantError("the song changed meanwhile, so it was left as it is. Try again")
    edit = to_lsp.workspace_edit(document.uri, document.snapshot().positions, edits)
    params = types.ApplyWorkspaceEditParams(versioned(ls, edit, document.version), label=label)
    try:
        is_applied = (await ls.workspace_apply_edit_async(params)).applied
    except JsonRpcException:
        is_applied = False
    if not is_applied:
        raise DescantError("the editor did not make the change, so the song is as it was")
