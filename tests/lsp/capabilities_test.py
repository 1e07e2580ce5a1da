# RUN: %python %s
"""The server sends a client only what it has announced, and starts as LSP recommends."""

import json
import socket
import subprocess
import unittest

from editor import URI, Editor, span
from project import FAULTY, FOLDABLE, ProjectTest

PULLING = {"textDocument": {"diagnostic": {}}}
DOCUMENT = {"textDocument": {"uri": URI}}
PULL = {"id": "pull", "method": "textDocument/diagnostic", "params": DOCUMENT}


def opening(text):
    return {"method": "textDocument/didOpen", "params": {"textDocument": {"uri": URI, "version": 1, "text": text}}}


class CapabilitiesTest(ProjectTest):
    def start(self, text, capabilities=None, **more):
        editor = Editor(capabilities, usual={}, **more)
        self.addCleanup(editor.close)
        if text:
            editor.open(text)
        return editor

    def test_an_overtaken_pull_is_to_be_repeated_while_the_document_is_open(self):
        change = {"textDocument": {"uri": URI, "version": 2}, "contentChanges": [{"text": FAULTY}]}
        for overtaking, retrigger in [
            ({"method": "textDocument/didChange", "params": change}, True),
            ({"method": "workspace/didChangeConfiguration",
              "params": {"settings": {"slicewise": {"select": ["syntax"]}}}}, True),
            ({"method": "textDocument/didClose", "params": DOCUMENT}, False),
            ({"id": "end", "method": "shutdown"}, False),
        ]:
            editor = self.start("", PULLING)
            editor.send(opening(FOLDABLE), PULL, overtaking)
            answer = editor.wait(lambda message: True)
            self.assertEqual((answer["id"], answer["error"]["code"], answer["error"]["data"]),
                             ("pull", -32802, {"retriggerRequest": retrigger}))

    def test_nothing_is_published_to_a_client_that_pulls(self):
        editor = self.start(FAULTY, PULLING)
        editor.send(PULL)
        self.assertEqual(len(editor.wait(lambda message: True)["result"]["items"]), 1)
        editor.send({"method": "textDocument/didClose", "params": DOCUMENT}, {"id": "end", "method": "shutdown"})
        self.assertEqual(editor.wait(lambda message: True).get("id"), "end")

    def test_a_refresh_has_no_parameters(self):
        editor = self.start("", {**PULLING, "workspace": {"diagnostics": {"refreshSupport": True}}})
        editor.send(opening(FOLDABLE), PULL)
        self.assertEqual(editor.wait(lambda message: "method" in message).keys(), {"jsonrpc", "id", "method"})

    def test_bare_diagnostics_keep_their_notes_in_the_message(self):
        editor = self.start(FAULTY + FOLDABLE)
        published = editor.wait(lambda message: len(message["params"]["diagnostics"]) == 2)["params"]
        self.assertEqual(published.keys(), {"uri", "diagnostics"})
        for found in published["diagnostics"]:
            self.assertEqual(found.keys(), {"range", "severity", "code", "source", "message"})
        self.assertIn("\nline 1: %t is defined here", published["diagnostics"][0]["message"])

    def test_only_a_known_tag_is_sent(self):
        for tags, sent in [([2], None), ([1], [1])]:
            editor = self.start(FOLDABLE, {"textDocument": {"diagnostic": {"tagSupport": {"valueSet": tags}}}})
            self.assertEqual(editor.ask("diagnostic")["items"][0].get("tags"), sent)

    def test_a_hover_is_in_the_preferred_format(self):
        for formats, kind in [([], "plaintext"), (["plaintext", "markdown"], "plaintext"), (["markdown"], "markdown")]:
            editor = self.start(FAULTY.replace("[6]", "[2]"), {"textDocument": {"hover": {"contentFormat": formats}}},
                                options={"svgHover": True})
            editor.ask("inlayHint")
            hover = editor.ask("hover", 1, 10)["contents"]
            self.assertEqual(hover["kind"], kind)
            for mark in ["`", "data:image", "|---"]:
                self.assertEqual(mark in hover["value"], kind == "markdown", hover)
            self.assertIn('"tensor.extract_slice"(', hover["value"])

    def test_a_plain_hover_keeps_the_authors_backticks(self):
        alias = '#a = "``` `b`"'
        editor = self.start(alias + "\nfunc.func private @f() attributes {x = #a}\n")
        self.assertEqual(editor.ask("hover", 1, 40)["contents"]["value"], alias)

    def test_actions_are_preferred_only_if_that_is_known(self):
        editor = self.start(FOLDABLE, {"textDocument": {"codeAction": {"codeActionLiteralSupport": {}}}})
        self.assertEqual(editor.actions(span(1, 9, 9))[0].keys(), {"title", "kind", "edit", "diagnostics"})

    def test_without_literals_an_action_is_a_command(self):
        editor = self.start(FOLDABLE, {"workspace": {"applyEdit": True}})
        command = editor.actions(span(1, 9, 9))[0]
        self.assertIs(editor.capabilities["codeActionProvider"], True)
        self.assertEqual(editor.capabilities["executeCommandProvider"]["commands"], [command["command"]])
        self.assertEqual(command.keys(), {"title", "command", "arguments"})
        editor.send({"id": "run", "method": "workspace/executeCommand", "params": command})
        edit = editor.wait(lambda message: message.get("method") == "workspace/applyEdit")["params"]["edit"]
        self.assertEqual(edit["changes"][URI][-1]["newText"], "%t")
        editor.change({"text": FAULTY})
        self.assertEqual(editor.request("workspace/executeCommand", command)["error"]["code"], -32801)
        for bad in [{**command, "command": "other"}, {**command, "arguments": []}]:
            self.assertEqual(editor.request("workspace/executeCommand", bad)["error"]["code"], -32602)

    def test_a_client_that_can_apply_no_action_gets_none(self):
        editor = self.start(FOLDABLE)
        self.assertNotIn("codeActionProvider", editor.capabilities)
        self.assertEqual(editor.actions(span(1, 9, 9)), [])

    def test_tokens_have_known_types_and_modifiers(self):
        known = {"tokenTypes": ["comment", "function", "variable"], "tokenModifiers": []}
        editor = self.start("func.func @f(%a: i1) {\n  x.op %a\n}", {"textDocument": {"semanticTokens": known}})
        self.assertEqual(editor.capabilities["semanticTokensProvider"]["legend"],
                         {"tokenTypes": ["variable", "function"], "tokenModifiers": []})
        self.assertEqual(editor.ask("semanticTokens/full")["data"], [0, 10, 2, 1, 0, 0, 3, 2, 0, 0, 1, 7, 2, 0, 0])

    def test_the_longest_regions_are_folded_within_the_limit(self):
        editor = self.start("x.short {\n  x.op\n}\n" + FAULTY, {"textDocument": {"foldingRange": {"rangeLimit": 1}}})
        self.assertEqual(editor.ask("foldingRange"), [{"startLine": 3, "endLine": 5}])

    def test_the_server_ends_with_its_client(self):
        for by_flag in (True, False):
            with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as client:
                flags = ("--stdio", f"--clientProcessId={client.pid}") if by_flag else ()
                editor = self.start(FAULTY, flags=flags, process_id=None if by_flag else client.pid)
                self.assertTrue(editor.ask("foldingRange"))
            self.assertEqual(editor.process.wait(timeout=60), 1)

    def test_a_client_that_cannot_be_seen_is_not_watched(self):
        self.assertTrue(self.start(FAULTY, process_id=2**31 - 1).ask("foldingRange"))

    def test_other_channels(self):
        unix, tcp = (socket.AF_UNIX, str(self.root / "lsp")), (socket.AF_INET, ("127.0.0.1", 0))
        for (family, address), flags in [(unix, "--pipe={}"), (tcp, "--socket={}"), (tcp, "--socket {}"),
                                         (tcp, "--socket --port={}")]:
            with socket.create_server(address, family=family) as listener:
                listener.settimeout(60)
                place = address if family == socket.AF_UNIX else listener.getsockname()[1]
                server = subprocess.Popen(["slicewise-lsp", *flags.format(place).split()], stdin=subprocess.DEVNULL)
                with listener.accept()[0] as channel, channel.makefile("rb") as answers:
                    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {}}).encode()
                    channel.sendall(b"Content-Length: %d\r\n\r\n%s" % (len(request), request))
                    channel.shutdown(socket.SHUT_WR)
                    self.assertIn(b"hoverProvider", answers.read())
                self.assertEqual(server.wait(), 1)

    def test_a_channel_that_cannot_be_opened(self):
        for flag, error in [("--pipe=absent", "cannot connect to absent: No such file"),
                            ("--socket", "expected a port"), ("--port=70000", "expected a port"),
                            ("--pipe=" + "x" * 200, "too long")]:
            done = self.call("slicewise", "server", flag, input="")
            self.assertEqual(done.returncode, 2)
            self.assertIn(error, done.stderr)


unittest.main()
