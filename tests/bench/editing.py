"""Times edits in slicewise and in mlir-lsp-server."""

import random
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import processes
import workloads
from editor import Editor, span
from product import Json

INCREMENTAL = 2
REPEATS = 5
WHOLE_FILE_REQUESTS = ("semanticTokens/full", "documentSymbol", "foldingRange")


class Fault(NamedTuple):
    """In a line that has `site`, `right` becomes `wrong`, and then `mended` with a number that is new each time."""
    site: str
    right: str
    wrong: str
    mended: str
    # The editor asks for these just before the edit.
    requests: tuple[str, ...] = ()


FAULTS = {
    "bound": Fault(workloads.PROBE, "20, ", "1000, ", "{}, "),
    "undefined name": Fault(workloads.PROBE, "%rows[20", "%columns[20", "%rows[{}"),
    "open bracket": Fault(workloads.PROBE, "20, 0]", "20, 0", "{}, 0]"),
    "proof": Fault(workloads.PROBE, "20, ", "%beyond, ", "{}, "),
    "signature": Fault(workloads.IDLE, "%idle: i1", "%idle: j1", "%a{}: f16, %idle: i1"),
    "bound, amid requests": Fault(workloads.PROBE, "20, ", "95, ", "{}, ", WHOLE_FILE_REQUESTS),
}


class Session:
    def __init__(self, program: str, text: str) -> None:
        self.lines = text.split("\n")
        self.is_upstream = program == "mlir-lsp-server"
        self.editor = Editor(flags=("--log=error",), program=program, uri="file:///bench.mlir")
        self.faulty_lines: set[int] = set()

    def shows_the_faults(self, message: Json) -> bool:
        """Upstream has one error at most and no proofs, so its first answer counts."""
        return self.editor.is_publication(message) and (self.is_upstream or self.faulty_lines == {
            found["range"]["start"]["line"] for found in message["params"]["diagnostics"] if found["severity"] <= 2})

    def milliseconds(self, action: Callable[[], None]) -> float:
        start = time.perf_counter()
        action()
        self.editor.wait(self.shows_the_faults)
        return 1000 * (time.perf_counter() - start)

    def replace(self, line: int, old: str, new: str, requests: tuple[str, ...] = ()) -> float:
        column = self.lines[line].index(old)
        self.lines[line] = self.lines[line].replace(old, new, 1)
        change = {"range": span(line, column, column + len(old)), "text": new}
        if self.editor.capabilities["textDocumentSync"]["change"] != INCREMENTAL:
            change = {"text": "\n".join(self.lines)}
        for method in () if self.is_upstream else requests:
            self.editor.send({"id": f"{method} {self.editor.version}", "method": f"textDocument/{method}",
                              "params": {"textDocument": {"uri": self.editor.uri}}})
        return self.milliseconds(lambda: self.editor.change(change))

    def lines_with(self, site: str) -> list[int]:
        return [number for number, line in enumerate(self.lines) if site in line[:200]]

    def settle(self) -> None:
        """Until the server and its workers have used no processor for a moment."""
        before = None
        while before != (before := processes.ticks(self.editor.process.pid)):
            time.sleep(0.2)

    def close(self) -> None:
        self.editor.process.kill()
        self.editor.close()


class Figures(NamedTuple):
    first_errors: float
    all_errors: float
    edits: dict[str, float]
    megabytes: float


def open_with_errors(program: str, text: str, count: int) -> tuple[Session, float]:
    """Makes the last `count` probes faulty, and opens the text in several sessions. Returns the last of them, and the
    median time until all those errors are shown."""
    lines = text.split("\n")
    faulty = [number for number, line in enumerate(lines) if workloads.PROBE in line[:200]][-count:]
    for line in faulty:
        lines[line] = lines[line].replace(workloads.PROBE, workloads.PROBE.replace("20", "95"))
    text = "\n".join(lines)
    times = []
    for left in reversed(range(REPEATS)):
        session = Session(program, text)
        session.faulty_lines.update(faulty)
        times.append(session.milliseconds(lambda: session.editor.open(text)))
        if left:
            session.close()
    return session, statistics.median(times)


def measure(program: str, text: str) -> Figures:
    # An error that repeats an earlier one is found only by the analysis of the whole function.
    session, all_errors = open_with_errors(program, text, 2)
    session.close()
    # This error stays, so an answer that drops it does not count.
    session, first_errors = open_with_errors(program, text, 1)
    session.settle()
    times, randomness = defaultdict(list), random.Random(3)
    for number, (name, fault) in enumerate(list(FAULTS.items()) * REPEATS, start=21):
        line = randomness.choice(session.lines_with(fault.site))
        session.faulty_lines.add(line)
        times[f"{name}, made"].append(session.replace(line, fault.right, fault.wrong, fault.requests))
        session.faulty_lines.remove(line)
        times[f"{name}, mended"].append(session.replace(line, fault.wrong, fault.mended.format(number), fault.requests))
    session.settle()
    megabytes = processes.megabytes(session.editor.process.pid)
    session.close()
    edits = {name: statistics.median(each) for name, each in times.items()}
    return Figures(first_errors, all_errors, edits, megabytes)


def compare(name: str, text: str) -> None:
    ours, theirs = measure("slicewise-lsp", text), measure("mlir-lsp-server", text)
    rows = {f"{kind} (ms)": (ours.edits[kind], theirs.edits[kind]) for kind in ours.edits}
    rows["our slowest, their median (ms)"] = max(ours.edits.values()), statistics.median(theirs.edits.values())
    rows["opening, first errors (ms)"] = ours.first_errors, theirs.first_errors
    rows["opening, all errors (ms)"] = ours.all_errors, theirs.all_errors
    rows["memory (MB)"] = ours.megabytes, theirs.megabytes
    print(f"{name}, {text.count(chr(10)):,} lines, {len(text) / 1e6:.1f} MB: slicewise, upstream, upstream / slicewise")
    for figure, (our, their) in rows.items():
        print(f"  {figure:36}{our:9.1f}{their:9.1f}{their / our:8.1f}", flush=True)


def soak() -> None:
    """No edit repeats an earlier text."""
    text = "".join(map(workloads.tiled_copy, range(50)))
    session = Session("slicewise-lsp", text)
    offsets = dict.fromkeys(session.lines_with(workloads.PROBE), 20)
    session.editor.open(text)
    for number, line in enumerate(list(offsets) * 401):
        session.faulty_lines.add(line)
        session.replace(line, f"%rows[{offsets[line]},", f"%rows[{100 + number},")
        offsets[line] = 100 + number
        if number % 2500 == 0:
            print(f"{number:6} edits: {processes.megabytes(session.editor.process.pid):.1f} MB")
    session.close()
