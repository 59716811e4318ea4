"""descant.restore"""

import asyncio

from descant.actions.history import Compared, KeptVersion
from descant.actions.read import is_project
from descant.actions.versions import keep_text, restore
from descant.lsp.files import versions
from descant.lsp.files.answers import Answer, asking
from descant.lsp.files.calls import Call
from descant.lsp.server import SongDocument

OPTIONS = versions.OPTIONS
_KEPT = "What it replaced is kept as a version too."


async def run(call: Call) -> Answer:
    if "version" not in call.options:
        if choices := await versions.version_choices(call):
            return asking("Go back to which version? What it replaces is kept.", choices)
        when = "Descant keeps one when it replaces a song's text or a project with your own work"
        return Answer(f"{call.path.name} has no earlier versions. {when}.")
    version = versions.chosen_version(call)
    if document := call.document(version.file):
        return await _in_buffer(call, version, document)
    if not await asyncio.to_thread(restore, version.file, version.number):
        return Answer(_restored(version), path=version.file)
    reopen = " Reopen it in Synthesizer V." if is_project(version.file) else ""
    return Answer(f"{_restored(version)}{reopen} {_KEPT}", path=version.file)


def _restored(version: KeptVersion) -> str:
    return f"{version.file.name} is as it was until {version.made}."


async def _in_buffer(call: Call, version: KeptVersion, document: SongDocument) -> Answer:
    old = document.text
    # It is read first, since keeping another version may let the oldest go.
    source = Compared(version.file, call.ls.config, copy=version.copy).source
    backup = await asyncio.to_thread(keep_text, version.file, old)
    await call.replace_text(document, old, source.decoded.text, "Restore")
    return Answer(
        f"{_restored(version)} {_KEPT}" if backup else _restored(version),
        remarks=[*map(call.shown, source.notices())],
        path=version.file,
        is_in_buffer=True,
    )
