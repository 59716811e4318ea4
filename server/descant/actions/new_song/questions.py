"""The eight questions, each with options that suit the answers so far."""

import re
from typing import Any, NamedTuple

from descant.actions.new_song.fields import UNTITLED, SongFields
from descant.actions.new_song.sections import usual_structure
from descant.compose.idioms import structures

ORDER = ("name", "key", "tempo", "style", "feel", "kit", "tuning", "sections")

_PROMPTS = {
    "name": "What is the song called?",
    "key": "What key is it in? Any key will do, such as F#m or D dorian.",
    "tempo": "How fast is it, in beats a minute? Any number from 10 to 1000 will do.",
    "style": "What style should the band play?",
    "feel": "What groove does it start in?",
    "kit": "Which kit and instruments play it?",
    "tuning": "How are the guitars and the bass tuned?",
    "sections": "What is its structure? Choose one, or list your own sections.",
}
_KEYS = {
    "C": "Major: plain and open, with no sharps or flats.",
    "G": "Major: warm, and easy on a guitar.",
    "D": "Major: bright, with a high chorus.",
    "A": "Major: ringing open strings.",
    "E": "Major: the guitar's lowest open chord.",
    "F": "Major: gentle, and at home on keys.",
    "Am": "Minor: wistful, with no sharps or flats.",
    "Em": "Minor: dark and heavy on a guitar.",
    "Dm": "Minor: grave.",
}
_TEMPOS = {
    70: "Slow: a ballad.",
    90: "Easy: a walk.",
    110: "Moderate: most pop.",
    128: "Lively: for dancing.",
    160: "Fast: driving rock.",
}
_MODERATE = 110
_NO_PREFERENCE = re.compile(
    r"(?:please |just )?(?:(?:you|u) (?:can |may )?)?(?:choose|pick|decide)(?: one)?(?: for me)?"
    r"|(?:(?:use|take|go with) )?(?:the |your )?(?:recommend(?:ed|ation)|default|suggest(?:ed|ion))"
    r"(?: one| option)?|(?:(?:it s |its )?up to you)|your (?:choice|call|pick)|surprise me|auto"
    r"|(?:any(?:thing| one| key| style| tempo)?|either|whatever|whichever)(?: is fine| will do"
    r"| works| you (?:like|want|think|recommend)(?: is best)?)?|no preference"
    r"|(?:i )?don ?t (?:care|mind|know)|(?:it )?doesn ?t matter|お?まかせ|お任せ"
)


class Choice(NamedTuple):
    value: str | int
    description: str
    recommended: bool


class Question(NamedTuple):
    field: str
    prompt: str
    options: list[Choice]
    # Why the last answer could not be used.
    reason: str | None = None


def question(field: str, fields: SongFields, reason: str | None = None) -> Question:
    options, best = _options(field, fields)
    if (suited := fields.for_the_mood(field)) is not None:
        described, best = dict(options), suited
        described[best] = f"{described.get(best, '')} Suits the mood.".strip()
        options = sorted(described.items()) if field == "tempo" else [*described.items()]
    choices = [Choice(value, about, value == best) for value, about in options]
    return Question(field, _PROMPTS[field], choices, reason)


def recommended(field: str, fields: SongFields) -> str | int:
    return next(each.value for each in question(field, fields).options if each.recommended)


def leaves_the_choice(answer: Any) -> bool:
    """Whether an answer only hands the question back, as `you choose` does."""
    if not isinstance(answer, str):
        return False
    words = " ".join(re.findall(r"\w+", answer.casefold())).removesuffix(" please")
    return bool(_NO_PREFERENCE.fullmatch(words))


def _options(field: str, fields: SongFields) -> tuple[list[tuple[str | int, str]], str | int]:
    """Each value with its description, and the value to recommend."""
    style = fields.style
    usual = f"Usual for {style.name}." if style else ""
    match field:
        case "name":
            return [(UNTITLED, "Name it later. Any text will do.")], UNTITLED
        case "key":
            keys = fields.idiom.keys
            return [*(dict.fromkeys(keys, usual) | _KEYS).items()], keys[0]
        case "tempo":
            tempos = _TEMPOS | ({style.tempo: usual} if style else {})
            return [*sorted(tempos.items())], style.tempo if style else _MODERATE
        case "style":
            styles = fields.styles.styles()
            tempo = fields.values.get("tempo")
            best = styles[0]
            if isinstance(tempo, int | float) and abs(best.tempo - tempo) > 15:
                best = min(styles[:5], key=lambda each: abs(each.tempo - tempo))
            return [(each.name, each.description) for each in styles], best.name
        case "sections":
            return [
                (each.name, f"{each.description} ({', '.join(each.sections)})")
                for each in structures()
            ], usual_structure(fields).name
    choices = fields.choices(field)
    return [(each.name, each.description) for each in choices], choices[0].name
