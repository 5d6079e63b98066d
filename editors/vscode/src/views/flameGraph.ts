// The flame graph of the current folder, in a panel below the editor.
import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { type Location, RequestType } from "vscode-languageclient/node";
import type { FlameGraph, FlameLine, FromWebview, ToWebview } from "../server/flameGraph.ts";
import type { Server } from "../server/server.ts";
import { withoutIcons } from "../wording.ts";

const viewId = "hotlens.flameGraph";
const graphRequest = new RequestType<{ folder: string }, FlameGraph | null, void>("hotlens/flameGraph");
const locateRequest = new RequestType<{ folder: string; path: string; line: number }, Location | null, void>(
  "hotlens/locate",
);

export function registerFlameGraph(server: Server, extension: vscode.Uri): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.window.registerWebviewViewProvider(
      viewId,
      { resolveWebviewView: (view) => new Panel(view, server).load(vscode.Uri.joinPath(extension, "dist")) },
      { webviewOptions: { retainContextWhenHidden: true } },
    ),
    vscode.commands.registerCommand("hotlens.showFlameGraph", () =>
      vscode.commands.executeCommand(`${viewId}.focus`),
    ),
  );
}

class Panel {
  /** The folder whose graph is shown or on its way. Undefined if that graph is out of date. */
  private requested: { folder: string } | undefined;
  private shownFolder = "";

  constructor(
    private readonly view: vscode.WebviewView,
    private readonly server: Server,
  ) {}

  load(dist: vscode.Uri): void {
    const { webview } = this.view;
    const listeners = vscode.Disposable.from(
      webview.onDidReceiveMessage((message: FromWebview) =>
        "open" in message ? this.open(message.open, message.focus) : this.invalidate(),
      ),
      this.server.onDidChange(() => this.invalidate()),
      this.view.onDidChangeVisibility(() => this.refresh()),
      vscode.window.onDidChangeActiveTextEditor((editor) => editor && this.refresh()),
    );
    this.view.onDidDispose(() => {
      listeners.dispose();
      this.requested = undefined;
    });

    const nonce = randomUUID();
    const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
    webview.options = { enableScripts: true, localResourceRoots: [dist] };
    webview.html = `<!doctype html>
      <html lang="en">
      <meta http-equiv="Content-Security-Policy"
        content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
      <link rel="stylesheet" href="${asset("panel.css")}">
      <body><script nonce="${nonce}" src="${asset("panel.js")}"></script>`;
  }

  private invalidate(): Promise<void> {
    this.requested = undefined;
    return this.refresh();
  }

  /** A hidden panel asks for nothing. */
  private async refresh(): Promise<void> {
    const folder = this.server.currentFolder?.uri ?? "";
    if (!this.view.visible || folder === this.requested?.folder) {
      return;
    }
    const request = (this.requested = { folder });
    const graph = await this.server.request(graphRequest, request);
    if (request === this.requested) {
      this.shownFolder = folder;
      const message = this.server.failure ?? "The flame graph appears here when a profile has been loaded.";
      await this.view.webview.postMessage((graph ? { graph } : { message }) satisfies ToWebview);
    }
  }

  private async open({ path, line, label }: FlameLine, focus: boolean): Promise<void> {
    const location = await this.server.request(locateRequest, { folder: this.shownFolder, path, line });
    if (!location) {
      vscode.window.setStatusBarMessage(withoutIcons(`${label} is gone, or is not on this machine`), 5000);
      return;
    }
    const { start } = location.range;
    await vscode.window.showTextDocument(vscode.Uri.parse(location.uri), {
      selection: new vscode.Range(start.line, start.character, start.line, start.character),
      preserveFocus: !focus,
    });
  }
}
