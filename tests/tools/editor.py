"""An LSP client for tests."""

import json
import subprocess
from collections.abc import Callable

from product import Json

URI = "untitled:kernel"
USUAL_CAPABILITIES = {"textDocument": {
    "publishDiagnostics": {"relatedInformation": True, "versionSupport": True, "tagSupport": {"valueSet": [1, 2]}},
    "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}, "isPreferredSupport": True},
    "hover": {"contentFormat": ["markdown", "plaintext"]},
    "semanticTokens": {"tokenTypes": ["namespace", "type", "parameter", "variable", "function", "macro", "keyword",
                                      "string", "regexp"],
                       "tokenModifiers": ["declaration"]},
}}


def span(line: int, start: int, end: int) -> Json:
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}


class Editor:
    def __init__(self, capabilities: Json = None, flags: tuple[str, ...] = (),
                 program: str = "slicewise-lsp", uri: str = URI, options: Json = None, root: Json = None,
                 usual: Json = USUAL_CAPABILITIES, process_id: int | None = None) -> None:
        """`capabilities` replace the `usual` ones, feature by feature."""
        announced = {group: {**usual.get(group, {}), **(capabilities or {}).get(group, {})}
                     for group in {**usual, **(capabilities or {})}}
        self.process = subprocess.Popen([program, *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.uri = uri
        self.last_id = 0
        self.version = 0
        params = {"capabilities": announced, "initializationOptions": options, "rootUri": root,
                  "processId": process_id}
        self.capabilities = self.request("initialize", params)["result"]["capabilities"]

    def close(self) -> int:
        self.process.communicate()
        return self.process.returncode

    def send(self, *messages: Json) -> None:
        """In one write, so that the server finds them all waiting."""
        self.send_frames(*(json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages))

    def send_frames(self, *bodies: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies))
        self.process.stdin.flush()

    def wait(self, wanted: Callable[[Json], bool]) -> Json:
        assert self.process.stdout
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            self.process.stdout.readline()
            message = json.loads(self.process.stdout.read(length))
            if wanted(message):
                return message

    def notify(self, method: str, params: Json) -> None:
        self.send({"method": method, "params": params})

    def request(self, method: str, params: Json) -> Json:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        return self.wait(lambda message: bool(message.get("id") == self.last_id))

    def open(self, text: str) -> None:
        self.version += 1
        document = {"uri": self.uri, "languageId": "mlir", "version": self.version, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def ask(self, method: str, line: int = 0, character: int = 0, **more: Json) -> Json:
        """The result of a request about a place in the document, or else its error."""
        place = {"textDocument": {"uri": self.uri}, "position": {"line": line, "character": character}}
        answer = self.request(f"textDocument/{method}", {**place, **more})
        return answer.get("error") or answer["result"]

    def change(self, *changes: Json) -> None:
        self.version += 1
        document = {"uri": self.uri, "version": self.version}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": list(changes)})

    def diagnostics(self) -> list[Json]:
        """The last that are published for the newest text."""
        return self.publications()[-1]

    def publications(self) -> list[list[Json]]:
        """All that are published for the newest text, from now until it is analyzed."""
        self.last_id += 1
        self.send(self.action_request(span(0, 0, 0), ["quickfix"]))
        published: list[list[Json]] = []

        def is_answer(message: Json) -> bool:
            if self.is_publication(message):
                published.append(message["params"]["diagnostics"])
            return bool(message.get("id") == self.last_id)

        self.wait(is_answer)
        return published

    def is_publication(self, message: Json) -> bool:
        """Of the newest text."""
        return bool(message.get("method") == "textDocument/publishDiagnostics"
                    and message["params"].get("version") == self.version)

    def action_request(self, place: Json, only: list[str] | None = None) -> Json:
        params = {"textDocument": {"uri": self.uri}, "range": place, "context": {"diagnostics": [], "only": only}}
        return {"id": self.last_id, "method": "textDocument/codeAction", "params": params}

    def actions(self, place: Json, only: list[str] | None = None) -> list[Json]:
        return list(self.request("textDocument/codeAction", self.action_request(place, only)["params"])["result"])
