import * as vscode from "vscode";

/** A notification turns `[text](command:…)` into a link that runs the command, and has no way to escape it. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function inform(message: string): void {
  void vscode.window.showInformationMessage(withoutLinks(message));
}

/** An error that the user can mend in the settings whose names start with `setting`. */
export class SettingError extends Error {
  constructor(
    message: string,
    readonly setting: string,
  ) {
    super(message);
  }
}

function settingsButton(query: string): vscode.Command {
  // In a remote window, the page of user settings hides those that hold paths.
  const command = vscode.env.remoteName ? "workbench.action.openRemoteSettings" : "workbench.action.openSettings";
  return { title: "Open Settings", command, arguments: [{ query }] };
}

export function reportFailure(error: unknown, otherButtons: vscode.Command[] = []): void {
  const buttons = error instanceof SettingError ? [settingsButton(error.setting), ...otherButtons] : otherButtons;
  void vscode.window.showErrorMessage(withoutLinks(messageOf(error)), ...buttons).then(async (button) => {
    if (button) {
      await vscode.commands.executeCommand(button.command, ...((button.arguments ?? []) as unknown[]));
    }
  });
}
