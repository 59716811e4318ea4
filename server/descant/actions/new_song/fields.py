"""Reads a song's own fields from a request, and finds what serves for one that can't be used."""

import re
from collections.abc import Sequence
from typing import Any

from descant.actions.new_song.problems import Problem, UnusableField, not_one_of, whole_number
from descant.band.choices import PRESETS, TUNINGS, BandChoice, Style, named
from descant.band.styles import Catalogue
from descant.compose.idioms import Idiom, idiom_of, kindred_style
from descant.language.analysis import analyse
from descant.language.option_values import BadValue, read_language
from descant.language.parse.vocabulary import SETTINGS
from descant.lyrics.languages import LANGUAGES
from descant.source.diagnostics import DescantError
from descant.source.text import apply_edits
from descant.source.wording import listed, quoted, sentence

# In the order in which they are read: a feel and a kit belong to a style.
FIELDS = (
    *("name", "style", "key", "tempo", "feel", "kit", "tuning"),
    *("meter", "preset", "voice", "language", "seed"),
)
NO_BAND = "none"
UNTITLED = "Untitled"
_LONGEST_NAME = 200
_USUAL_TEMPO = 120


class SongFields:
    """The usable values of a request. With `substitute`, others are replaced where they can be."""

    def __init__(self, given: dict[str, Any], styles: Catalogue, *, substitute: bool) -> None:
        self.styles = styles
        self.values: dict[str, Any] = {}
        self.problems: list[Problem] = []
        self.style: Style | None = None
        for field in FIELDS:
            if (value := given.get(field)) is None:
                continue
            try:
                self.values[field] = self._read(field, value)
            except UnusableField as problem:
                other = self._other(field, value, problem) if substitute else None
                if other is not None:
                    self.values[field] = self._read(field, other)
                instead = quoted(str(other)) if other is not None else self._default(field)
                # `city pop` and `house` are feels here, and styles to everyone else.
                feel = self.style and field == "style" and named(self.style.feels, str(value))
                if feel and "feel" not in given:
                    self.values["feel"] = feel.name
                    instead += f" with the feel {quoted(feel.name)}"
                self.problems.append(problem.at(field, value, instead))

    @property
    def idiom(self) -> Idiom:
        return idiom_of(self.style.name, self.style.description) if self.style else idiom_of(None)

    @property
    def usual_tempo(self) -> int:
        return self.style.tempo if self.style else _USUAL_TEMPO

    def choices(self, field: str) -> Sequence[BandChoice]:
        """What a field of the band may be.

        Until there is a style, the feels and kits of them all.
        """
        if field in ("tuning", "preset"):
            return TUNINGS if field == "tuning" else PRESETS
        styles = [self.style] if self.style else self.styles.styles()
        return [
            each for style in styles for each in (style.feels if field == "feel" else style.kits)
        ]

    def chosen(self, field: str, value: Any) -> str:
        choices = self.choices(field)
        if isinstance(value, str) and (found := named(choices, value)):
            return found.name
        owner = f" of {self.style.name}" if self.style and field in ("feel", "kit") else ""
        names = list(dict.fromkeys(choice.name for choice in choices))
        raise not_one_of(f"a {field}{owner}", value, names)

    def _read(self, field: str, value: Any) -> Any:
        match field:
            case "name" | "voice":
                return _one_line(value)
            case "style":
                return self._style(value)
            case "key" | "meter":
                return _setting(field, value)
            case "tempo":
                text = _setting(field, value)
                return int(text) if text.isdigit() else value if type(value) is float else text
            case "language":
                return _language(value)
            case "seed":
                return whole_number(value, 0, 2**63)
        return self.chosen(field, value)

    def _style(self, value: Any) -> str:
        if isinstance(value, str) and value.strip().lower() == NO_BAND:
            return NO_BAND
        try:
            self.style = self.styles.style(value) if isinstance(value, str) else None
        except DescantError as problem:
            names = [style.name for style in self.styles.styles()]
            raise UnusableField(sentence(str(problem)), listed(names, "or")) from None
        if self.style is None:
            raise not_one_of("a style", value, self.styles.names())
        return self.style.name

    def _other(self, field: str, value: Any, problem: UnusableField) -> Any:
        if field == "style":
            styles = self.styles.styles()
            readable = [style.name for style in styles]
            playing = [style.name for style in styles if named(style.feels, str(value))]
            near = (kindred_style(str(value), otherwise=""), problem.meant, *readable)
            return next(name for name in near if name in (playing or readable))
        usual = {"name": UNTITLED, "key": self.idiom.keys[0], "tempo": self.usual_tempo}
        return problem.meant or usual.get(field)

    def _default(self, field: str) -> str:
        if field in ("feel", "kit", "tuning", "preset"):
            return quoted(self.choices(field)[0].name) if self.style else ""
        usual = {"meter": "`4/4`", "voice": "the usual singer", "language": "that of the lyrics"}
        return usual.get(field, "the song's own")


def _one_line(value: Any) -> str:
    allowed = f"text of up to {_LONGEST_NAME} characters"
    if type(value) not in (str, int) or not (text := " ".join(str(value).split())):
        raise UnusableField("That is not a name.", allowed)
    if len(text) > _LONGEST_NAME:
        raise UnusableField("That is too long.", allowed, text[:_LONGEST_NAME])
    return text.encode(errors="replace").decode()


def _setting(field: str, value: Any) -> str:
    """A setting's value as notation. It is checked by analysing a song that has it."""
    allowed = SETTINGS[field] + (", from 10 to 1000" if field == "tempo" else "")
    text = f"{value:g}" if type(value) is float else str(value).strip()
    text = re.sub(r"(?i)\s*bpm$", "", text)
    text = re.sub(r"(?i)(?<=^[a-g])[ -]?sharp", "#", re.sub(r"(?i)(?<=^[a-g])[ -]?flat", "b", text))
    if type(value) not in (str, int, float) or not text.isprintable() or " #" in f" {text}":
        raise UnusableField(f"That is not a {field}.", allowed)
    song = f"{field}: {text[:_LONGEST_NAME]}\nchords: C"
    for found in analyse(song).diagnostics[:1]:
        mended = apply_edits(song, found.fixes[0].edits) if found.fixes else ""
        is_mended = mended.startswith(f"{field}: ") and not analyse(mended).diagnostics
        meant = mended.split("\n")[0].removeprefix(f"{field}: ") if is_mended else None
        why = found.message if found.severity != "error" else f"That is not a {field}."
        raise UnusableField(why, allowed, meant)
    return text[:_LONGEST_NAME]


def _language(value: Any) -> str:
    try:
        return read_language(str(value).strip())
    except BadValue as problem:
        raise UnusableField(
            "That is not a language.", listed(list(LANGUAGES), "or"), problem.meant
        ) from None
