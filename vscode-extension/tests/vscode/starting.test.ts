import { expect } from "@playwright/test";
import * as fs from "node:fs";
import * as path from "node:path";
import { buildFolder, root, slicewise, type CodeServer } from "./codeServer";
import { sharedWindow } from "./workbench";

/** Claims the same language as LLVM's extension does. Its PDLL shows that it is loaded. */
function addOtherMlirExtension(server: CodeServer): void {
  const folder = path.join(server.dataFolder, "extensions/other.mlir-1.0.0");
  const contributes = {
    languages: [
      { id: "mlir", extensions: [".mlir", ".mlirbc"] },
      { id: "pdll", aliases: ["PDLL"], extensions: [".pdll"] },
    ],
    grammars: [{ language: "mlir", scopeName: "source.mlir", path: "grammar.json" }],
  };
  const manifest = { publisher: "other", name: "mlir", version: "1.0.0", engines: { vscode: "^1.91.0" }, contributes };
  server.write(path.join(folder, "package.json"), JSON.stringify(manifest));
  server.write(path.join(folder, "grammar.json"), JSON.stringify({ scopeName: "source.mlir", patterns: [] }));
}

/** A zombie has no command line. */
function isRunning(pid: string): boolean {
  try {
    return fs.readFileSync(`/proc/${pid}/cmdline`).length > 0;
  } catch {
    return false;
  }
}

const test = sharedWindow(async (server) => {
  server.write("undefined.mlir", "func.func @f() -> i1 {\n  return %missing : i1\n}\n");
  server.write("toy.mlir", fs.readFileSync(path.join(root, "tests/dialects/Inputs/toy.mlir"), "utf8"));
  server.write("area.mlir", 'func.func @f(%n: i1) {\n  %0 = "shapes.area"(%n) : (i1) -> f32\n  return\n}\n');
  server.write("a.pdll", "");
  addOtherMlirExtension(server);
  await server.installExtension();
  return server.start(["--disable-workspace-trust"]);
});

test("says that there is no server, and leads to the setting", async ({ ui }) => {
  await ui.open("undefined.mlir");
  await expect(ui.statusItem.locator(".codicon-error")).toBeVisible();
  await ui.notification("The slicewise server was not found").getByText("Open Settings").click();
  await expect(ui.page.locator('.settings-editor [data-key="slicewise.server.path"]')).toBeVisible();
});

test("names a setting that is wrong, as text", async ({ ui, server }) => {
  await ui.open("undefined.mlir");
  server.setWorkspaceSettings({ "slicewise.server.path": "/[click](command:slicewise.showLog)" });
  const complaint = ui.notification(/command:slicewise.showLog\), which is not an executable file/);
  await expect(complaint).toBeVisible();
  await expect(complaint.locator(".notification-list-item-message a")).toHaveText([
    "Open Settings",
    "Restart",
    "Show Log",
  ]);

  server.setWorkspaceSettings({ "slicewise.dialects.plugins": "toy.so" });
  await expect(ui.notification('slicewise.dialects.plugins must be a list of strings, not "toy.so"')).toBeVisible();
});

test("passes on why the server did not start", async ({ ui, server }) => {
  await ui.run("Notifications: Clear All Notifications");
  server.setWorkspaceSettings({ "slicewise.server.path": slicewise, "slicewise.dialects.plugins": ["absent.so"] });
  await expect(ui.notification(/did not start: it exited with status 2.*workspace\/absent.so/)).toBeVisible();
  await expect(ui.page.locator(".notification-toast")).toHaveCount(1);
});

test("ends a program that never answers", async ({ ui, server }) => {
  const mute = server.write("mute", `#!/bin/sh\ntrap '' TERM\nsleep 600 &\necho $! > "$0.pid"\nwait\n`, 0o755);
  server.setWorkspaceSettings({ "slicewise.server.path": "mute", "slicewise.server.startTimeout": 1 });
  await expect(ui.notification(/workspace\/mute did not answer within 1 s, and was ended/)).toBeVisible();
  await expect.poll(() => isRunning(server.read(`${mute}.pid`).trim())).toBe(false);
});

test("finds a name on PATH, and slicewise beside slicewise-lsp", async ({ ui, server }) => {
  await ui.run("Notifications: Clear All Notifications");
  server.setWorkspaceSettings({ "slicewise.server.path": "slicewise-lsp.absent" });
  await expect(ui.notification("no such program on PATH or in the workspace folder")).toBeVisible();
  server.setWorkspaceSettings({ "slicewise.server.path": server.write("alone/slicewise-lsp", "", 0o755) });
  await expect(ui.notification("which is only the language server")).toBeVisible();

  fs.symlinkSync(`${slicewise}-lsp`, path.join(server.binFolder, "slicewise-lsp"));
  server.setWorkspaceSettings({ "slicewise.server.path": "slicewise-lsp" });
  await expect(ui.statusItem).toHaveAttribute("aria-label", /Running .*\/bin\/slicewise$/);
  await expect(ui.page.locator(".notification-toast")).toHaveCount(0);
  await expect(ui.errors).toHaveCount(1);
});

test("loads plugins and IRDL files", async ({ ui, server }) => {
  server.setWorkspaceSettings({
    "slicewise.server.path": slicewise,
    "slicewise.server.jobs": 1,
    "slicewise.dialects.plugins": [path.join(buildFolder, "tests/libtoy-plugin.so")],
    "slicewise.dialects.irdlFiles": [path.join(root, "tests/dialects/Inputs/shapes.irdl")],
  });
  await ui.open("toy.mlir");
  await ui.hover(3, 12, "needs an even number");
  await ui.open("area.mlir");
  await expect(ui.errors).toHaveCount(1);
});

test("takes the errors from the project's own tool, or says why not", async ({ ui, server }) => {
  // MLIR 19 lacks this op.
  const newer = "func.func @f(%a: vector<2xf32>) {\n  %0:2 = vector.to_elements %a : vector<2xf32>\n  return\n}\n";
  server.write("newer.mlir", newer);
  server.setWorkspaceSettings({ "slicewise.server.path": slicewise, "slicewise.verifier.path": "mlir-opt-19" });
  await ui.open("newer.mlir");
  await ui.hover(2, 12, "custom op 'vector.to_elements' is unknown");

  await ui.run("Notifications: Clear All Notifications");
  server.setWorkspaceSettings({ "slicewise.server.path": slicewise, "slicewise.verifier.path": "build/unbuilt-opt" });
  await expect(ui.notification(/the verifier failed.*cannot run .*build\/unbuilt-opt/)).toBeVisible();
  await expect(ui.errors).toHaveCount(0);
  await ui.open("undefined.mlir");
  await expect(ui.errors).toHaveCount(1);
});

test("works beside another extension for MLIR", async ({ ui, server }) => {
  server.setWorkspaceSettings({ "slicewise.server.path": slicewise });
  await ui.open("a.pdll");
  await expect(ui.page.locator('[id="status.editor.mode"]')).toHaveText("PDLL");
  await expect(ui.statusItem).toBeHidden();
  await ui.open("undefined.mlir");
  await expect(ui.errors).toHaveCount(1);
});

test("tells of a server that died, and restarts it", async ({ ui, server }) => {
  const wrapper = server.write("wrapper", `#!/bin/sh\necho $$ > "$0.pid"\nexec "${slicewise}" "$@"\n`, 0o755);
  server.setWorkspaceSettings({ "slicewise.server.path": "${workspaceFolder}/wrapper" });
  await ui.open("undefined.mlir");
  await expect(ui.statusItem).toHaveAttribute("aria-label", /Running .*wrapper/);
  await expect(ui.errors).toHaveCount(1);

  process.kill(Number(server.read(`${wrapper}.pid`)), "SIGKILL");
  await expect(ui.errors).toHaveCount(0);
  await ui.notification("server stopped: it got SIGKILL").getByText("Restart", { exact: true }).click();
  await expect(ui.errors).toHaveCount(1);

  await ui.openLog();
  await expect(ui.page.locator(".output-view")).toContainText("wrapper server");
});
