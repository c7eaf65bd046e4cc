// Finds the server's executable, and says why when it cannot run.

import { execFile, type ExecFileException } from "node:child_process";
import { homedir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { serverPath } from "./settings";

/** How long the server has for `--version`, and then for `initialize`. */
export const ANSWER_SECONDS = 15;
export const NO_ANSWER = `it did not answer in ${String(ANSWER_SECONDS)} seconds`;

/** Rejects with a message for the user unless the executable says that it is tf-analyzer. */
export async function findExecutable(extensionPath: string, log: vscode.LogOutputChannel): Promise<Executable> {
  const configured = serverPath();
  const bundled = path.join(extensionPath, "dist", process.platform === "win32" ? "tf-analyzer.exe" : "tf-analyzer");
  const command = configured ? resolve(expand(configured)) : bundled;
  // Windows looks for a bare name in the working directory first, so that must not be the workspace.
  const options = { cwd: extensionPath };
  const limits = { timeout: ANSWER_SECONDS * 1000, killSignal: "SIGKILL" } as const;
  const { stdout } = await promisify(execFile)(command, ["--version"], { ...options, ...limits }).catch(
    (cause: unknown) => {
      throw cannotRun(command, reason(cause as ExecFileException));
    },
  );
  if (!stdout.startsWith("tf-analyzer ")) {
    throw cannotRun(command, "it is another program");
  }
  log.info(`Starting ${stdout.trim()} from ${command}`);
  return { command, args: ["serve"], options: { ...options, env: environment() } };
}

/** A workspace must not choose where requests go, so only the user's own proxy setting counts. */
function environment(): NodeJS.ProcessEnv {
  const proxy = vscode.workspace.getConfiguration("http").inspect<string>("proxy")?.globalValue;
  return proxy ? { ...process.env, ALL_PROXY: proxy } : process.env;
}

export function cannotRun(command: string, reason: string): Error {
  const advice = serverPath()
    ? "Correct the setting tf-analyzer.server.path, or clear it to use the server inside the extension."
    : "Install the extension built for this platform, or name a server in the setting tf-analyzer.server.path.";
  return new Error(`Cannot run the tf-analyzer server "${command}": ${reason}. ${advice}`);
}

/** VS Code expands its variables only in tasks and launch configurations. */
function expand(configured: string): string {
  return configured
    .replaceAll("${userHome}", () => homedir())
    .replace(/\$\{workspaceFolder(?::([^}]+))?\}/g, (_, name?: string) => trustedFolder(configured, name));
}

function resolve(configured: string): string {
  if (configured.startsWith("~/")) {
    return path.join(homedir(), configured.slice(2));
  }
  if (path.isAbsolute(configured) || path.basename(configured) === configured) {
    return configured;
  }
  return path.resolve(trustedFolder(configured), configured);
}

/** The workspace folder of this name, or else the first. */
function trustedFolder(configured: string, name?: string): string {
  const folder = vscode.workspace.workspaceFolders?.find((folder) => name === undefined || folder.name === name);
  if (!folder || !vscode.workspace.isTrusted) {
    throw cannotRun(configured, "its path starts from a workspace folder that is not open or not trusted");
  }
  return folder.uri.fsPath;
}

function reason(error: ExecFileException): string {
  if (error.killed) {
    return NO_ANSWER;
  }
  switch (error.code) {
    case "ENOENT":
      return "it was not found";
    case "EACCES":
      return "it is not executable";
    default:
      return error.message.trim();
  }
}
