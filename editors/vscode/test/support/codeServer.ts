// Runs code-server on the loopback interface, with the packaged extension installed.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { environment, eventually } from "./basics.ts";

const quiet = {
  "chat.disableAIFeatures": true,
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.enabled": false,
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "workbench.colorTheme": "Dark Modern",
  "workbench.editor.enablePreview": false,
  "workbench.enableExperiments": false,
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export type Settings = Record<string, unknown>;

export class CodeServer {
  /** A scratch folder, removed when the server stops. */
  readonly home = fs.mkdtempSync(path.join(tmpdir(), "hotlens-vscode-"));
  private child: ChildProcess | undefined;

  /** Gives the address that it listens on. */
  async start(settings: Settings): Promise<string> {
    this.configure({ ...quiet, ...settings }, "User");
    this.configure({}, "Machine");
    const command = [
      environment("CODE_SERVER"),
      `--user-data-dir=${this.home}/data`,
      `--extensions-dir=${environment("HOTLENS_EXTENSIONS")}`,
    ];
    const env = {
      ...process.env,
      HOME: this.home,
      XDG_CONFIG_HOME: this.home,
      XDG_DATA_HOME: this.home,
      EXTENSIONS_GALLERY: "{}",
    };
    const off = ["telemetry", "update-check", "proxy", "getting-started-override"].map(
      (name) => `--disable-${name}`,
    );
    // In a process group of its own, as language servers outlive it.
    const child = spawn(process.execPath, [...command, "--bind-addr=127.0.0.1:0", "--auth=none", ...off], {
      env,
      detached: true,
    });
    this.child = child;
    process.on("exit", () => this.kill());
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
      process.on(signal, () => process.exit(1));
    }
    let log = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (data: Buffer) => (log += data.toString()));
    }
    return eventually(() => {
      const address = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(log)?.[1];
      if (!address) {
        throw new Error(`code-server has not started:\n${log}`);
      }
      return address;
    });
  }

  /** Replaces the user's settings, or those of the machine that the extension runs on. */
  configure(settings: Settings, scope: "User" | "Machine"): void {
    const folder = path.join(this.home, "data", scope);
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, "settings.json"), JSON.stringify(settings));
  }

  /** What the extension host and the extension have logged. */
  logs(): string {
    const folder = path.join(this.home, "data", "logs");
    return fs
      .readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => /(remoteagent|remoteexthost|hotlens)\.log$/.test(name))
      .map((name) => `== ${name}\n${fs.readFileSync(path.join(folder, name), "utf8")}`)
      .join("");
  }

  /** The process IDs of the hotlens servers that it has started. */
  languageServers(): number[] {
    const rows = execFileSync("ps", ["-o", "pid=,comm=", "--sid", String(this.child?.pid)], {
      encoding: "utf8",
    });
    return [...rows.matchAll(/(\d+) hotlens$/gm)].map(([, pid]) => Number(pid));
  }

  async stop(): Promise<void> {
    const exited = this.child?.exitCode === null && once(this.child, "exit");
    this.kill();
    await exited;
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
  }

  private kill(): void {
    if (this.child?.pid && this.child.exitCode === null) {
      process.kill(-this.child.pid, "SIGKILL");
    }
    this.child = undefined;
  }
}
