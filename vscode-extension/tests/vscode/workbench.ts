import { expect, test, type Locator, type Page } from "@playwright/test";
import { basename } from "node:path";
import { CodeServer } from "./codeServer";

/** VS Code drops input that comes before it is ready for it, so a step is repeated until it shows its effect. */
const attempt = { timeout: 3000 };
const attempts = { timeout: 60_000, intervals: [100] };

export const windowSize = { width: 1400, height: 700 };

/** What a user sees and does in VS Code's page. */
export class Workbench {
  constructor(readonly page: Page) {}

  get editor(): Locator {
    return this.page.locator(".editor-group-container.active .editor-instance");
  }

  get text(): Locator {
    return this.editor.locator(".view-lines");
  }

  get errors(): Locator {
    return this.editor.locator(".squiggly-error");
  }

  get statusItem(): Locator {
    return this.page.locator('[id="slicewise.slicewise.status"]');
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-toast", { hasText: text }).first();
  }

  /** The texts that decorations add behind lines, which are in no element. */
  captions(): Promise<string> {
    return this.page.evaluate(
      `[...document.querySelectorAll(".view-line span")].map((span) => getComputedStyle(span, "::after").content).join()`,
    );
  }

  async choose(file: string): Promise<void> {
    await this.pick(file, basename(file));
  }

  async open(file: string): Promise<void> {
    await this.choose(file);
    await expect(this.page.locator(".tab.active", { hasText: basename(file), hasNotText: "↔" })).toBeVisible();
  }

  async run(command: string): Promise<void> {
    await this.pick(`>${command}`, command);
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.pick(`:${line}:${column}`, `line ${line}`);
  }

  async hover(line: number, column: number, shows: string): Promise<Locator> {
    await this.goTo(line, column);
    const hover = this.editor.locator(".monaco-hover", { hasText: shows });
    await expect(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+K");
      await this.page.keyboard.press("Control+I");
      await expect(hover).toBeVisible(attempt);
    }).toPass(attempts);
    return hover;
  }

  /** Opens their list. */
  async quickFixes(firstTitle: string): Promise<Locator> {
    const list = this.page.locator(".action-widget", { hasText: firstTitle });
    await expect(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+.");
      await expect(list.locator(".monaco-list-row.focused")).toContainText(firstTitle, attempt);
    }).toPass(attempts);
    return list;
  }

  async applyFirstQuickFix(title: string): Promise<void> {
    await this.quickFixes(title);
    await this.page.keyboard.press("Enter");
  }

  async saveAs(file: string): Promise<void> {
    await this.run("File: Save As...");
    const widget = this.page.locator(".quick-input-widget");
    // The dialog fills in its own path last.
    await expect(widget.locator("input[type=text]")).toHaveValue(/^\/.*\.mlir$/);
    await widget.locator("input[type=text]").fill(file);
    await widget.getByRole("button", { name: "OK" }).click();
  }

  /** Renames a file at the top of the workspace, in the explorer. */
  async rename(file: string, name: string): Promise<void> {
    const explorer = this.page.locator(".explorer-folders-view");
    await expect(async () => {
      await this.run("Collapse Folders in Explorer");
      await explorer.getByRole("treeitem", { name: file }).click({ button: "right", ...attempt });
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F2");
      await expect(explorer.locator("input")).toHaveValue(file, attempt);
    }).toPass(attempts);
    await explorer.locator("input").fill(name);
    await this.page.keyboard.press("Enter");
  }

  /** Chooses an entry in the menu of a file at the top of the workspace. */
  async chooseInExplorer(file: string, entry: string): Promise<void> {
    await this.run("View: Show Explorer");
    const item = this.page.getByRole("menuitem", { name: entry });
    await expect(async () => {
      await this.page.keyboard.press("Escape");
      await this.run("Collapse Folders in Explorer");
      await this.page
        .locator(".explorer-folders-view")
        .getByRole("treeitem", { name: file })
        .click({ button: "right", ...attempt });
      await item.hover(attempt);
    }).toPass(attempts);
    await this.page.keyboard.press("Enter");
  }

  async clickLens(title: string): Promise<void> {
    await this.editor
      .locator(".codelens-decoration a", { hasText: new RegExp(`^${title}$`) })
      .first()
      .click();
  }

  async openLog(): Promise<void> {
    await expect(async () => {
      await this.statusItem.click(attempt);
      await expect(this.page.locator(".output-view")).toBeVisible(attempt);
    }).toPass(attempts);
  }

  /** Keeps a picture for a person to look at; nothing compares it. */
  async photograph(name: string): Promise<void> {
    await this.page.screenshot({ path: test.info().outputPath(`${name}.png`) });
  }

  private async pick(query: string, row: string): Promise<void> {
    const widget = this.page.locator(".quick-input-widget");
    await expect(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      await widget.locator("input[type=text]").fill(query, attempt);
      await expect(widget.locator(".monaco-list-row.focused")).toContainText(row, attempt);
    }).toPass(attempts);
    await this.page.keyboard.press("Enter");
  }
}

/** Gives the tests of a file one window, since a start takes many seconds. `start` gives the page's address. */
export function sharedWindow(start: (server: CodeServer) => Promise<string>) {
  const shared = {} as { server: CodeServer; ui: Workbench };
  test.beforeAll(async ({ browser }) => {
    shared.server = new CodeServer();
    const address = await start(shared.server);
    shared.ui = new Workbench(await browser.newPage({ viewport: windowSize }));
    shared.ui.page.setDefaultTimeout(45_000);
    await shared.ui.page.goto(address);
    // Without a GPU, each frame of a spinner is costly.
    await shared.ui.page.addStyleTag({ content: "*, ::before { animation: none !important; }" });
    await expect(shared.ui.page.locator(".explorer-item").first()).toBeVisible();
  });
  test.afterEach(async () => {
    if (test.info().status !== "passed") {
      await shared.ui.photograph("failure");
    }
  });
  test.afterAll(async () => {
    await shared.server.dispose();
  });
  return test.extend<typeof shared>({
    // Playwright reads a fixture's needs from its first parameter, which must be a pattern.
    /* eslint-disable no-empty-pattern */
    server: ({}, use) => use(shared.server),
    ui: ({}, use) => use(shared.ui),
  });
}
