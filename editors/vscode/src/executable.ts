// Finds the server's executable, and says why when it cannot run.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { serverPath } from "./settings";

const VERSION_TIMEOUT_MILLISECONDS = 30_000;

/** Rejects with a message for the user unless the executable answers `--version`. */
export async function findExecutable(extensionPath: string, log: vscode.LogOutputChannel): Promise<Executable> {
  const configured = serverPath();
  const bundled = path.join(extensionPath, "dist", process.platform === "win32" ? "tf-analyzer.exe" : "tf-analyzer");
  const command = configured ? resolve(configured) : bundled;
  // Windows looks for a bare name in the working directory first, so that must not be the workspace.
  const options = { cwd: extensionPath };
  try {
    const { stdout } = await promisify(execFile)(command, ["--version"], {
      ...options,
      timeout: VERSION_TIMEOUT_MILLISECONDS,
    });
    log.info(`Starting ${stdout.trim()} from ${command}`);
  } catch (cause) {
    const advice = configured
      ? "Correct the setting tf-analyzer.server.path, or clear it to use the server inside the extension."
      : "Install the extension built for this platform, or name a server in the setting tf-analyzer.server.path.";
    throw new Error(
      `Cannot run the tf-analyzer server "${command}": ${reason(cause as NodeJS.ErrnoException)}. ${advice}`,
      { cause },
    );
  }
  return { command, args: ["serve"], options };
}

function resolve(configured: string): string {
  if (configured.startsWith("~/")) {
    return path.join(homedir(), configured.slice(2));
  }
  if (path.isAbsolute(configured) || path.basename(configured) === configured) {
    return configured;
  }
  const folder = vscode.workspace.workspaceFolders?.[0];
  if (!folder || !vscode.workspace.isTrusted) {
    throw new Error(`The setting tf-analyzer.server.path is relative ("${configured}"), which needs a trusted folder.`);
  }
  return path.resolve(folder.uri.fsPath, configured);
}

function reason(error: NodeJS.ErrnoException): string {
  switch (error.code) {
    case "ENOENT":
      return "it was not found";
    case "EACCES":
      return "it is not executable";
    default:
      return error.message.trim();
  }
}
