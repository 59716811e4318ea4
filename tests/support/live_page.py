"""Talks to a served live page as its script does."""

import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit


class LivePage:
    def __init__(self, url):
        self.url = urlsplit(url)

    @contextmanager
    def response(self, path, body=None, **headers):
        with closing(HTTPConnection(self.url.netloc, timeout=60)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            with connection.getresponse() as response:
                yield response

    def status(self, path, body=None, **headers):
        with self.response(path, body, **headers) as response:
            return response.status

    def ask(self, method, **params):
        body = json.dumps({"tab": "test", "method": method, "params": params})
        with self.response(f"{self.url.path}ask", body) as response:
            return json.load(response)

    def roll(self):
        return self.ask("roll", width=800, zoom=1, have=[])

    def notes(self):
        return [note for row in self.roll()["rows"] for note in row["notes"]]

    def gesture(self, kind, note, **details):
        """A gesture on the note with this number."""
        gesture = {"kind": kind, "notes": [self.notes()[note]["id"]], **details}
        return self.ask("gesture", stamp=self.roll()["stamp"], gesture=gesture)

    @contextmanager
    def events(self):
        """Gives the events from now on, which end when the server does."""
        with self.response(f"{self.url.path}events") as stream:
            stream.readline()
            yield (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))
