// The Hotspots views: functions and lines, ranked by cost or by change.
import * as vscode from "vscode";
import { setContext } from "../context.ts";
import { type Hotspots, hotspotsRequest } from "../server/protocol.ts";
import type { Server } from "../server/server.ts";
import { functionItem, Item, lineItems, notOwnItems, type Order, withChildren } from "./items.ts";

const limit = 100;
const typingPauseMs = 300;

export class HotspotViews implements vscode.Disposable {
  private readonly functions = new Tree("hotlens.functions");
  private readonly lines = new Tree("hotlens.lines");
  private readonly cold = new Tree("hotlens.cold");
  private readonly listeners: vscode.Disposable[];
  private comparingOrder: Order = "change";
  private latestRequest: unknown;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {
    const trees = [this.functions, this.lines, this.cold];
    this.listeners = [
      ...trees.map(({ view }) => view.onDidChangeVisibility(({ visible }) => visible && this.refresh())),
      server.onDidChange(() => this.refresh()),
      // An edit moves the lines that the rows lead to.
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.scheme === "file" && trees.some(({ view }) => view.visible)) {
          clearTimeout(this.timer);
          this.timer = setTimeout(() => void this.refresh(), typingPauseMs);
        }
      }),
    ];
  }

  rankBy(order: Order): Promise<void> {
    this.comparingOrder = order;
    return this.refresh();
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(this.functions, this.lines, this.cold, ...this.listeners).dispose();
  }

  private async refresh(): Promise<void> {
    const comparing = this.server.folders.some((folder) => folder.baseline?.length);
    const order = comparing ? this.comparingOrder : "cost";
    const byChange = order === "change";
    const folders = this.server.folders.filter(({ profiles }) => profiles.length > 0);
    const request = Promise.all(
      folders.map(({ uri }) =>
        this.server.request(hotspotsRequest, { folder: uri, cost: "selected", limit, byChange }),
      ),
    );
    this.latestRequest = request;
    const answers = await request;
    if (this.latestRequest !== request) {
      return;
    }
    // Shares of different profiles do not add up, so each project has rows of its own.
    const byProject = (rowsOf: (hotspots: Hotspots) => Item[]) =>
      folders.flatMap(({ project: name, summary }, i) => {
        const rows = answers[i] ? rowsOf(answers[i]) : [];
        if (folders.length === 1 || rows.length === 0) {
          return rows;
        }
        const project = withChildren(new Item(name), rows, true);
        project.description = summary?.view;
        project.iconPath = new vscode.ThemeIcon("root-folder");
        return project;
      });
    const lines = byProject(({ lines, notOwn = [] }) => [...lineItems(lines, order), ...notOwnItems(notOwn)]);
    const cold = byProject(({ cold, unoptimized = [] }) => [
      ...cold.map((hot) => functionItem({ ...hot, origin: "in a cold fragment" }, "cost", false)),
      ...unoptimized.map((hot) => functionItem({ ...hot, origin: "left unoptimized" }, "cost", false)),
    ]);
    const description = [byChange && "by change", folders.length === 1 && folders[0]?.summary?.view]
      .filter(Boolean)
      .join(" · ");
    this.functions.show(
      byProject(({ functions }) => functions.map((hot, rank) => functionItem(hot, order, rank === 0))),
      description,
    );
    this.lines.show(lines, description);
    this.cold.show(cold, "");
    const filtered = folders.some(({ summary }) => summary?.filter);
    setContext({ comparing, byChange, filtered, hasLines: lines.length > 0, hasCold: cold.length > 0 });
  }
}

class Tree implements vscode.TreeDataProvider<Item>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;

  readonly view: vscode.TreeView<Item>;
  private items: Item[] = [];

  constructor(id: string) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this });
  }

  show(items: Item[], description: string): void {
    this.view.description = description;
    // Redrawing the same rows would flash the progress bar, and void a click that is on its way.
    if (JSON.stringify(items) !== JSON.stringify(this.items)) {
      this.items = items;
      this.changed.fire();
    }
  }

  getTreeItem(item: Item): Item {
    return item;
  }

  getChildren(parent?: Item): Item[] {
    return parent?.children ?? this.items;
  }

  dispose(): void {
    this.view.dispose();
  }
}
