// Reads the extension's settings.

import * as vscode from "vscode";

export const SECTION = "tf-analyzer";

/** The settings that the server itself reads. */
export function serverSettings(): Record<string, unknown> {
  const settings = vscode.workspace.getConfiguration(SECTION);
  return Object.fromEntries(["rules", "schemas", "indexing"].map((key) => [key, settings.get(key)]));
}

/** The manifest marks this setting as restricted, so VS Code hides the value of an untrusted workspace. */
export function serverPath(): string {
  return vscode.workspace.getConfiguration(SECTION).get<string | null>("server.path") ?? "";
}
