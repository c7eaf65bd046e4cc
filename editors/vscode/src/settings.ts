// Reads the extension's settings.

import * as vscode from "vscode";

export const SECTION = "tf-analyzer";
export const CHOOSE_ENVIRONMENT = "tf-analyzer.chooseEnvironment";

const CHOICE_KEY = "environment";
/** The manifest gives these the scope `resource`. */
const FOLDER_KEYS = ["rules", "schemas", "runtime"];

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
  const keys = [...FOLDER_KEYS, "style", "manuals", "modules", "indexing", "scope", "previewChanges", "base"];
  const plain = keys.map((key) => [key, settings.get(key)] as const);
  return { ...Object.fromEntries(plain), environment: choice.current(), folders: folderSettings() };
}

/** By the address of each workspace folder, the settings that it has a value of its own for. */
function folderSettings(): Record<string, unknown> {
  const folders: Record<string, unknown> = {};
  for (const { uri } of vscode.workspace.workspaceFile ? (vscode.workspace.workspaceFolders ?? []) : []) {
    const settings = vscode.workspace.getConfiguration(SECTION, uri);
    const own = FOLDER_KEYS.filter((key) => settings.inspect(key)?.workspaceFolderValue !== undefined);
    if (own.length > 0) {
      folders[uri.toString()] = Object.fromEntries(own.map((key) => [key, settings.get(key)]));
    }
  }
  return folders;
}

/** The manifest marks this setting as restricted, so VS Code hides the value of an untrusted workspace. */
export function serverPath(): string {
  return vscode.workspace.getConfiguration(SECTION).get<string | null>("server.path") ?? "";
}

/** Opens the page that has the value in force. In a remote window, the user's own page lacks this setting. */
export async function showServerPathSetting(): Promise<void> {
  const isOfWorkspace = vscode.workspace.getConfiguration(SECTION).inspect("server.path")?.workspaceValue !== undefined;
  const general = vscode.env.remoteName ? "openRemoteSettings" : "openSettings";
  const command = `workbench.action.${isOfWorkspace && vscode.workspace.isTrusted ? "openWorkspaceSettings" : general}`;
  await vscode.commands.executeCommand(command, { query: `${SECTION}.server.path` });
}
