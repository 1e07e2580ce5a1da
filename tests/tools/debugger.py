"""A client of the Debug Adapter Protocol."""

import json
import subprocess
from typing import IO, Any, cast

from product import Json
from project import ProjectTest


class Debugger:
    def __init__(self, folder: str, *flags: str) -> None:
        self.process = subprocess.Popen(["slicewise", "debug-adapter", *flags], cwd=folder,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.input = cast(IO[bytes], self.process.stdin)
        self.source = cast(IO[bytes], self.process.stdout)
        self.sent = self.received = 0
        self.events: list[Json] = []
        self.output = ""

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()

    def write(self, body: bytes) -> None:
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def read(self) -> Json:
        size = int(self.source.readline().split(b":")[1])
        self.source.readline()
        message = json.loads(self.source.read(size))
        self.received += 1
        assert message["seq"] == self.received, message
        if message.get("event") == "output":
            self.output += message["body"]["output"]
        elif message["type"] == "event":
            self.events.append(message)
        return message

    def response(self, command: str, **arguments: Any) -> Json:
        self.sent += 1
        message = {"seq": self.sent, "type": "request", "command": command, "arguments": arguments}
        self.write(json.dumps(message).encode())
        while (message := self.read())["type"] != "response":
            pass
        assert (message["request_seq"], message["command"]) == (self.sent, command), message
        return message

    def ask(self, command: str, **arguments: Any) -> Json:
        response = self.response(command, **arguments)
        assert response["success"], response
        return response["body"]

    def refusal(self, command: str, **arguments: Any) -> str:
        response = self.response(command, **arguments)
        assert not response["success"], response
        error = response["body"]["error"]
        return str(error["format"].format(**error.get("variables", {})))

    def wait(self, *names: str) -> Json:
        """Takes the next event of one of these kinds."""
        while not (found := [event for event in self.events if event["event"] in names]):
            self.read()
        self.events.remove(found[0])
        return found[0]

    def set_breakpoints(self, *breakpoints: Json, path: str = "a.mlir") -> Json:
        wanted = [{"line": each} if isinstance(each, int) else each for each in breakpoints]
        return self.ask("setBreakpoints", source={"path": path}, breakpoints=wanted)["breakpoints"]

    def go(self, command: str = "continue") -> str:
        """Returns why the run stops next, or how it has ended."""
        self.ask(command, threadId=1)
        event = self.wait("stopped", "exited")["body"]
        return str(event.get("reason") or f"exit {event['exitCode']}")

    def frames(self) -> Json:
        return self.ask("stackTrace", threadId=1)["stackFrames"]

    def stack(self) -> list[tuple[str, int]]:
        return [(frame["name"], frame["line"]) for frame in self.frames()]

    def lines(self, *commands: str) -> list[int]:
        """The line after each of these steps."""
        found = []
        for command in commands:
            assert self.go(command) == "step"
            found.append(self.stack()[0][1])
        return found

    def children(self, parent: Json, **paging: Any) -> dict[str, Json]:
        found = self.ask("variables", variablesReference=parent["variablesReference"], **paging)["variables"]
        return {variable["name"]: variable for variable in found}

    def variables(self, frame: int = 0) -> dict[str, Json]:
        scopes = self.ask("scopes", frameId=self.frames()[frame]["id"])["scopes"]
        return {name: variable for scope in scopes for name, variable in self.children(scope).items()}

    def values(self, *expressions: str, frame: int = 0) -> list[str]:
        number = self.frames()[frame]["id"]
        return [self.ask("evaluate", expression=each, frameId=number)["result"] for each in expressions]


class DebuggerTest(ProjectTest):
    def connect(self, *flags: str, **conventions: Any) -> Debugger:
        debugger = Debugger(str(self.root), *flags)
        self.addCleanup(debugger.close)
        debugger.ask("initialize", adapterID="slicewise", **conventions)
        debugger.wait("initialized")
        return debugger

    def start(self, text: str, *breakpoints: Json, stops: str = "breakpoint", **launch: Any) -> Debugger:
        """Runs a.mlir to its first stop."""
        self.write({"a.mlir": text})
        debugger = self.connect()
        debugger.ask("launch", program="a.mlir", stopOnEntry=stops == "entry", **launch)
        for placed in debugger.set_breakpoints(*breakpoints):
            self.assertTrue(placed["verified"], placed)
        self.assertEqual(debugger.go("configurationDone"), stops, debugger.output)
        return debugger
