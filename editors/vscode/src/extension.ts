// Connects the editor's events and commands to the server and the status items.

import * as vscode from "vscode";
import type { Position } from "vscode-languageclient/node";
import { chooseEnvironment, EnvironmentItem } from "./environment";
import { supplyMissingLanguages } from "./languages";
import { SHOW_REFERENCES, showReferences } from "./references";
import { Server } from "./server";
import { CHOOSE_ENVIRONMENT, EnvironmentChoice, SECTION } from "./settings";
import { StatusItem } from "./status";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("tf-analyzer", { log: true });
  const choice = new EnvironmentChoice(context.workspaceState);
  const server = new Server(context.extensionPath, log, choice);
  running = server;
  context.subscriptions.push(
    log,
    supplyMissingLanguages(),
    new StatusItem(server),
    new EnvironmentItem(server),
    vscode.commands.registerCommand(CHOOSE_ENVIRONMENT, (name: unknown) => chooseEnvironment(server, choice, name)),
    vscode.commands.registerCommand("tf-analyzer.restart", () => server.restart()),
    vscode.commands.registerCommand("tf-analyzer.showLog", () => {
      log.show();
    }),
    vscode.commands.registerCommand(SHOW_REFERENCES, (position: Position) => showReferences(server.client, position)),
    vscode.workspace.onDidChangeWorkspaceFolders(() => server.sendSettings()),
    // The server takes trust only at its start, so that no later setting can grant it.
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(`${SECTION}.environment`)) {
        await choice.forget();
      }
      if (change.affectsConfiguration(`${SECTION}.server`)) {
        await server.restart();
      } else if (change.affectsConfiguration(SECTION)) {
        await server.sendSettings();
      }
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
