"""Searches the sections, voices and phrases of every song in the workspace."""

import asyncio

from lsprotocol import types

from descant.actions.read import saved_texts
from descant.host.paths import uri_of
from descant.ide.structure import definitions_in
from descant.language.parse.foreign_files import foreign_notice
from descant.lsp import to_lsp
from descant.lsp.documents import path_of
from descant.lsp.positions import Positions
from descant.lsp.server import SongServer
from descant.source.text import LineIndex

_MOST_SYMBOLS = 500


def register(server: SongServer) -> None:
    server.feature(types.WORKSPACE_SYMBOL)(on_workspace_symbols)


async def on_workspace_symbols(
    ls: SongServer, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    roots = [folder.uri for folder in ls.workspace.folders.values()] or [
        ls.workspace.root_uri or ""
    ]
    opened = {document.path for document in ls.documents.values()}
    saved = await asyncio.to_thread(saved_texts, filter(None, map(path_of, roots)), opened)
    texts = {document.uri: document.text for document in ls.documents.values()}
    texts |= {uri_of(path): text for path, text in saved.items()}
    found: list[types.SymbolInformation] = []
    for uri, text in texts.items():
        if foreign_notice(text):
            continue
        index, path = LineIndex(text), path_of(uri)
        positions = Positions(index, ls.encoding)
        found += [
            to_lsp.symbol_information(uri, positions, symbol, path.name if path else None)
            for symbol in definitions_in(index)
            if _matches(params.query, symbol.name)
        ]
        if len(found) >= _MOST_SYMBOLS:
            break
        # Typing goes on meanwhile.
        await asyncio.sleep(0)
    return found[:_MOST_SYMBOLS]


def _matches(query: str, name: str) -> bool:
    """Whether the query's letters appear in the name in order, as the protocol suggests."""
    letters = iter(name.casefold())
    return all(letter in letters for letter in "".join(query.casefold().split()))
