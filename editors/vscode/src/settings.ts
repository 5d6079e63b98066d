// The user's settings, and the choices made through commands. The server holds the choices.
// They are saved in the editor's own storage, so that no file in the workspace changes.
import * as vscode from "vscode";
import { type Choice, filterKeys, type Selection } from "./server/protocol.ts";

const choiceKeys = ["profiles", "metric", "baseline", "cost", ...filterKeys] as const;
/** The server takes their empty defaults to mean unset. */
const emptyByDefault = [...choiceKeys, "binaries", "sourceMap", "revision", "debuginfod", "own", "libraries"];
const choicesPrefix = "choices ";
const switches = ["inlayHints", "diagnostics", "remarkDiagnostics"];

export class Settings implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<"server" | "display">();
  /** Fires with the side that has to act. */
  readonly onDidChange = this.changed.event;

  private readonly takenBack = new vscode.EventEmitter<Choice>();
  /** Fires when the edit of a setting takes back a choice. */
  readonly onDidTakeBack = this.takenBack.event;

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

  async save({ folder, selection }: Choice): Promise<void> {
    const key = choicesPrefix + vscode.Uri.parse(folder).toString();
    await this.storage.update(key, { ...this.storage.get<Selection>(key), ...selection });
  }

  /** What a new server starts with. */
  get savedChoices(): Choice[] {
    return this.storage
      .keys()
      .filter((key) => key.startsWith(choicesPrefix))
      .map((key) => ({ folder: key.slice(choicesPrefix.length), selection: this.storage.get(key, {}) }));
  }

  /** The "hotlens" section for a folder. What the user left unset stays so, for .hotlens.toml to decide. */
  forServer(folder: vscode.Uri | undefined): Record<string, unknown> {
    const configuration = vscode.workspace.getConfiguration("hotlens", folder);
    const section: Record<string, unknown> = { untrusted: !vscode.workspace.isTrusted };
    for (const key of emptyByDefault) {
      section[key] = configuration.get(key);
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

  /** Editing a setting takes back the choice that would hide it. */
  private follow(event: vscode.ConfigurationChangeEvent): void {
    if (!event.affectsConfiguration("hotlens")) {
      return;
    }
    for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
      for (const key of choiceKeys.filter((key) => event.affectsConfiguration(`hotlens.${key}`, uri))) {
        this.takenBack.fire({ folder: uri.toString(), selection: { [key]: null } });
      }
    }
    this.changed.fire("server");
    this.changed.fire("display");
  }
}
