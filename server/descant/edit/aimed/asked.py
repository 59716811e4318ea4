"""Reads the mark that is asked for: options, dynamics, or plain words such as `breathier`."""

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from descant.edit.aimed.aim import Missed
from descant.language.option_values import BadValue, read_value
from descant.notate.values import each_option
from descant.score.mark_shapes import DYNAMIC_STEP
from descant.score.model import DYNAMIC_MARKS, HAIRPINS
from descant.score.options import ON_A_NOTE, NoteOptions, OptionRule
from descant.score.parameters import MODE_PREFIX, PARAMETERS, vocal_mode
from descant.source.wording import closest, quoted

# What `more` adds, and `less` takes away.
_STEPS = {
    "loudness": DYNAMIC_STEP["loudness"],
    "breathiness": 0.3,
    "tension": 0.3,
    "vibrato": 0.5,
    "voicing": 0.3,
    "gender": 0.2,
    "toneshift": 100,
    MODE_PREFIX: 40,
}
_PLAIN_WORDS = {
    word: meaning
    for meaning, words in {
        "more breathiness": "breathier breathy airier airy",
        "less breathiness": "clearer",
        "more loudness": "louder",
        "less loudness": "softer quieter",
        "more tension": "tenser tense stronger belt belted",
        "less tension": "gentler gentle relaxed",
        "less voicing": "whisper whispered whispery",
        "loudness": "volume",
        "slide": "glide portamento",
        "rap": "rapped spoken",
        "<": "crescendo cresc",
        ">": "decrescendo decresc diminuendo dim",
        "< >": "swell",
        "pp": "pianissimo",
        "p": "piano soft quiet",
        "f": "forte loud",
        "ff": "fortissimo",
    }.items()
    for word in words.split()
}
_AMOUNTS = {"slightly": 0.5, "little": 0.5, "bit": 0.5, "much": 2, "lot": 2, "very": 2}
_WAYS = {"more": 1, "less": -1}
_REMOVALS = ("no", "remove", "clear", "without")
_EACH_WORD = ("each", "every")
_FILLERS = ("a", "and", "add", "with", "the", "on", "to", "in", "into", "word", "words")
_TOKEN = re.compile(r"[<>]|[^\s<>,;{}|]+")
_PARTS = re.compile(r"(.*?)(?:=(.*)|([-+])=?([0-9]{1,6}\.?[0-9]{0,6}|\.[0-9]{1,6})(?i:db)?)?")
_FORMS = (
    "A mark is an option (`slide`, `scoop`, `fall`, `accent`, `breath`, `fermata`, `rap`, "
    "`vibrato=1.5`, `tension=.4`, `mode.Soft=80`), a change (`breathiness+.3`, `breathier`, "
    "`softer`, `more vibrato`), dynamics (`f`, `p < f`, `crescendo`) or `no slide`"
)


class Change(NamedTuple):
    """What becomes of one option or parameter."""

    name: str
    kind: Literal["set", "add", "remove"]
    value: Any = None

    def __str__(self) -> str:
        if self.kind == "set":
            return each_option(NoteOptions.of({self.name: self.value}))[0]
        return f"{self.name}{self.value:+g}" if self.kind == "add" else f"remove {self.name}"

    @property
    def has_a_curve(self) -> bool:
        return self.name in PARAMETERS or self.name.startswith(MODE_PREFIX)


class Asked(NamedTuple):
    changes: list[Change]
    # Levels and hairpins, in order.
    dynamics: list[str]
    # An ornament goes on every word, and not only at the passage's start or end.
    is_for_each_word: bool


def rule_of(name: str) -> OptionRule:
    return ON_A_NOTE.get(name) or ON_A_NOTE[MODE_PREFIX]


def read_mark(text: str) -> Asked:
    """Raises Missed for what is no mark."""
    changes, dynamics, is_for_each_word = [], [], False
    amount, way, removal = 1.0, 0, ""
    for token in _tokens(text):
        word = token.lower()
        if word in _AMOUNTS:
            amount = _AMOUNTS[word]
        elif word in _WAYS:
            # `less breathy` is read as `less more breathiness`.
            way = _WAYS[word] * (way or 1)
        elif word in _REMOVALS:
            removal = word
        elif word in _EACH_WORD:
            is_for_each_word = True
        elif word in (*DYNAMIC_MARKS, *HAIRPINS, "dynamics"):
            if way or (removal and word != "dynamics"):
                meant = "no dynamics" if removal else "louder"
                raise Missed(f"{quoted(text)} is not a mark. {_FORMS}", mark=meant)
            dynamics += ["mf"] if removal else [] if word == "dynamics" else [word]
            removal = ""
        else:
            changes.append(_change(token, way * amount, removal))
            amount, way, removal = 1.0, 0, ""
    if way or removal or not (changes or dynamics):
        raise Missed(f"{quoted(text)} is not a mark. {_FORMS}", mark="breathier")
    return Asked(changes, dynamics, is_for_each_word)


def _tokens(text: str) -> Iterator[str]:
    closed_up = re.sub(r"\s*(=|[-+]=?(?=\s*[0-9.]))\s*|(?<=dynamics):", r"\1", text)
    # `tension .4` is `tension=.4`.
    for token in _TOKEN.findall(re.sub(r"(?<=[A-Za-z]) +(?=\.?[0-9])", "=", closed_up)):
        word = token.lower().rstrip(".")
        if word not in _FILLERS:
            yield from _PLAIN_WORDS.get(word, token).split()


def _change(token: str, steps: float, removal: str) -> Change:
    parts = _PARTS.fullmatch(token)
    assert parts
    typed, value, sign, size = parts.groups()
    name = vocal_mode(typed) or typed.lower()
    if name in ("phonemes", "language"):
        raise Missed(
            f'`{name}` is not expression: edit_song(action="replace", old="read", '
            'text="read[r eh d]") or text="read{language=english}" says how a word is pronounced'
        )
    is_mode = name.startswith(MODE_PREFIX) and name[len(MODE_PREFIX) :].replace("_", "").isalnum()
    if not is_mode and (name not in ON_A_NOTE or name == MODE_PREFIX):
        meant = closest(name, [*ON_A_NOTE.keys() - {MODE_PREFIX}, *_PLAIN_WORDS])
        mark = meant + token[len(typed) :] if meant else "breathier"
        raise Missed(f"{quoted(token)} is not a mark. {_FORMS}", mark=mark)
    rule, step = rule_of(name), _STEPS.get(MODE_PREFIX if is_mode else name)
    if removal:
        # To a singer, no vibrato is a straight tone, and not their usual one.
        is_straight = name == "vibrato" and removal in ("no", "without")
        return Change(name, "set", 0.0) if is_straight else Change(name, "remove")
    if sign and rule.kind in ("number", "whole"):
        return Change(name, "add", float(sign + size))
    if step and value is None:
        return Change(name, "add", step * (steps or 1))
    try:
        if sign or steps:
            raise BadValue("a value of its own, and no `more` or `less`")
        return Change(name, "set", read_value(rule, value))
    except BadValue as problem:
        example = problem.meant or (None if rule.kind == "switch" else f"{rule.high * 0.75:g}")
        changes = f", or a change such as `{name}{step:+g}`" if step else ""
        mark = f"{name}={example}" if example else name
        raise Missed(f"`{name}` takes {problem}{changes}", mark=mark) from None
