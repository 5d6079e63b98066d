// The Calls view: who calls the function at the cursor, and what it calls, as the profile saw it.
// VS Code's own call hierarchy asks one server only, and that has to stay the language's.
import * as vscode from "vscode";
import {
  CallHierarchyIncomingCallsRequest,
  type CallHierarchyItem,
  CallHierarchyOutgoingCallsRequest,
  CallHierarchyPrepareRequest,
  type Range,
} from "vscode-languageclient/node";
import { setContext } from "../context.ts";
import type { Server } from "../server/server.ts";
import { goToSource } from "./items.ts";

type Direction = "callers" | "callees";

class Call extends vscode.TreeItem {
  constructor(
    readonly subject: CallHierarchyItem,
    uri: string,
    range: Range,
    icon: string,
  ) {
    super(subject.name, vscode.TreeItemCollapsibleState.Collapsed);
    this.description = subject.detail;
    this.iconPath = new vscode.ThemeIcon(icon);
    this.command = goToSource({ uri, range });
  }
}

export class CallsView implements vscode.TreeDataProvider<Call>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;

  private readonly view = vscode.window.createTreeView("hotlens.calls", { treeDataProvider: this });
  private readonly listener: vscode.Disposable;
  private direction: Direction = "callers";
  private origin: { textDocument: { uri: string }; position: vscode.Position } | undefined;

  constructor(private readonly server: Server) {
    this.listener = server.onDidChange(() => this.changed.fire());
  }

  async show(direction: Direction): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) {
      return;
    }
    this.origin = {
      textDocument: { uri: editor.document.uri.toString() },
      position: editor.selection.active,
    };
    this.direction = direction;
    this.view.title = direction === "callers" ? "Callers" : "Callees";
    setContext({ hasCalls: true });
    this.changed.fire();
    await vscode.commands.executeCommand("hotlens.calls.focus");
  }

  getTreeItem(call: Call): Call {
    return call;
  }

  getChildren(parent?: Call): Promise<Call[]> {
    if (!parent) {
      return this.roots();
    }
    return this.direction === "callers" ? this.callers(parent.subject) : this.callees(parent.subject);
  }

  dispose(): void {
    vscode.Disposable.from(this.view, this.listener).dispose();
  }

  private async roots(): Promise<Call[]> {
    const items = this.origin && (await this.server.request(CallHierarchyPrepareRequest.type, this.origin));
    return (items ?? []).map((item) => {
      const root = new Call(item, item.uri, item.range, "symbol-function");
      root.collapsibleState = vscode.TreeItemCollapsibleState.Expanded;
      return root;
    });
  }

  private async callers(item: CallHierarchyItem): Promise<Call[]> {
    const calls = await this.server.request(CallHierarchyIncomingCallsRequest.type, { item });
    return (calls ?? []).map(
      ({ from, fromRanges }) => new Call(from, from.uri, fromRanges[0] ?? from.range, "call-incoming"),
    );
  }

  private async callees(item: CallHierarchyItem): Promise<Call[]> {
    const calls = await this.server.request(CallHierarchyOutgoingCallsRequest.type, { item });
    return (calls ?? []).map(({ to }) => new Call(to, to.uri, to.range, "call-outgoing"));
  }
}
