// How a line's heat looks.
import * as vscode from "vscode";
import type { Change, LineHeat } from "../server/protocol.ts";

export const color = (name: string) => new vscode.ThemeColor(`hotlens.${name}`);

// In characters.
const cellWidth = 7;
const gap = 1;

/** Decoration types, which all editors share. */
export class Styles implements vscode.Disposable {
  /** Makes room for the counts. It is opaque, to hide the indentation guides that cross it on blank lines. */
  readonly column = atLineStart({
    before: {
      contentText: "\u00a0",
      width: `${cellWidth}ch`,
      height: "100%",
      margin: `0 ${gap}ch 0 0`,
      backgroundColor: new vscode.ThemeColor("editor.background"),
    },
  });

  /** Lies over the column, taking no room of its own. At one position, "after" always follows "before". */
  readonly count = atLineStart({
    after: { width: `${cellWidth}ch`, height: "100%", margin: `0 ${gap}ch 0 -${cellWidth + gap}ch` },
  });

  readonly change = vscode.window.createTextEditorDecorationType({ after: { margin: "0 0 0 3ch" } });

  readonly levels = [1, 2, 3, 4, 5].map((level) =>
    tint(`heat${level}.lineBackground`, `heat${level}.countBackground`),
  );
  private readonly trends = {
    better: tint("betterBackground", "betterForeground"),
    worse: tint("worseBackground", "worseForeground"),
  };
  readonly tints = [...this.levels, ...Object.values(this.trends)];

  /** With a baseline, a line's colour is that of its change; its count still shows its heat. */
  tintOf({ state, level, change }: LineHeat): vscode.TextEditorDecorationType | undefined {
    if (state === "stale") {
      return undefined;
    }
    if (change) {
      return change.trend === "same" ? undefined : this.trends[change.trend];
    }
    return this.levels[level - 1];
  }

  dispose(): void {
    vscode.Disposable.from(this.column, this.count, this.change, ...this.tints).dispose();
  }
}

function atLineStart(options: vscode.DecorationRenderOptions): vscode.TextEditorDecorationType {
  // Text typed at the start of a line goes to the right of the column.
  return vscode.window.createTextEditorDecorationType({
    ...options,
    rangeBehavior: vscode.DecorationRangeBehavior.OpenClosed,
  });
}

function tint(background: string, mark: string): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: color(background),
    // A theme's grey inlay hints cannot be read on a tint, and the API has no colour for them. So this sets
    // the variable that they take theirs from, for this line only. The empty decoration itself has no effect.
    textDecoration: "; --vscode-editorInlayHint-foreground: var(--vscode-hotlens-hotCountForeground)",
    overviewRulerColor: color(mark),
    overviewRulerLane: vscode.OverviewRulerLane.Center,
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
}

/** Each state differs from the others in more than colour. */
export function countStyle(line: LineHeat): vscode.ThemableDecorationAttachmentRenderOptions {
  const contentText = line.display.padStart(cellWidth - 1, "\u00a0");
  switch (line.state) {
    case "zero":
      return { contentText, color: color("neverRanForeground") };
    case "unknown":
      return { contentText, color: color("unsureForeground") };
    case "stale":
      return { contentText, color: color("unsureForeground"), fontStyle: "italic" };
    case "shared":
    case "counted":
      return { contentText, ...heatStyle(line) };
  }
}

function heatStyle({ level, derived }: LineHeat): vscode.ThemableDecorationAttachmentRenderOptions {
  if (level === 0) {
    return { color: color("countForeground"), fontStyle: derived ? "italic" : "normal" };
  }
  return {
    color: color("hotCountForeground"),
    backgroundColor: color(`heat${level}.countBackground`),
    fontWeight: level >= 4 ? "bold" : "normal",
  };
}

export function changeStyle({ trend, label }: Change): vscode.ThemableDecorationAttachmentRenderOptions {
  return { contentText: label, color: color(`${trend}Foreground`) };
}
