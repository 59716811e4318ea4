"""The table of parameters: what a curve such as `lead.tension:` can draw."""

from typing import NamedTuple


class Parameter(NamedTuple):
    # What it does, for completion and hover, which add its range.
    meaning: str
    low: float
    high: float
    default: float
    unit: str = ""
    # Its key among a group's `parameters` in a project.
    project_key: str = ""
    # What people call it by mistake, besides that key.
    other_names: tuple[str, ...] = ()
    # The key of its constant in a track's `voice`, if a project has one for it.
    constant_key: str = ""

    @property
    def range_in_words(self) -> str:
        return f"{self.low:g} to {self.high:g} {self.unit}".rstrip()


# In the order in which Studio saves them.
PARAMETERS = {
    "pitch": Parameter("Bends the pitch", -1200, 1200, 0, "cents", "pitchDelta"),
    "vibrato": Parameter("How deep the vibrato is", 0, 2, 1, "", "vibratoEnv"),
    "loudness": Parameter(
        "How loud the voice is", -48, 12, 0, "dB", "loudness", ("volume",), "paramLoudness"
    ),
    "tension": Parameter("From relaxed to tense", -1, 1, 0, "", "tension", (), "paramTension"),
    "breathiness": Parameter(
        "How much breath is in the voice",
        -1,
        1,
        0,
        "",
        "breathiness",
        ("breath",),
        "paramBreathiness",
    ),
    "voicing": Parameter("From a whisper to a full voice", 0, 1, 1, "", "voicing"),
    "gender": Parameter("Shifts the formants", -1, 1, 0, "", "gender", (), "paramGender"),
    # The range is the unofficial manual's; real projects stay within 400.
    "toneshift": Parameter(
        "Takes the tone of a lower or higher register",
        -800,
        800,
        0,
        "cents",
        "toneShift",
        (),
        "paramToneShift",
    ),
}
# The parameters' names, by what else they are called, in lower case.
OTHER_PARAMETER_NAMES = {
    other.lower(): name
    for name, parameter in PARAMETERS.items()
    for other in (parameter.project_key, *parameter.other_names)
}
# Each singer has vocal modes of their own, named as in `mode.Soft`.
MODE_PREFIX = "mode."
VOCAL_MODE = Parameter("How much of one of the singer's vocal modes", 0, 150, 0)
# Below 0 it takes away from the slider, as in Studio 1. Studio 2's reference starts at 0.
_MODE_CURVE = Parameter("What is added to the slider of this vocal mode", -150, 150, 0)
# Ends the name of a curve such as `lead.tension+:`, which adds to whatever else is drawn.
ADDED = "+"


def parameter_of(name: str) -> Parameter:
    """The named parameter. Any name that the table lacks is taken for a mode's curve."""
    if name.endswith(ADDED):
        whole = parameter_of(name.removesuffix(ADDED))
        most = max(whole.high - whole.default, whole.default - whole.low)
        return Parameter(f"{whole.meaning}, added to what is drawn", -most, most, 0, whole.unit)
    return PARAMETERS.get(name, _MODE_CURVE)


def curve_named(written: str) -> str | None:
    """The name of the curve that follows a voice and a dot, or None if there is no such one."""
    plain = written.removesuffix(ADDED)
    name = plain.lower() if plain.lower() in PARAMETERS else vocal_mode(plain)
    return name and name + written[len(plain) :]


def vocal_mode(name: str) -> str | None:
    """`mode.Soft` for any spelling of it, or None if the name is no vocal mode's."""
    mode = name[len(MODE_PREFIX) :]
    if not name.lower().startswith(MODE_PREFIX) or not mode:
        return None
    return MODE_PREFIX + (mode.title() if mode.islower() or mode.isupper() else mode)
