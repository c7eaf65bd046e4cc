// The status bar item: which provider schemas the open module uses and why, or which roots a value file serves.

import * as vscode from "vscode";
import { State } from "vscode-languageclient/node";
import { DOCUMENTS, type Server } from "./server";

interface Provider {
  name: string;
  version: string | null;
  source: "bundle" | "installed" | "file" | "absent";
  confidence: "exact" | "assumed" | "mismatched";
  explanation: string;
}

interface ValueFile {
  name: string;
  roots: string[];
  explanation: string;
}

export interface Environment {
  name: string;
  chosen: boolean;
  explanation: string;
}

interface Status {
  providers: Provider[];
  trusted: boolean;
  /** An older server, named in the settings, does not send it. */
  downloads?: { explanation: string; problems: string[] };
  valueFiles?: ValueFile[];
  environments?: Environment[];
}

interface Appearance {
  text: string;
  tooltip: string | vscode.MarkdownString;
  command: string;
}

const STARTING: Appearance = {
  text: "$(loading~spin) tf-analyzer",
  tooltip: "The server is starting.",
  command: "tf-analyzer.showLog",
};
const STOPPED: Appearance = {
  text: "$(error) tf-analyzer",
  tooltip: "The server is not running. Click to start it.",
  command: "tf-analyzer.restart",
};
const NO_PROVIDERS: Appearance = {
  text: "tf-analyzer",
  tooltip: "This file uses no provider schema.",
  command: "tf-analyzer.showLog",
};

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("tf-analyzer.status", vscode.StatusBarAlignment.Right);
  private readonly subscriptions: vscode.Disposable;
  private latestRefresh = 0;

  constructor(private readonly server: Server) {
    this.item.name = "tf-analyzer";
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
    if (!document || !vscode.languages.match(DOCUMENTS, document)) {
      this.item.hide();
      return;
    }
    const appearance = await this.appearanceFor(document);
    if (refresh === this.latestRefresh) {
      Object.assign(this.item, appearance).show();
    }
  }

  private async appearanceFor(document: vscode.TextDocument): Promise<Appearance> {
    const client = this.server.client;
    if (!client?.isRunning()) {
      return client?.state === State.Starting ? STARTING : STOPPED;
    }
    const status = await statusOf(this.server, document);
    const valueFile = status?.valueFiles?.find(({ name }) => document.uri.path.endsWith(`/${name}`));
    if (valueFile) {
      return describeValueFile(valueFile);
    }
    return status ? describe(status) : NO_PROVIDERS;
  }
}

export async function statusOf({ client }: Server, document: vscode.TextDocument): Promise<Status | null> {
  if (!client?.isRunning() || !vscode.languages.match(DOCUMENTS, document)) {
    return null;
  }
  const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
  // A request fails when the server stops, and that brings another refresh.
  return client.sendRequest<Status | null>("tf-analyzer/status", { textDocument }).catch(() => null);
}

function describeValueFile({ roots, explanation }: ValueFile): Appearance {
  const tooltip = new vscode.MarkdownString();
  appendMessage(tooltip, explanation);
  const count = `${String(roots.length)} root module${roots.length === 1 ? "" : "s"}`;
  return {
    text: roots.length > 0 ? `$(package) Values for ${count}` : "$(warning) Values for no root module",
    tooltip,
    command: "tf-analyzer.showLog",
  };
}

function describe({ providers, trusted, downloads }: Status): Appearance {
  const unchecked = providers.find((provider) => provider.source === "absent" || provider.confidence === "mismatched");
  const shown = unchecked ?? providers[0];
  if (!shown) {
    return NO_PROVIDERS;
  }
  const tooltip = new vscode.MarkdownString();
  for (const provider of providers) {
    appendMessage(tooltip, provider.explanation);
  }
  if (!trusted) {
    appendMessage(tooltip, "This folder is not trusted, so its installed providers do not run.");
  }
  for (const message of downloads ? [downloads.explanation, ...downloads.problems] : []) {
    appendMessage(tooltip, message);
  }
  const others = providers.length > 1 ? ` +${String(providers.length - 1)}` : "";
  return {
    text: `${unchecked ? "$(warning)" : "$(package)"} ${label(shown)}${others}`,
    tooltip,
    command: "tf-analyzer.showLog",
  };
}

function label({ name, version, source }: Provider): string {
  const origin = { bundle: "bundled", installed: "installed", file: "schema file", absent: "no schema" }[source];
  return [name, version, `(${origin})`].filter(Boolean).join(" ");
}

/** The server's messages are plain text with names in backticks. Only those backticks count as Markdown. */
export function appendMessage(tooltip: vscode.MarkdownString, message: string): void {
  for (const [index, part] of message.replace(/\s+/g, " ").split("`").entries()) {
    if (index % 2 === 1 && part) {
      tooltip.appendMarkdown(`\`${part}\``);
    } else {
      // `appendText` would make every space unbreakable, and lines would then wrap inside words.
      tooltip.appendMarkdown(part.replace(/[!-/:-@[-`{-~]/g, "\\$&"));
    }
  }
  tooltip.appendMarkdown("\n\n");
}
