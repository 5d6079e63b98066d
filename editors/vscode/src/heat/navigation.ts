// Moves the cursor between a file's hot lines.
import * as vscode from "vscode";
import type { HeatStore } from "./store.ts";

/** Goes to the nearest hot line in a direction, round the end of the file if need be. */
export function goToHotLine(store: HeatStore, direction: "next" | "previous"): void {
  const editor = vscode.window.activeTextEditor;
  if (!editor) {
    return;
  }
  const lines = store.linesOf(editor.document) ?? [];
  // In a file with no hot line, its warmest will do.
  const warmest = lines.reduce((most, { level }) => Math.max(most, level), 1);
  const hot = lines.filter(({ hot, level }) => hot ?? level === warmest).map(({ line }) => line);
  const here = editor.selection.active.line;
  const line =
    direction === "next"
      ? (hot.find((n) => n > here) ?? hot[0])
      : (hot.findLast((n) => n < here) ?? hot.at(-1));
  if (line === undefined) {
    vscode.window.setStatusBarMessage("No hot lines in this file", 3000);
    return;
  }
  const position = new vscode.Position(line, editor.document.lineAt(line).firstNonWhitespaceCharacterIndex);
  editor.selection = new vscode.Selection(position, position);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}
