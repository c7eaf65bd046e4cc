// The status bar item and the picker for the chosen environment.

import * as vscode from "vscode";
import type { Server } from "./server";
import { CHOOSE_ENVIRONMENT, type EnvironmentChoice } from "./settings";
import { appendMessage, type Environment, statusOf } from "./status";

interface Entry extends vscode.QuickPickItem {
  name: string;
}

export class EnvironmentItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("tf-analyzer.environment", vscode.StatusBarAlignment.Right);
  private readonly subscriptions: vscode.Disposable;
  private latestRefresh = 0;

  constructor(private readonly server: Server) {
    this.item.name = "tf-analyzer environment";
    this.item.command = CHOOSE_ENVIRONMENT;
    this.subscriptions = vscode.Disposable.from(
      this.item,
      server.onDidChangeStatus(() => this.refresh()),
      vscode.window.onDidChangeActiveTextEditor(() => this.refresh()),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async refresh(): Promise<void> {
    const refresh = ++this.latestRefresh;
    const document = vscode.window.activeTextEditor?.document;
    const environments = document ? await environmentsOf(this.server, document) : [];
    if (refresh !== this.latestRefresh) {
      return;
    }
    if (environments.length === 0) {
      this.item.hide();
      return;
    }
    const chosen = environments.find((environment) => environment.chosen);
    const tooltip = new vscode.MarkdownString();
    if (chosen) {
      appendMessage(tooltip, `\`${chosen.name}\`: ${chosen.explanation}`);
    }
    appendMessage(tooltip, "Click to choose the environment that inlay hints follow.");
    this.item.text = `$(server-environment) ${chosen?.name ?? "No environment"}`;
    this.item.tooltip = tooltip;
    this.item.show();
  }
}

/** A key binding may pass a name, or null for none. Without either, the user is asked. */
export async function chooseEnvironment(server: Server, choice: EnvironmentChoice, given: unknown): Promise<void> {
  const name = typeof given === "string" || given === null ? (given ?? "") : await ask(server);
  if (name !== undefined) {
    await choice.remember(name);
    await server.sendSettings();
  }
}

/** Resolves to the empty name for none, and to `undefined` if nothing was picked. */
async function ask(server: Server): Promise<string | undefined> {
  const environments = await nearestEnvironments(server);
  if (environments.length === 0) {
    void vscode.window.showInformationMessage("No open file belongs to a module that has environments.");
    return undefined;
  }
  const entries: Entry[] = environments.map(({ name, chosen, explanation }) => ({
    name,
    label: name,
    description: chosen ? "chosen" : "",
    detail: explanation,
  }));
  entries.push({ name: "", label: "No environment", detail: "Inlay hints show only what needs no environment" });
  const picked = await vscode.window.showQuickPick(entries, { placeHolder: "The environment that inlay hints follow" });
  return picked?.name;
}

/** The active file may be a table or a value file, whose folder has none. Another open file then stands in. */
async function nearestEnvironments(server: Server): Promise<Environment[]> {
  const active = vscode.window.activeTextEditor?.document;
  for (const document of [...(active ? [active] : []), ...[...vscode.workspace.textDocuments].reverse()]) {
    const environments = await environmentsOf(server, document);
    if (environments.length > 0) {
      return environments;
    }
  }
  return [];
}

async function environmentsOf(server: Server, document: vscode.TextDocument): Promise<Environment[]> {
  return (await statusOf(server, document))?.environments ?? [];
}
