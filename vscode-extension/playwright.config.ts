import { defineConfig } from "@playwright/test";
import which from "which";
import { outputFolder } from "./tests/vscode/codeServer";

export default defineConfig({
  testDir: "tests/vscode",
  outputDir: outputFolder,
  reporter: "list",
  workers: 1,
  // A test that passes only the second time is listed as flaky.
  retries: 1,
  // Generous, since a busy machine must not fail a test; nothing waits this long when all is well.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  use: {
    // On loopback, compressing VS Code's scripts only costs time.
    extraHTTPHeaders: { "Accept-Encoding": "identity" },
    launchOptions: {
      executablePath: which.sync("chromium-headless-shell"),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--in-process-gpu",
        "--enable-features=NetworkServiceInProcess2",
        // A page lives too briefly for optimized code to pay for its compilation.
        "--js-flags=--no-turbofan --no-maglev --no-flush-bytecode --min-semi-space-size=32 --initial-old-space-size=512",
      ],
    },
  },
});
