// One sitting in VS Code: each step starts where the last one ended. `.ci/test-editors` runs it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { environment, eventually, Workbench } from "./workbench";

const PROBLEM = ".squiggly-error, .squiggly-warning";
const STATUS = '[id="tf-analyzer.tf-analyzer.tf-analyzer.status"]';
const ENVIRONMENT = '[id="tf-analyzer.tf-analyzer.tf-analyzer.environment"]';
const LANGUAGE = '[id="status.editor.mode"]';

const folder = path.join(environment("SCRATCH"), "modules");
const starts = path.join(folder, "starts.log");
const providerStarts = path.join(folder, "provider-starts.log");
let workbench: Workbench;
let hasFailed = false;

function setWorkspaceSettings(settings: object): void {
  mkdirSync(path.join(folder, ".vscode"), { recursive: true });
  writeFileSync(path.join(folder, ".vscode/settings.json"), JSON.stringify(settings));
}

/** A root whose provider only notes that it was started. */
function installProvider(root: string): void {
  const platform = `linux_${process.arch.replace("x64", "amd64")}`;
  const installed = path.join(root, ".terraform/providers/registry.terraform.io/hashicorp/spy/1.0.0", platform);
  mkdirSync(installed, { recursive: true });
  writeFileSync(path.join(installed, "terraform-provider-spy"), `#!/bin/sh\necho >>'${providerStarts}'\n`, {
    mode: 0o755,
  });
  writeFileSync(path.join(root, ".terraform.lock.hcl"), 'provider "hashicorp/spy" { version = "1.0.0" }\n');
  writeFileSync(path.join(root, "spy.tf"), 'resource "spy_glass" "this" {}\n');
}

/** Waits until `action` has started a new server. */
async function restartWith(action: () => Promise<void>): Promise<void> {
  writeFileSync(starts, "");
  await action();
  await eventually(() => {
    assert.match(readFileSync(starts, "utf8"), /serve/);
  });
}

function step(name: string, run: () => Promise<void>): void {
  test(name, async (context) => {
    if (hasFailed) {
      context.skip("an earlier step failed");
      return;
    }
    hasFailed = true;
    await run().finally(() => workbench.screenshot(name.replace(/\W+/g, "-")));
    hasFailed = false;
  });
}

before(async () => {
  const script = `#!/bin/sh\necho "$1" >>'${starts}'\nexec '${environment("TF_ANALYZER")}' "$@"\n`;
  writeFileSync(path.join(folder, "server.sh"), script, { mode: 0o755 });
  setWorkspaceSettings({ "tf-analyzer.server.path": path.join(folder, "server.sh") });
  installProvider(path.join(folder, "granted"));
  installProvider(path.join(folder, "unlisted"));
  execFileSync(environment("TF_ANALYZER"), ["trust", path.join(folder, "granted")]);
  // The steps type whole lines, with their closing brackets and quotes.
  const typing = { "editor.autoClosingBrackets": "never", "editor.autoClosingQuotes": "never" };
  workbench = await Workbench.open(folder, typing);
  await workbench.shows(".explorer-folders-view", "scale");
});

after(() => workbench.close());

step("Restricted Mode neither asks nor heeds the server's own list", async () => {
  for (const root of ["unlisted", "granted"]) {
    await workbench.openFile(`${root}/spy.tf`);
    await workbench.shows(`${STATUS}[aria-label*="trusted"]`, "spy 1.0.0");
  }
  assert.equal(await workbench.page.locator(".notification-toast", { hasText: "Allow" }).count(), 0);
});

step("an untrusted folder gets the bundled server and schema", async () => {
  await workbench.openFile("scale/main.tf");
  const status = await workbench.shows(STATUS, /azurerm [\d.]+ \(bundled\)/);
  assert.match((await status.getAttribute("aria-label")) ?? "", /not.*trusted/);
  assert.ok(!existsSync(starts));
});

step("a scale rule completes its secret", async () => {
  await workbench.goTo(20, 100);
  const rule = [
    "azure_queue_scale_rule {",
    'name="backlog"',
    'queue_name="orders"',
    "queue_length=20",
    "authentication {",
    'trigger_parameter="connection"',
    'secret_name=""',
    "}",
    "}",
  ];
  await workbench.page.keyboard.type(`\n${rule.join("\n")}`);
  for (const key of ["Escape", "ArrowUp", "ArrowUp", "End", "ArrowLeft"]) await workbench.page.keyboard.press(key);
  await workbench.pressUntil(["Control+Space"], ".suggest-widget.visible", "queue-connection");
});

step("a misspelt secret is reported", async () => {
  await workbench.page.keyboard.type("queue-conection");
  await workbench.shows(".squiggly-warning");
  await workbench.pressUntil(
    ["Escape", "Control+K", "Control+I"],
    ".monaco-hover",
    /queue-conection.*scale-undeclared-secret/s,
  );
});

step("the quick fix clears it", async () => {
  await workbench.pressUntil(["Escape", "Control+."], ".action-widget .focused", "queue-connection");
  await workbench.screenshot("quick-fixes");
  await workbench.page.keyboard.press("Enter");
  await workbench.shows(".view-line", 'secret_name="queue-connection"');
  await workbench.lacks(PROBLEM);
});

step("hover explains an argument", async () => {
  await workbench.goTo(20, 8);
  await workbench.pressUntil(["Escape", "Control+K", "Control+I"], ".monaco-hover", /min_replicas.*number/s);
});

step("saving formats", async () => {
  await workbench.page.keyboard.press("Control+S");
  await eventually(() => {
    assert.match(
      readFileSync(path.join(folder, "scale/main.tf"), "utf8"),
      /^ {8}secret_name {7}= "queue-connection"$/m,
    );
  });
});

step("a lens shows the references", async () => {
  await workbench.openFile("scale/variables.tf");
  await (await workbench.shows(".codelens-decoration a", /1\sreference/)).click();
  await workbench.shows(".reference-zone-widget .ref-tree", /var\.(environment_id|queue_connection)/);
});

step("an ACL that fails at apply is an error", async () => {
  await workbench.openFile("acls/cluster.tf");
  await workbench.shows(".squiggly-error");
  await workbench.shows(STATUS, "kafka");
  await workbench.goTo(7, 26);
  await workbench.pressUntil(["Escape", "Control+K", "Control+I"], ".monaco-hover", "acl-cluster-name");
});

step("granting trust restarts with the workspace's server", async () => {
  assert.ok(!existsSync(providerStarts));
  await workbench.runCommand("Workspaces: Manage Workspace Trust");
  await (await workbench.shows(".workspace-trust-editor .monaco-button", /^Trust/)).click();
  await eventually(() => {
    assert.match(readFileSync(starts, "utf8"), /serve/);
  });
  await workbench.openFile("acls/cluster.tf");
  await workbench.shows(`${STATUS}:not([aria-label*="trusted"])`, "kafka");
});

step("a changed setting reaches the server", async () => {
  await workbench.shows(".squiggly-error");
  setWorkspaceSettings({
    "tf-analyzer.server.path": path.join(folder, "server.sh"),
    "tf-analyzer.rules": { "acl-cluster-name": "warning" },
  });
  await workbench.shows(".squiggly-warning");
  await workbench.lacks(".squiggly-error");
});

step("the commands restart the server and show its log", async () => {
  await restartWith(() => workbench.runCommand("tf-analyzer: Restart Server"));
  await workbench.runCommand("tf-analyzer: Show Log");
  await workbench.shows(".output-view .view-line", /Starting\stf-analyzer/);
});

step("a trusted workspace runs its providers", async () => {
  await workbench.openFile("unlisted/spy.tf");
  await eventually(() => {
    assert.ok(existsSync(providerStarts));
  });
});

step("the status bar switches the environment", async () => {
  await workbench.lacks(ENVIRONMENT);
  await workbench.openFile("queue/main.tf");
  await (await workbench.shows(ENVIRONMENT, "No environment")).click();
  const entry = await workbench.shows(".quick-input-list .monaco-list-row", "prod.tfvars");
  await workbench.screenshot("environments");
  await entry.click();
  await workbench.shows(ENVIRONMENT, "prod");
  await workbench.shows(".view-line", /"jobs-prod"\sin\sprod/);
});

step("the choice outlasts the server and the window", async () => {
  await restartWith(() => workbench.runCommand("tf-analyzer: Restart Server"));
  await workbench.shows(ENVIRONMENT, "prod");
  await restartWith(() => workbench.reload());
  await workbench.shows(ENVIRONMENT, "prod");
});

step("a changed setting replaces the choice, and the command clears it", async () => {
  setWorkspaceSettings({ "tf-analyzer.server.path": path.join(folder, "server.sh"), "tf-analyzer.environment": "dev" });
  await workbench.shows(".view-line", /"jobs-dev"\sin\sdev/);
  await workbench.runCommand("tf-analyzer: Choose Environment");
  await (await workbench.shows(".quick-input-list .monaco-list-row", "No environment")).click();
  await workbench.shows(ENVIRONMENT, "No environment");
});

step("an unsaved table is checked, and gets no formatter", async () => {
  await workbench.openFile("queue/queues.yaml");
  await workbench.goTo(2, 12);
  await workbench.page.keyboard.type("-");
  await workbench.shows(PROBLEM);
  await workbench.pressUntil(["Escape", "Control+K", "Control+I"], ".monaco-hover", "invalid-value");
  await workbench.pressUntil(["Escape", "Control+Shift+I"], ".notification-toast, .monaco-dialog-box", "no formatter");
});

step("a restarted server gets the unsaved table", async () => {
  await restartWith(() => workbench.runCommand("tf-analyzer: Restart Server"));
  await workbench.shows(PROBLEM);
  await workbench.goTo(2, 13);
  await workbench.page.keyboard.press("Backspace");
  await workbench.lacks(PROBLEM);
});

step("a template completes and explains what its caller passes", async () => {
  await workbench.openFile("queue/boot.tftpl");
  await workbench.shows(LANGUAGE, "Terraform Template");
  await workbench.goTo(1, 14);
  await workbench.pressUntil(["Escape", "Control+K", "Control+I"], ".monaco-hover", "north");
  await workbench.goTo(2, 1);
  await workbench.page.keyboard.type("${host.");
  await workbench.pressUntil(["Control+Space"], ".suggest-widget.visible", "cores");
});

step("other templates are completed too, and keep a language that they have", async () => {
  await workbench.openFile("queue/banner.tpl");
  await workbench.goTo(2, 1);
  await workbench.page.keyboard.type("${owner.");
  await workbench.pressUntil(["Control+Space"], ".suggest-widget.visible", "pager");
  writeFileSync(path.join(folder, "queue/start.sh.tftpl"), "");
  await workbench.openFile("queue/start.sh.tftpl");
  await workbench.shows(LANGUAGE, "Shell Script");
});

step("a Terragrunt unit completes and checks its inputs", async () => {
  await workbench.openFile("live/prod/terragrunt.hcl");
  await workbench.shows(LANGUAGE, "HCL");
  await workbench.goTo(6, 4);
  await workbench.pressUntil(["Escape", "Control+K", "Control+I"], ".monaco-hover", "What the team sells");
  await workbench.goTo(6, 100);
  await workbench.page.keyboard.type("\nrep");
  await workbench.pressUntil(["Control+Space"], ".suggest-widget.visible", "replicas");
  await workbench.page.keyboard.type('licas = "many"');
  await workbench.goTo(7, 16);
  await workbench.pressUntil(["Escape", "Control+K", "Control+I"], ".monaco-hover", "type-mismatch");
});

step("a stack completes and checks a component's inputs", async () => {
  await workbench.openFile("stack/main.tfcomponent.hcl");
  await workbench.shows(LANGUAGE, "Terraform Stack");
  await workbench.goTo(6, 6);
  await workbench.pressUntil(["Escape", "Control+K", "Control+I"], ".monaco-hover", "What the team sells");
  await workbench.goTo(6, 100);
  await workbench.page.keyboard.type("\nrep");
  await workbench.pressUntil(["Control+Space"], ".suggest-widget.visible", "replicas");
  await workbench.page.keyboard.type('licas = "many"');
  await workbench.goTo(7, 18);
  await workbench.pressUntil(["Escape", "Control+K", "Control+I"], ".monaco-hover", "type-mismatch");
});

step("deployment, query and JSON files are served too", async () => {
  await workbench.openFile("stack/main.tfdeploy.hcl");
  await workbench.shows(LANGUAGE, "Terraform Deployment");
  await workbench.goTo(2, 15);
  await workbench.pressUntil(["Escape", "Control+K", "Control+I"], ".monaco-hover", "What is deployed");
  await workbench.openFile("search/find.tfquery.hcl");
  await workbench.shows(LANGUAGE, "Terraform Query");
  await workbench.goTo(3, 19);
  await workbench.pressUntil(["Escape", "Control+K", "Control+I"], ".monaco-hover", "How many to find");
  await workbench.openFile("search/main.tf.json");
  await workbench.goTo(3, 29);
  await workbench.pressUntil(["Control+Space"], ".suggest-widget.visible", "most");
});

step("a missing server is named", async () => {
  setWorkspaceSettings({ "tf-analyzer.server.path": "bin/absent" });
  await workbench.shows(".notification-toast", /modules\/bin\/absent": it was not found/);
});
