import * as vscode from "vscode";

/** Calls `listener` when the file or folder is written, made or deleted, also outside the workspace. */
export function watchFile(file: vscode.Uri, listener: (type: vscode.FileChangeType) => void): vscode.Disposable {
  // The whole folder is watched, since the file's name may contain glob characters.
  const watcher = vscode.workspace.createFileSystemWatcher(
    new vscode.RelativePattern(vscode.Uri.joinPath(file, ".."), "*"),
  );
  const announce = (type: vscode.FileChangeType) => (changed: vscode.Uri) => {
    if (changed.path === file.path) {
      listener(type);
    }
  };
  return vscode.Disposable.from(
    watcher.onDidChange(announce(vscode.FileChangeType.Changed)),
    watcher.onDidCreate(announce(vscode.FileChangeType.Created)),
    watcher.onDidDelete(announce(vscode.FileChangeType.Deleted)),
    watcher,
  );
}
