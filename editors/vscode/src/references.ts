// Makes the server's reference-count lenses clickable. LSP itself has no command for that.

import * as vscode from "vscode";
import type { LanguageClient, Location, Position, StaticFeature } from "vscode-languageclient/node";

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
export async function showReferences(client: LanguageClient | undefined, position: Position): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (!client || !document) {
    return;
  }
  const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
  const counted = await client.sendRequest<Location[] | null>("tf-analyzer/lensReferences", { textDocument, position });
  const convert = client.protocol2CodeConverter;
  const places = await convert.asReferences(counted ?? []);
  await vscode.commands.executeCommand(
    "editor.action.showReferences",
    document.uri,
    convert.asPosition(position),
    places,
  );
}
