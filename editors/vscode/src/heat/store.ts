// Holds the counts of the documents on screen, and fetches them again after edits and loads.
import * as vscode from "vscode";
import { type FileHeat, heatRequest, type LineHeat } from "../server/protocol.ts";
import type { Server } from "../server/server.ts";

const typingPauseMs = 60;

export class HeatStore implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.TextDocument>();
  readonly onDidChange = this.changed.event;

  private readonly heats = new WeakMap<vscode.TextDocument, FileHeat>();
  private readonly latestRequests = new WeakMap<vscode.TextDocument, unknown>();
  private readonly listeners: vscode.Disposable[];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {
    this.listeners = [
      server.onDidChange(() => this.fetchVisible()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.fetchVisible()),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0 && document.uri.scheme === "file") {
          clearTimeout(this.timer);
          this.timer = setTimeout(() => this.fetchVisible(), typingPauseMs);
        }
      }),
    ];
  }

  /** The document's lines, or undefined while none are known that fit its text. */
  linesOf(document: vscode.TextDocument): readonly LineHeat[] | undefined {
    const heat = this.heats.get(document);
    return heat?.version === document.version ? heat.lines : undefined;
  }

  hasCounts(document: vscode.TextDocument): boolean {
    return Boolean(this.heats.get(document)?.lines.length);
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private fetchVisible(): void {
    for (const document of new Set(vscode.window.visibleTextEditors.map((editor) => editor.document))) {
      if (document.uri.scheme === "file") {
        void this.fetch(document);
      }
    }
  }

  private async fetch(document: vscode.TextDocument): Promise<void> {
    const { version } = document;
    const request = this.server.request(heatRequest, {
      textDocument: { uri: document.uri.toString() },
      cost: "selected",
    });
    this.latestRequests.set(document, request);
    const heat = await request;
    if (this.latestRequests.get(document) === request) {
      this.heats.set(document, heat ?? { version, lines: [] });
      this.changed.fire(document);
    }
  }
}
