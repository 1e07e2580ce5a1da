import { expect } from "@playwright/test";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { root, slicewise } from "./codeServer";
import { sharedWindow } from "./workbench";

const kernel = fs.readFileSync(path.join(root, "examples/kernel.mlir"), "utf8");
const tiles = `func.func @sum(%image: tensor<8x20xf32>, %zero: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c20 = arith.constant 20 : index
  %sum = scf.for %j = %c0 to %c20 step %c8 iter_args(%acc = %zero) -> tensor<4x8xf32> {
    %tile = tensor.extract_slice %image[2, %j] [4, 8] [1, 1]
        : tensor<8x20xf32> to tensor<4x8xf32>
    %next = arith.addf %acc, %tile : tensor<4x8xf32>
    scf.yield %next : tensor<4x8xf32>
  }
  return %sum : tensor<4x8xf32>
}
`;
const rows = `func.func @rows(%m: memref<1024x4x16xf32>) {
  %s = memref.subview %m[1000, 0, 2] [26, 4, 6] [1, 1, 2]
      : memref<1024x4x16xf32> to memref<26x4x6xf32, strided<[64, 16, 2], offset: 64002>>
  return
}
`;
const answer = `func.func @answer(%t: tensor<4xf32>) -> tensor<4xf32> {
  %s = tensor.extract_slice %t[0] [4] [1] : tensor<4xf32> to tensor<4xf32>
  return %s : tensor<4xf32>
}`;
const casts = `func.func @head(%t: tensor<8xf32>) -> tensor<2xf32> {
  %any = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %head = tensor.extract_slice %any[3] [2] [1]
      : tensor<?xf32> to tensor<2xf32>
  return %head : tensor<2xf32>
}

func.func @same(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %y = arith.addi %x, %zero : i32
  return %y : i32
}
`;

const sums = `func.func @double(%t: tensor<3xi32>) -> tensor<3xi32> {
  %r = arith.addi %t, %t : tensor<3xi32>
  return %r : tensor<3xi32>
}

func.func @freed() -> f32 {
  %m = memref.alloc() : memref<f32>
  memref.dealloc %m : memref<f32>
  %x = memref.load %m[] : memref<f32>
  return %x : f32
}

func.func @endless() {
  cf.br ^again
^again:
  cf.br ^again
}
`;

const litTest = (check: string) => `// RUN: mlir-opt %s --canonicalize | FileCheck %s

${check}${casts.split("\n\n")[1] ?? ""}`;

/** Each stage has its pass, and what each of the functions @f0, @f1, … returns. Each stage changes every function. */
const logOf = (...stages: [string, ...number[]][]) =>
  stages
    .map(([pass, ...results], stage) => {
      const functions = results.map(
        (result, index) =>
          `  func.func @f${index}() -> i32 attributes {${pass} = ${stage}} {\n` +
          `    %r = arith.constant ${result} : i32\n    return %r : i32\n  }\n`,
      );
      return `// -----// IR Dump After Pass (${pass}) //----- //\nmodule {\n${functions.join("")}}\n\n`;
    })
    .join("");

const test = sharedWindow(async (server) => {
  const files = {
    "quick-fix.mlir": kernel,
    "fix-all.mlir": kernel,
    "on-save.mlir": kernel,
    "tiles.mlir": tiles,
    "test/unchecked.mlir": litTest(""),
    "test/stale.mlir": litTest("// CHECK-LABEL: func.func @same(\n// CHECK: %[[SUM:.*]] = arith.addi\n"),
    "test/lit.cfg": "import lit.formats\nconfig.suffixes, config.test_format = ['.mlir'], lit.formats.ShTest()\n",
    "casts.mlir": casts,
    "far.mlir": `${"// A comment.\n".repeat(100)}${casts}func.func @broken() {\n  return %missing : i1\n}\n`,
    "rows.mlir": rows,
    "binary/.slicewise.json": '{"severity": {"full-size-slice": "warning"}}',
    "sums.mlir": sums,
    "pipeline.log": fs.readFileSync(path.join(root, "examples/pipeline.log")),
    "two.log": logOf(["start", 1, 1, 1], ["first", 2, 1, 1], ["second", 2, 3, 1]),
    "rewritten.log": logOf(["start", 1], ["early", 2]),
    "binary/source.mlir": answer,
    "committed/double.mlir": sums.slice(0, sums.indexOf("\n\n")),
    "old.mlir": "func @one() -> index {\n  %c = constant 1 : index\n  return %c : index\n}\n",
    "kept-old.mlir": "// slicewise-ignore-file: legacy-syntax\nfunc @f() {\n  return\n}\n",
    "notes.md": "%outside\n\n```mlir\n%inside = my.op\n```\n\n%after\n",
    "config/watched.mlir": tiles,
    "bad-config/.slicewise.json": '// A comment.\n{"ignore": ["no-such-rule"]}\n',
    "broken.mlirbc": Buffer.from("ML\xefR", "latin1"),
  };
  for (const [name, text] of Object.entries(files)) {
    server.write(name, text);
  }
  for (const name of ["binary/answer.mlirbc", "binary/kept.mlirbc", "first.mlirbc"]) {
    execFileSync("mlir-opt", ["--emit-bytecode", "-o", path.join(server.workspace, name)], { input: answer });
  }
  const committed = path.join(server.workspace, "committed");
  for (const command of ["init", "add .", "-c user.name=test -c user.email=test@example.invalid commit -m test"]) {
    execFileSync("git", command.split(" "), { cwd: committed, stdio: "ignore" });
  }
  server.write("committed/double.mlir", server.read("committed/double.mlir").replace("addi", "muli"));
  server.setUserSettings({
    "slicewise.run.budget": 1000,
    "testing.automaticallyOpenTestResults": "neverOpen",
    "[mlir]": { "editor.codeActionsOnSave": { "source.fixAll.slicewise": "explicit" } },
  });
  fs.symlinkSync(slicewise, path.join(server.binFolder, "slicewise"));
  await server.installExtension();
  return server.start(["--disable-workspace-trust"]);
});

test("shows an error, and applies a quick fix", async ({ ui }) => {
  await ui.open("quick-fix.mlir");
  await expect(ui.errors).toHaveCount(1);
  await expect(ui.statusItem.locator(".codicon-check")).toBeVisible();
  await ui.hover(2, 55, "insert_slice sizes exceed static source shape");
  await ui.goTo(8, 12);
  await ui.applyFirstQuickFix("Fold full-size subview");
  await expect(ui.text).toContainText("memref.copy %from, %to");
  await expect(ui.text).not.toContainText("subview");
});

test("draws a slice in its hover", async ({ ui }) => {
  await ui.open("tiles.mlir");
  await expect(ui.editor.locator(".squiggly-warning")).toBeVisible();
  for (const colorScheme of ["light", "dark"] as const) {
    await ui.page.emulateMedia({ colorScheme });
    await expect(ui.page.locator(`.monaco-workbench.${colorScheme === "dark" ? "vs-dark" : "vs"}`)).toBeVisible();
    const picture = (await ui.hover(6, 22, "Proved to go outside its base.")).locator("img");
    await expect(picture).toBeInViewport({ ratio: 1 });
    await expect(picture).not.toHaveJSProperty("naturalWidth", 0);
    await ui.photograph(`hover-${colorScheme}`);
  }

  await ui.open("rows.mlir");
  const onLiteral = await ui.hover(2, 28, "Dimension 0 is drawn down, and 2 across.");
  await expect(onLiteral.locator("img")).toBeInViewport({ ratio: 1 });
  expect(await onLiteral.locator("td", { hasText: "step 2" }).textContent()).toMatch(/step 2\u2003$/);
  await ui.photograph("hover-rows");
  await ui.hover(2, 12, '%s = "memref.subview"(%m)');
});

test("follows the settings for rules and hints", async ({ ui, server }) => {
  await ui.open("tiles.mlir");
  const warning = ui.editor.locator(".squiggly-warning");
  const hint = "[2, 6) × [0, 24) of 8×20";
  await expect(warning).toBeVisible();
  await expect(ui.text).toContainText(hint);
  server.setWorkspaceSettings({
    "slicewise.rules.ignore": ["slice-out-of-bounds"],
    "slicewise.inlayHints.enabled": false,
  });
  await expect(ui.text).not.toContainText(hint);
  await expect(warning).toHaveCount(0);

  server.setWorkspaceSettings({ "slicewise.rules.ignore": ["[click](command:slicewise.showLog)"] });
  const complaint = ui.notification("command:slicewise.showLog");
  await expect(complaint).toBeVisible();
  await expect(complaint.locator(".notification-list-item-message a")).toHaveCount(0);

  server.setWorkspaceSettings({ "slicewise.rules.select": ["syntax"], "slicewise.rules.ignore": ["syntax"] });
  await expect(ui.notification("no rule is on")).toBeVisible();
  await expect(warning).toHaveCount(0);

  server.setWorkspaceSettings({ "slicewise.rules.select": [] });
  await expect(warning).toBeVisible();
  await expect(ui.text).toContainText(hint);
  server.setWorkspaceSettings({});
  await ui.run("Notifications: Clear All Notifications");
});

test("follows a change of .slicewise.json on disk", async ({ ui, server }) => {
  await ui.open("watched.mlir");
  await expect(ui.editor.locator(".squiggly-warning")).toBeVisible();
  server.write("config/.slicewise.json", '{"severity": {"slice-out-of-bounds": "error"}}');
  await expect(ui.errors).toHaveCount(1);
});

test("previews canonicalization of a function and of a file", async ({ ui }) => {
  const [before, after] = [ui.editor.locator(".editor.original"), ui.editor.locator(".editor.modified")];
  await ui.open("far.mlir");
  await ui.run("slicewise: Preview Canonicalization of Function");
  await expect(ui.notification("The cursor is not in a function")).toBeVisible();
  await ui.goTo(114, 3);
  await ui.run("slicewise: Preview Canonicalization of Function");
  await expect(ui.notification("Line 114: what has a syntax error is not canonicalized")).toBeVisible();
  await ui.run("Notifications: Clear All Notifications");

  await ui.goTo(103, 3);
  await ui.run("slicewise: Preview Canonicalization of Function");
  await expect(before).toContainText("extract_slice %any[3]");
  await expect(after).toContainText("extract_slice %t[3]");
  await expect(after).toContainText("// Step 1, line 103: ExtractSliceOpCastFolder");
  await expect(after.getByText(/replace.tensor.extract_slice/)).toBeInViewport({ ratio: 1 });
  await expect(after).toContainText("return %y");
  const plain = await ui.page.evaluate<string>(
    'getComputedStyle(document.querySelector(".editor.modified .view-line")).color',
  );
  await expect(after.getByText(/Step.1,/)).toHaveCSS("color", plain);
  await expect(after.locator(".line-insert").first()).toBeVisible();
  await ui.photograph("preview");

  await ui.open("casts.mlir");
  await expect(ui.text).toContainText("extract_slice %any[3]");
  await ui.run("slicewise: Preview Canonicalization of File");
  await expect(after).toContainText("return %x");
});

test("runs a function from its lens, shows a fault in place, and cancels a run", async ({ ui }) => {
  await ui.open("sums.mlir");
  await ui.editor.locator(".codelens-decoration a", { hasText: "Run Function" }).first().click();
  await expect.poll(() => ui.captions()).toMatch(/→ dense<.*tensor<3xi32>/);
  await ui.goTo(7, 3);
  await ui.run("slicewise: Run Function");
  await expect.poll(() => ui.captions()).toContain("used after it was freed");
  await ui.hover(9, 12, "it was freed here");
  await ui.photograph("run");

  await ui.goTo(14, 3);
  await ui.run("slicewise: Run Function");
  const progress = ui.notification("Running the function");
  await progress.getByRole("button", { name: "Cancel" }).click();
  await expect(progress).toBeHidden();
});

test("compares with the last commit, until the next edit", async ({ ui }) => {
  await ui.open("double.mlir");
  await ui.run("slicewise: Compare with…");
  await ui.page.locator(".quick-input-widget .monaco-list-row", { hasText: "The last commit" }).click();
  await expect(ui.notification("0 agree, 1 differ, 0 undecided")).toBeVisible();
  await expect.poll(() => ui.captions()).toContain("result 0 differs at [");
  await expect(ui.errors).toHaveCount(1);
  await ui.page.keyboard.press("Enter");
  await expect(ui.errors).toHaveCount(0);
});

test("applies all safe fixes, by command and on saving", async ({ ui, server }) => {
  await ui.open("fix-all.mlir");
  await ui.run("slicewise: Apply All Safe Fixes");
  await expect(ui.text).toContainText("memref.copy %from, %to");
  await expect(ui.text).toContainText("[900, 3]");
  await ui.run("slicewise: Apply All Safe Fixes");
  await expect(ui.notification("No finding has a safe fix.")).toBeVisible();

  await ui.open("on-save.mlir");
  await expect(ui.errors).toHaveCount(1);
  await ui.page.keyboard.press("Enter");
  await expect(ui.page.locator(".tab.active.dirty")).toBeVisible();
  await ui.page.keyboard.press("Control+S");
  await expect.poll(() => server.read("on-save.mlir")).toContain("memref.copy %from, %to");
});

test("upgrades old syntax", async ({ ui }) => {
  await ui.open("old.mlir");
  await ui.run("slicewise: Upgrade Syntax");
  await expect(ui.text).toContainText("func.func @one");
  await expect(ui.text).toContainText("arith.constant 1");
  await ui.run("slicewise: Upgrade Syntax");
  await expect(ui.notification("Found no old syntax that slicewise can upgrade.")).toBeVisible();
  await ui.open("kept-old.mlir");
  await ui.run("slicewise: Upgrade Syntax");
  await expect(ui.notification("The comment in line 1 suppresses legacy-syntax")).toBeVisible();
});

test("opens bytecode as text, and saves it as bytecode", async ({ ui, server }) => {
  const textOf = (name: string) => execFileSync("mlir-opt", [path.join(server.workspace, name)]).toString();
  // Until VS Code has read its extensions, it opens bytecode as a binary file.
  await ui.open("rows.mlir");
  await expect(ui.statusItem).toBeVisible();
  await ui.open("answer.mlirbc");
  await expect(ui.text).toContainText("func.func @answer");
  await expect(ui.editor.locator(".squiggly-warning")).toBeVisible();
  await ui.goTo(4, 14);
  await expect(await ui.quickFixes("Fold full-size")).not.toContainText("Ignore this finding");
  // Above the slice, since saving may fold that and move the lines below.
  await ui.goTo(3, 8);
  await ui.page.keyboard.type("x");
  await expect(ui.text).toContainText("func.xfunc");
  await ui.page.keyboard.press("Control+S");
  await expect(ui.notification(/Failed to save.*line 3/)).toBeVisible();
  await ui.run("File: Revert File");
  await expect(ui.text).toContainText("func.func @answer");
  await ui.run("Notifications: Clear All Notifications");

  await ui.goTo(3, 15);
  await ui.page.keyboard.type("x");
  await expect(ui.text).toContainText("@axnswer");
  await ui.page.keyboard.press("Control+S");
  await expect.poll(() => server.read("binary/answer.mlirbc")).toMatch(/^ML\ufffdR.*axnswer/s);
  expect(textOf("binary/answer.mlirbc")).toContain("@axnswer");

  const tab = ui.page.locator(".tab.active");
  for (const name of ["copy.mlirbc.mlir", "second.mlirbc"]) {
    const file = `binary/${path.basename(name, ".mlir")}`;
    await ui.saveAs(path.join(server.workspace, "binary", name));
    await expect(tab).toContainText(`${path.basename(file)}.mlir`);
    await expect(ui.text).toContainText("@axnswer");
    expect(server.read(file)).toMatch(/^ML\ufffdR/);
    expect(textOf(file)).toContain("@axnswer");
  }
  await ui.saveAs(path.join(server.workspace, "binary/plain.mlir"));
  // Only the tab of a file on the disk selects it in the explorer.
  await expect(ui.page.locator(".explorer-folders-view .monaco-list-row.selected")).toContainText("plain.mlir");
  await expect(ui.page.locator(".tab", { hasText: /plain|second|copy/ })).toHaveCount(1);
  expect(server.read("binary/plain.mlir")).toContain("func.func @axnswer");

  await ui.choose("broken.mlirbc");
  await expect(ui.notification(/broken.mlirbc.*bytecode/)).toBeVisible();
});

test("saves text as bytecode, and follows a renamed file", async ({ ui, server }) => {
  const textOf = (name: string) => execFileSync("mlir-opt", [path.join(server.workspace, name)]).toString();
  const tab = ui.page.locator(".tab.active");
  await ui.open("source.mlir");
  await expect(ui.statusItem).toBeVisible();
  await ui.saveAs(path.join(server.workspace, "binary/made.mlirbc"));
  await expect(tab).toContainText("made.mlirbc.mlir");
  await expect.poll(() => server.read("binary/made.mlirbc")).toMatch(/^ML\ufffdR/);
  await expect(ui.text).toContainText("loc(");
  expect(textOf("binary/made.mlirbc")).toContain("@answer");

  await ui.open("quick-fix.mlir");
  await ui.saveAs(path.join(server.workspace, "binary/invalid.mlirbc"));
  await expect(ui.notification("invalid.mlirbc holds text")).toBeVisible();
  expect(server.read("binary/invalid.mlirbc")).toContain("func.func @pad");
  await ui.run("Notifications: Clear All Notifications");

  await ui.open("first.mlirbc");
  await expect(ui.text).toContainText("func.func @answer");
  await ui.goTo(3, 15);
  await ui.page.keyboard.type("x");
  await expect(ui.text).toContainText("@axnswer");
  await ui.rename("first.mlirbc", "renamed.mlirbc");
  await expect(tab).toContainText("renamed.mlirbc.mlir");
  await expect(ui.page.locator(".tab", { hasText: "first.mlirbc" })).toHaveCount(0);
  await expect(ui.text).toContainText("@axnswer");
  await ui.run("File: Save All Files");
  await expect.poll(() => server.read("renamed.mlirbc")).toContain("axnswer");
  expect(textOf("renamed.mlirbc")).toContain("@axnswer");
  expect(fs.existsSync(path.join(server.workspace, "first.mlirbc"))).toBe(false);
});

test("leaves no empty file and no unsaved copy of bytecode", async ({ ui, server }) => {
  const file = path.join(server.workspace, "binary/kept.mlirbc");
  const unsaved = ui.page.getByRole("tab", { name: /Explorer.*unsaved/ }).locator(".action-label");
  await ui.run("File: Save All Files");
  await ui.open("kept.mlirbc");
  await expect(ui.text).toContainText("func.func @answer");
  await ui.goTo(3, 8);
  await ui.page.keyboard.type("x");
  await expect(ui.text).toContainText("func.xfunc");
  await ui.saveAs(path.join(server.workspace, "binary/refused.mlirbc"));
  await expect(ui.notification(/refused.*line 3/)).toBeVisible();
  await expect(unsaved).toHaveAttribute("aria-label", /- 1 unsaved/);
  await expect(ui.page.locator(".tab.active.dirty")).toContainText("kept.mlirbc.mlir");
  await expect(ui.text).toContainText("func.xfunc");
  await ui.run("Notifications: Clear All Notifications");

  await ui.goTo(1, 1);
  await ui.page.keyboard.press("Control+A");
  await ui.page.keyboard.press("Delete");
  await ui.page.keyboard.press("Control+S");
  await expect.poll(() => server.read(file)).toMatch(/^ML\ufffdR(?!.*answer)/s);
  expect(execFileSync("mlir-opt", [file]).toString().trim()).toBe("module {\n}");
  await expect(unsaved).toHaveCount(0);
  await expect(ui.page.locator(".tab", { hasText: "refused" })).toHaveCount(0);
  await expect(ui.notification("refused")).toHaveCount(0);
  expect(fs.existsSync(path.join(server.workspace, "binary/refused.mlirbc"))).toBe(false);
});

test("highlights MLIR in Markdown", async ({ ui }) => {
  await ui.open("notes.md");
  const tokenOf = (text: string) => ui.text.getByText(text, { exact: true });
  await expect(tokenOf("my.op")).not.toHaveClass("mtk1");
  await expect(tokenOf("%after")).toHaveClass("mtk1");
});

test("checks .slicewise.json against its schema", async ({ ui }) => {
  await ui.open("bad-config/.slicewise.json");
  await expect(ui.editor.locator(".squiggly-warning")).toHaveCount(1);
  await ui.hover(2, 15, "full-size-subview");
  await expect(ui.errors).toHaveCount(0);
});

test("opens a log as a tree of passes, and finds the guilty one", async ({ ui }) => {
  const rows = ui.page.getByRole("tree", { name: /Passes/ }).getByRole("treeitem");
  const after = ui.editor.locator(".editor.modified");
  await ui.open("pipeline.log");
  await ui.run("slicewise: Open as Pass Dump");
  await expect(rows).toContainText([/cse.*changed/, /sccp.*changed/, /symbol-dce.*unchanged/, /canonicalize.*changed/]);
  await rows.filter({ hasText: "one-shot-bufferize" }).click();
  await expect(after).toContainText("memref<8xf32");

  await ui.run("slicewise: Find the Pass That Broke It");
  await expect(rows.filter({ hasText: "guilty" })).toContainText("canonicalize");
  await expect(rows.filter({ hasText: "no pattern" })).toContainText("the setting slicewise.passes.tool");
  await expect(ui.page.locator(".tab.active")).toContainText("After Canonicalizer");
  await expect(ui.editor.locator(".editor.original")).toContainText("vector.transfer_write");
  await expect(ui.notification("Looking for the pass")).toBeHidden();
  await ui.photograph("passes");
});

test("judges the open log, and shows no answer for an older one", async ({ ui, server }) => {
  const view = ui.page.locator(".part.sidebar");
  const rows = view.getByRole("treeitem", { level: 1 });
  await ui.open("rewritten.log");
  await ui.run("slicewise: Open as Pass Dump");
  await expect(rows).toContainText(["start", "early"]);

  await ui.open("two.log");
  await ui.run("slicewise: Find the Pass That Broke It");
  await expect(rows).toHaveText([/start/, /@f0 first.*guilty$/, /@f1 second.*guilty$/]);
  await expect(view).toContainText(/@f0 is broken by stage 1 \(first\).*@f1 is broken by stage 2 \(second\)/);
  await expect(view).toContainText("The log does not have the input of its first pass, start.");
  await expect(ui.page.locator(".tab.active")).toContainText("After Pass (first)");
  await ui.photograph("two-passes");

  await ui.open("rewritten.log");
  await ui.run("slicewise: Find the Pass That Broke It");
  await expect(rows).toHaveText([/start/, /early.*guilty/]);
  await expect(view).toContainText("rewritten.log: @f0 is broken");
  await expect(ui.page.locator(".tab.active")).toContainText("After Pass (early)");
  server.write("rewritten.log", logOf(["start", 1], ["other", 1], ["late", 7]));
  await expect(rows).toHaveText([/start/, /other.*changed/, /late.*changed/]);
  await expect(view).not.toContainText("is broken");
  await rows.filter({ hasText: "late" }).click();
  await expect(ui.editor.locator(".editor.modified")).toContainText("arith.constant 7");
  await view.locator(".composite.title").hover();
  await view.getByRole("button", { name: "Find the Pass That Broke This Log" }).click();
  await expect(rows.filter({ hasText: "guilty" })).toContainText("late");
});

test("writes CHECK lines, and shows a failed one beside the output", async ({ ui, server }) => {
  const runButton = ui.editor.locator(".testing-run-glyph");
  await ui.open("test/unchecked.mlir");
  await ui.goTo(4, 3);
  await ui.run("slicewise: Write CHECK Lines");
  await expect(ui.text).toContainText("return %[[X]] : i32");
  await runButton.click();
  await expect(runButton).toHaveClass(/passed/);

  server.write("build/bin/llvm-lit", '#!/bin/sh\necho >"$0.ran"\nexec lit "$@"\n', 0o755);
  await ui.open("test/stale.mlir");
  await expect(runButton).not.toHaveClass(/passed/);
  await runButton.click();
  await expect(runButton).toHaveClass(/failed/);
  await ui.run("Testing: Focus on Test Explorer View");
  await ui.editor.locator(".test-error-content-widget .inner").click();
  const peek = ui.editor.locator(".test-output-peek");
  await expect(peek.locator(".editor.original")).toContainText("%[[SUM:.*]] = arith.addi");
  await expect(peek.locator(".editor.modified")).toContainText("return %arg0 : i32");
  expect(server.read("build/bin/llvm-lit.ran")).toBe("\n");
  const rows = ui.page.locator(".test-explorer .monaco-list-row");
  await expect(rows.filter({ hasText: "stale.mlir" })).toHaveAttribute("aria-label", /Failed/);
  await ui.photograph("lit");
});

test("shows the line that came between, names a setting, and forgets the tests of a folder that is gone", async ({
  ui,
  server,
}) => {
  const rows = ui.page.locator(".test-explorer .monaco-list-row");
  const runButton = ui.editor.locator(".testing-run-glyph");
  fs.rmSync(path.join(server.workspace, "build"), { recursive: true });
  server.write(
    "more/next.mlir",
    `// RUN: mlir-opt %s | FileCheck %s\n// CHECK: func.func\n// CHECK-NEXT: return\n${sums.split("\n\n")[0] ?? ""}`,
  );
  server.write("more/tool.mlir", "// RUN: absent-opt %s\n");
  await ui.open("next.mlir");
  await runButton.click();
  await ui.editor.locator(".test-error-content-widget .inner").click();
  await expect(ui.editor.locator(".test-output-peek .editor.modified")).toContainText("arith.addi");
  await ui.open("tool.mlir");
  await runButton.click();
  await expect(
    ui.notification("the setting slicewise.lit.toolPaths").getByRole("button", { name: "Open Settings" }),
  ).toBeVisible();

  await ui.run("View: Close All Editors");
  await expect(rows.filter({ hasText: /^more/ })).toBeVisible();
  fs.renameSync(path.join(server.workspace, "more"), path.join(server.workspace, "moved"));
  await expect(rows.filter({ hasText: /^moved/ })).toBeVisible();
  await expect(rows.filter({ hasText: /^more/ })).toHaveCount(0);
  fs.rmSync(path.join(server.workspace, "moved"), { recursive: true });
  await expect(rows.filter({ hasText: /^moved/ })).toHaveCount(0);
});
