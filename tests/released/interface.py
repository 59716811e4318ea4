"""Lists what a program can rely on in whichever Descant is imported.

The servers run as processes and are spoken to in plain JSON-RPC, as an older client would. A
release's listing holds the calls that were made, so that the same ones can be made again.
"""

import argparse
import inspect
import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import descant
from descant.cli.arguments import make_parser
from descant.source.codes import SEVERITY
from support import commands

_PATIENCE_SECONDS = 120
_SONG = """\
title: Scale
tempo: 240
[Verse]
chords: C |
lead:   C4 C6 E4 G4 |
lyrics: do mi sol do
"""
_FILES = {
    "a.song": _SONG,
    "broken.song": "tempo: 90\ntempo: 80\nlead: C4/8 D4\n",
    # With no words, no speech engine has to start.
    "chords.song": "tempo: 240\nchords: C |\n",
    "words.txt": "Hello there\n",
}
# Stands for the working directory's URI in a call.
_HERE = "file:///FOLDER"

_JSON_COMMANDS = [
    "check broken.song --json",
    "inspect a.song --notes --advice --json",
    "build a.song",
    "inspect a.svp --notes --json",
    "styles --json",
]
_NOTE = {"onset_beats": 0, "duration_beats": 1, "pitch": "C4", "lyrics": "ら"}
# The schema leaves these fields open, so only a call can hold them.
_DRAFT = {
    "name": "Draft",
    "key": "C",
    "meter": "2/4",
    "tempo": 200,
    "style": "pop",
    "feel": "halfTime",
    "kit": "electronic",
    "tuning": "dropD",
    "preset": "DRY",
    "voice": "Kasane Teto",
    "language": "english",
    "sections": [
        {"name": "Verse", "bars": 1, "feel": "straight", "melody": "C4 D4", "lyrics": "Hel-lo"},
        {"name": "Again", "like": "Verse", "repeat": 2},
        {"name": "Coda", "chords": ["C"], "notes": [_NOTE | {"lyrics": "oh", "detune": 5}]},
    ],
}
_TOOL_CALLS = [
    ("check_song", {"path": "a.song"}),
    ("check_song", {"path": "broken.song"}),
    ("compile_song", {"text": _SONG, "output": "b.svp"}),
    ("compile_song", {"path": "broken.song"}),
    ("edit_song", {"path": "b.song", "action": "set", "setting": "tempo", "value": "200"}),
    ("read_file", {"path": "b.song"}),
    ("read_file", {"path": "missing.song"}),
    ("import_song", {"path": "b.svp"}),
    ("import_song", {"path": "b.svp", "output": "c.song"}),
    ("import_song", {"path": "words.txt"}),
    ("preview_song", {"path": "a.song", "audio": "none"}),
    ("preview_song", {"path": "chords.song", "output": "chords.wav"}),
    ("build_song", {"mode": "guided", "song": {"name": "Draft", "key": "H#"}}),
    ("build_song", {"mode": "direct", "song": _DRAFT | {"style": "polka"}}),
    ("build_song", {"mode": "direct", "song": _DRAFT, "seed": 1}),
    ("create_svp_project", {"path": "d.svp"}),
    ("add_note_to_svp", {"path": "d.svp", **_NOTE}),
    ("edit_svp_notes", {"path": "d.svp", "edits": [{"op": "change", "index": 0, "pitch": 62}]}),
    ("edit_svp_notes", {"path": "d.svp", "edits": [{"op": "add_track", "name": "alto"}]}),
    ("list_svp_notes", {"path": "d.svp"}),
    ("inspect_svp_project", {"path": "b.svp"}),
    ("set_svp_render_filename", {"path": "d.svp", "filename": "take"}),
    ("midi_info", {}),
    ("hello", {"name": "Teto"}),
    ("add", {"a": 1, "b": 2}),
]
_RUN = "workspace/executeCommand"
_REQUESTS = [
    (_RUN, {"command": "descant.build", "arguments": [f"{_HERE}/a.song", {"force": True}]}),
    # These two are given no song, so that they start no program and make no sound.
    (_RUN, {"command": "descant.open", "arguments": []}),
    (_RUN, {"command": "descant.play", "arguments": []}),
    (_RUN, {"command": "descant.stop", "arguments": []}),
    ("descant/roll", {"textDocument": {"uri": f"{_HERE}/a.song"}, "width": 600, "dark": True}),
    ("descant/audio", {"textDocument": {"uri": f"{_HERE}/chords.song"}, "beat": 1}),
    ("descant/moreAudio", {}),
]


def listing(earlier=None):
    """Works in the current directory. Given an earlier listing, it makes that one's calls."""
    lines, calls, requests = _JSON_COMMANDS, _TOOL_CALLS, _REQUESTS
    if earlier:
        lines = [each["call"] for each in earlier["command_replies"]]
        calls = [each["call"] for each in earlier["tool_replies"]]
        requests = [each["call"] for each in earlier["lsp_replies"]]
    files = earlier["files"] if earlier else _FILES
    for name, text in files.items():
        commands.write(name, text)
    parser = make_parser()
    [subparsers] = [each for each in parser._actions if each.nargs == argparse.PARSER]
    with _server("mcp", "--root", ".", "--tutorial") as mcp, _server("lsp", "--stdio") as lsp:
        return {
            "files": files,
            "commands": {
                name: _command(each) for name, each in {"": parser, **subparsers.choices}.items()
            },
            "command_replies": [_command_reply(line) for line in lines],
            "diagnostics": dict(SEVERITY),
            "band": _band_options(),
            "python": {name: _public(getattr(descant, name)) for name in descant.__all__},
            **_mcp(mcp, calls),
            **_lsp(lsp, requests, files),
        }


def _command(parser):
    actions = [each for each in parser._actions if each.nargs != argparse.PARSER]
    groups = [group._group_actions for group in parser._mutually_exclusive_groups]
    return {
        "positionals": [
            {"name": each.dest, **_argument(each)} for each in actions if not each.option_strings
        ],
        "flags": {flag: _argument(each) for each in actions for flag in each.option_strings},
        "exclusive": [[flag for each in group for flag in each.option_strings] for group in groups],
    }


def _argument(action):
    is_list = isinstance(action, argparse._AppendAction)
    facts = {
        "takes": str(1 if action.nargs is None else action.nargs),
        "required": action.required and action.nargs != "*",
        "repeats": is_list,
        "choices": action.choices and list(action.choices),
        "default": action.default != argparse.SUPPRESS and action.default,
    }
    return {key: value for key, value in facts.items() if value}


def _command_reply(line):
    ran = commands.descant(*line.split())
    data = json.loads(ran.out) if "--json" in line and ran.out else None
    return {"call": line, "status": ran.status, "fields": _fields(data)}


def _band_options():
    facts = json.loads(commands.descant("styles", "--json").out)

    def names(owner, *kinds):
        return {kind: [each["name"] for each in owner[kind]] for kind in kinds}

    styles = {style["name"]: names(style, "feels", "kits") for style in facts["styles"]}
    return {"styles": styles, **names(facts, "tunings", "presets")}


def _public(thing):
    if inspect.isclass(thing):
        return {"bases": [base.__name__ for base in thing.__mro__ if base.__module__ == "builtins"]}
    signature = inspect.signature(thing)
    parameters = [
        {"name": each.name, "kind": each.kind.name}
        | ({} if each.default is each.empty else {"default": repr(each.default)})
        for each in signature.parameters.values()
    ]
    return {"signature": str(signature), "parameters": parameters}


def _fields(data):
    """Each field's JSON types by its path, such as `tracks[].name`."""
    kinds = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}
    found = {}

    def visit(value, path):
        found.setdefault(path, set()).add(kinds.get(type(value), "number"))
        if isinstance(value, dict):
            for key, item in value.items():
                visit(item, f"{path}.{key}".removeprefix("."))
        elif isinstance(value, list):
            for item in value:
                visit(item, f"{path}[]")

    visit(data, "")
    return {path: " ".join(sorted(types)) for path, types in found.items() if path}


def _mcp(server, calls):
    client = {"name": "released", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    server.ask("initialize", hello)
    server.tell("notifications/initialized", {})

    def listed(kind):
        return server.ask(f"{kind}/list", {})["result"][kind]

    def reply(name, arguments):
        result = server.ask("tools/call", {"name": name, "arguments": arguments})["result"]
        return {
            "call": [name, arguments],
            "status": "error" if result.get("isError") else "ok",
            "fields": _fields(result.get("structuredContent")),
        }

    return {
        "tools": {tool["name"]: tool["inputSchema"] for tool in listed("tools")},
        "tool_replies": [reply(*call) for call in calls],
        "prompts": {
            prompt["name"]: {
                each["name"]: bool(each.get("required")) for each in prompt["arguments"]
            }
            for prompt in listed("prompts")
        },
        "resources": [resource["uri"] for resource in listed("resources")],
    }


def _lsp(server, requests, files):
    here = Path.cwd().as_uri()
    started = server.ask("initialize", {"processId": None, "rootUri": None, "capabilities": {}})
    can = started["result"]["capabilities"]
    server.tell("initialized", {})
    for name, text in files.items():
        if name.endswith(".song"):
            item = {"uri": f"{here}/{name}", "languageId": "song", "version": 1, "text": text}
            server.tell("textDocument/didOpen", {"textDocument": item})

    def reply(method, params):
        answer = server.ask(method, json.loads(json.dumps(params).replace(_HERE, here)))
        return {
            "call": [method, params],
            "status": "error" if "error" in answer else "ok",
            "fields": _fields(answer.get("result")),
        }

    return {
        "lsp": {
            "capabilities": sorted(name for name, value in can.items() if value),
            "commands": sorted(can["executeCommandProvider"]["commands"]),
            "code_action_kinds": can["codeActionProvider"]["codeActionKinds"],
        },
        "lsp_replies": [reply(*request) for request in requests],
    }


class _Connection:
    """JSON-RPC with a process: under a header for LSP, and a line a message for MCP."""

    def __init__(self, process, has_headers):
        self._process = process
        self._has_headers = has_headers
        self._last_id = 0

    def tell(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        header = b"Content-Length: %d\r\n\r\n" % len(body)
        self._process.stdin.write(header + body if self._has_headers else body + b"\n")
        self._process.stdin.flush()

    def ask(self, method, params):
        self._last_id += 1
        self.tell(method, params, id=self._last_id)
        while "method" in (message := self._receive()):
            pass
        return message

    def _receive(self):
        stream = self._process.stdout
        line = stream.readline()
        assert line, "the server ended without an answer"
        if not self._has_headers:
            return json.loads(line)
        headers = {}
        while line.strip():
            name, _, value = line.partition(b":")
            headers[name.lower()] = value
            line = stream.readline()
        return json.loads(stream.read(int(headers[b"content-length"])))


@contextmanager
def _server(kind, *flags):
    environment = os.environ | {"PYTHONPATH": str(Path(descant.__file__).parents[1])}
    command = [sys.executable, "-m", "descant", kind, *flags]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=environment, **pipes) as process:
        # A server that hangs would otherwise hang the reader with it.
        watchdog = threading.Timer(_PATIENCE_SECONDS, process.kill)
        watchdog.start()
        try:
            yield _Connection(process, has_headers=kind == "lsp")
        finally:
            process.stdin.close()
            process.wait()
            watchdog.cancel()
