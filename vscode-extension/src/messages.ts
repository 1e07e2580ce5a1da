import * as vscode from "vscode";

/** Breaks up `[text](command:…)`, which a notification would turn into a command link and cannot escape. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The flags that slicewise's messages may name, and the settings that stand for them in the editor. */
const settingsOfFlags = {
  "--budget": "slicewise.run.budget",
  "--path": "slicewise.lit.toolPaths",
  "--lower": "slicewise.lower",
  "--tool": "slicewise.passes.tool",
};

/** Rewords a message of slicewise for someone who has no command line. */
export function inEditorTerms(message: string): string {
  return Object.entries(settingsOfFlags).reduce(
    (text, [flag, setting]) => text.replace(new RegExp(`(?<= )${flag}(?= [a-z]|$)`, "gm"), `the setting ${setting}`),
    message.replace("with --opaque,", 'with "Run with Seeded Data",'),
  );
}

/** Returns the setting that a text names, if any. */
export function settingIn(text: string): string | undefined {
  return /the setting (slicewise(?:\.\w+)+)/i.exec(text)?.[1];
}

/** Offers to open the setting that a message names. It does nothing for any other message. */
export function offerSetting(message: string): void {
  const setting = settingIn(message);
  if (setting) {
    showWithButtons(vscode.window.showWarningMessage, message, [settingsButton(setting)]);
  }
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

export function settingsButton(query: string): vscode.Command {
  // In a remote window, the user settings page hides the settings that hold paths.
  const command = vscode.env.remoteName ? "workbench.action.openRemoteSettings" : "workbench.action.openSettings";
  return { title: "Open Settings", command, arguments: [{ query }] };
}

function showWithButtons(
  show: (message: string, ...buttons: vscode.Command[]) => Thenable<vscode.Command | undefined>,
  message: string,
  buttons: vscode.Command[],
): void {
  void show(withoutLinks(message), ...buttons).then(async (button) => {
    if (button) {
      await vscode.commands.executeCommand(button.command, ...((button.arguments ?? []) as unknown[]));
    }
  });
}

function wordingOf(error: unknown, otherButtons: vscode.Command[]): { message: string; buttons: vscode.Command[] } {
  const message = inEditorTerms(messageOf(error));
  const setting = error instanceof SettingError ? error.setting : settingIn(message);
  return { message, buttons: setting ? [settingsButton(setting), ...otherButtons] : otherButtons };
}

export function reportFailure(error: unknown): void {
  const { message, buttons } = wordingOf(error, []);
  showWithButtons(vscode.window.showErrorMessage, message, buttons);
}

/**
 * Reports a failure until the result is disposed. A notification of progress is the only kind that an extension can
 * take back, and it has links in place of buttons.
 */
export function reportLastingFailure(error: unknown, otherButtons: vscode.Command[]): vscode.Disposable {
  const { message, buttons } = wordingOf(error, otherButtons);
  const links = buttons.map(({ title, command, arguments: values = [] }) => {
    return `[${title}](command:${command}?${encodeURIComponent(JSON.stringify(values))})`;
  });
  const title = `${withoutLinks(message)} ${links.join(" · ")}`;
  let end: () => void;
  const ended = new Promise<void>((resolve) => (end = resolve));
  void vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (bar) => {
      bar.report({ increment: 100 });
      return ended;
    },
  );
  return new vscode.Disposable(() => {
    end();
  });
}
