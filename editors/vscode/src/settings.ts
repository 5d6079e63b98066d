// The user's settings, and the choices made through commands. Choices are kept
// in the editor's own storage, so that no file in the workspace changes.
import * as vscode from "vscode";

/** What a command has chosen for a folder. A choice wins over the setting of the same name. */
export interface Choices {
  profiles?: string[];
  metric?: string;
  baseline?: string;
}

const choiceKeys = ["profiles", "metric", "baseline"] as const;
/** The server takes their empty defaults to mean unset. */
const emptyByDefault = [...choiceKeys, "binaries", "sourceMap", "debuginfod"];
const switches = ["inlayHints", "diagnostics"];

export class Settings implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<"server" | "display">();
  /** Fires with the side that has to act. */
  readonly onDidChange = this.changed.event;

  private readonly listener = vscode.workspace.onDidChangeConfiguration((event) => this.follow(event));

  constructor(private readonly storage: vscode.Memento) {}

  /** Whether counts, tints and lenses are drawn. */
  get shown(): boolean {
    return this.storage.get("shown", true);
  }

  async show(shown: boolean): Promise<void> {
    await this.storage.update("shown", shown);
    this.changed.fire("display");
  }

  usesInlayHints(file: vscode.Uri): boolean {
    return vscode.workspace.getConfiguration("hotlens", file).get("inlayHints", false);
  }

  /** A choice of undefined gives way to the setting again. */
  async choose(folder: vscode.Uri, choices: Choices): Promise<void> {
    await this.store(folder, choices);
    this.changed.fire("server");
  }

  /** The "hotlens" section for a folder. What the user left unset stays so, for .hotlens.toml to decide. */
  forServer(folder: vscode.Uri | undefined): Record<string, unknown> {
    const configuration = vscode.workspace.getConfiguration("hotlens", folder);
    const choices = folder ? this.choices(folder) : {};
    const section: Record<string, unknown> = {};
    for (const key of emptyByDefault) {
      section[key] = choices[key as keyof Choices] ?? configuration.get(key);
    }
    for (const key of switches) {
      const values = configuration.inspect(key);
      section[key] = values?.workspaceFolderValue ?? values?.workspaceValue ?? values?.globalValue;
    }
    return section;
  }

  dispose(): void {
    this.listener.dispose();
  }

  private choices(folder: vscode.Uri): Choices {
    return this.storage.get(`choices ${folder.toString()}`, {});
  }

  private store(folder: vscode.Uri, choices: Choices): Thenable<void> {
    return this.storage.update(`choices ${folder.toString()}`, { ...this.choices(folder), ...choices });
  }

  /** Editing a setting takes back the choice that would hide it. */
  private async follow(event: vscode.ConfigurationChangeEvent): Promise<void> {
    if (!event.affectsConfiguration("hotlens")) {
      return;
    }
    for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
      for (const key of choiceKeys.filter((key) => event.affectsConfiguration(`hotlens.${key}`, uri))) {
        await this.store(uri, { [key]: undefined });
      }
    }
    this.changed.fire("server");
    this.changed.fire("display");
  }
}
