// Starts, restarts and stops the language server.

import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { DidChangeConfigurationNotification, LanguageClient } from "vscode-languageclient/node";
import { DataFilesFeature } from "./dataFiles";
import { ANSWER_SECONDS, cannotRun, findExecutable, NO_ANSWER } from "./executable";
import { showReferencesFeature } from "./references";
import { CHOOSE_ENVIRONMENT, type EnvironmentChoice, SECTION, serverSettings, showServerPathSetting } from "./settings";

/** Files are chosen by name, as the server classifies them, whichever extension supplies their language. */
export const DOCUMENTS = [
  { scheme: "file", pattern: "**/*.{tf,tofu,tfvars}" },
  { scheme: "file", pattern: "**/*.{tf,tofu,tfvars}.json" },
  { scheme: "file", pattern: "**/*.{tftest,tofutest,tfmock,tfcomponent,tfstack,tfdeploy,tfquery}.json" },
  { scheme: "file", pattern: "**/*.hcl" },
  { scheme: "untitled", language: "terraform" },
];

const SELECT_ENVIRONMENT = "tf-analyzer.selectEnvironment";

export class Server {
  private readonly statusChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeStatus = this.statusChanged.event;
  /** Absent when the server could not start. */
  client: LanguageClient | undefined;
  /** Starts and stops take turns, or two quick restarts would leave two servers. */
  private turn = Promise.resolve();

  constructor(
    private readonly extensionPath: string,
    private readonly log: vscode.LogOutputChannel,
    private readonly choice: EnvironmentChoice,
  ) {}

  restart(): Promise<void> {
    void this.stop();
    return this.inTurn(
      () => this.start(),
      (error) => void this.report(error),
    );
  }

  stop(): Promise<void> {
    const dispose = async () => {
      const client = this.client;
      this.client = undefined;
      await client?.dispose();
    };
    return this.inTurn(dispose, (error) => {
      this.log.warn(error.message);
    });
  }

  async sendSettings(): Promise<void> {
    await this.turn;
    if (this.client?.isRunning()) {
      await this.client.sendNotification(DidChangeConfigurationNotification.type, {
        settings: serverSettings(this.choice),
      });
    }
  }

  private inTurn(work: () => Promise<void>, onError: (error: Error) => void): Promise<void> {
    this.turn = this.turn
      .then(work)
      .catch(onError)
      .then(() => {
        this.statusChanged.fire();
      });
    return this.turn;
  }

  private async start(): Promise<void> {
    const executable = await findExecutable(this.extensionPath, this.log);
    const client = new LanguageClient(SECTION, "tf-analyzer", executable, {
      documentSelector: DOCUMENTS,
      outputChannel: this.log,
      initializationOptions: () => ({
        ...serverSettings(this.choice),
        // With either value, the server neither asks the user nor reads its own list of trusted folders.
        trusted: vscode.workspace.isTrusted,
        statusNotifications: true,
      }),
      middleware: {
        // The client offers the server's command to key bindings. A choice made there would hide every later one.
        executeCommand: (command, args: unknown[], next): unknown =>
          command === SELECT_ENVIRONMENT
            ? vscode.commands.executeCommand(CHOOSE_ENVIRONMENT, ...args)
            : next(command, args),
      },
    });
    const announce = () => {
      this.statusChanged.fire();
    };
    client.registerFeature(showReferencesFeature);
    client.registerFeature(new DataFilesFeature(client));
    client.onDidChangeState(announce);
    client.onNotification("tf-analyzer/statusChanged", announce);
    this.client = client;
    const hasStarted = client.start().then(() => true);
    if (!(await Promise.race([hasStarted, setTimeout(ANSWER_SECONDS * 1000, false, { ref: false })]))) {
      this.client = undefined;
      // This fails for a client that has not started, but still ends its process.
      await client.dispose().catch(() => undefined);
      throw cannotRun(executable.command, NO_ANSWER);
    }
  }

  private async report(error: Error): Promise<void> {
    this.log.error(error.message);
    // A notification turns Markdown links into buttons, and the message may quote a path.
    const message = error.message.replaceAll("](", "] (");
    if (await vscode.window.showErrorMessage(message, "Open Settings")) {
      await showServerPathSetting();
    }
  }
}
