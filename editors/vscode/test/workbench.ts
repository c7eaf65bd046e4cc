// VS Code as code-server, with the packaged extension installed, driven through Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { chromium, type Locator, type Page } from "playwright-core";

const DEADLINE_MILLISECONDS = 300_000;
/** The test has a network namespace to itself, so any port is free. */
const ADDRESS = "127.0.0.1:8080";

const USER_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.hover.above": false,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "files.associations": { "*.sh.tftpl": "shellscript" },
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export function environment(name: string): string {
  return process.env[name] ?? assert.fail(`${name} is not set; run this through .ci/test-editors`);
}

/** Repeats `attempt` until it no longer throws. */
export async function eventually(attempt: () => unknown): Promise<void> {
  const deadline = Date.now() + DEADLINE_MILLISECONDS;
  for (;;) {
    try {
      await attempt();
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(100);
    }
  }
}

function which(program: string): string {
  return execFileSync("which", [program], { encoding: "utf8" }).trim();
}

/** Returns the function that stops it. */
function startCodeServer(settings: object): () => void {
  const data = mkdtempSync(path.join(environment("SCRATCH"), "code-server-"));
  mkdirSync(path.join(data, "User"), { recursive: true });
  writeFileSync(path.join(data, "User/settings.json"), JSON.stringify({ ...USER_SETTINGS, ...settings }));

  // The launcher takes the first `node` on PATH, and under an older one no extension starts.
  const launcher = which("code-server");
  const env = { ...process.env, PATH: path.dirname(launcher) + path.delimiter + environment("PATH") };
  const folders = ["--user-data-dir", data, "--extensions-dir", path.join(data, "extensions")];
  execFileSync(launcher, [...folders, "--install-extension", environment("VSIX")], { env });

  const options = ["--bind-addr", ADDRESS, "--auth", "none", "--disable-telemetry", "--disable-update-check"];
  const { pid } = spawn(launcher, [...folders, ...options], { env, detached: true, stdio: "ignore" });
  assert.ok(pid);
  return () => process.kill(-pid, "SIGKILL");
}

export class Workbench {
  private constructor(
    readonly page: Page,
    readonly close: () => Promise<void>,
  ) {}

  /** Opens a folder or a `.code-workspace` file, with these user settings. */
  static async open(opened: string, settings: object): Promise<Workbench> {
    const kind = opened.endsWith(".code-workspace") ? "workspace" : "folder";
    const stopCodeServer = startCodeServer(settings);
    try {
      await eventually(() => fetch(`http://${ADDRESS}/healthz`));
      const browser = await chromium.launch({ executablePath: which("chromium"), args: ["--disable-gpu"] });
      const page = await browser.newPage({ viewport: { width: 1100, height: 760 } });
      page.setDefaultTimeout(DEADLINE_MILLISECONDS);
      await page.goto(`http://${ADDRESS}/?${kind}=${encodeURIComponent(opened)}`);
      return new Workbench(page, () => browser.close().finally(stopCodeServer));
    } catch (error) {
      stopCodeServer();
      throw error;
    }
  }

  /** Waits for a visible element that matches `selector` and holds `text`. */
  async shows(selector: string, text: string | RegExp = ""): Promise<Locator> {
    const element = this.page.locator(selector).filter({ hasText: text, visible: true }).first();
    await element.waitFor();
    return element;
  }

  async lacks(selector: string): Promise<void> {
    await this.page.locator(selector).filter({ visible: true }).first().waitFor({ state: "hidden" });
  }

  /** Presses keys again until they have their effect, for actions that do nothing while the editor is busy. */
  async pressUntil(keys: string[], selector: string, text: string | RegExp = ""): Promise<void> {
    await eventually(async () => {
      for (const key of keys) await this.page.keyboard.press(key);
      await this.page.locator(selector).filter({ hasText: text, visible: true }).first().waitFor({ timeout: 5000 });
    });
  }

  async runCommand(title: string): Promise<void> {
    await this.pick(`>${title}`, title);
  }

  async openFile(relativePath: string): Promise<void> {
    const name = path.basename(relativePath);
    await this.pick(relativePath, name);
    await this.shows(`.monaco-editor.focused[data-uri$="${relativePath}"]`);
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.pick(`:${String(line)}:${String(column)}`, `line ${String(line)}`);
    await this.shows(".statusbar", `Ln ${String(line)},`);
  }

  async reload(): Promise<void> {
    const loaded = this.page.waitForEvent("load");
    await this.runCommand("Developer: Reload Window");
    await loaded;
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: path.join(environment("SCREENSHOTS"), `${name}.png`) });
  }

  /** The picker can lose its focus or miss a late command while the workbench starts, so it is opened again. */
  private async pick(query: string, entry: string): Promise<void> {
    await eventually(async () => {
      const options = { timeout: 10_000 };
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(query, options);
      await this.page.locator(".quick-input-list .monaco-list-row", { hasText: entry }).first().click(options);
    });
    // Left where it clicked, the pointer would open tooltips of its own.
    await this.page.mouse.move(0, 0);
  }
}
