// The rows of the Hotspots views. Labels and tooltips are plain strings, never Markdown.
import * as vscode from "vscode";
import { color } from "../heat/styles.ts";
import type { HotFunction, HotLine, Hotspot } from "../server/protocol.ts";
import { baseName, percent } from "../wording.ts";

export class Item extends vscode.TreeItem {
  children: Item[] = [];
}

export function functionItem(hot: HotFunction, rank: number): Item {
  const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
  const item = new Item(hot.name, hot.lines.length === 0 ? None : rank === 0 ? Expanded : Collapsed);
  const where = hot.location ? baseName(vscode.Uri.parse(hot.location.uri).path) : "no source";
  const entries = hot.entries === undefined ? [] : [`Entries: ${hot.entries.toLocaleString("en")}`];
  item.children = hot.lines.map(lineItem);
  return describe(item, hot, { icon: "symbol-function", where, details: [hot.name, ...entries] });
}

export function lineItem(hot: HotLine): Item {
  const place = `${baseName(hot.path)}:${hot.line + 1}`;
  const item = new Item(hot.text ?? place);
  const where = hot.location ? place : "no source";
  return describe(item, hot, { icon: "flame", where, details: [`${hot.path}:${hot.line + 1}`] });
}

/** Puts the figure first, where a narrow view cannot cut it off. */
function describe(item: Item, hot: Hotspot, about: { icon: string; where: string; details: string[] }): Item {
  const change = hot.change?.trend === "same" ? undefined : hot.change;
  const figure = (hot.stale ? "~" : "") + (change?.label ?? percent(hot.share));
  item.label = `${figure}\u2002${item.label as string}`;
  item.description = about.where;
  item.iconPath = iconOf(hot, about.icon);
  item.tooltip = [
    ...about.details,
    `${hot.label}, ${percent(hot.share)} of the total`,
    ...(change ? [`${change.label}: ${change.trend} than the baseline`] : []),
    ...(hot.stale ? ["Stale: the code has changed since it was profiled"] : []),
  ].join("\n");
  if (hot.location) {
    const { line, character } = hot.location.range.start;
    const selection = new vscode.Range(line, character, line, character);
    item.command = {
      title: "Go to Source",
      command: "vscode.open",
      arguments: [vscode.Uri.parse(hot.location.uri), { selection }],
    };
  }
  return item;
}

const hotShare = 0.01;

function iconOf({ stale, change, share }: Hotspot, usual: string): vscode.ThemeIcon {
  if (stale) {
    return new vscode.ThemeIcon("history", color("unsureForeground"));
  }
  if (change && change.trend !== "same") {
    return new vscode.ThemeIcon(
      change.trend === "better" ? "arrow-down" : "arrow-up",
      color(`${change.trend}Foreground`),
    );
  }
  return new vscode.ThemeIcon(
    usual,
    color(!change && share >= hotShare ? "hotForeground" : "unsureForeground"),
  );
}
