// The status bar item, and the menu behind it.
import * as vscode from "vscode";
import { setContext } from "../context.ts";
import type { Folder } from "../server/protocol.ts";
import type { Server } from "../server/server.ts";
import { withoutIcons } from "../wording.ts";

const menu = [
  { label: "$(record) Profile Program...", command: "hotlens.record" },
  { label: "$(debug-rerun) Profile Again", command: "hotlens.recordAgain" },
  { label: "$(folder-opened) Select Profile...", command: "hotlens.pickProfile" },
  { label: "$(plug) Connect to a Profile Server...", command: "hotlens.connect" },
  { label: "$(dashboard) Select Metric...", command: "hotlens.pickMetric" },
  { label: "$(pie-chart) Select Cost...", command: "hotlens.pickCost" },
  { label: "$(filter) Filter...", command: "hotlens.filter" },
  { label: "$(git-compare) Compare with Baseline...", command: "hotlens.pickBaseline" },
  { label: "$(list-ordered) Show Hotspots", command: "hotlens.functions.focus" },
  { label: "$(graph) Show Flame Graph", command: "hotlens.showFlameGraph" },
  { label: "$(flame) Toggle Counts", command: "hotlens.toggle" },
  { label: "$(refresh) Reload Profile", command: "hotlens.reload" },
  { label: "$(pulse) Show Doctor's Report", command: "hotlens.doctor" },
];

const filters = [
  { label: "Thread...", command: "hotlens.pickThread" },
  { label: "Process...", command: "hotlens.pickProcess" },
  { label: "Label...", command: "hotlens.pickLabel" },
  { label: "Time...", command: "hotlens.pickTime" },
  { label: "Focus on a Function or Line...", command: "hotlens.pickFocus" },
  { label: "$(clear-all) Clear Filters", command: "hotlens.clearFilters" },
];

export function registerStatusBar(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "hotlens";
  return vscode.Disposable.from(
    item,
    server.onDidChange(() => update(item, server)),
    vscode.window.onDidChangeActiveTextEditor(() => update(item, server)),
    vscode.commands.registerCommand("hotlens.showMenu", () => showMenu(menu)),
    vscode.commands.registerCommand("hotlens.filter", () => showMenu(filters)),
  );
}

function update(item: vscode.StatusBarItem, server: Server): void {
  const folder = server.currentFolder;
  const noFolder = vscode.workspace.workspaceFolders ? "loading" : "empty";
  setContext({ state: server.failure ? "stopped" : (folder?.state ?? noFolder) });
  setContext({ hasBaseline: server.folders.some(({ comparing }) => comparing) });
  const summary = server.failure
    ? { text: "$(debug-restart) Restart hotlens", tooltip: server.failure, needsAttention: true }
    : folder && summarize(folder);
  if (!summary) {
    item.hide();
    return;
  }
  item.text = summary.text;
  item.tooltip = summary.tooltip;
  item.command = server.failure ? "hotlens.restart" : "hotlens.showMenu";
  item.backgroundColor = summary.needsAttention
    ? new vscode.ThemeColor("statusBarItem.warningBackground")
    : undefined;
  item.show();
}

function summarize({ state, summary }: Folder) {
  if (!summary) {
    return undefined;
  }
  const icon = state === "loading" ? "$(loading~spin)" : "$(flame)";
  const title = summary.title && `${icon} ${withoutIcons(summary.title)} `;
  const verdict = summary.warning
    ? `$(warning) ${withoutIcons(summary.warning)}`
    : state === "ready"
      ? "$(check)"
      : "";
  const filter = summary.filter ? `$(filter-filled) ${withoutIcons(summary.filter)} ` : "";
  return {
    text: title + filter + verdict,
    tooltip: summary.tooltip,
    needsAttention: Boolean(summary.warning),
  };
}

async function showMenu(entries: typeof menu): Promise<void> {
  const picked = await vscode.window.showQuickPick(entries, { title: "hotlens" });
  if (picked) {
    await vscode.commands.executeCommand(picked.command);
  }
}
