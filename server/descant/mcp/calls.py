"""Lists the tools, and runs one: the only place where tools meet the SDK's types."""

import base64
import json
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, get_args, get_origin

import mcp_types as types
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from descant.actions.config import load_config
from descant.host.roots import Roots
from descant.mcp import (
    edit_tool,
    import_tools,
    preview_tool,
    project_tools,
    song_builder,
    song_tools,
)
from descant.mcp.song_replies import in_tool_words
from descant.mcp.tool import MAX_REPLY, Media, Reply, Tool, Workspace
from descant.source.diagnostics import DescantError
from descant.source.text import encodable
from descant.source.wording import closest, did_you_mean, listed, quoted, sentence

_MOST_PROBLEMS = 20
# What models call an argument when they don't look.
_OTHER_NAMES = {
    "lyric": "lyrics",
    "onset": "onset_beats",
    "start": "onset_beats",
    "beat": "onset_beats",
    "duration": "duration_beats",
    "length": "duration_beats",
    "track": "track_index",
    "tempo": "bpm",
    "voice": "voice_name",
    "singer": "voice_name",
    "file": "path",
}


def all_tools(tutorial: bool) -> list[Tool[Any]]:
    return [
        *song_tools.TOOLS,
        *edit_tool.TOOLS,
        *song_builder.TOOLS,
        *import_tools.TOOLS,
        *preview_tool.TOOLS,
        *project_tools.TOOLS,
        *(project_tools.TUTORIAL if tutorial else ()),
    ]


def listing(tool: Tool[Any]) -> types.Tool:
    schema = tool.arguments.model_json_schema()
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=_lean(schema, schema.get("$defs", {})),
        annotations=types.ToolAnnotations(
            read_only_hint=tool.effect == "reads",
            destructive_hint=tool.effect in ("replaces", "changes"),
            idempotent_hint=tool.effect in ("reads", "replaces"),
            open_world_hint=False,
        ),
    )


def _lean(schema: Any, definitions: dict[str, Any]) -> Any:
    """A schema without titles, nulls or references.

    Every token here is paid for in every chat, and some clients can't follow a `$ref`.
    """
    if isinstance(schema, list):
        return [_lean(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    schema = dict(schema)
    if "$ref" in schema:
        schema |= definitions[schema.pop("$ref").rpartition("/")[2]]
    options = [each for each in schema.get("anyOf", ()) if each != {"type": "null"}]
    if len(options) == 1:
        del schema["anyOf"]
        return _lean(options[0] | schema, definitions)
    if options:
        schema["anyOf"] = [inner for each in options for inner in each.get("anyOf", [each])]
    return {
        key: {name: _lean(each, definitions) for name, each in value.items()}
        if key == "properties"
        else _lean(value, definitions)
        for key, value in schema.items()
        if key not in ("title", "$defs", "maxLength") and value is not None
    }


def call(
    tools: Sequence[Tool[Any]],
    roots: Roots,
    name: str,
    arguments: dict[str, Any],
    progress: Callable[[float], None] = lambda _: None,
) -> types.CallToolResult:
    """Run a tool within the roots. Any failure comes back as a result that says what it was."""
    try:
        tool = _named(tools, name)
        given, workspace = _checked(tool, arguments), Workspace(roots, load_config(), progress)
        with roots.enforced():
            reply = tool.run(workspace, given)
    except DescantError as problem:
        message = in_tool_words(sentence(str(problem)))
        reply = Reply(message, {"error": message[:MAX_REPLY]}, is_error=True)
    except Exception:
        logging.getLogger(__name__).exception("%s failed", name)
        message = f"A fault in Descant stopped {name}. The server's log has the details."
        reply = Reply(message, {"error": message}, is_error=True)
    text = "\n".join(filter(None, [reply.text, reply.next_step]))
    told = {"summary": reply.text.partition("\n")[0], **reply.data}
    told |= {"next": reply.next_step} if reply.next_step else {}
    if len(text) > MAX_REPLY:
        ending = f"\n… The rest is cut. {reply.rest}"
        text = text[: MAX_REPLY - len(ending)] + ending
    # Half a surrogate pair, which a project's JSON can hold, would break the connection.
    data = json.loads(json.dumps(told, ensure_ascii=False).encode(errors="replace"))
    content = types.TextContent(type="text", text=encodable(text))
    return types.CallToolResult(
        content=[content, *map(_attached, reply.media)],
        structured_content=data,
        is_error=reply.is_error,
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


def _checked(tool: Tool[Any], arguments: dict[str, Any]) -> Any:
    try:
        return tool.arguments.model_validate(arguments)
    except ValidationError as error:
        problems = [_explained(each, tool.arguments) for each in error.errors()[:_MOST_PROBLEMS]]
        raise DescantError("\n".join(["Nothing was done.", *problems])) from None


def _explained(error: ErrorDetails, model: type[BaseModel]) -> str:
    steps = error["loc"]
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    place = quoted(place.lstrip("."))
    if error["type"] == "missing":
        return f"{place} is missing."
    if error["type"] == "extra_forbidden":
        for step in steps[:-1]:
            if step in model.model_fields:
                model = next(_models(model.model_fields[str(step)].annotation), model)
        name, known = str(steps[-1]), list(model.model_fields)
        meant = _OTHER_NAMES[name] if _OTHER_NAMES.get(name) in known else closest(name, known)
        return (
            f"{place} is unknown.{did_you_mean(meant)} Send {listed(known or ['nothing'], 'or')}."
        )
    why = error["msg"].removeprefix("Value error, ").replace("Input should be", "Send")
    why = re.sub("^Send (?=greater|less)", "Send a number ", why)
    if isinstance(error["input"], dict):
        return f"{place}: {why}." if steps else f"{why}."
    return f"{place} is {quoted(json.dumps(error['input'], ensure_ascii=False))}. {why}."


def _models(annotation: Any) -> Iterator[type[BaseModel]]:
    is_class = get_origin(annotation) is None and isinstance(annotation, type)
    if is_class and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from _models(inner)
