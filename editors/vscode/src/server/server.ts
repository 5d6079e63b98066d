// Keeps the server running, and knows what it has loaded.
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  type RequestParam,
  type RequestType,
} from "vscode-languageclient/node";
import type { Credentials } from "../credentials.ts";
import type { Settings } from "../settings.ts";
import { withoutLinks } from "../wording.ts";
import { Client } from "./client.ts";
import { type ServerProcess, spawnServer } from "./process.ts";
import {
  type Choice,
  didChangeStatus,
  didPreview,
  didReload,
  type Folder,
  selectRequest,
  statusRequest,
} from "./protocol.ts";

interface Run {
  child: ServerProcess;
  client: Client;
}

export class Server {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires after each load, and when the server starts or stops. */
  readonly onDidChange = this.changed.event;

  folders: readonly Folder[] = [];
  /** Why the server is not running. */
  failure: string | undefined;

  private run: Run | undefined;
  private restarting = Promise.resolve();

  constructor(
    private readonly extensionPath: string,
    private readonly settings: Settings,
    private readonly credentials: Credentials,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** The folder that the user is working in, or else one that has a profile. */
  get currentFolder(): Folder | undefined {
    const uri = vscode.window.activeTextEditor?.document.uri;
    return (uri && this.folderOf(uri)) ?? this.folders.find((f) => f.state !== "empty") ?? this.folders[0];
  }

  folderOf(file: vscode.Uri): Folder | undefined {
    const root = vscode.workspace.getWorkspaceFolder(file)?.uri.fsPath;
    return this.folders.find((folder) => vscode.Uri.parse(folder.uri).fsPath === root);
  }

  /** Gives undefined if the server is down or fails to answer. */
  async request<P, R, E>(type: RequestType<P, R, E>, params: RequestParam<P>): Promise<R | undefined> {
    const client = this.run?.client;
    try {
      return client?.isRunning() ? await client.sendRequest(type, params) : undefined;
    } catch (error) {
      this.log.error(`${type.method} failed:`, error);
      return undefined;
    }
  }

  /** Changes a folder's selection and saves it, or shows why the server refused. */
  async select(choice: Choice): Promise<void> {
    try {
      await this.run?.client.sendRequest(selectRequest, choice);
      await this.settings.save(choice);
    } catch (error) {
      void vscode.window.showWarningMessage(withoutLinks(`hotlens: ${(error as Error).message}`));
    }
  }

  /** Has the server ask for its settings again. */
  async reconfigure(): Promise<void> {
    const client = this.run?.client;
    if (client?.isRunning()) {
      await client.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
    }
  }

  refreshAnnotations(): void {
    this.run?.client.refreshAnnotations();
  }

  restart(): Promise<void> {
    this.restarting = this.restarting.then(() => this.stop()).then(() => this.start());
    return this.restarting;
  }

  /** Waits until the server can answer, or has failed to start. */
  async started(): Promise<void> {
    await this.restarting;
    await this.run?.client.start().catch(() => undefined); // start() has reported the failure
  }

  async stop(): Promise<void> {
    const run = this.run;
    this.run = undefined;
    // A server that crashed or hangs cannot shut down in good order.
    await run?.client.dispose().catch((error: unknown) => this.log.debug("Shutdown failed:", error));
    run?.child.kill("SIGKILL");
  }

  private async start(): Promise<void> {
    this.failure = undefined;
    this.update([]);
    let child: ServerProcess;
    try {
      child = await spawnServer(this.extensionPath, await this.credentials.environment());
    } catch (error) {
      void this.fail((error as Error).message);
      return;
    }
    const run = { child, client: new Client(child, this.settings, this.log) };
    this.run = run;
    child.on("exit", (code, signal) =>
      this.lose(run, `stopped unexpectedly (${signal ?? `exit status ${String(code)}`})`),
    );
    run.client.onNotification(didPreview, ({ folders }) => this.update(folders));
    run.client.onNotification(didChangeStatus, ({ folders }) => this.update(folders));
    run.client.onNotification(didReload, ({ folders }) => this.update(folders));
    // Not awaited, so that a program that never answers does not hold up the next restart.
    run.client
      .start()
      .then(() => run.client.sendRequest(statusRequest, {}))
      .then(
        ({ folders }) => this.update(folders),
        () => this.lose(run, "failed to start"),
      );
  }

  private lose(run: Run, reason: string): void {
    if (this.run === run) {
      void this.stop();
      void this.fail(`The hotlens server ${reason}.`);
    }
  }

  private async fail(message: string): Promise<void> {
    this.log.error(message);
    this.failure = message;
    this.update([]);
    const answer = await vscode.window.showErrorMessage(withoutLinks(message), "Restart", "Show Log");
    if (answer === "Restart") {
      await this.restart();
    } else if (answer === "Show Log") {
      this.log.show();
    }
  }

  private update(folders: Folder[]): void {
    this.folders = folders;
    this.changed.fire();
  }
}
