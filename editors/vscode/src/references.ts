// Makes the server's reference-count lenses clickable. LSP itself has no command for that.

import * as vscode from "vscode";
import type { Position, StaticFeature } from "vscode-languageclient/node";

export const SHOW_REFERENCES = "tf-analyzer.showReferences";

/** Tells the server which command its lenses may run. */
export const showReferencesFeature: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { showReferencesCommandId: SHOW_REFERENCES };
  },
  getState: () => ({ kind: "static" }),
  initialize: () => undefined,
  clear: () => undefined,
};

/** Clicking a lens makes its editor the active one. */
export async function showReferences({ line, character }: Position): Promise<void> {
  const uri = vscode.window.activeTextEditor?.document.uri;
  if (!uri) {
    return;
  }
  const position = new vscode.Position(line, character);
  const all = await vscode.commands.executeCommand<vscode.Location[]>("vscode.executeReferenceProvider", uri, position);
  const uses = all.filter((found) => found.uri.toString() !== uri.toString() || !found.range.contains(position));
  await vscode.commands.executeCommand("editor.action.showReferences", uri, position, uses);
}
