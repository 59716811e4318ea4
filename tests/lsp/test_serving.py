"""The loop, fed by hand so that the order of arrivals is exact."""

import gc
import json
import subprocess
import sys

import pytest

from descant.actions.check import check_untried
from descant.lsp import features
from descant.lsp.server import Snapshot, SongDocument
from descant.lsp.serving import Inbox, dispatch, make_server

URI = "untitled:a"
START = {"id": 0, "method": "initialize", "params": {"capabilities": {}}}
LITERALS = {
    "textDocument": {
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}
    }
}
APPLIES = {"workspace": {"applyEdit": True, "workspaceEdit": {"documentChanges": True}}}
OPEN = {
    "method": "textDocument/didOpen",
    "params": {"textDocument": {"uri": URI, "languageId": "song", "version": 0, "text": ""}},
}


def edit(version, text=None):
    document = {"uri": URI, "version": version}
    params = {"textDocument": document, "contentChanges": [{"text": text or f"lead: C4:{version}"}]}
    return {"method": "textDocument/didChange", "params": params}


def hover(number):
    params = {"textDocument": {"uri": URI}, "position": {"line": 0, "character": 6}}
    return {"id": number, "method": "textDocument/hover", "params": params}


def framed(*messages):
    bodies = [json.dumps({"jsonrpc": "2.0", **each}).encode() for each in messages]
    return b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)


class Wire:
    def __init__(self, capabilities=None, started=True):
        self.server, self.inbox, self.sent = make_server(), Inbox(), []
        self.server.protocol.set_writer(self)
        if started:
            self.deliver(framed(START | {"params": {"capabilities": capabilities or {}}}, OPEN))
        self.sent.clear()

    def write(self, data):
        headers, _, body = data.partition(b"\r\n\r\n")
        assert headers.split(b"\r\n")[0] == b"Content-Length: %d" % len(body)
        self.sent.append(json.loads(body))

    def deliver(self, data):
        self.inbox.receive(data)
        while message := self.inbox.take():
            dispatch(self.server, self.inbox, message)
            self.server.publish_diagnostics(unless=self.inbox.holds_edits)

    @property
    def published(self):
        return [
            each["params"]["version"] for each in self.sent if "version" in each.get("params", ())
        ]

    @property
    def errors(self):
        return {each["id"]: each.get("error", {}).get("code") for each in self.sent if "id" in each}


@pytest.fixture
def wire():
    return Wire()


def on_analysis(monkeypatch, listener):
    def heard(*arguments, **options):
        listener()
        return check_untried(*arguments, **options)

    monkeypatch.setattr("descant.lsp.server.check_untried", heard)


def test_a_burst_of_edits_is_analysed_and_answered_once(wire, monkeypatch):
    analyses = []
    on_analysis(monkeypatch, lambda: analyses.append(1))
    burst = framed(*map(edit, range(1, 21)), hover(1), hover(2))
    middle = len(framed(edit(1), edit(2))) - 5
    wire.deliver(burst[:middle])
    wire.deliver(burst[middle:])
    assert (wire.published, len(analyses)) == ([20], 1)


def test_a_result_that_was_overtaken_is_not_published(wire, monkeypatch):
    arriving = [b"", framed(edit(2))]
    on_analysis(monkeypatch, lambda: wire.inbox.receive(arriving.pop()))
    wire.deliver(framed(edit(1)))
    assert wire.published == [2]


def test_publishing_does_none_of_the_other_features_work(wire):
    wire.deliver(framed(edit(1)))
    assert "song" not in vars(wire.server.snapshot(URI))


def test_nothing_is_kept_of_older_versions(wire):
    def alive():
        return sum(isinstance(each, Snapshot) for each in gc.get_objects())

    before = alive()
    for version in range(1, 51):
        wire.deliver(framed(edit(version), hover(version)))
    assert alive() <= before
    assert not wire.server.protocol._request_futures
    assert not wire.server.workspace.text_documents


def test_a_fault_while_taking_an_edit_goes_to_the_editors_log(wire, monkeypatch):
    monkeypatch.setattr(SongDocument, "change", lambda *_: 1 / 0)
    wire.deliver(framed(edit(1), hover(1)))
    assert wire.sent[0]["method"] == "window/logMessage"
    assert wire.errors == {1: None}


def actions_at_the_first_note(wire):
    place = {"line": 0, "character": 6}
    params = {"textDocument": {"uri": URI}, "range": {"start": place, "end": place}}
    params["context"] = {"diagnostics": []}
    wire.deliver(framed({"id": 1, "method": "textDocument/codeAction", "params": params}))
    return wire.sent[-1]["result"]


def test_a_client_that_cannot_resolve_gets_commands_that_apply_the_edit():
    wire = Wire(LITERALS | APPLIES)
    wire.deliver(framed(edit(1)))
    actions = {each["title"]: each for each in actions_at_the_first_note(wire)}
    assert not any("edit" in each for each in actions.values())
    command = actions["Transpose this note up an octave"]["command"]
    run = {"method": "workspace/executeCommand", "params": command}
    wire.deliver(framed(run | {"id": 2}, edit(2), run | {"id": 3}))
    [asked] = [each for each in wire.sent if each.get("method") == "workspace/applyEdit"]
    [changes] = asked["params"]["edit"]["documentChanges"]
    assert (changes["textDocument"]["version"], changes["edits"][0]["newText"]) == (1, "C5")
    assert (wire.errors[2], wire.errors[3]) == (None, -32801)


@pytest.mark.parametrize(
    ("text", "title", "written"),
    [
        ("lead: C4:3 |", "Fill the bar with a rest", "r "),
        ("lead: C4", "Transpose this note up an octave", "C5"),
        ("lead: C4", "Transpose the song to E major (up 4 semitones)", "E"),
    ],
)
def test_a_client_without_literals_gets_only_commands(text, title, written):
    wire = Wire(APPLIES)
    wire.deliver(framed(edit(1, text)))
    offered = actions_at_the_first_note(wire)
    assert {tuple(sorted(each)) for each in offered} == {("arguments", "command", "title")}
    command = next(each for each in offered if each["title"].startswith(title))
    run = {"method": "workspace/executeCommand", "params": command}
    wire.deliver(framed(run | {"id": 2}, edit(2), run | {"id": 3}))
    [asked] = [each for each in wire.sent if each.get("method") == "workspace/applyEdit"]
    [changes] = asked["params"]["edit"]["documentChanges"]
    assert any(written in each["newText"] for each in changes["edits"])
    assert (wire.errors[2], wire.errors[3]) == (None, -32801)


def test_a_client_that_takes_no_edits_is_answered_with_one(wire):
    wire.deliver(framed(edit(1, "lead: C4:3 |")))
    command = actions_at_the_first_note(wire)[0]
    wire.deliver(framed({"id": 2, "method": "workspace/executeCommand", "params": command}))
    assert not any(each.get("method") == "workspace/applyEdit" for each in wire.sent)
    assert [each["newText"] for each in wire.sent[-1]["result"]["changes"][URI]] == ["r "]


def test_a_client_that_cannot_wait_for_edits_gets_no_refactorings_of_a_long_song():
    wire = Wire(LITERALS)
    wire.deliver(framed(edit(1, "lead: C4 C4 C4 C4 |\n" * 200)))
    assert actions_at_the_first_note(wire) == []


def test_a_cancelled_request_is_not_worked_on(wire):
    wire.deliver(framed(hover(1), hover(2), {"method": "$/cancelRequest", "params": {"id": 1}}))
    assert wire.errors == {1: -32800, 2: None}


def test_faults_and_nonsense_are_answered_and_the_server_goes_on(wire, monkeypatch):
    wire.deliver(b"Content-Length: 1\r\n\r\n{" + framed(hover(1) | {"params": {}}, {"id": 9}))
    wire.deliver(framed({"id": 2, "method": "no/such", "params": {}}))
    with monkeypatch.context() as patch:
        patch.setattr(features, "hover", lambda *_: 1 / 0)
        wire.deliver(framed(hover(3)))
        on_analysis(patch, lambda: 1 / 0)
        wire.deliver(framed(edit(1)))
    wire.deliver(framed(edit(2), hover(4)))
    assert wire.errors == {1: -32602, 2: -32601, 3: -32603, 4: None}
    assert wire.published == [1, 2]


def test_requests_out_of_their_time_are_refused():
    wire = Wire(started=False)
    wire.deliver(framed(OPEN, hover(1), START, START | {"id": 2}, hover(3)))
    too_late = {"method": "$/cancelRequest", "params": {"id": 4}}
    wire.deliver(framed({"id": 4, "method": "shutdown"}, too_late, hover(5)))
    assert wire.errors == {1: -32002, 0: None, 2: -32600, 3: None, 4: None, 5: -32600}
    assert not wire.server.documents


@pytest.mark.parametrize(
    ("message", "code"),
    [
        (hover(1) | {"jsonrpc": None}, -32600),
        (hover(1) | {"method": 0}, -32600),
        (hover(1) | {"method": {}}, -32600),
        (edit(1) | {"id": 1}, -32601),
        ({"id": 1, "method": "codeAction/resolve", "params": {"title": "", "data": {}}}, -32602),
        (hover([]), None),
        ({"method": "shutdown"}, None),
        ({"method": "$/cancelRequest", "params": {"id": []}}, None),
        ({"id": [], "result": None}, None),
        ({"id": "never asked", "result": None}, None),
        ({}, None),
    ],
)
def test_a_malformed_message_is_no_fault(wire, monkeypatch, message, code):
    monkeypatch.setattr(wire.server, "log_fault", lambda fault: pytest.fail(repr(fault)))
    wire.deliver(framed(message, hover(2)))
    assert wire.errors == ({1: code} if code else {}) | {2: None}


@pytest.mark.parametrize(
    "answer", [{"result": 1}, {"error": 1}, {"error": {"code": 1, "message": ""}}]
)
def test_a_bad_answer_ends_the_wait_for_it(caplog, answer):
    wire = Wire({"workspace": {"configuration": True}})
    wire.deliver(framed({"method": "initialized", "params": {}}))
    wire.deliver(framed({"id": wire.sent[-1]["id"], **answer}))
    assert all(future.done() for future in wire.server.protocol._request_futures.values())
    assert not [each for each in caplog.records if not each.name.startswith("pygls")]


@pytest.mark.parametrize("uri", ["file://[x", "file:///a%00.song"])
def test_a_document_whose_uri_is_malformed_is_checked_as_unsaved(wire, uri):
    item = OPEN["params"]["textDocument"] | {"uri": uri, "version": 7}
    wire.deliver(framed(OPEN | {"params": {"textDocument": item}}))
    assert (wire.published, wire.server.document(uri).path) == ([7], None)


@pytest.mark.parametrize(
    ("ending", "status"), [([{"id": 1, "method": "shutdown"}, {"method": "exit"}], 0), ([], 1)]
)
def test_the_process_ends_with_its_client(ending, status):
    command = [sys.executable, "-m", "descant", "lsp"]
    done = subprocess.run(command, input=framed(START, *ending), capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (status, b"")


def test_a_refused_rename_is_answered_without_a_traceback():
    place = {"textDocument": {"uri": URI}, "position": {"line": 0, "character": 1}}
    rename = {"id": 1, "method": "textDocument/rename", "params": place | {"newName": "B"}}
    sent = framed(START, OPEN, edit(1, "[A]\nlead: C4\n[B]\nlead: D4"), rename)
    command = [sys.executable, "-m", "descant", "lsp"]
    done = subprocess.run(command, input=sent, capture_output=True, timeout=60)
    assert rb"has a section named \u201cB\u201d already" in done.stdout
    assert done.stderr == b""
