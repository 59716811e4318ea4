"""The kept versions of a song and its project, as choices for comparing and restoring."""

from pathlib import Path

from descant.actions.build import project_beside
from descant.actions.history import (
    Compared,
    KeptVersion,
    descriptions,
    kept_version,
    kept_versions,
)
from descant.actions.read import is_project
from descant.lsp.files.answers import Choice
from descant.lsp.files.calls import FLAG, WHOLE_NUMBER, Call
from descant.lsp.files.work import in_background
from descant.source.diagnostics import DescantError

OPTIONS = {"version": WHOLE_NUMBER, "project": FLAG}


def files_of(call: Call) -> list[Path]:
    """The song and its project, or the project alone if the command is for that."""
    if is_project(call.path):
        return [call.path]
    if call.path.suffix.lower() != ".song":
        raise DescantError(f"{call.path.name} is no .song or .svp file")
    return [call.path, project_beside(call.path)]


def present(call: Call, path: Path) -> Compared:
    """A file as it is now, which for an open song is the editor's text."""
    document = call.document(path)
    return Compared(path, call.ls.config, text=document.text if document else None)


def chosen_version(call: Call) -> KeptVersion:
    file = files_of(call)[-1 if call.options.get("project") else 0]
    return kept_version(file, call.options["version"])


def name_of(version: KeptVersion) -> str:
    return f"{version.file.name} until {version.made}"


async def version_choices(call: Call) -> list[Choice]:
    files, config = files_of(call), call.ls.config
    versions, now = kept_versions(*files), [present(call, each) for each in files]
    if not versions:
        return []
    described = await in_background(
        call, "Reading earlier versions", lambda work: descriptions(versions, now, config, work)
    )
    return [
        Choice(name_of(each), {"version": each.number, "project": is_project(each.file)}, holds)
        for each, holds in zip(versions, described, strict=True)
    ]
