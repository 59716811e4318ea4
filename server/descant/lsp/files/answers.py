"""What a command answers, and its form on the wire."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from descant.host.paths import uri_of
from descant.lsp.editor_terms import in_editor_terms
from descant.source.wording import without_markup


class Choice(NamedTuple):
    label: str
    # What to add to the options, for the next call.
    options: Mapping[str, Any]
    detail: str = ""
    # In a question that takes several choices.
    is_picked: bool = False
    # An option whose value is only a suggestion, for the editor to ask for a file's name.
    browse: str | None = None


class Question(NamedTuple):
    # The first is the one to take if in doubt, and never replaces anything.
    choices: Sequence[Choice]
    # If several can be picked, the option whose lists are then joined.
    several: str | None = None


class Side(NamedTuple):
    title: str
    text: str


class Answer(NamedTuple):
    # One line: the outcome, or the question.
    message: str
    ok: bool = True
    remarks: Sequence[str] = ()
    # The file that was written or changed.
    path: Path | None = None
    # The change is in the editor's text, and not yet on the disk.
    is_in_buffer: bool = False
    is_cancelled: bool = False
    question: Question | None = None
    # Of a comparison. None if the music could not be compared.
    differences: Sequence[str] | None = None
    # An earlier text of the song, to show beside the present one.
    earlier: Side | None = None


def asking(prompt: str, choices: Sequence[Choice], several: str | None = None) -> Answer:
    return Answer(prompt, ok=False, question=Question(choices, several))


def as_json(answer: Answer) -> dict[str, Any]:
    question, differences = answer.question, answer.differences
    return {
        "ok": answer.ok,
        "message": _plain(answer.message),
        "remarks": [said for each in answer.remarks if (said := _plain(each))],
        "uri": answer.path and uri_of(answer.path),
        "inBuffer": answer.is_in_buffer,
        "cancelled": answer.is_cancelled,
        "question": question
        and {"choices": [*map(_choice_as_json, question.choices)], "several": question.several},
        "differences": None if differences is None else [*map(_plain, differences)],
        "earlier": answer.earlier and answer.earlier._asdict(),
    }


def _choice_as_json(choice: Choice) -> dict[str, Any]:
    return {
        "label": choice.label,
        "detail": _plain(choice.detail),
        "options": choice.options,
        "picked": choice.is_picked,
        "browse": choice.browse,
    }


def _plain(message: str) -> str:
    return without_markup(in_editor_terms(message).replace("``", "none")).replace(" -> ", " → ")
