// Reads the extension's settings.

import * as vscode from "vscode";

export const SECTION = "tf-analyzer";
export const CHOOSE_ENVIRONMENT = "tf-analyzer.chooseEnvironment";

const CHOICE_KEY = "environment";

/**
 * The environment that the user last chose in this workspace, or else the setting's. The empty name means none.
 *
 * It goes to the server as a setting, since the server forgets its own command when it restarts.
 */
export class EnvironmentChoice {
  constructor(private readonly state: vscode.Memento) {}

  /** The setting may have changed while the window was closed, and then it wins. */
  current(): string {
    const choice = this.state.get<{ name: string; setting: string }>(CHOICE_KEY);
    return choice?.setting === configuredEnvironment() ? choice.name : configuredEnvironment();
  }

  async remember(name: string): Promise<void> {
    await this.state.update(CHOICE_KEY, { name, setting: configuredEnvironment() });
  }

  async forget(): Promise<void> {
    await this.state.update(CHOICE_KEY, undefined);
  }
}

function configuredEnvironment(): string {
  return vscode.workspace.getConfiguration(SECTION).get<string | null>("environment") ?? "";
}

/** The settings that the server itself reads. */
export function serverSettings(choice: EnvironmentChoice): Record<string, unknown> {
  const settings = vscode.workspace.getConfiguration(SECTION);
  const keys = ["rules", "schemas", "runtime", "style", "indexing", "scope", "previewChanges", "base"];
  const plain = keys.map((key) => [key, settings.get(key)] as const);
  return { ...Object.fromEntries(plain), environment: choice.current() };
}

/** The manifest marks this setting as restricted, so VS Code hides the value of an untrusted workspace. */
export function serverPath(): string {
  return vscode.workspace.getConfiguration(SECTION).get<string | null>("server.path") ?? "";
}
