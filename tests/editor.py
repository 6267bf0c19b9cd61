"""Plays an editor's part towards `gimbal lsp`, over pipes."""
import json
import os
import queue
import re
import subprocess
import threading
from pathlib import Path
from urllib.parse import quote, unquote, urlparse

from support import GIMBAL, IS_WINDOWS, NO_GL

# Only a hang takes this long.
PATIENCE = 120
CAPABILITIES = {
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "rename": {"prepareSupport": True},
    }
}


def uri(name):
    """As VS Code spells it, with the colon of a drive encoded."""
    if str(name).startswith(("file:", "untitled:")):
        return name
    return "file://" + quote(("/z:" if IS_WINDOWS else "") + os.path.abspath(name))


def path_of(address):
    return Path(re.sub(r"^/[A-Za-z]:", "", unquote(urlparse(address).path)))


def name_of(address):
    return os.path.relpath(path_of(address)) if address.startswith("file:") else address


def position_of(text, offset):
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def offset_of(text, position):
    starts = [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", text))]
    start = starts[position["line"]]
    units = text[start:].encode("utf-16-le")[: 2 * position["character"]]
    return start + len(units.decode("utf-16-le"))


def text_in(text, span):
    start, end = offset_of(text, span["start"]), offset_of(text, span["end"])
    return text[start:end]


def edited(text, edits):
    for edit in sorted(edits, key=lambda each: -offset_of(text, each["range"]["start"])):
        start, end = (offset_of(text, edit["range"][side]) for side in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text


def framed(body):
    body = body if isinstance(body, bytes) else json.dumps({"jsonrpc": "2.0", **body}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class Server:
    """A program that takes and gives framed messages."""

    def __init__(self, command, env, stderr=subprocess.PIPE):
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env={**os.environ, **env},
        )
        self.incoming = queue.Queue()
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

    def read(self):
        try:
            while header := self.process.stdout.readline():
                length = int(re.fullmatch(rb"Content-Length: (\d+)\r\n", header)[1])
                assert self.process.stdout.readline() == b"\r\n"
                self.incoming.put(json.loads(self.process.stdout.read(length)))
        finally:
            self.incoming.put(None)

    def next_message(self):
        message = self.incoming.get(timeout=PATIENCE)
        assert message is not None, "the server ended, or wrote what is not a message"
        return message

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def wait(self):
        """Ends the input, and returns the exit status."""
        self.process.stdin.close()
        try:
            status = self.process.wait(PATIENCE)
        finally:
            self.process.kill()
        self.reader.join()
        self.process.stdout.close()
        if self.process.stderr:
            with self.process.stderr:
                assert self.process.stderr.read() == b""
        return status


class Editor(Server):
    def __init__(self, *args, env=None, program=GIMBAL):
        super().__init__([program, "lsp", *args], NO_GL if env is None else env)
        self.last_id = 0
        self.texts = {}
        self.versions = {}
        self.published = {}
        # What the server has sent, apart from diagnostics and the responses that were waited for.
        self.others = []

    def receive(self):
        message = self.next_message()
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[name_of(message["params"]["uri"])] = message["params"]
        else:
            self.others.append(message)
        return message

    def notify(self, method, params=None):
        self.write(framed({"method": method, "params": params}))

    def response(self, identity):
        while True:
            for message in self.others:
                if "method" not in message and message["id"] == identity:
                    self.others.remove(message)
                    return message
            self.receive()

    def exchange(self, method, params=None):
        self.last_id += 1
        self.write(framed({"id": self.last_id, "method": method, "params": params}))
        return self.response(self.last_id)

    def request(self, method, params=None):
        response = self.exchange(method, params)
        assert "error" not in response, response
        return response["result"]

    def initialize(self, capabilities=CAPABILITIES, root="."):
        params = {"rootUri": root and uri(root), "capabilities": capabilities}
        result = self.request("initialize", params)
        self.notify("initialized", {})
        return result["capabilities"]

    def open(self, name, text):
        """Opens the document, or replaces its text if it is open."""
        self.versions[name] = self.versions.get(name, 0) + 1
        document = {"uri": uri(name), "version": self.versions[name]}
        if name in self.texts:
            changes = {"textDocument": document, "contentChanges": [{"text": text}]}
            self.notify("textDocument/didChange", changes)
        else:
            item = {**document, "languageId": "glsl", "text": text}
            self.notify("textDocument/didOpen", {"textDocument": item})
        self.texts[name] = text

    def close(self, name):
        del self.texts[name]
        self.notify("textDocument/didClose", {"textDocument": {"uri": uri(name)}})

    def diagnostics(self, name):
        """Those of an open document's latest version."""
        while self.published.get(name, {}).get("version") != self.versions[name]:
            self.receive()
        return self.published[name]["diagnostics"]

    def await_diagnostics(self, name, count):
        while name not in self.published or len(self.published[name]["diagnostics"]) != count:
            self.receive()
        return self.published[name]["diagnostics"]

    def at(self, marked, name="s.glsl"):
        """Opens the text without its '‸', and returns the parameters of a request there."""
        self.open(name, marked.replace("‸", ""))
        position = position_of(marked, marked.index("‸"))
        return {"textDocument": {"uri": uri(name)}, "position": position}

    def ask(self, method, marked, name="s.glsl", **more):
        return self.request("textDocument/" + method, {**self.at(marked, name), **more})

    def text(self, name):
        return self.texts[name] if name in self.texts else Path(name).read_bytes().decode()

    def changed(self, workspace_edit):
        """The text of each file after the edit."""
        changes = {name_of(address): edits for address, edits in workspace_edit["changes"].items()}
        return {name: edited(self.text(name), edits) for name, edits in changes.items()}

    def quit(self):
        assert self.request("shutdown") is None
        self.notify("exit")
        assert self.wait() == 0
