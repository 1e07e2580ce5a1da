import * as vscode from "vscode";
import { SettingError } from "./messages";

/** Reads and validates a setting. VS Code returns whatever the settings file holds, even against the schema. */
function read<T>(name: string, expected: string, fits: (value: unknown) => value is T): T {
  const value = vscode.workspace.getConfiguration().get(name);
  if (!fits(value)) {
    throw new SettingError(`The setting ${name} must be ${expected}, not ${JSON.stringify(value)}.`, name);
  }
  return value;
}

const isText = (value: unknown) => typeof value === "string";
const isList = (value: unknown) => Array.isArray(value) && value.every(isText);
const isCount = (value: unknown): value is number => Number.isInteger(value) && Number(value) >= 0;

export const readText = (name: string) => read(name, "a string", isText);
export const readList = (name: string) => read(name, "a list of strings", isList);
export const readCount = (name: string) => read(name, "a whole number from 0 up", isCount);

export interface Rules {
  select: string[] | null;
  extendSelect: string[];
  ignore: string[];
}

export function readRules(): Rules {
  const select = read(
    "slicewise.rules.select",
    "a list of strings or null",
    (value) => value === null || isList(value),
  );
  return {
    // "Edit in settings.json" writes an empty list before the user has chosen anything.
    select: select?.length ? select : null,
    extendSelect: readList("slicewise.rules.extendSelect"),
    ignore: readList("slicewise.rules.ignore"),
  };
}

/** Returns the time budget of a run in seconds, or null for the server's default. */
export const readBudget = () =>
  read("slicewise.run.budget", "a number of seconds or null", (value) => value === null || typeof value === "number");

export function budgetFlags(): string[] {
  const budget = readBudget();
  return budget ? [`--budget=${budget}`] : [];
}

export const readStartTimeout = () =>
  read(
    "slicewise.server.startTimeout",
    "a number of seconds above 0, up to 3600",
    (value): value is number => typeof value === "number" && value > 0 && value <= 3600,
  );

export function shows(feature: "inlayHints" | "codeLens", document: vscode.TextDocument): boolean {
  return vscode.workspace.getConfiguration("slicewise", document).get(`${feature}.enabled`, true);
}
