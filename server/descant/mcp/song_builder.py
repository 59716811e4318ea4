"""The tool that makes a whole song, asking as much or as little as its mode allows."""

import json
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from descant.mcp.song_replies import facts_part
from descant.mcp.tool import NUMBER, SONG, Arguments, Reply, Workspace, tool
from descant.source.wording import count, listed

if TYPE_CHECKING:
    from descant.actions.new_song.steps import Asking, Finished, Refusal

_MOST_PROBLEMS = 60
_TEXT_CHARACTERS = 12_000
_ANY_ANSWER = BeforeValidator(lambda value: value, json_schema_input_type=str | float | list[Any])


class BuildSong(Arguments):
    mode: Literal["guided", "assisted", "direct"] = "assisted"
    # Loosely typed, since what a wrong value leads to depends on the mode.
    song: dict[str, Any] | str | None = None
    answer: Annotated[Any, _ANY_ANSWER] = None
    path: str | None = None
    seed: Annotated[int, Field(ge=0), NUMBER] | None = None


@tool(
    "build_song",
    "adds",
    "Make a new song with a band, drafting missing chords, and a melody for plain lyrics. song "
    "is .song text or {name, key, tempo, style, feel, kit, tuning, meter, preset, voice, "
    'language, sections: "verse-chorus" or [{name, bars, chords, feel, repeat, like, lyrics, '
    "melody (notation) or notes}]}. guided asks 8 questions; assisted only for a missing key "
    "or style; direct never asks or replaces a value. After a question, send its draft as "
    "song, with answer. path is the output.",
)
def _build_song(workspace: Workspace, given: BuildSong) -> Reply:
    from descant.actions.new_song.steps import Asking, Refusal, Request, write_song

    request = Request(given.mode, given.song, given.answer, given.path, given.seed)
    step = write_song(request, workspace.config, lambda path: workspace.roots.resolve(path, SONG))
    if isinstance(step, Asking):
        return _asking(step, given.mode)
    return _refusal(step) if isinstance(step, Refusal) else _finished(step)


def _asking(step: "Asking", mode: str) -> Reply:
    field, prompt, options, reason = step.question
    lines = [reason] if reason else []
    lines.append(f"Question {step.step} of {step.total}, `{field}`: {prompt}")
    for value, description, recommended in options:
        lines.append(f"- {value}{' (recommended)' if recommended else ''}: {description}")
    lines.append(f'Ask the user, then send mode="{mode}", the draft as `song`, and their `answer`.')
    warnings = step.warnings[:_MOST_PROBLEMS]
    # Some clients show a model only the text.
    lines += [*_warnings(warnings), f"Draft: {json.dumps(step.draft, ensure_ascii=False)}"]
    question = {"field": field, "prompt": prompt, "options": [each._asdict() for each in options]}
    data = {
        "done": False,
        "step": step.step,
        "total": step.total,
        "question": question | ({"reason": reason} if reason else {}),
        "draft": step.draft,
    }
    data |= {"warnings": warnings} if warnings else {}
    return Reply("\n".join(lines), data, rest="The whole draft is in the structured content.")


def _refusal(step: "Refusal") -> Reply:
    shown = step.errors[:_MOST_PROBLEMS]
    lines = [f"Nothing was written: {count(len(step.errors), 'error')}."]
    lines += [f"- {each.as_error()}" for each in shown]
    if len(step.errors) > len(shown):
        lines.append("Mend these to see the rest.")
    data = {"done": False, "errors": [each.as_data() for each in shown]}
    return Reply("\n".join(lines), data, is_error=True, rest="Mend these to see the rest.")


def _finished(step: "Finished") -> Reply:
    source, built = step.checked.source, step.built
    text, warnings = source.decoded.text, step.warnings[:_MOST_PROBLEMS]
    band = f", with the band in {built.band}" if built.band else ""
    lines = [f"Wrote {source.path} and built {built.path}{band}."]
    lines += facts_part(step.checked, sections=False)[0]
    if step.drafted:
        by_section = groupby(step.drafted, lambda part: (part.number, part.section))
        parts = "; ".join(
            f"[{name}] {listed([part.what for part in own])}" for (_, name), own in by_section
        )
        lines.append(f"Drafted with seed {step.seed} (another seed gives others): {parts}.")
    advice = "Change it with edit_song, then compile_song. preview_song lets the user hear it."
    if not any(voice.notes for voice in step.checked.analysis.score.voices):
        advice = f"Nobody sings yet: edit_song's `lyrics` drafts a tune for a section. {advice}"
    lines += [*_warnings(warnings), advice]
    lines.append(text if len(text) <= _TEXT_CHARACTERS else "Call read_file for its text.")
    data = {
        "done": True,
        "song": str(source.path),
        "project": str(built.path),
        "band": built.band and str(built.band),
        "text": text,
        "drafted": [{"section": part.section, "what": part.what} for part in step.drafted],
        "seed": step.seed,
        "next": advice,
        "warnings": warnings,
    }
    return Reply("\n".join(lines), data, rest="Call read_file for the song's text.")


def _warnings(warnings: list[str]) -> list[str]:
    return [f"Warning: {warning}" for warning in warnings]


TOOLS = (_build_song,)
