"""Checks a call's arguments, and says what to send in place of a wrong one."""

import json
import re
from collections.abc import Iterator
from typing import Any, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from descant.mcp.tool import Tool
from descant.source.diagnostics import DescantError
from descant.source.wording import closest, did_you_mean, listed, quoted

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


def checked_arguments(tool: Tool[Any], arguments: dict[str, Any]) -> Any:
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
