// Draws counts and tints as decorations, which other servers' inlay hints cannot crowd out.
import * as vscode from "vscode";
import type { LineHeat } from "../server/protocol.ts";
import type { Settings } from "../settings.ts";
import type { HeatStore } from "./store.ts";
import { changeStyle, countStyle, Styles } from "./styles.ts";

// Each distinct label costs the editor a style rule, so labels are drawn only near
// the viewport. The blank column is cheap, and reaches far enough that code does
// not shift sideways in a scroll.
const labelReach = 150;
const columnReach = 15_000;

/** Lines from start up to end. */
interface Span {
  start: number;
  end: number;
}

export class Painter implements vscode.Disposable {
  private readonly styles = new Styles();
  private readonly labelled = new WeakMap<vscode.TextEditor, Span>();
  private readonly columns = new WeakMap<vscode.TextEditor, Span>();
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly store: HeatStore,
    private readonly settings: Settings,
  ) {
    this.listeners = [
      store.onDidChange((document) => editorsOf(document).forEach((editor) => this.paint(editor))),
      settings.onDidChange(() => vscode.window.visibleTextEditors.forEach((editor) => this.paint(editor))),
      // A file that comes back to the front has its column before its counts, so that its code stays put.
      vscode.window.onDidChangeVisibleTextEditors((editors) =>
        editors.forEach((editor) => this.placeColumn(editor)),
      ),
      vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => this.followScroll(textEditor)),
      vscode.workspace.onDidChangeTextDocument((event) => this.followEdit(event)),
    ];
  }

  dispose(): void {
    vscode.Disposable.from(this.styles, ...this.listeners).dispose();
  }

  private linesOf(editor: vscode.TextEditor): readonly LineHeat[] | undefined {
    return this.settings.shown ? this.store.linesOf(editor.document) : [];
  }

  private hasColumn({ document }: vscode.TextEditor): boolean {
    return (
      this.settings.shown && this.store.hasCounts(document) && !this.settings.usesInlayHints(document.uri)
    );
  }

  private paint(editor: vscode.TextEditor): void {
    const lines = this.linesOf(editor);
    if (!lines) {
      return; // The decorations move with the text until the server has caught up.
    }
    for (const tint of this.styles.tints) {
      const tinted = lines.filter((line) => this.styles.tintOf(line) === tint);
      editor.setDecorations(
        tint,
        tinted.map(({ line }) => startOf(line)),
      );
    }
    this.placeColumn(editor);
    this.paintLabels(editor, lines);
  }

  private placeColumn(editor: vscode.TextEditor): void {
    if (this.hasColumn(editor) !== this.columns.has(editor)) {
      this.paintColumn(editor);
    }
  }

  private paintColumn(editor: vscode.TextEditor): void {
    if (!this.hasColumn(editor)) {
      this.columns.delete(editor);
      editor.setDecorations(this.styles.column, []);
      return;
    }
    const span = around(editor, columnReach);
    this.columns.set(editor, span);
    editor.setDecorations(
      this.styles.column,
      Array.from({ length: span.end - span.start }, (_, i) => startOf(span.start + i)),
    );
  }

  private paintLabels(editor: vscode.TextEditor, lines: readonly LineHeat[]): void {
    const span = around(editor, labelReach);
    this.labelled.set(editor, span);
    const near = this.hasColumn(editor)
      ? lines.filter(({ line }) => span.start <= line && line < span.end)
      : [];
    editor.setDecorations(
      this.styles.count,
      near.map((heat) => ({ range: startOf(heat.line), renderOptions: { after: countStyle(heat) } })),
    );
    editor.setDecorations(
      this.styles.change,
      near.flatMap(({ line, change }) => {
        if (!change || change.trend === "same") {
          return [];
        }
        const { end } = editor.document.lineAt(line).range;
        return { range: new vscode.Range(end, end), renderOptions: { after: changeStyle(change) } };
      }),
    );
  }

  private followScroll(editor: vscode.TextEditor): void {
    const needed = around(editor, labelReach / 3);
    const isShort = (span?: Span) => span && (needed.start < span.start || span.end < needed.end);
    if (isShort(this.columns.get(editor))) {
      this.paintColumn(editor);
    }
    const lines = this.linesOf(editor);
    if (lines?.length && isShort(this.labelled.get(editor))) {
      this.paintLabels(editor, lines);
    }
  }

  /** New lines get their part of the column at once, without waiting for the server. */
  private followEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const movesLineStart = ({ range, text }: vscode.TextDocumentContentChangeEvent) =>
      !range.isSingleLine || text.includes("\n") || (range.start.character === 0 && !range.isEmpty);
    if (this.store.hasCounts(document) && contentChanges.some(movesLineStart)) {
      editorsOf(document).forEach((editor) => this.paintColumn(editor));
    }
  }
}

function editorsOf(document: vscode.TextDocument): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter((editor) => editor.document === document);
}

function around({ visibleRanges, document }: vscode.TextEditor, reach: number): Span {
  const first = visibleRanges[0]?.start.line ?? 0;
  const last = visibleRanges.at(-1)?.end.line ?? 0;
  return { start: Math.max(first - reach, 0), end: Math.min(last + reach, document.lineCount) };
}

function startOf(line: number): vscode.Range {
  return new vscode.Range(line, 0, line, 0);
}
