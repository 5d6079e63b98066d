// The rows of the Hotspots views. Labels and tooltips are plain strings, never Markdown.
import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";
import { color } from "../heat/styles.ts";
import type { HotFunction, HotLine, Hotspot, Hotspots } from "../server/protocol.ts";
import { fileName } from "../wording.ts";

export class Item extends vscode.TreeItem {
  children: Item[] = [];
}

export type Order = "cost" | "change";

interface Subject {
  name: string;
  description: string;
  icon: string;
}

export function functionItem(hot: HotFunction, order: Order, expanded: boolean): Item {
  const item = itemOf(hot, order, {
    name: hot.shortName,
    description: hot.origin,
    icon: "symbol-function",
  });
  // Its lines are those that cost something now, so they would lack the one that a change removed.
  const lines = order === "change" ? [] : lineItems(hot.lines, order);
  return withChildren(item, lines, expanded);
}

export function lineItems(lines: HotLine[], order: Order): Item[] {
  const paths = lines.map(({ path }) => path);
  return lines.map((hot) =>
    itemOf(hot, order, {
      name: `${fileName(hot.path, paths)}:${hot.line + 1}`,
      description: hot.location ? (hot.text ?? "") : "no source",
      icon: "flame",
    }),
  );
}

/** The cost that is on none of the user's lines, and what it is. */
export function notOwnItems([whole, ...parts]: NonNullable<Hotspots["notOwn"]>): Item[] {
  const row = (hot: Hotspot & { name: string }) =>
    itemOf(hot, "cost", { name: hot.name, description: "", icon: "library" });
  return whole ? [withChildren(row(whole), parts.map(row), false)] : [];
}

export function withChildren(item: Item, children: Item[], expanded: boolean): Item {
  if (children.length > 0) {
    item.children = children;
    item.collapsibleState = vscode.TreeItemCollapsibleState[expanded ? "Expanded" : "Collapsed"];
  }
  return item;
}

export function goToSource({ uri, range: { start } }: Location): vscode.Command {
  const selection = new vscode.Range(start.line, start.character, start.line, start.character);
  return { title: "Go to Source", command: "vscode.open", arguments: [vscode.Uri.parse(uri), { selection }] };
}

/** Puts the figure that ranks it first, where a narrow view cannot cut it off. */
function itemOf(hot: Hotspot, order: Order, about: Subject): Item {
  const change = hot.change?.trend === "same" ? undefined : hot.change;
  // Before a change's sign, the mark of a stale count would be hard to read.
  const [figure, aside] =
    order === "change" && hot.change
      ? [hot.change.label, hot.stale ? "stale" : undefined]
      : [hot.display, change?.label];
  const item = new Item(`${figure}\u2002${about.name}`);
  item.description = aside ? `${aside} · ${about.description}` : about.description;
  item.iconPath = iconOf(hot, about.icon);
  item.tooltip = hot.tooltip;
  item.command = hot.location && goToSource(hot.location);
  return item;
}

function iconOf({ stale, change, hot }: Hotspot, usual: string): vscode.ThemeIcon {
  if (stale) {
    return new vscode.ThemeIcon("history", color("unsureForeground"));
  }
  if (change && change.trend !== "same") {
    return new vscode.ThemeIcon(
      change.trend === "better" ? "arrow-down" : "arrow-up",
      color(`${change.trend}Foreground`),
    );
  }
  return new vscode.ThemeIcon(usual, color(!change && hot ? "hotForeground" : "unsureForeground"));
}
