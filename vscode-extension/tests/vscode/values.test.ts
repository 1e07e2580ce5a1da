import { expect, type Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { root, slicewise } from "./codeServer";
import { sharedWindow, type Workbench } from "./workbench";

const tutorial = fs.readFileSync(path.join(root, "docs/tutorial.md"), "utf8");
const layer = /func.func @layer.*?\n}\n/s.exec(tutorial)?.[0] ?? "";
const large = `func.func @"<b>large</b>"() -> tensor<2x4096x4096xi8> {
  %empty = tensor.empty() : tensor<2x4096x4096xi8>
  %one = arith.constant 100 : i8
  %c1 = arith.constant 1 : index
  %c4000 = arith.constant 4000 : index
  %zeros = arith.constant dense<0> : tensor<4096x4096xi8>
  %half = tensor.insert_slice %zeros into %empty[1, 0, 0] [1, 4096, 4096] [1, 1, 1]
      : tensor<4096x4096xi8> into tensor<2x4096x4096xi8>
  %r = tensor.insert %one into %half[%c1, %c4000, %c1] : tensor<2x4096x4096xi8>
  return %r : tensor<2x4096x4096xi8>
}
`;
const faulty = `// A configuration must not expand this: \${command:slicewise.showLog}
func.func @divide(%a: i32) -> i32 {
  %zero = arith.subi %a, %a : i32
  %q = arith.divsi %a, %zero : i32
  return %q : i32
}
`;
const masked = /func.func @update.*?\n}\n/s.exec(tutorial)?.[0] ?? "";

const test = sharedWindow(async (server) => {
  server.write("a.mlir", layer);
  server.write("b.mlir", layer.replace("constant 32", "constant 24"));
  server.write("large.mlir", large);
  server.write("faulty.mlir", faulty);
  server.write("kernel.ttgir", "tt.func @kernel() {\n  %c = arith.constant 0 : index\n  tt.return\n}\n");
  const flags = ["--cse", "--canonicalize", "--mlir-print-ir-after-all", "--mlir-disable-threading"];
  const dump = (more: string) => `mlir-opt ${flags.join(" ")} ${more}`;
  execFileSync("sh", ["-c", dump("2> closed.log")], { input: masked, cwd: server.workspace });
  execFileSync("sh", ["-c", dump("--mlir-print-ir-tree-dir=dumps")], { input: masked, cwd: server.workspace });
  server.setUserSettings({ "slicewise.passes.tool": "mlir-opt", "debug.openDebug": "openOnDebugBreak" });
  fs.symlinkSync(slicewise, path.join(server.binFolder, "slicewise"));
  await server.installExtension();
  return server.start(["--disable-workspace-trust"]);
});

const heatMapIn = (page: Page) => page.locator("iframe.webview").last().contentFrame().frameLocator("#active-frame");
const stackIn = (ui: Workbench) => ui.page.locator(".debug-call-stack .stack-frame");
const variablesIn = (ui: Workbench) => ui.page.locator(".debug-variables");

async function endSession(ui: Workbench): Promise<void> {
  await ui.run("Debug: Stop");
  await expect(stackIn(ui)).toHaveCount(0);
  await ui.run("View: Close All Editors");
}

test("draws a difference, and debugs it on its failing input", async ({ ui }) => {
  await ui.open("a.mlir");
  await ui.run("View: Keep Editor");
  await ui.open("b.mlir");
  await ui.run("slicewise: Compare with…");
  await ui.page.locator(".quick-input-widget .monaco-list-row", { hasText: "a.mlir" }).click();
  await ui.clickLens("Heat Map");
  const map = heatMapIn(ui.page);
  await expect(map.locator("figcaption")).toHaveText(["before", "after", "distance"]);
  await expect(map.locator(".notes")).toContainText(/^\d+ of 128 elements are wrong/);
  await map.getByRole("img", { name: "distance" }).hover({ position: { x: 5, y: 5 } });
  await expect(map.locator(".reading")).toHaveText("[0, 0]: 0 before, 0 after (right)");
  await ui.run("Notifications: Clear All Notifications");
  for (const colorScheme of ["dark", "light"] as const) {
    await ui.page.emulateMedia({ colorScheme });
    await expect(map.locator(`body.vscode-${colorScheme}`)).toBeVisible();
    await map.getByRole("img", { name: "distance" }).hover({ position: { x: 245, y: 5 } });
    await expect(map.locator(".reading")).toHaveText("[0, 24]: 0 before, -11 after (wrong)");
    await ui.photograph(`heat-map-${colorScheme}`);
  }
  await ui.page.locator(".tab", { hasText: "before and after" }).click({ button: "middle" });

  // The text before must outlive its editor.
  for (let time = 0; time < 2; time++) {
    await ui.open("b.mlir");
    await ui.clickLens("Debug the Version Before");
    await expect(stackIn(ui).first()).toContainText("4:3");
    await expect(ui.text).toContainText("arith.constant 32");
    await ui.run("Debug: Stop");
    await expect(stackIn(ui)).toHaveCount(0);
    await ui.page.locator(".tab.active").click({ button: "middle" });
  }
  await ui.open("b.mlir");
  await ui.clickLens("Debug the Difference");
  await expect(stackIn(ui).first()).toContainText(/b.mlir.*4:3/);
  await ui.page.keyboard.press("F10");
  await expect(variablesIn(ui)).toContainText(/%end\s*=\s*24/);
  await endSession(ui);
});

test("F5 stops at a condition, and shows values inline, in a hover and as a heat map", async ({ ui }) => {
  await ui.open("b.mlir");
  await ui.goTo(11, 5);
  await ui.run("Debug: Add Conditional Breakpoint...");
  await ui.editor.locator(".breakpoint-widget .inputContainer").click();
  await ui.page.keyboard.insertText("%j == 16");
  await ui.page.keyboard.press("Enter");
  await expect(ui.editor.locator(".codicon-debug-breakpoint-conditional")).toBeVisible();
  await ui.page.keyboard.press("F5");
  await expect(stackIn(ui)).toContainText(["@layer, %j = 16", "@layer"]);
  await expect(ui.text).toContainText(/%c8.=.8/);
  await ui.run("View: Hide Panel");
  await ui.photograph("debugger");
  await ui.goTo(9, 7);
  await ui.run("Debug: Show Hover");
  await expect(ui.editor.locator(".debug-hover-widget")).toContainText("4x8");
  await ui.page.keyboard.press("Escape");

  const sum = variablesIn(ui).getByRole("treeitem", { name: /^%sum/ });
  await sum.hover();
  // The scroll bar covers the middle of the button.
  await sum.getByRole("button", { name: "Show as Heat Map" }).click({ position: { x: 2, y: 8 } });
  await expect(heatMapIn(ui.page).locator("figcaption")).toHaveText("%sum");
  await ui.run("Remove All Breakpoints");
  await endSession(ui);
});

test("a run shows its arguments, and its fault opens in the debugger", async ({ ui }) => {
  await ui.open("faulty.mlir");
  await ui.page.keyboard.press("Control+End");
  await ui.page.keyboard.press("Enter");
  await ui.clickLens("Run Function");
  await expect.poll(() => ui.captions()).toMatch(/\(-?\d+ : i32\).* stopped by a fault/);
  await ui.clickLens("Debug the Fault");
  await expect(ui.editor.locator(".exception-widget")).toContainText("the divisor is 0");
  await expect(variablesIn(ui)).toContainText(/%zero\s*=\s*0/);
  await ui.run("File: Revert File");
  await endSession(ui);
});

test("a heat map of 4096 × 4096 keeps a single element, and has other dimensions", async ({ ui }) => {
  await ui.open("large.mlir");
  await ui.clickLens("Run Function");
  await ui.clickLens("Heat Map");
  const map = heatMapIn(ui.page);
  await expect(ui.page.locator(".tab.active", { hasText: "@<b>large</b>" })).toBeVisible();
  await expect(map.locator(".scale")).toContainText("unwritten");
  await map.getByLabel("Index 0").fill("1");
  await map.getByLabel("Index 0").press("Enter");
  await expect(map.locator(".scale")).toHaveText("0100");
  const picture = map.getByRole("img");
  const corner = { position: { x: 1, y: 307 } };
  await picture.hover(corner);
  await expect(map.locator(".reading")).toHaveText("[1, 4000, 1] = 100");
  await picture.click(corner);
  await expect(map.locator(".notes")).toContainText("Showing [1, 3072..4095, 0..1023]");
  await map.getByLabel("Down").selectOption("0");
  await expect(map.locator(".notes")).toContainText("Showing [0..1, 3072, 0..4095]");
  await ui.photograph("large");
  await ui.run("View: Close All Editors");
});

test("the Passes view opens closed logs and folders, explains a guilty stage, and survives a reload", async ({
  ui,
}) => {
  const view = ui.page.locator(".part.sidebar");
  const rows = view.getByRole("treeitem");
  await ui.chooseInExplorer("dumps", "Open as Pass Dump");
  await expect(view).toContainText("Passes of dumps");
  await expect(rows).toContainText([/@update cse/, /@update canonicalize/]);
  await ui.chooseInExplorer("closed.log", "Find the Pass That Broke It");
  const explained = [/cse/, /@update canonicalize.*guilty/, /input: \(tensor/, /wrong: /, /first wrong|pattern/];
  await expect(rows).toContainText(explained);
  await expect(rows.last()).toContainText("so a fold or the pass itself is guilty");
  await ui.page.reload();
  await expect(view).toContainText("Passes of closed.log");
  await expect(rows).toContainText(explained);

  await rows.filter({ hasText: "wrong: " }).click();
  await expect(heatMapIn(ui.page).locator("figcaption")).toHaveCount(3);
  await rows.filter({ hasText: "input: " }).click();
  await expect(variablesIn(ui)).toContainText(/%arg2\s*=\s*0/);
  await endSession(ui);
});

test("Triton's files are MLIR, and Enter after a whole type starts a line", async ({ ui }) => {
  await ui.open("kernel.ttgir");
  await expect(ui.page.locator('[id="status.editor.mode"]')).toHaveText("MLIR");
  await expect(async () => {
    await ui.goTo(2, 27);
    await ui.page.keyboard.press("Shift+End");
    await ui.page.keyboard.type("index", { delay: 150 });
    await expect(ui.editor.locator(".suggest-widget.visible .focused")).toContainText("index", { timeout: 3000 });
  }).toPass();
  await ui.page.keyboard.press("Enter");
  await expect(ui.page.locator('[id="status.editor.selection"]')).toContainText("Ln 3,");
  await ui.run("File: Revert File");
});
