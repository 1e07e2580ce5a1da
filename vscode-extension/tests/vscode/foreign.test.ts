import { expect } from "@playwright/test";
import * as fs from "node:fs";
import * as path from "node:path";
import { slicewise } from "./codeServer";
import { sharedWindow } from "./workbench";

const scaled = (op: string) => `func.func @scale(%x: i32) -> i32 {
  %r = arith.${op} %x, %x : i32
  return %r : i32
}
`;
const empty = (name: string) => `func.func private @${name}() {\n  return\n}\n`;
const partly = `func.func @sensor(%x: i32) -> i32 {
  %r = npu.read %x : i32
  return %r : i32
}
func.func @broken() -> i32 {
  return %missing : i32
}
`;
const layout = "#ttg.blocked<{sizePerThread = [1, 4], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0]}>";
const dump = (pass: string, op: string) => `// -----// IR Dump After Pass (${pass}) //----- //
#blocked = ${layout}
module {
  tt.func @kernel(%t: tensor<16x32xf32, #blocked>) {
    %r = arith.${op} %t, %t : tensor<16x32xf32, #blocked>
    tt.return
  }
}
`;
const layers = Array.from(
  { length: 4000 },
  (_, layer) =>
    `  %s${layer} = tensor.extract_slice %t[${layer === 1 ? 7 : 2}] [4] [1] : tensor<8xf32> to tensor<4xf32>\n`,
);

const test = sharedWindow(async (server) => {
  server.write("before.mlir", scaled("addi") + empty("gone"));
  server.write("after.mlir", scaled("muli") + "func.func @added(%x: f32) -> f32 {\n  return %x : f32\n}\n");
  server.write("partly.mlir", partly);
  server.write("triton.log", dump("first", "addf") + dump("second", "mulf"));
  server.write("model.mlir", `func.func @forward(%t: tensor<8xf32>) {\n${layers.join("")}  return\n}\n`);
  fs.symlinkSync(slicewise, path.join(server.binFolder, "slicewise"));
  await server.installExtension();
  return server.start(["--disable-workspace-trust"]);
});

test("a comparison names the functions of one side, and its links outlast their tab", async ({ ui }) => {
  await ui.open("before.mlir");
  await ui.run("View: Keep Editor");
  await ui.open("after.mlir");
  await ui.run("View: Keep Editor");
  await ui.run("slicewise: Compare with…");
  await ui.page.locator(".quick-input-widget .monaco-list-row", { hasText: "before.mlir" }).click();
  await expect(ui.notification(/Only in before.mlir: @gone\. Only in this file: @added\./)).toBeVisible();
  for (let time = 0; time < 2; time++) {
    await ui.open("after.mlir");
    const hover = await ui.hover(1, 3, "differs from before.mlir");
    await hover.locator("a", { hasText: "before.mlir" }).first().click();
    await expect(ui.text).toContainText("arith.addi");
    await ui.page.locator(".tab.active").click({ button: "middle" });
  }
  await ui.run("Notifications: Clear All Notifications");
});

test("a function with a foreign op runs beside a broken one, and no flag is named", async ({ ui }) => {
  await ui.open("partly.mlir");
  await ui.clickLens("Run Function");
  const offer = ui.notification("The function has foreign ops");
  await expect(offer).toBeVisible();
  expect(await ui.captions()).not.toContain("--");
  await offer.getByRole("button", { name: "Run with Seeded Data" }).click();
  await expect.poll(() => ui.captions()).toMatch(/\(-?\d+ : i32\).*→ -?\d+ : i32/);
});

test("the diff of a stage keeps the log's aliases", async ({ ui }) => {
  await ui.open("triton.log");
  await ui.run("slicewise: Open as Pass Dump");
  await ui.page.locator(".part.sidebar").getByRole("treeitem").filter({ hasText: "second" }).click();
  await expect(ui.editor.locator(".editor.modified")).toContainText(/arith.mulf.*tensor<16x32xf32,.#blocked>/);
  await ui.run("View: Close All Editors");
});

test("in a very long function, the error and the inlay hints follow an edit", async ({ ui }) => {
  await ui.open("model.mlir");
  await expect(ui.errors).toHaveCount(1);
  await expect(ui.text).toContainText("[2, 6) of 8");
  await ui.goTo(3, 33);
  await ui.page.keyboard.press("Delete");
  await ui.page.keyboard.type("3");
  await expect(ui.errors).toHaveCount(0);
  await expect(ui.text).toContainText("[3, 7) of 8");
  await expect(ui.text).toContainText("[2, 6) of 8");
  await ui.run("File: Revert File");
});
