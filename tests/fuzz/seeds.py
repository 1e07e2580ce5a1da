#!/usr/bin/env python3
"""Writes a fuzzer's first inputs, made from the tests: seeds.py NAME FOLDER"""

import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent


def functions() -> Iterator[str]:
    for path in sorted(TESTS.rglob("*.mlir")):
        text = re.sub(r"(?m)^ *// [A-Z].*\n", "", path.read_text())
        yield from re.split(r"(?m)(?<=^})\n", text)


def edits() -> Iterator[str]:
    randomness = random.Random(1)
    extras = ["", " // slicewise-ignore: syntax, a", "// expected-error @+1 {{a}}", "\n// -----\n", "{-# a #-}"]
    for text in functions():
        cut = randomness.randint(0, len(text))
        wrapped = f"{text[:cut]}${text[cut:cut + 3]}${randomness.choice(extras)}${text[cut + 3:]}"
        yield f"#map = 1\nmodule {{\n{wrapped}\nfunc.func @last(%a: i1) {{\n  return\n}}\n}}\n"


def frames() -> Iterator[str]:
    place = {"line": 1, "character": 2}
    params = {"textDocument": {"uri": "a", "version": 1, "text": "\\\"é"}, "position": place,
              "range": {"start": place, "end": place}, "contentChanges": [{"text": ""}], "context": {"only": ["a"]},
              "settings": {"slicewise": {"select": []}}, "initializationOptions": {"ignore": ["a"]}}
    for body in [json.dumps({"jsonrpc": "2.0", "id": 1, "method": "a", "params": params}),
                 '{"jsonrpc": "2.0", "id": "a", "result": ' + "[" * 201 + "]" * 201 + "}"]:
        yield f"Content-Length: {len(body)}\r\nContent-Type: a\r\n\r\n{body}" * 2
        yield f"// a\n{body}\n// -----\n{body}"


if __name__ == "__main__":
    name, folder = sys.argv[1:]
    for number, seed in enumerate({"Outline": edits, "Frames": frames}.get(name, functions)()):
        Path(folder, f"seed-{number}").write_text(seed)
