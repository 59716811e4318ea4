"""descant render"""

from argparse import Namespace

from descant.actions.check import SongHasErrors
from descant.actions.export import export, preview_path
from descant.actions.project.project_file import WouldOverwrite
from descant.actions.requests import ExportOptions, Manner
from descant.cli import output
from descant.cli.inputs import excerpt_options, mix_options, previewed_song


class _RenderingLine(output.StatusLine):
    def progress(self, done: float) -> None:
        self.show(f"Rendering: {done:.0%}")


def run(options: Namespace) -> int:
    path = preview_path(options.song, options.output)
    manner = Manner(force=options.force)
    wanted = ExportOptions(manner, excerpt_options(options), mix_options(options))
    try:
        with _RenderingLine() as status:
            report = export(previewed_song(options), path, wanted, status)
    except SongHasErrors as problem:
        output.show_all(problem.checked, options.song)
        raise
    except WouldOverwrite as problem:
        output.complain(str(problem))
        output.remark("Render to another name with -o, or use --force, which keeps a backup.")
        return 1
    output.say(report.summary)
    return 0
