"""Names every tool, and runs one."""

import base64
import logging
from collections.abc import Callable, Sequence
from typing import Any

import mcp_types as types

from descant.actions.config import load_config
from descant.host.roots import Roots
from descant.mcp import (
    edit_tool,
    export_tool,
    import_tools,
    library_tools,
    note_tools,
    preview_tool,
    project_tools,
    song_builder,
    song_tools,
    tutorial_tools,
)
from descant.mcp.argument_errors import checked_arguments
from descant.mcp.reply_forms import data_of, text_of
from descant.mcp.song_replies import in_tool_words
from descant.mcp.tool import Media, Reply, Tool, Workspace
from descant.source.diagnostics import DescantError
from descant.source.wording import closest, did_you_mean, quoted, sentence


def all_tools(tutorial: bool) -> list[Tool[Any]]:
    return [
        *song_tools.TOOLS,
        *edit_tool.TOOLS,
        *song_builder.TOOLS,
        *import_tools.TOOLS,
        *preview_tool.TOOLS,
        *export_tool.TOOLS,
        *library_tools.TOOLS,
        *project_tools.TOOLS,
        *note_tools.TOOLS,
        *(tutorial_tools.TOOLS if tutorial else ()),
    ]


def call(
    tools: Sequence[Tool[Any]],
    roots: Roots,
    name: str,
    arguments: dict[str, Any],
    progress: Callable[[float], None] = lambda _: None,
    has_apps: bool = False,
) -> types.CallToolResult:
    """Run a tool within the roots. Any failure comes back as a result that says what it was."""
    try:
        tool = _named(tools, name)
        given = checked_arguments(tool, arguments)
        workspace = Workspace(roots, load_config(), progress, has_apps)
        with roots.enforced():
            reply = tool.run(workspace, given)
    except DescantError as problem:
        message = in_tool_words(sentence(str(problem)))
        reply = Reply(message, {"error": message}, is_error=True)
    except Exception:
        logging.getLogger(__name__).exception("%s failed", name)
        message = f"A fault in Descant stopped {name}. The server's log has the details."
        reply = Reply(message, {"error": message}, is_error=True)
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=text_of(reply)), *map(_attached, reply.media)],
        structured_content=data_of(reply),
        is_error=reply.is_error,
        _meta=reply.meta,
    )


def _attached(media: Media) -> types.ImageContent | types.AudioContent:
    data = base64.b64encode(media.data).decode()
    if media.media_type.startswith("image/"):
        return types.ImageContent(type="image", data=data, mime_type=media.media_type)
    return types.AudioContent(type="audio", data=data, mime_type=media.media_type)


def _named(tools: Sequence[Tool[Any]], name: str) -> Tool[Any]:
    by_name = {tool.name: tool for tool in tools}
    if name not in by_name:
        meant = did_you_mean(closest(name, by_name))
        raise DescantError(f"there is no tool {quoted(name)}.{meant}")
    return by_name[name]
