import type { ChildProcessWithoutNullStreams } from "node:child_process";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { withoutLinks } from "./messages";
import { shows, type Rules } from "./settings";

export const bytecodeScheme = "slicewise-bytecode";

/** The documents sent to the server. Old revisions and previews are left out, to avoid duplicate findings. */
export const servedDocuments = ["file", "untitled", bytecodeScheme].map((scheme) => ({ language: "mlir", scheme }));

/** The LSP client for one server process. It shows no failures, since its owner knows their cause better. */
export class Client extends lsp.LanguageClient {
  constructor(child: ChildProcessWithoutNullStreams, rules: Rules, log: vscode.LogOutputChannel) {
    super("slicewise", "slicewise", () => Promise.resolve({ reader: child.stdout, writer: child.stdin }), {
      documentSelector: servedDocuments,
      outputChannel: log,
      initializationOptions: { svgHover: true, runLens: true, debugLens: true, ...rules },
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue }),
        closed: () => ({ action: lsp.CloseAction.DoNotRestart }),
      },
      // A notification handler would miss the messages that come during `initialize`.
      connectionOptions: { messageStrategy: { handleMessage: (message, next) => next(asPlainText(message)) } },
      middleware: {
        provideInlayHints: (document, range, token, next) =>
          shows("inlayHints", document) ? next(document, range, token) : [],
        provideCodeLenses: (document, token, next) => (shows("codeLens", document) ? next(document, token) : []),
      },
    });
  }

  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  sendRules(rules: Rules): Promise<void> {
    return this.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings: { slicewise: rules } });
  }

  refreshHintsAndLenses(): void {
    for (const { document } of vscode.window.visibleTextEditors) {
      this.getFeature(lsp.InlayHintRequest.method).getProvider(document)?.onDidChangeInlayHints.fire();
      this.getFeature(lsp.CodeLensRequest.method).getProvider(document)?.onDidChangeCodeLensEmitter.fire();
    }
  }
}

/** Disables links in the server's messages, which quote rule names and paths from the workspace. */
function asPlainText(message: lsp.Message): lsp.Message {
  if (lsp.Message.isNotification(message) && message.method === lsp.ShowMessageNotification.method) {
    const params = message.params as lsp.ShowMessageParams;
    params.message = withoutLinks(params.message);
  }
  return message;
}
