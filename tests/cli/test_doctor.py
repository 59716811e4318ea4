import json
import os
import shutil
import subprocess

import pytest
from mcp import Client, StdioServerParameters

from descant.actions.preview import speech
from support.commands import descant, write

pytestmark = pytest.mark.usefixtures("folder")


def row(ran, name):
    return next(line for line in ran.out.split("\n") if line.startswith(name))


def test_a_missing_extra_says_how_to_get_it_and_is_no_fault(monkeypatch):
    monkeypatch.setattr(speech, "is_installed", lambda _: False)
    ran = descant("doctor")
    assert ran.status == 0
    assert '"espeakng-loader>=' in row(ran, "Guide vocal: espeak-ng")


def test_a_broken_configuration_is_a_fault():
    write(os.environ["DESCANT_CONFIG"], "singer = 1")
    ran = descant("doctor")
    assert ran.status == 1
    assert "Did you mean `singers`?" in row(ran, "Configuration")


@pytest.mark.parametrize(("client", "key"), [("cursor", "mcpServers"), ("vscode", "servers")])
async def test_the_printed_configuration_starts_the_server(client, key):
    server = json.loads(descant("doctor", "--mcp", client).out)[key]["descant"]
    async with Client(StdioServerParameters(command=server["command"], args=server["args"])) as c:
        assert "compile_song" in [tool.name for tool in (await c.list_tools()).tools]


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("typed", "offered"), [("bui", "build"), ("build --wa", "--watch"), ("build fir", "first.song")]
)
def test_completion_in_bash(typed, offered):
    write("first.song")
    script = descant("completion", "bash").out
    ask = f"COMP_WORDS=(descant {typed}); COMP_CWORD={len(typed.split())}; _shtab_descant"
    command = ["bash", "-c", f'{script}\n{ask}; echo "${{COMPREPLY[@]}}"']
    assert (
        subprocess.run(command, capture_output=True, text=True, check=False).stdout
        == f"{offered}\n"
    )
