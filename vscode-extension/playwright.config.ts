import { defineConfig } from "@playwright/test";
import * as path from "node:path";
import which from "which";
import { buildFolder } from "./tests/vscode/codeServer";

export default defineConfig({
  testDir: "tests/vscode",
  outputDir: path.join(buildFolder, "tests/editors"),
  reporter: "list",
  workers: 1,
  // A test that passes only the second time is listed as flaky.
  retries: 1,
  // Generous, since a busy machine must not fail a test; nothing waits this long when all is well.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  use: {
    launchOptions: { executablePath: which.sync("chromium"), args: ["--disable-gpu", "--disable-quic"] },
  },
});
