"""Quick fixes for a song that was opened in the wrong encoding. Only a plug-in can reopen one."""

from lsprotocol import types

from descant.lsp.server import SongDocument, SongServer, field
from descant.source.encoding import Encoding

# The client's own command, which takes the URI and Python's name for the encoding.
REOPEN = "descant.reopenInEncoding"


def reopening_fixes(ls: SongServer, document: SongDocument) -> list[types.CodeAction]:
    """One for each likely encoding, if the client says that it has the command."""
    encoding = document.snapshot().checked.source.reopen_in
    if not (encoding and field(ls.client_can("experimental"), "descantReopens")):
        return []
    fixes = []
    for codec in (encoding.codec, *encoding.rivals):
        title = f"Reopen as {Encoding(codec).name}"
        fixes.append(
            types.CodeAction(
                title,
                types.CodeActionKind.QuickFix,
                document.diagnostics(),
                is_preferred=codec == encoding.codec,
                command=types.Command(title, REOPEN, arguments=[document.uri, codec]),
            )
        )
    return fixes
