"""A reply's two forms, text and data. Each tells all by itself, and keeps to the cap."""

import json
from typing import Any

from descant.mcp.tool import MAX_REPLY, Reply, size_in_reply
from descant.source.text import encodable
from descant.source.wording import listed

_SHARE_KEPT = 0.8
# A value of this size is dropped whole, and not shortened.
_SMALL = 200


def text_of(reply: Reply) -> str:
    text, ending = reply.text, f"\n{reply.next_step}" if reply.next_step else ""
    if len(text + ending) > MAX_REPLY:
        ending = f"\n… The rest is cut. {reply.rest}{ending}"
        text = text[: MAX_REPLY - len(ending)]
    return encodable(text + ending)


def data_of(reply: Reply) -> dict[str, Any]:
    """The data with its summary and next step. A field that had to be cut is named in `cut`."""
    told = {} if "error" in reply.data else {"summary": reply.text.partition("\n")[0]}
    told |= reply.data | ({"next": reply.next_step} if reply.next_step else {})
    # Half a surrogate pair, which a project's JSON can hold, would break the connection.
    data: dict[str, Any] = json.loads(json.dumps(told, ensure_ascii=False).encode(errors="replace"))
    cut: dict[str, None] = {}
    while size_in_reply(data) > MAX_REPLY:
        name = _largest(data)
        data[name], cut[name] = _shortened(data[name]), None
        names = listed([f"`{each}`" for each in cut])
        data["cut"] = f"Only a part is shown of {names}. {reply.rest}"
    return data


def _largest(fields: dict[str, Any]) -> str:
    return max(fields, key=lambda name: size_in_reply(fields[name]))


def _shortened(value: Any) -> Any:
    """A text, a list or an object with less in it, and of the same type."""
    kept = int(len(value) * _SHARE_KEPT)
    if isinstance(value, str):
        return f"{value[:kept]}…"
    if isinstance(value, list):
        is_one_large = len(value) == 1 and size_in_reply(value[0]) > _SMALL
        return [_shortened(value[0])] if is_one_large else value[:kept]
    name = _largest(value)
    if size_in_reply(value[name]) > _SMALL:
        return value | {name: _shortened(value[name])}
    return dict(list(value.items())[:kept])
