"""The MCP Apps extension, by which a chat client shows preview_song's roll with a player.

The client loads one page, the view, and passes it each result. A result's `_meta`, which is not for
the model, tells `view.js` where its rolls and its sound are, and it reads them as resources.
"""

import base64
from typing import TYPE_CHECKING, Any

import mcp_types as types
from mcp.server.apps import APP_MIME_TYPE
from mcp.shared.exceptions import MCPError

from descant.host.installed import data_text
from descant.host.roots import Roots

if TYPE_CHECKING:
    from descant.actions.preview.review import Review

_VIEW = "ui://descant/roll"
_PIECES = "descant://player/"
_LOOK = {"ui": {"prefersBorder": True}}
# Of rolls that go in the result itself.
_MOST_BYTES_SENT = 48_000


def with_view(tool: types.Tool) -> types.Tool:
    """A tool's listing for a client that has the extension."""
    if tool.name != "preview_song":
        return tool
    return tool.model_copy(update={"meta": {"ui": {"resourceUri": _VIEW}}})


def view_listing() -> types.Resource:
    return types.Resource(uri=_VIEW, name="Piano roll", mime_type=APP_MIME_TYPE, _meta=_LOOK)


def meta_for_view(done: "Review", roots: Roots) -> dict[str, Any] | None:
    """A result's `_meta`. Without it the view shows the result's PNG."""
    from descant.actions.preview.player import PlayerCache

    if not done.playable:
        return None
    rolls, mp3 = done.playable
    cache = PlayerCache(roots)

    def kept(data: bytes) -> dict[str, Any]:
        name, pieces = cache.keep(data)
        return {"uri": f"{_PIECES}{name}", "pieces": pieces}

    if mp3 and done.sound:
        sound = kept(mp3) | {"start": done.sound.start}
        return {"descant/player": {"rolls": kept(rolls), "sound": sound}}
    # A call for no sound is promised to write nothing, and that goes for the cache too.
    if len(rolls) > _MOST_BYTES_SENT:
        return None
    return {"descant/player": {"rolls": {"blob": base64.b64encode(rolls).decode()}}}


def contents_at(
    uri: str, roots: Roots
) -> types.TextResourceContents | types.BlobResourceContents | None:
    """The view, or a piece that it asks for. None for any other address."""
    if uri == _VIEW:
        return types.TextResourceContents(
            uri=uri, mime_type=APP_MIME_TYPE, text=_view_page(), _meta=_LOOK
        )
    if not uri.startswith(_PIECES):
        return None
    from descant.actions.preview.player import PlayerCache

    piece = PlayerCache(roots).piece(uri.removeprefix(_PIECES))
    if piece is None:
        gone = "This preview is not in Descant's cache. Call preview_song again."
        raise MCPError(types.INVALID_PARAMS, gone)
    blob = base64.b64encode(piece).decode()
    return types.BlobResourceContents(uri=uri, mime_type="application/octet-stream", blob=blob)


def _view_page() -> str:
    """It holds nothing of any song, and needs no more than the extension's default policy."""
    from descant.pictures.page import page_script, recorded_style

    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Piano roll</title>
<style>{recorded_style()}{data_text("mcp/view.css")}</style>
</head>
<body>
<main></main>
<footer>
<audio controls hidden></audio>
<p role="status">Making the preview…</p>
</footer>
<script type="module">{page_script()}{data_text("mcp/view.js")}</script>
</body>
</html>
"""
