"""descant.compare"""

from pathlib import Path

from descant.actions.history import Compared, comparison
from descant.actions.read import is_project, require_file
from descant.host import paths
from descant.lsp.files import versions
from descant.lsp.files.answers import Answer, Choice, Side, asking
from descant.lsp.files.calls import TEXT, Call
from descant.lsp.files.work import Work, in_background
from descant.source.diagnostics import DescantError
from descant.source.wording import count

OPTIONS = {**versions.OPTIONS, "with": TEXT}
_OF_A_PROJECT = (
    "Curves and exact timing that only a project has count as differences. "
    "A vibrato's shape, the timing of phonemes and takes are not compared."
)


async def run(call: Call) -> Answer:
    own, project = call.path, versions.files_of(call)[-1]
    if "version" in call.options:
        version = versions.chosen_version(call)
        then = Compared(version.file, call.ls.config, copy=version.copy)
        now = versions.present(call, version.file)
        return await _compare(call, then, versions.name_of(version), now, f"{now.path.name} now")
    other = call.file("with") or (project if call.options.get("project") else None)
    if other is None:
        return await _which(call, project)
    if not (is_project(other) or other.suffix.lower() == ".song"):
        raise DescantError(f"{other.name} is no .song or .svp file. Import it first")
    if call.document(other) is None:
        require_file(other)
    mine, theirs = versions.present(call, own), versions.present(call, other)
    other_name = call.shown(str(other))
    if is_project(other):
        return await _compare(call, mine, own.name, theirs, other_name)
    if paths.are_one_file(own, other):
        theirs, other_name = Compared(own, call.ls.config), f"{own.name} as it is saved"
    return await _compare(call, theirs, other_name, mine, own.name)


async def _which(call: Call, project: Path) -> Answer:
    own, choices = call.path, []
    if project != own and paths.exists(project):
        choices.append(Choice(project.name, {"project": True}, "Its project, as it was last saved"))
    if call.document(own) and paths.exists(own):
        saved = {"with": paths.uri_of(own)}
        choices.append(Choice(f"{own.name} as it is saved", saved, "Without any unsaved changes"))
    choices += await versions.version_choices(call)
    choices.append(Choice("Another song or project…", {"with": paths.uri_of(own)}, browse="with"))
    return asking(f"Compare {own.name} with what?", choices)


async def _compare(
    call: Call, old: Compared, old_name: str, new: Compared, new_name: str
) -> Answer:
    are_texts = not (is_project(old.path) or is_project(new.path))

    def compare(work: Work) -> Answer:
        music, has_other_text, said = comparison(old, new)
        work.unless_cancelled()
        remarks = [*map(call.shown, said)]
        if music:
            message = f"{count(len(music), 'difference')} from {old_name} to {new_name}."
        elif music is None:
            message = f"Only the text of {old_name} is compared with that of {new_name}."
        else:
            message = f"No difference in the music was found between {old_name} and {new_name}."
        if not are_texts:
            remarks.append(_OF_A_PROJECT)
        elif not has_other_text:
            message = f"{old_name} and {new_name} have the same text."
        earlier = Side(old_name, old.source.decoded.text) if has_other_text else None
        return Answer(message, remarks=remarks, differences=music, earlier=earlier)

    try:
        return await in_background(call, f"Comparing {call.path.name}", compare)
    except DescantError as problem:
        raise DescantError(call.shown(str(problem))) from None
