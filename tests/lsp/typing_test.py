# RUN: %python %s
"""What an editor sends after each key."""

import unittest

from editor import URI, Editor, span
from project import FAULTY, FOLDABLE

CONTENT_MODIFIED, REQUEST_CANCELLED = -32801, -32800
WHOLE_FILE = ["semanticTokens/full", "documentSymbol", "foldingRange"]
MANY = "".join(FOLDABLE.replace("@foldable", f"@f{number}") for number in range(400))


def request(number, method):
    return {"id": number, "method": f"textDocument/{method}", "params": {"textDocument": {"uri": URI}}}


def absolute(data):
    line, column, tokens = 0, 0, []
    for down, right, *rest in zip(*[iter(data)] * 5):
        line, column = line + down, right + (0 if down else column)
        tokens.append((line, column, *rest))
    return tokens


class TypingTest(unittest.TestCase):
    def start(self, text):
        editor = Editor()
        self.addCleanup(editor.close)
        editor.open(text)
        editor.diagnostics()
        return editor

    def typing(self, editor, line, column, text):
        editor.version += 1
        change = {"range": span(line, column, column), "text": text}
        return {"method": "textDocument/didChange",
                "params": {"textDocument": {"uri": URI, "version": editor.version}, "contentChanges": [change]}}

    def answers(self, editor, count):
        found = [editor.wait(lambda message: "id" in message) for _ in range(count)]
        return {answer["id"]: answer["error"]["code"] if "error" in answer else "result" for answer in found}

    def test_only_requests_about_the_newest_text_are_computed(self):
        editor = self.start(FAULTY)
        editor.send(*(request(f"old {method}", method) for method in WHOLE_FILE), self.typing(editor, 0, 0, "\n"),
                    *(request(f"new {method}", method) for method in WHOLE_FILE),
                    request("cancelled", "foldingRange"), {"method": "$/cancelRequest", "params": {"id": "cancelled"}})
        self.assertEqual(self.answers(editor, 7), {"cancelled": REQUEST_CANCELLED,
                                                   **{f"old {method}": CONTENT_MODIFIED for method in WHOLE_FILE},
                                                   **{f"new {method}": "result" for method in WHOLE_FILE}})

    def test_diagnostics_come_before_what_was_asked_with_the_edit(self):
        editor = self.start(MANY)
        editor.send(self.typing(editor, 1, 2, "["), *(request(method, method) for method in WHOLE_FILE))
        first = editor.wait(lambda message: "id" in message or editor.is_publication(message))
        self.assertIn("syntax", [found["code"] for found in first["params"]["diagnostics"]])
        self.assertEqual(self.answers(editor, 3), dict.fromkeys(WHOLE_FILE, "result"))

    def test_the_tokens_of_a_range(self):
        editor = self.start(MANY)
        every = absolute(editor.ask("semanticTokens/full")["data"])
        lines = {"start": {"line": 1001, "character": 0}, "end": {"line": 1006, "character": 0}}
        self.assertEqual(absolute(editor.ask("semanticTokens/range", range=lines)["data"]),
                         [token for token in every if 1001 <= token[0] < 1006])

    def test_a_delta_leads_to_the_new_tokens(self):
        editor = self.start(MANY)
        known = editor.ask("semanticTokens/full")
        for line, text in [(802, "  %new = x.op %t\n"), (0, "\n"), (1600, "#a = 1\n"), (5, "")]:
            editor.send(self.typing(editor, line, 0, text))
            delta = editor.ask("semanticTokens/full/delta", previousResultId=known["resultId"])
            for edit in delta["edits"]:
                self.assertLess(len(edit["data"]), 50)
                known["data"][edit["start"]:edit["start"] + edit["deleteCount"]] = edit["data"]
            expected, known = known["data"], editor.ask("semanticTokens/full")
            self.assertEqual(known["data"], expected)
        self.assertEqual(editor.ask("semanticTokens/full/delta", previousResultId="lost")["data"], known["data"])


unittest.main()
