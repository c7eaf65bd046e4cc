// Everyday jobs in a workspace of two folders, with the editor's own settings for typing. `.ci/test-editors` runs it.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { environment, eventually, Workbench } from "./workbench";

const SUGGESTIONS = ".suggest-widget.visible";
const FOCUSED = `${SUGGESTIONS} .monaco-list-row.focused`;
const STATUS = '[id="tf-analyzer.tf-analyzer.tf-analyzer.status"]';
const BROKEN = 'output "a" { value = var.missing }\n';

const top = path.join(environment("SCRATCH"), "defaults");
let workbench: Workbench;

function write(name: string, text: string): void {
  mkdirSync(path.dirname(path.join(top, name)), { recursive: true });
  writeFileSync(path.join(top, name), text, { mode: name.endsWith(".sh") ? 0o755 : 0o644 });
}

function setWorkspaceSettings(settings: object): void {
  write("both.code-workspace", JSON.stringify({ folders: [{ path: "shop" }, { path: "lenient" }], settings }));
}

async function press(...keys: string[]): Promise<void> {
  for (const key of keys) await workbench.page.keyboard.press(key);
}

async function type(text: string): Promise<void> {
  await workbench.page.keyboard.type(text, { delay: 50 });
}

/** Keys that come while a slow answer is awaited can end the suggestions, so they are asked for again. */
async function suggests(text: string): Promise<void> {
  const first = workbench.page.locator(FOCUSED).filter({ hasText: text, visible: true }).first();
  await first.waitFor({ timeout: 5000 }).catch(() => workbench.pressUntil(["Control+Space"], FOCUSED, text));
}

/** Asks again by retyping the last letter, because Enter always takes a suggestion that Ctrl+Space brought. */
async function matchesWhole(word: string): Promise<void> {
  const matched = `${FOCUSED} .highlight`;
  const whole = workbench.page.locator(matched).filter({ hasText: word, visible: true }).first();
  await whole
    .waitFor({ timeout: 5000 })
    .catch(() => workbench.pressUntil(["Backspace", word.slice(-1)], matched, word));
}

async function expectSaved(name: string, pattern: RegExp): Promise<void> {
  await workbench.runCommand("File: Save without Formatting");
  await eventually(() => {
    assert.match(readFileSync(path.join(top, name), "utf8"), pattern);
  });
}

function job(name: string, run: () => Promise<void>): void {
  test(name, () => run().finally(() => workbench.screenshot(name.replace(/\W+/g, "-"))));
}

before(async () => {
  write("shop/api/function.tf", 'resource "aws_iam_role" "lambda" {}\n\nresource "aws_lambda_function" "api" {\n}\n');
  write(
    "shop/acls/grants.tf",
    'terraform {\n  required_providers {\n    kafka = { source = "Mongey/kafka" }\n  }\n}\n',
  );
  write("shop/net/zone.tf", 'variable "zone" {}\n\noutput "zone" { value = var.zone }\n');
  write("shop/net/terraform.tfvars", 'zone = "a"\n');
  write("shop/site/caller.tf", 'module "net" {\n  source = "../net"\n  zone   = "b"\n}\n');
  write("shop/broken/strict.tf", BROKEN);
  write("shop/typo/.tf-analyzer.toml", '[rules]\nsintax = "off"\n');
  write("shop/typo/configured.tf", "");
  write("lenient/relaxed.tf", BROKEN);
  write("lenient/.vscode/settings.json", '{ "tf-analyzer.rules": { "unknown-reference": "warning" } }');
  setWorkspaceSettings({});
  workbench = await Workbench.open(path.join(top, "both.code-workspace"), {
    "security.workspace.trust.enabled": false,
  });
  await workbench.shows(".explorer-folders-view", "lenient");
  await workbench.openFile("api/function.tf");
  await workbench.shows(STATUS, "aws");
});

after(() => workbench.close());

job("a part of an address finds the reference, and Enter ends a finished line", async () => {
  await workbench.goTo(3, 100);
  await type("\nrole = lambda");
  await suggests("aws_iam_role.lambda.arn");
  await press("Enter", "Enter");
  await type("publish = true");
  await matchesWhole("true");
  await type('\nhandler = "main"\nlayers = [\n');
  await expectSaved("shop/api/function.tf", /lambda\.arn\n +publish = true\n +handler = "main"\n +layers = \[\n/);
});

job("the status tooltip wraps between words", async () => {
  await (await workbench.shows(STATUS)).hover();
  const text = await (await workbench.shows(".monaco-hover", "bundled")).textContent();
  assert.doesNotMatch(text ?? "", /\u00a0|\\/);
});

job("a new resource has a tab stop in each argument", async () => {
  await workbench.openFile("acls/grants.tf");
  await press("Control+End");
  await type("resour");
  await suggests("resource");
  await press("Tab");
  await type("kafka_ac");
  await suggests("kafka_acl");
  await press("Tab");
  await workbench.shows(".view-line", "acl_host");
  await type("billing");
  await press("Tab");
  await type("*");
  await press("Tab");
  await suggests("Read");
  await press("ArrowDown", "Enter");
  await expectSaved("shop/acls/grants.tf", /"kafka_acl" "billing" \{\n +acl_host += "\*"\n +acl_operation += "Write"/);
});

job("a finding opens its page by its code and by an action", async () => {
  await workbench.openFile("broken/strict.tf");
  await workbench.shows(".squiggly-error");
  await workbench.goTo(1, 28);
  await workbench.pressUntil(["Escape", "Control+K", "Control+I"], ".monaco-hover a.code-link", "unknown-reference");
  await (await workbench.shows(".monaco-hover a.code-link")).click();
  await workbench.shows('.monaco-editor[data-uri$="/unknown-reference.md"] .view-line', "unknown-reference");
  await workbench.openFile("broken/strict.tf");
  await workbench.pressUntil(["Escape", "Control+."], ".action-widget", "Explain");
  await press("ArrowDown", "ArrowDown");
  await workbench.shows(".action-widget .focused", "Explain");
  await press("Enter");
  await workbench.shows('.monaco-editor[data-uri$="/unknown-reference.md"] .view-line', "unknown-reference");
});

job("a folder's own settings apply to it", async () => {
  await workbench.openFile("relaxed.tf");
  await workbench.shows(".squiggly-warning");
  await workbench.lacks(".squiggly-error");
});

job("a lens opens as many references as it counts", async () => {
  await workbench.openFile("net/zone.tf");
  await (await workbench.shows(".codelens-decoration a", /1\sreference/)).click();
  await workbench.shows(".peekview-title", /\(1\)/);
  await press("Escape");
});

job("a new required variable is a problem in a closed caller", async () => {
  await workbench.openFile("net/zone.tf");
  await workbench.runCommand("View: Focus Problems");
  await workbench.goTo(2, 1);
  await workbench.page.keyboard.insertText('variable "tier" {}');
  await expectSaved("shop/net/zone.tf", /tier/);
  await workbench.runCommand("View: Toggle Maximized Panel");
  await workbench.shows(".markers-panel .monaco-list-row", "caller.tf");
  await workbench.runCommand("View: Toggle Panel Visibility");
});

job("a mistake in the settings file is shown in that file", async () => {
  await workbench.openFile("typo/configured.tf");
  await workbench.openFile("typo/.tf-analyzer.toml");
  await workbench.shows(".squiggly-error");
  await workbench.goTo(2, 3);
  await workbench.pressUntil(["Escape", "Control+K", "Control+I"], ".monaco-hover", "did you mean");
});

job("the Rules setting lists the codes", async () => {
  await workbench.openFile(".vscode/settings.json");
  await workbench.goTo(1, 25);
  await workbench.pressUntil(["Escape", "Control+Space"], SUGGESTIONS, "acl-");
  await press("Escape");
});

job("a wrong server is named with its setting, and a right one starts again", async () => {
  write("shop/other.sh", "#!/bin/sh\necho Other v1\n");
  write("shop/mute.sh", '#!/bin/sh\n[ "$1" = --version ] && exec echo tf-analyzer 0\nexec sleep 600\n');
  setWorkspaceSettings({ "tf-analyzer.server.path": "${workspaceFolder}/other.sh" });
  const toast = await workbench.shows(".notification-toast", /shop\/other\.sh": it is another program.*server\.path/);
  await toast.getByRole("button", { name: "Open Settings" }).click();
  await workbench.shows(".settings-editor .setting-item-title", /Server: Path/);
  setWorkspaceSettings({ "tf-analyzer.server.path": "${workspaceFolder:shop}/mute.sh" });
  await workbench.shows(".notification-toast", /mute\.sh": it did not answer/);
  setWorkspaceSettings({});
  await workbench.openFile("api/function.tf");
  await workbench.shows(STATUS, "aws");
});
