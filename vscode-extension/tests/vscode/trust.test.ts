import { expect } from "@playwright/test";
import * as fs from "node:fs";
import * as path from "node:path";
import { buildFolder, root, slicewise } from "./codeServer";
import { sharedWindow } from "./workbench";

const test = sharedWindow(async (server) => {
  server.write("toy.mlir", fs.readFileSync(path.join(root, "tests/dialects/Inputs/toy.mlir"), "utf8"));
  server.write("test.mlir", "// RUN: touch %S/test.ran | FileCheck %s\n");
  server.write("own-server", `#!/bin/sh\ntouch "$0.ran"\nexec "${slicewise}" "$@"\n`, 0o755);
  // It fails, so that the plugin's errors stand.
  const verifier = server.write("own-opt", '#!/bin/sh\ntouch "$0.ran"\nexit 3\n', 0o755);
  const plugin = path.join(server.workspace, "toy.so");
  fs.copyFileSync(path.join(buildFolder, "tests/libtoy-plugin.so"), plugin);
  // Two ways into the workspace: its own settings, and the user's relative paths.
  server.setWorkspaceSettings({
    "slicewise.server.path": path.join(server.workspace, "own-server"),
    "slicewise.dialects.plugins": [plugin],
    "slicewise.verifier.path": verifier,
  });
  server.setUserSettings({
    "slicewise.server.path": "own-server",
    "slicewise.dialects.plugins": ["toy.so"],
    "slicewise.lower": "sh lower.sh",
  });

  const packed = path.join(server.home, "packed");
  fs.cpSync(slicewise, path.join(packed, "bin/slicewise"));
  fs.symlinkSync(slicewise, path.join(server.binFolder, "slicewise"));
  await server.installExtension(["--server", packed, "--target", `linux-${process.arch}`]);
  return server.start();
});

test("runs the packed server, without plugins, until the workspace is trusted", async ({ ui, server }) => {
  const hasRun = (name: string) => fs.existsSync(path.join(server.workspace, `${name}.ran`));
  await ui.open("toy.mlir");
  await expect(ui.statusItem).toHaveAttribute("aria-label", /Running .*\/server\/bin\/slicewise.*not trusted/s);
  await ui.hover(2, 12, "the dialect 'toy' is not loaded");
  await expect(ui.errors).toHaveCount(0);
  expect([hasRun("own-server"), hasRun("own-opt")]).toEqual([false, false]);
  await ui.open("test.mlir");
  await ui.run("slicewise: Write CHECK Lines");
  await expect(ui.notification("only in a trusted workspace")).toBeVisible();
  expect(hasRun("test")).toBe(false);
  await ui.openLog();
  await expect(ui.page.locator(".output-view")).toContainText("Ignoring own-server in slicewise.server.path");
  await expect(ui.page.locator(".output-view")).toContainText("Starting");
  await expect(ui.page.locator(".output-view")).not.toContainText("--verifier");
  await expect(ui.page.locator(".output-view")).not.toContainText("--lower");

  await ui.run("Workspaces: Manage Workspace Trust");
  await ui.page
    .locator(".workspace-trust-editor")
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await expect.poll(() => hasRun("own-server")).toBe(true);
  await ui.open("toy.mlir");
  await ui.hover(3, 12, "needs an even number");
  expect(hasRun("own-opt")).toBe(true);
});
