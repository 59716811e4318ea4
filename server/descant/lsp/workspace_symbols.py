"""Searches the sections, voices and phrases of every song in the workspace."""

import asyncio
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from lsprotocol import types

from descant.actions.check import Source
from descant.host.paths import songs_under
from descant.ide.structure import definitions_in
from descant.language.parse.foreign_files import foreign_notice
from descant.lsp import to_lsp
from descant.lsp.documents import path_of
from descant.lsp.positions import Positions
from descant.lsp.server import SongServer
from descant.source.diagnostics import DescantError
from descant.source.text import LineIndex

_MOST_FILES = 2000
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
    saved = await asyncio.to_thread(_saved_songs, filter(None, map(path_of, roots)), opened)
    texts = {document.uri: document.text for document in ls.documents.values()} | saved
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


def _saved_songs(folders: Iterable[Path], opened: Collection[Path | None]) -> dict[str, str]:
    paths = [path for folder in folders for path in songs_under(folder) if path not in opened]
    texts = {}
    for path in paths[:_MOST_FILES]:
        with suppress(DescantError):
            if path.is_file():
                texts[path.absolute().as_uri()] = Source.of_file(path).decoded.text
    return texts


def _matches(query: str, name: str) -> bool:
    """The query's letters appear in order, as the protocol suggests."""
    letters = iter(name.casefold())
    return all(letter in letters for letter in "".join(query.casefold().split()))
