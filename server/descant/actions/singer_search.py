"""Looks for singers in Synthesizer V's folders and in projects."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

from descant.host import files, paths
from descant.host.studio_folders import folders_in, studio_folders
from descant.lyrics.languages import LANGUAGES
from descant.score.parameters import MODE_PREFIX
from descant.singers.catalogue import (
    STUDIO_2_BACKEND,
    UNKNOWN_VERSION,
    Singer,
    catalogued,
    is_usable_name,
    singer_named,
)
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted
from descant.svp import document, reader
from descant.svp.document import field
from descant.svp.shapes import Json

_MAX_DESCRIPTION_BYTES = 1024 * 1024
_MAX_RECOVERY_BYTES = 32 * 1024 * 1024
_MOST_RECOVERY_FILES = 100
_PITCH_RANGE = re.compile(r"\s*([A-G][#b]?\d)\s*-\s*([A-G][#b]?\d)\s*")
_UUID = re.compile(r"[0-9a-fA-F-]{32,36}")

FindingKind = Literal["installed", "recovery", "project"]


class Finding(NamedTuple):
    kind: FindingKind
    path: Path


class FoundSinger(NamedTuple):
    # As the catalogue has it, with all that the machine adds or corrects.
    singer: Singer
    # The first of each kind.
    findings: tuple[Finding, ...] = ()
    # Set beside it in projects. One may have been left there by an earlier singer.
    modes_in_projects: tuple[str, ...] = ()


class SingerSearch(NamedTuple):
    found: list[FoundSinger]
    # Studio's own, and those that were named.
    folders: list[Path]
    passed_over: list[str]


def search_for_singers(named: Sequence[Path] = ()) -> SingerSearch:
    """The singers in Studio's usual folders, and in the named folders and projects."""
    for path in named:
        if not paths.exists(path):
            raise DescantError(f"there is no file or folder {path}")
    chosen = [paths.real(path) for path in named if paths.is_folder(path)]
    folders = list(dict.fromkeys([*studio_folders(), *chosen]))
    return search_in(folders, [folder / "recovery" for folder in folders], named)


def search_in(
    folders: list[Path], recoveries: Sequence[Path], projects: Iterable[Path]
) -> SingerSearch:
    """The singers that Studio's folders hold, and those in recovery folders and in projects."""
    searcher = _Searcher()
    for folder in folders:
        searcher.read_voices(folder if folder.name == "databases" else folder / "databases")
    # A project shows a `database` as Studio writes it, so projects have the last word.
    for recovery in recoveries:
        searcher.read_recovery(recovery)
    for path in projects:
        searcher.read_projects(path)
    found = sorted(searcher.found.values(), key=lambda each: each.singer.name.casefold())
    return SingerSearch(found, folders, searcher.passed_over)


class _Searcher:
    def __init__(self) -> None:
        self.found: dict[str, FoundSinger] = {}
        self.passed_over: list[str] = []
        # Studio 2's shop, by name. It lists voices that are not installed too.
        self._in_shop: dict[str, Singer] = {}

    @contextmanager
    def _trying(self, path: Path) -> Iterator[None]:
        try:
            yield
        except DescantError as problem:
            self.passed_over.append(f"{path} was passed over: {problem}")

    def _add(self, singer: Singer, finding: Finding, modes: Sequence[str] = ()) -> None:
        _, findings, known_modes = self.found.get(singer.name, FoundSinger(singer))
        if all(each.kind != finding.kind for each in findings):
            findings += (finding,)
        every_mode = tuple(dict.fromkeys((*known_modes, *modes)))
        self.found[singer.name] = FoundSinger(singer, findings, every_mode)

    def read_voices(self, databases: Path) -> None:
        with self._trying(databases):
            described = self._read_shop(databases / "meta")
            for folder in folders_in(databases):
                with self._trying(folder):
                    singer = _installed_in(folder, described.get(folder.name.lower()))
                    if singer:
                        self._add(singer, Finding("installed", folder))

    def _read_shop(self, meta: Path) -> dict[str, Singer]:
        """The voices that Studio 2's shop describes, by the names of their folders."""
        described = {}
        with self._trying(meta):
            for path in files.found_in(meta, ".json"):
                with self._trying(path):
                    singer = _described_in(path)
                    described[path.stem.lower()] = self._in_shop[singer.name] = singer
        return described

    def read_recovery(self, recovery: Path) -> None:
        saves = []
        with self._trying(recovery):
            # They are filed by date, so the oldest come first.
            for day in [recovery, *folders_in(recovery)]:
                with self._trying(day):
                    saves += files.found_in(day, ".svp")
        if len(saves) > _MOST_RECOVERY_FILES:
            self.passed_over.append(
                f"only the last {_MOST_RECOVERY_FILES} of {len(saves):,} files in {recovery} "
                "were read"
            )
        for path in saves[-_MOST_RECOVERY_FILES:]:
            self._read_project(Finding("recovery", path), _MAX_RECOVERY_BYTES)

    def read_projects(self, named: Path) -> None:
        """Read a project, or each of those in a folder."""
        with self._trying(named):
            for path in files.found_in(named, ".svp") if paths.is_folder(named) else [named]:
                self._read_project(Finding("project", path), document.MAX_PROJECT_BYTES)

    def _read_project(self, finding: Finding, limit: int) -> None:
        with self._trying(finding.path):
            project = document.load(files.read(finding.path, limit), packed=True)
            for track in reader.tracks_of(project):
                if track.singer and not track.is_audio:
                    with self._trying(finding.path):
                        singer = self._singer_of(field(track.reference, "database", {}))
                        self._add(singer, finding, _modes_on(track))

    def _singer_of(self, database: Json) -> Singer:
        name = _usable(database["name"])
        earlier = self.found[name].singer if name in self.found else self._in_shop.get(name)
        # Files from before backends have no such key, and Descant leaves it empty for a stranger.
        if database.get("backendType") == "" and not (earlier or catalogued(name)):
            raise DescantError(f"{quoted(name)} has no backend there, so it may be no real singer")
        singer = earlier or _of_name(name)
        if database.get("backendType") == "":
            return singer
        language, backend, version = (
            field(database, key, "") for key in ("language", "backendType", "version")
        )
        # Studio 2 saves a voice of Studio 1 under either backend, so the catalogue's stands.
        backend = _of_name(name).backend or backend
        return singer._replace(
            language=language if language in LANGUAGES else singer.language,
            backend=backend if is_usable_name(backend) else singer.backend,
            version=version if _is_version(version) else singer.version,
        )


def _usable(name: object) -> str:
    if not isinstance(name, str) or not is_usable_name(name):
        raise DescantError("it holds no name that a singer could have")
    return name


def _of_name(name: str) -> Singer:
    return catalogued(name) or Singer(name, "", seen="machine")


def _is_version(text: str) -> bool:
    return re.fullmatch("[0-9]{1,9}", text) is not None


def _installed_in(folder: Path, described: Singer | None) -> Singer | None:
    """The singer that a folder of `databases` holds, if it holds one."""
    if paths.is_file(folder / "voice.nofs"):
        # A folder's name is less exact than a project's, so the catalogue's spelling is taken.
        return _of_name(singer_named(_usable(folder.name.replace("_", " ")), "").name)
    versions = [each.name for each in folders_in(folder)]
    if versions and described:
        version = max(filter(_is_version, versions), key=int, default=UNKNOWN_VERSION)
        return described if version == UNKNOWN_VERSION else described._replace(version=version)
    if versions and _UUID.fullmatch(folder.name):
        raise DescantError("Studio's `meta` folder does not say which voice it is")
    if folder.name != "meta" and not described:
        raise DescantError("no voice was found in it")
    return None


def _described_in(path: Path) -> Singer:
    """The singer of a file in Studio 2's `meta` folder."""
    try:
        meta: Any = json.loads(files.read(path, _MAX_DESCRIPTION_BYTES))
    except (ValueError, RecursionError):
        raise DescantError("it is not JSON") from None
    singer = _of_name(_usable(meta.get("name") if isinstance(meta, dict) else None))
    listed = meta.get("languages")
    languages = [str(each).lower() for each in (listed if isinstance(listed, list) else [listed])]
    compass = _PITCH_RANGE.fullmatch(str(meta.get("pitchRange")))
    return singer._replace(
        language=singer.language or next((each for each in languages if each in LANGUAGES), ""),
        backend=singer.backend or STUDIO_2_BACKEND,
        advertised_range="-".join(compass.groups()) if compass else singer.advertised_range,
    )


def _modes_on(track: reader.ProjectTrack) -> list[str]:
    sliders = [mode for each in track.placements for mode in reader.modes_of(each.reference)]
    curves = [name[len(MODE_PREFIX) :] for name in track.curves() if name.startswith(MODE_PREFIX)]
    return list(filter(is_usable_name, sliders + curves))
