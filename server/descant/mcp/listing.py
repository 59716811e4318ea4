"""Describes a tool to a client, in as few tokens as will do."""

from typing import Any

import mcp_types as types

from descant.mcp.tool import Tool

# A call is still checked for these, and its refusal states the bound or the names that are taken.
_UNLISTED = frozenset(
    {
        "title",
        "$defs",
        "additionalProperties",
        "minimum",
        "maximum",
        "minLength",
        "maxLength",
        "minItems",
        "maxItems",
        "pattern",
    }
)


def listing(tool: Tool[Any]) -> types.Tool:
    schema = tool.arguments.model_json_schema()
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=_lean(schema, schema.get("$defs", {})),
        annotations=types.ToolAnnotations(
            read_only_hint=tool.effect == "reads",
            destructive_hint=tool.effect in ("replaces", "changes"),
            # It is false unless stated, and means nothing for a tool that only reads.
            idempotent_hint=True if tool.effect == "replaces" else None,
            open_world_hint=False,
        ),
    )


def _lean(schema: Any, definitions: dict[str, Any]) -> Any:
    """A schema without titles, bounds, nulls or references.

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
        if key not in _UNLISTED and value is not None
    }
