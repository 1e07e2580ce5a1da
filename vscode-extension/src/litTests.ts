import { availableParallelism } from "node:os";
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { readResult, type Failure } from "./litOutput";
import type { LitTools } from "./litTools";
import { LitTree } from "./litTree";
import { inEditorTerms, messageOf, offerSetting, settingIn } from "./messages";
import { runProgram } from "./programs";

function testsIn(item: vscode.TestItem, excluded: readonly vscode.TestItem[]): vscode.TestItem[] {
  if (excluded.includes(item)) {
    return [];
  }
  return item.children.size === 0 ? [item] : [...item.children].flatMap(([, child]) => testsIn(child, excluded));
}

function messageFor({ line, message, mismatch }: Failure, uri: vscode.Uri): vscode.TestMessage {
  const shown = mismatch
    ? vscode.TestMessage.diff(message, mismatch.expected, mismatch.actual)
    : new vscode.TestMessage(message);
  shown.location = new vscode.Location(uri, new vscode.Position(line, 0));
  return shown;
}

/** Registers lit tests with the Test Explorer. A test runs only when the user asks for it. */
export function registerLitTests(tools: LitTools): vscode.Disposable {
  const controller = vscode.tests.createTestController("slicewise.lit", "MLIR lit tests");
  controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, async (request, cancellation) => {
    const run = controller.createTestRun(request);
    const roots = request.include ?? [...controller.items].map(([, item]) => item);
    const queue = roots.flatMap((item) => testsIn(item, request.exclude ?? []));
    for (const test of queue) {
      run.enqueued(test);
    }
    let advice = "";
    const work = async () => {
      for (let test; !cancellation.isCancellationRequested && (test = queue.shift());) {
        try {
          await runTest(tools, test, run, (message) => (advice = settingIn(message) ? message : advice));
        } catch (error) {
          run.errored(test, new vscode.TestMessage(messageOf(error)));
        }
      }
    };
    await Promise.all(Array.from({ length: availableParallelism() }, work));
    run.end();
    offerSetting(advice);
  });
  return vscode.Disposable.from(controller, new LitTree(controller));
}

async function isSavedWithin(document: vscode.TextDocument, milliseconds: number): Promise<boolean> {
  const deadline = Date.now() + milliseconds;
  while (document.isDirty && Date.now() < deadline) {
    await setTimeout(20);
  }
  return !document.isDirty;
}

/**
 * Waits until the test is saved. VS Code starts a run while still saving, and a second save would cancel that.
 */
async function saved(test: vscode.TestItem): Promise<void> {
  const document = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === test.id);
  const savesFirst = vscode.workspace.getConfiguration("testing").get("saveBeforeTest");
  if (!document || !savesFirst || (await isSavedWithin(document, 2000))) {
    return;
  }
  if (!(await document.save()) && !(await isSavedWithin(document, 10_000))) {
    throw new Error("The test was not run, since its file could not be saved.");
  }
}

async function runTest(
  tools: LitTools,
  test: vscode.TestItem,
  run: vscode.TestRun,
  advise: (message: string) => void,
): Promise<void> {
  const uri = vscode.Uri.parse(test.id);
  const commandLine = tools.toTest(uri.fsPath);
  await saved(test);
  run.started(test);
  const begin = Date.now();
  const env = { FILECHECK_OPTS: "--dump-input-context=30", ...process.env };
  const ending = await runProgram(commandLine, run.token, { env });
  if (!ending) {
    return;
  }
  const duration = Date.now() - begin;
  // Only slicewise's own errors are reworded, and not what the test prints.
  const output = (ending.stdout + ending.stderr).replace(/^.*: error: this RUN line .*$/gm, (line) => {
    const reworded = inEditorTerms(line);
    advise(reworded);
    return reworded;
  });
  run.appendOutput(output.replace(/\r?\n/g, "\r\n"), undefined, test);
  const { code, failures } = readResult(output, uri.fsPath);
  const whole = new vscode.TestMessage(output.trim() || ending.failure);
  if (["PASS", "XFAIL", "FLAKYPASS"].includes(code)) {
    run.passed(test, duration);
  } else if (code === "UNSUPPORTED") {
    run.skipped(test);
  } else if (code === "FAIL" || code === "XPASS") {
    run.failed(test, failures.length > 0 ? failures.map((failure) => messageFor(failure, uri)) : whole, duration);
  } else {
    run.errored(test, whole, duration);
  }
}
