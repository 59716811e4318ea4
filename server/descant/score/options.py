"""The tables of options: what `{…}` may hold on a note, a `voice` line and an `audio:` line.

A note option is one field of `NoteOptions`, annotated with its `OptionRule`. Checking, building,
merging, importing, the exports' remarks and the editors all work from that rule.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple, get_type_hints

from descant.score.parameters import MODE_PREFIX, VOCAL_MODE

# A `number` is read as a float, a `whole` one as an int, and `beats` as an exact fraction.
ValueKind = Literal["number", "whole", "beats", "switch", "text", "language", "range"]


class StoredAs(NamedTuple):
    """Where a project's note keeps an option."""

    key: str
    # What the note's own key holds where the option is not stated: zero or "", but for a switch.
    # With None the key is one of the note's `attributes`, and is then left out.
    unset: str | float | None = None
    # What the key holds for a switch that is on.
    on: str | bool = True

    @property
    def is_attribute(self) -> bool:
        return self.unset is None


class OptionRule(NamedTuple):
    kind: ValueKind
    # In Markdown, for completion and hover.
    meaning: str
    # Of the three kinds of number: the range, and the value that completion fills in, which
    # it first brings into the range.
    low: float = 0
    high: float = 0
    unit: str = ""
    example: float = 0
    # The text that its name alone stands for. With None only a switch may go without `=`.
    bare: str | None = None
    # The values that completion lists after `=`, if its kind has none of its own.
    offered: tuple[str, ...] = ()
    # None if a project's notes have no key for it, so that the merge and imports never meet it.
    stored: StoredAs | None = None
    # What an export says that it leaves out, if that is not the option's name.
    feature: str = ""

    def in_range(self, value: float) -> float:
        """The nearest number that the option takes."""
        return min(max(value, self.low), self.high)

    def has_effect(self, value: object) -> bool:
        """Whether a note with this value differs from one that states none."""
        if self.kind == "switch" or (self.stored and not self.stored.is_attribute):
            return bool(value)
        return value is not None


class NoteOptions(NamedTuple):
    """How a note is sung. None means not stated.

    Records store these by position, so a new option goes at the end.
    """

    vibrato: Annotated[
        float | None,
        OptionRule(
            "number",
            "How deep the vibrato is, from 0 for none to 2. The voice's own is 1.",
            low=0,
            high=2,
            example=1,
            offered=("0", "0.5", "1", "1.5", "2"),
            # Of the vibrato keys, only this one is in both Studio 1 and Studio 2.
            stored=StoredAs("dF0VbrMod"),
        ),
    ] = None
    detune: Annotated[
        int | None,
        OptionRule(
            "whole",
            "Cents sharp or flat, from -1200 to 1200.",
            low=-1200,
            high=1200,
            unit="cents",
            stored=StoredAs("detune", unset=0),
        ),
    ] = None
    phonemes: Annotated[
        str | None,
        OptionRule(
            "text",
            'The exact sounds to sing, such as `"hh ax"`.',
            stored=StoredAs("phonemes", unset=""),
        ),
    ] = None
    language: Annotated[
        str | None,
        OptionRule(
            "language",
            "The language to sing in.",
            stored=StoredAs("languageOverride"),
            feature="changes of language",
        ),
    ] = None
    rap: Annotated[
        bool | None,
        OptionRule(
            "switch",
            "Raps the words instead of singing them.",
            stored=StoredAs("musicalType", unset="singing", on="rap"),
        ),
    ] = None

    def over(self, base: "NoteOptions") -> "NoteOptions":
        """These options, with those of `base` wherever they state none."""
        if base is NO_OPTIONS:
            return self
        if self is NO_OPTIONS:
            return base
        pairs = zip(self, base, strict=True)
        return NoteOptions._make(other if own is None else own for own, other in pairs)

    def stated(self) -> dict[str, Any]:
        """The values that are stated, by name, in the table's order."""
        return {name: value for name, value in self._asdict().items() if value is not None}


NO_OPTIONS = NoteOptions()
NOTE_OPTIONS: Mapping[str, OptionRule] = {
    name: hint.__metadata__[0]
    for name, hint in get_type_hints(NoteOptions, include_extras=True).items()
}
STORED_OPTIONS = {name: rule.stored for name, rule in NOTE_OPTIONS.items() if rule.stored}

_MIXER = {
    "gain": OptionRule("number", "The track's volume in dB, from -60 to 24.", -60, 24, "dB", -3),
    "pan": OptionRule("number", "The track's place, from -1 (left) to 1 (right).", -1, 1),
    "mute": OptionRule("switch", "Silences the track."),
}
# A note option on a `voice` line is the default of all its notes.
VOICE_OPTIONS: Mapping[str, OptionRule] = {
    **NOTE_OPTIONS,
    **_MIXER,
    "range": OptionRule("range", "The lowest and highest notes. Others get a warning."),
    "track": OptionRule("text", "The track's name in Synthesizer V."),
    MODE_PREFIX: OptionRule(
        "number", f"{VOCAL_MODE.meaning}, 0 to 150.", VOCAL_MODE.low, VOCAL_MODE.high, example=80
    ),
}
AUDIO_OPTIONS: Mapping[str, OptionRule] = {
    "start": OptionRule(
        "beats",
        "The beat at which the recording starts. May be below 0.",
        low=-100_000,
        high=100_000,
        unit="beats",
    ),
    **_MIXER,
}
