"""Runs the real Lua language server: as a checker over a folder, and as an editor would."""

import json
import os
import queue
import re
import shutil
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest

TIMEOUT = 120
CONFIG = {"runtime.version": "Lua 5.3", "workspace.checkThirdParty": False}
CONTENT_MODIFIED = -32801
_EXPECTATION = re.compile(r"-- expect: ([a-z, -]+)$")


@dataclass(frozen=True, order=True)
class Finding:
    file: str
    line: int
    code: str
    message: str


def write_files(folder, files):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def check(folder):
    """Every warning and error in the folder's Lua files, stubs included.

    The server finds nothing when it fails to load the stubs, so give it a script that must be flagged.
    """
    folder = folder.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        options = [f"--check={folder}", "--checklevel=Warning", f"--check_out_path={report}"]
        run = subprocess.run([*_command(scratch), *options], capture_output=True, text=True, timeout=TIMEOUT)
        assert report.exists() and "stack traceback" not in run.stdout, run.stdout + run.stderr
        by_uri = json.loads(report.read_text(encoding="utf-8")) or {}
    return sorted(
        Finding(_path(uri).relative_to(folder).as_posix(), d["range"]["start"]["line"] + 1, d["code"], d["message"])
        for uri, diagnostics in by_uri.items()
        for d in diagnostics
    )


def surprises(findings, name, script):
    """How a script's findings differ from its `-- expect: code, code` comments; empty when they agree."""
    expected = {
        (number, code.strip())
        for number, line in enumerate(script.split("\n"), 1)
        if (match := _EXPECTATION.search(line))
        for code in match[1].split(",")
    }
    found = {(each.line, each.code): each.message for each in findings if each.file == name}
    missing = [f"{name}:{line}: no {code}" for line, code in sorted(expected - set(found))]
    return missing + [f"{name}:{at[0]}: {at[1]}: {message}" for at, message in found.items() if at not in expected]


class Editor:
    """A small LSP client. Each question is a script in which `$` marks the cursor."""

    def __init__(self, folder):
        self._folder = folder.resolve()
        self._scratch = tempfile.TemporaryDirectory()
        self._server = subprocess.Popen(_command(self._scratch.name), stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._messages = queue.Queue()
        self._count = 0
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        try:
            capabilities = {"textDocument": {"hover": {"contentFormat": ["markdown"]}}}
            self._request("initialize", {"rootUri": self._folder.as_uri(), "capabilities": capabilities})
            self._send({"method": "initialized", "params": {}})
            deadline = time.monotonic() + TIMEOUT
            # Until the workspace is loaded, a hover reports the progress.
            while "function print" not in self.hover("pri$nt()"):
                assert time.monotonic() < deadline, "the workspace did not load"
                time.sleep(0.1)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._server.kill()
        self._reader.join()
        self._server.communicate()
        self._scratch.cleanup()

    def hover(self, script):
        answer = self._ask("hover", script)
        return answer["contents"]["value"] if answer else ""

    def completions(self, script):
        """The names offered, without their parameter lists and without words that merely occur in the text."""
        text_kind = 1
        items = (self._ask("completion", script) or {"items": []})["items"]
        return {item["label"].partition("(")[0] for item in items if item["kind"] != text_kind}

    def members(self, module, *path):
        """The names that the stubs give a module's table, or a table inside it; inherited ones too."""
        return self.completions(f'local m = require("{module}")\nprint({".".join(("m", *path))}.$)')

    def definitions(self, script):
        places = self._ask("definition", script) or []
        return {(_path(place["uri"]), place["range"]["start"]["line"] + 1) for place in places}

    def _ask(self, what, script):
        before, _, after = script.partition("$")
        document = {"uri": (self._folder / f"question{self._count}.lua").as_uri()}
        opened = {**document, "languageId": "lua", "version": 1, "text": before + after}
        position = {"line": before.count("\n"), "character": len(before.rpartition("\n")[2])}
        self._send({"method": "textDocument/didOpen", "params": {"textDocument": opened}})
        answer = self._request(f"textDocument/{what}", {"textDocument": document, "position": position})
        self._send({"method": "textDocument/didClose", "params": {"textDocument": document}})
        return answer

    def _request(self, method, params):
        # Any file event cancels a pending request, even the last question's closing. LSP has the client ask again.
        deadline = time.monotonic() + TIMEOUT
        response = self._exchange(method, params)
        while response.get("error", {}).get("code") == CONTENT_MODIFIED and time.monotonic() < deadline:
            response = self._exchange(method, params)
        assert "error" not in response, response
        return response.get("result")

    def _exchange(self, method, params):
        self._count += 1
        self._send({"id": self._count, "method": method, "params": params})
        while True:
            message = self._messages.get(timeout=TIMEOUT)
            assert message is not None, "the language server exited"
            if "method" in message:
                if "id" in message:
                    self._send({"id": message["id"], "result": None})
            elif message["id"] == self._count:
                return message

    def _send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._server.stdin.flush()

    def _read(self):
        length = 0
        for header in self._server.stdout:
            if header.lower().startswith(b"content-length:"):
                length = int(header.partition(b":")[2])
            elif not header.strip():
                body = self._server.stdout.read(length)
                if len(body) == length:
                    self._messages.put(json.loads(body))
        self._messages.put(None)


def _command(scratch):
    """The server writes only to `scratch`, so that several can run at once."""
    if os.environ.get("WITHOUT_LANGUAGE_SERVER"):
        pytest.skip("needs lua-language-server")
    program = shutil.which("lua-language-server")
    assert program, "lua-language-server is not on PATH"
    config = Path(scratch, "config.json")
    config.write_text(json.dumps(CONFIG))
    return [program, f"--configpath={config}", f"--logpath={scratch}/log", f"--metapath={scratch}/meta"]


def _path(uri):
    return Path(unquote(urlparse(uri).path))
