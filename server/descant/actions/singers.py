"""Lists singers, and makes one of them the default for a language."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from descant.actions.config import Config, read_config, settings_file
from descant.actions.own_singers import table_for
from descant.actions.singer_search import FoundSinger, SingerSearch
from descant.host import files, paths
from descant.lyrics.languages import LANGUAGES
from descant.score.pitch import pitch_name
from descant.singers.casting import unknown_singer_message
from descant.singers.catalogue import (
    UNKNOWN_VERSION,
    Singer,
    nearest_names,
    singer_named,
    singers,
    type_of_voice,
)
from descant.source.diagnostics import DescantError
from descant.source.encoding import Decoded
from descant.source.wording import closest, did_you_mean, quoted

HOW_FOUND = {"installed": "installed in", "recovery": "used in", "project": "named in"}
# What the signs in `cells_of` mean.
LEGEND = """\
? is not known. * marks a product's name that was not seen in a project, and may not be exact.
A range is the maker's, or with ~ Descant's wider estimate for that type of voice. Warnings and
advice go by the estimate. There may be more modes.
A full AI voice also sings other languages, in Studio Pro.""".splitlines()
# The types of voice that a word may mean. No singer's sex or part is recorded.
_TYPES_MEANT = {
    word: types.split()
    for words, types in {
        "bass basso deep": "bass",
        "low male man men masculine boy": "low bass",
        "baritone tenor": "low middle",
        "alto contralto mezzo": "high middle",
        "high soprano female woman women feminine girl": "high",
    }.items()
    for word in words.split()
}
_BESIDE_A_TYPE = ("a", "voice", "voices", "singer", "singers", "vocal", "vocals", "range")


def describe_singers(config: Config, search: SingerSearch | None = None) -> dict[str, Any]:
    """The singers that were found and those that are known, as plain data. None is unknown."""
    found, folders, passed_over = search or SingerSearch([], [], [])
    known = {each.name: each for each in (*singers(), *config.catalogue)}
    defaults = {
        language: singer_named(name, language, config.catalogue).name
        for language, name in config.singers.items()
    }
    return {
        "found": [
            _facts(each.singer)
            | {
                "modes_in_projects": list(each.modes_in_projects),
                "found": [{"how": kind, "path": str(path)} for kind, path in each.findings],
            }
            for each in found
        ],
        "catalogue": [_facts(known[name]) for name in sorted(known, key=str.casefold)],
        "defaults": defaults,
        "folders": list(map(str, folders)),
        "passed_over": passed_over,
    }


def _facts(singer: Singer) -> dict[str, Any]:
    is_of_known_kind = singer.is_lite or singer.backend
    return {
        "name": singer.name,
        "language": singer.language or None,
        "sings_other_languages": singer.sings("any other") if is_of_known_kind else None,
        "studio": singer.studio,
        "backend": singer.backend or None,
        "version": None if singer.version == UNKNOWN_VERSION else singer.version,
        "range": "-".join(map(pitch_name, singer.range or ())) or None,
        "voice_type": type_of_voice(singer.range) if singer.range else None,
        "advertised_range": singer.advertised_range or None,
        "modes": list(singer.modes),
        "seen": singer.seen,
        "sources": list(singer.sources),
    }


def cells_of(singer: Mapping[str, Any]) -> list[str]:
    """A described singer's name, Studio, language, range and vocal modes, to be read."""
    is_bound = singer["sings_other_languages"] is False
    language = (singer["language"] or "?").title()
    return [
        singer["name"] + (" *" if singer["seen"] == "product" and "found" not in singer else ""),
        str(singer["studio"] or "?"),
        f"{language} only" if is_bound else language,
        singer["advertised_range"] or (f"~{singer['range']}" if singer["range"] else "?"),
        ", ".join(singer["modes"]) or ("none" if is_bound else "?"),
    ]


def singers_matching(wanted: str, described: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Those that go by a name, or in whose name, Studio, language or modes all its words start.

    A word such as `tenor` or `female` also finds those whose range suits it.
    """
    words, meant = _words_of(wanted), singer_named(wanted, "").name
    if words_of_range(wanted):
        words = [word for word in words if word not in _BESIDE_A_TYPE]

    def matches(singer: dict[str, Any]) -> bool:
        modes = [*singer["modes"], *singer.get("modes_in_projects", ())]
        facts = [singer["name"], f"Studio {singer['studio'] or ''}", singer["language"] or ""]
        own = _words_of(" ".join(facts + modes))
        return all(
            singer["voice_type"] in _TYPES_MEANT[word] or word in own
            if word in _TYPES_MEANT
            else any(each.startswith(word) for each in own)
            for word in words
        )

    return [singer for singer in described if singer["name"] == meant or matches(singer)]


def words_of_range(wanted: str) -> dict[str, list[str]]:
    """The words of a filter that go by range, each with the types of voice that it finds."""
    return {word: _TYPES_MEANT[word] for word in _words_of(wanted) if word in _TYPES_MEANT}


def is_only_a_type(text: str) -> bool:
    """Whether a text names a type of voice, such as `male singer`, and says nothing else."""
    others = set(_words_of(text)) - {*_TYPES_MEANT, *_BESIDE_A_TYPE}
    return bool(words_of_range(text)) and not others


def _words_of(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())


def worth_offering(config: Config, found: Sequence[FoundSinger]) -> list[Singer]:
    """A found singer for each language that the user has chosen none for: a full, installed one."""
    offers: dict[str, Singer] = {}
    for each in sorted(
        found, key=lambda at: (at.findings[0].kind != "installed", at.singer.is_lite)
    ):
        if each.singer.language and each.singer.language not in config.singers:
            offers.setdefault(each.singer.language, each.singer)
    return list(offers.values())


def make_default(
    name: str, language: str | None, config: Config, found: Sequence[FoundSinger]
) -> tuple[Singer, str, Path]:
    """Put a singer in the configuration as the default for a language, or else for its own.

    Returns the singer, the language and the configuration's file.
    """
    own = [*map(_with_modes, found), *config.catalogue]
    singer = singer_named(name, "", own)
    if not singer.is_known:
        raise DescantError(
            f"{unknown_singer_message(name, nearest_names(name, own))} If it is real, name a "
            "project in which it sings, or Studio's folder"
        )
    language = language or singer.language
    if not language:
        raise DescantError(f"the language of {quoted(singer.name)} is not known. Give --language")
    if language not in LANGUAGES:
        meant = did_you_mean(closest(language, LANGUAGES))
        raise DescantError(f"{quoted(language)} is not a language.{meant}")
    if singer.language and not singer.sings(language):
        raise DescantError(f"{singer.name} sings only {singer.language.title()}")
    path = paths.config_path()
    settings = settings_file(path) if paths.exists(path) else Decoded("")
    text = _with_default(settings.text, singer, language)
    written = read_config(path, text)
    if written.singers.get(language) != singer.name:
        raise DescantError(f"{path} is laid out in a way that can't be added to, and is unchanged")
    files.require_replaceable(path)
    files.make_folder_for(path)
    files.save(path, settings.encode(text))
    return singer, language, path


def _with_modes(found: FoundSinger) -> Singer:
    """The singer, with the modes that projects show if no others are known."""
    singer = found.singer
    has_unknown_modes = not (singer.modes or singer.is_lite or singer.is_standard)
    return singer._replace(modes=found.modes_in_projects) if has_unknown_modes else singer


def _with_default(text: str, singer: Singer, language: str) -> str:
    """A configuration's text with a default singer. The rest stays as it was typed."""
    import tomlkit

    settings = tomlkit.parse(text)
    defaults = settings.setdefault("singers", {})
    defaults[next((key for key in defaults if key.lower() == language), language)] = singer.name
    if (table := table_for(singer)) is not None:
        catalogue = settings.setdefault("catalogue", tomlkit.table(is_super_table=True))
        if singer.name in catalogue:
            catalogue[singer.name].update(table)
        else:
            catalogue[singer.name] = table
    changed = tomlkit.dumps(settings)
    # New lines end as the file's own do.
    return changed.replace("\r\n", "\n").replace("\n", "\r\n") if "\r\n" in text else changed
