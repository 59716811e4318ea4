"""A program that was written against a release keeps working: its interface may only grow."""

from contextlib import chdir
from itertools import combinations

import pytest

import descant
from released.interface import listing
from released.releases import RELEASES, read
from support.commands import SCALE, write
from support.projects import loaded, notes_of

# The ways of giving values that each one allows, by argparse's `nargs`.
_WIDER = {"0": ("0",), "1": ("1", "?", "+", "*"), "?": ("?", "*"), "+": ("+", "*"), "*": ("*",)}
_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")


@pytest.fixture(scope="module", params=RELEASES, ids=lambda release: release.name)
def then(request):
    interface = read(request.param, "interface")
    # A release listed the items of build_song's `answer` with no type, which some clients refuse.
    # They are sections, and one of any type but these was asked for again.
    kinds = interface["tools"]["build_song"]["properties"]["answer"]["anyOf"]
    if (untyped := {"items": {}, "type": "array"}) in kinds:
        kinds.remove(untyped)
        kinds += [untyped | {"items": {"type": each}} for each in ("string", "integer", "object")]
    return interface


@pytest.fixture(scope="module")
def now(then, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch, chdir(tmp_path_factory.mktemp("calls")):
        patch.setenv("DESCANT_CONFIG", str(home / "config.toml"))
        patch.setenv("DESCANT_CACHE", str(home / "cache"))
        return listing(then)


def require_none(breaks):
    if lines := list(breaks):
        pytest.fail("\n".join(["Since the release:", *lines]), pytrace=False)


def each_broken(old, new, compare, within=""):
    """What broke among things that have names: each is gone, or is judged by `compare`."""
    for name, thing in old.items():
        where = f"{within} {name}".strip()
        if name in new:
            yield from compare(thing, new[name], where)
        else:
            yield f"{where} is gone"


def lost(old, new, where):
    if isinstance(old, dict):
        yield from each_broken(old, new, lost, where)
    else:
        yield from (f"{where} {item} is gone" for item in old if item not in new)


def changed_default(old, new, where):
    if "default" in old and old["default"] != new.get("default"):
        yield f"{where} has another default"


def newly_required(old, new, where):
    yield from (f"{where} now requires {name}" for name in new if name not in old)


def broken_command(old, new, where):
    def numbered(command):
        return {f"argument {n}": each for n, each in enumerate(command["positionals"], 1)}

    def arguments(command):
        return numbered(command) | command["flags"]

    def required(command):
        return [name for name, each in arguments(command).items() if each.get("required")]

    def clashes(command):
        return {pair for group in command["exclusive"] for pair in combinations(sorted(group), 2)}

    yield from each_broken(arguments(old), arguments(new), broken_argument, where)
    yield from newly_required(required(old), required(new), where)
    for first, second in clashes(new) - clashes(old):
        if first in old["flags"] and second in old["flags"]:
            yield f"{where} {first} no longer goes with {second}"


def broken_argument(old, new, where):
    # A flag that takes more values than it did would swallow the positional argument after it.
    allowed = (old["takes"],) if " -" in f" {where}" else _WIDER[old["takes"]]
    if new["takes"] not in allowed:
        yield f"{where} takes another number of values"
    if old.get("repeats") and not new.get("repeats"):
        yield f"{where} can't be repeated"
    if "choices" in new:
        yield from lost(old.get("choices", ["any value"]), new["choices"], where)
    yield from changed_default(old, new, where)


def broken_schema(old, new, where):
    yield from changed_default(old, new, where)
    for kind in old.get("anyOf", [old]):
        verdicts = [list(narrowed(kind, other, where)) for other in new.get("anyOf", [new])]
        yield from min(verdicts, key=len)


def narrowed(old, new, where):
    types = old.get("type"), new.get("type")
    if types[1] not in (None, types[0]) and types != ("integer", "number"):
        yield f"{where} no longer takes the type {types[0]}"
    if "enum" in new:
        yield from lost(old.get("enum", ["any value"]), new["enum"], where)
    for key in new:
        if key in _FLOORS or key in _CEILINGS:
            tighter = max if key in _FLOORS else min
            if key not in old or tighter(old[key], new[key]) != old[key]:
                yield f"{where} has a tighter {key}"
    if "pattern" in new and new["pattern"] != old.get("pattern"):
        yield f"{where} has another pattern"
    if old.get("additionalProperties", True) and not new.get("additionalProperties", True):
        yield f"{where} no longer takes any field"
    yield from newly_required(old.get("required", ()), new.get("required", ()), where)
    yield from each_broken(
        old.get("properties", {}), new.get("properties", {}), broken_schema, where
    )
    if "items" in new:
        yield from broken_schema(old.get("items", {}), new["items"], f"{where}[]")


def broken_field(old, new, where):
    # Of a field that was only seen empty, the type is not known.
    if old != "null" and not set(new.split()) <= set(old.split()):
        yield f"{where} was {old}, and is {new}"


def broken_prompt(old, new, where):
    yield from lost(list(old), new, where)
    yield from newly_required([*filter(old.get, old)], filter(new.get, new), where)


def broken_python(old, new, where):
    def positional(parameters):
        return [name for name, each in parameters.items() if each["kind"].startswith("POSITIONAL")]

    def required(parameters):
        return [
            name
            for name, each in parameters.items()
            if "default" not in each and not each["kind"].startswith("VAR")
        ]

    def broken_parameter(old, new, where):
        if new["kind"] not in (old["kind"], "POSITIONAL_OR_KEYWORD"):
            yield f"{where} is passed in another way"
        yield from changed_default(old, new, where)

    yield from lost(old.get("bases", ()), new.get("bases", ()), f"{where}'s base")
    old, new = ({each["name"]: each for each in side.get("parameters", ())} for side in (old, new))
    yield from each_broken(old, new, broken_parameter, where)
    yield from newly_required(required(old), required(new), where)
    if positional(new)[: len(positional(old))] != positional(old):
        yield f"{where} takes its arguments in another order"


def broken_code(old, new, where):
    # A song that built must still build, and `ignore` must still take the code.
    if new == "error" != old:
        yield f"{where} has become an error"


@pytest.mark.parametrize(
    ("part", "compare"),
    [
        ("commands", broken_command),
        ("tools", broken_schema),
        ("prompts", broken_prompt),
        ("diagnostics", broken_code),
        ("python", broken_python),
    ],
)
def test_what_was_accepted_still_is(then, now, part, compare):
    require_none(each_broken(then[part], now[part], compare))


@pytest.mark.parametrize("part", ["resources", "lsp", "band"])
def test_what_was_offered_still_is(then, now, part):
    require_none(lost(then[part], now[part], part))


@pytest.mark.parametrize("part", ["command_replies", "tool_replies", "lsp_replies"])
def test_the_same_calls_end_alike_and_give_the_same_fields(then, now, part):
    broken = []
    for old, new in zip(then[part], now[part], strict=True):
        if new["status"] == old["status"]:
            broken += each_broken(old["fields"], new["fields"], broken_field, f"{old['call']}:")
        else:
            broken.append(f"{old['call']} ends with {new['status']}, not {old['status']}")
    require_none(broken)


def test_the_python_api_gives_what_it_gave(then, folder):
    [fields] = [each["fields"] for each in then["command_replies"] if "check" in each["call"]]
    found = descant.check_text(then["files"]["broken.song"])
    prefix = "files[].diagnostics[]."
    keys = {path.removeprefix(prefix) for path in fields if path.startswith(prefix)}
    assert {key for key in keys if "[" not in key} <= found[0].keys()
    assert isinstance(descant.compile_text(SCALE), bytes)
    assert isinstance(descant.format_text(SCALE), str)
    project = descant.build_file(str(write("a.song")), "b.svp", force=True)
    assert (project.name, len(notes_of(loaded(project)))) == ("b.svp", 4)
    with pytest.raises(descant.DescantError):
        descant.compile_text(then["files"]["broken.song"])
