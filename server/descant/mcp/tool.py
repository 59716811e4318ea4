"""What a tool is: checked arguments in, and short text with the same facts as data out."""

import json
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from descant.actions.config import Config
from descant.host.roots import Roots
from descant.lyrics.languages import LANGUAGES
from descant.score.options import NOTE_OPTIONS
from descant.score.pitch import midi_named
from descant.source import limits
from descant.source.wording import listed

SONG = (".song",)
PROJECT = (".svp",)
MAX_REPLY = 20_000
PAGE_CHARACTERS = 18_000


class Arguments(BaseModel):
    # The SDK would pass over a misspelled argument in silence.
    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, defer_build=True, coerce_numbers_to_str=True
    )


class Workspace(NamedTuple):
    roots: Roots
    config: Config
    # Long work calls this with the share that is done. It raises if the call was cancelled.
    progress: Callable[[float], None]
    # Whether the client has declared MCP Apps, and so can show a view.
    has_apps: bool = False


class Media(NamedTuple):
    data: bytes
    media_type: str


class Reply(NamedTuple):
    """A client shows a model the text or the data, so each must tell all by itself."""

    # Its first line says what came of the call, and is also the data's `summary`.
    text: str
    data: dict[str, Any]
    is_error: bool = False
    # How to get what is left out, if the text has to be cut.
    rest: str = "Ask for less at a time."
    media: Sequence[Media] = ()
    # The call to make now, if any. It ends the text, and is the data's `next`.
    next_step: str = ""
    # The result's `_meta`, which is for a view and not for the model.
    meta: dict[str, Any] | None = None


def size_in_reply(data: Any) -> int:
    """The characters that data takes as JSON, by which `MAX_REPLY` measures it."""
    return len(json.dumps(data, ensure_ascii=False))


A = TypeVar("A", bound=Arguments)
# "adds" never takes anything away; "replaces" can, and the same call again changes nothing.
Effect = Literal["reads", "adds", "replaces", "changes"]


class Tool(NamedTuple, Generic[A]):
    name: str
    effect: Effect
    description: str
    arguments: type[A]
    run: Callable[[Workspace, A], Reply]


def tool(
    name: str, effect: Effect, description: str
) -> Callable[[Callable[[Workspace, A], Reply]], Tool[A]]:
    """Make a tool of a function. The class of its parameter `given` says what the tool takes."""
    return lambda run: Tool(name, effect, description, run.__annotations__["given"], run)


def _not_a_switch(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("Input should be a number")
    return value


def _as_midi(value: Any) -> Any:
    if isinstance(value, str):
        value = int(value) if value.isascii() and value.isdigit() else midi_named(value)
    if type(value) not in (int, float) or value not in range(128):
        raise ValueError('Input should be a MIDI number from 0 to 127, or a name such as "F#4"')
    return int(value)


def _as_language(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


_LAST_BEAT = 4 * limits.MAX_BARS
NUMBER = BeforeValidator(_not_a_switch)
Beat = Annotated[float, Field(ge=0, le=_LAST_BEAT), NUMBER]
Length = Annotated[float, Field(ge=0.001, le=_LAST_BEAT), NUMBER]
_DETUNE = NOTE_OPTIONS["detune"]
Cents = Annotated[int, Field(ge=_DETUNE.low, le=_DETUNE.high), NUMBER]
Index = Annotated[int, Field(ge=0), NUMBER]
Midi = Annotated[int, BeforeValidator(_as_midi, json_schema_input_type=int | str)]
ShortText = Annotated[str, Field(max_length=1000)]
FilledText = Annotated[ShortText, StringConstraints(strip_whitespace=True, min_length=1)]
LanguageArgument = Annotated[Literal[*LANGUAGES], BeforeValidator(_as_language)]  # type: ignore[valid-type]


def require_fields(
    given: Arguments, kind: str, required: Sequence[str], allowed: Sequence[str]
) -> None:
    """Refuse missing and stray arguments, where the field `kind` decides which belong."""
    what = getattr(given, kind)
    if missing := [name for name in required if getattr(given, name) is None]:
        raise ValueError(f"{what} needs {listed(missing)}")
    sent = given.model_dump(exclude_defaults=True).keys() - {kind, *required, *allowed}
    if sent:
        takes = listed(list(dict.fromkeys((*required, *allowed))))
        raise ValueError(f"{what} takes {takes}, and not {listed(sorted(sent), 'or')}")
