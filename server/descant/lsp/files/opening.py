"""descant.openExport"""

import asyncio

from descant.actions.export import open_output
from descant.actions.output_formats import format_for
from descant.actions.read import require_file
from descant.lsp.files.answers import Answer
from descant.lsp.files.calls import Call, Kind
from descant.source.diagnostics import DescantError

OPTIONS: dict[str, Kind] = {}


async def run(call: Call) -> Answer:
    # The system would run a program that it was asked to open.
    if format_for(call.path.suffix) is None:
        raise DescantError(f"{call.path.name} is in no format that Descant exports")
    require_file(call.path)
    await asyncio.to_thread(open_output, call.path)
    return Answer(f"{call.path.name} was handed to the system's program for it.")
