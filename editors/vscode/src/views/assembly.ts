// A function's instructions, as a read-only document beside its source. The cursor is linked both ways.
import * as vscode from "vscode";
import { RequestType } from "vscode-languageclient/node";
import { color, Styles } from "../heat/styles.ts";
import type { Options } from "../server/protocol.ts";
import type { Server } from "../server/server.ts";
import { withoutIcons, withoutLinks } from "../wording.ts";

interface Row {
  text: string;
  note?: string;
  heading?: boolean;
  level?: number;
  share?: number;
  sources?: { file: number; line: number }[];
}

interface Listing {
  choices?: Options;
  problem?: string;
  function?: string;
  title?: string;
  rows: Row[];
  files: string[];
  start: number;
}

/** A document's URI holds this as its query, so that it outlives the window. */
interface Subject {
  textDocument: { uri: string };
  function?: string;
}

const assemblyRequest = new RequestType<Subject & { line?: number; syntax: string }, Listing, void>(
  "hotlens/assembly",
);
/** Of the documents, and their language. */
const scheme = "hotlens-assembly";
const typingPauseMs = 250;

export class AssemblyView implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  /** By the URI of the document. */
  private readonly listings = new Map<string, Listing>();
  private readonly latestRequests = new Map<string, unknown>();
  private readonly styles = new Styles();
  private readonly notes = vscode.window.createTextEditorDecorationType({ color: color("countForeground") });
  private readonly headings = vscode.window.createTextEditorDecorationType({ fontWeight: "bold" });
  private readonly linkedRows = linkStyle("0 0 0 3px");
  /** The column of counts would hide a border on the left. */
  private readonly linkedSource = linkStyle("1px 0");
  private readonly listeners: vscode.Disposable[];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {
    this.listeners = [
      vscode.commands.registerCommand("hotlens.showAssembly", (uri: unknown, line: unknown) =>
        // A lens names its line. A menu passes other things.
        typeof uri === "string" && typeof line === "number" ? this.show(uri, line) : this.showAtCursor(),
      ),
      vscode.workspace.registerTextDocumentContentProvider(scheme, {
        onDidChange: this.changed.event,
        provideTextDocumentContent: (uri) => textOf(this.listings.get(uri.toString())),
      }),
      vscode.commands.registerCommand("hotlens.goToInstructionSource", () => this.goToSource()),
      server.onDidChange(() => this.refresh()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.refresh()),
      vscode.workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration("hotlens.assemblySyntax") && this.refresh(),
      ),
      vscode.workspace.onDidChangeTextDocument((event) => this.followEdit(event)),
      vscode.window.onDidChangeTextEditorSelection(
        ({ textEditor }) => textEditor === vscode.window.activeTextEditor && this.link(true),
      ),
      vscode.window.onDidChangeActiveTextEditor(() => this.link(false)),
      vscode.window.tabGroups.onDidChangeTabs(() => this.forgetClosed()),
    ];
  }

  dispose(): void {
    clearTimeout(this.timer);
    const styles = [this.styles, this.notes, this.headings, this.linkedRows, this.linkedSource];
    vscode.Disposable.from(...styles, ...this.listeners).dispose();
  }

  private ask(subject: Subject, line?: number): Promise<Listing | undefined> {
    const syntax = vscode.workspace.getConfiguration("hotlens").get("assemblySyntax", "intel");
    return this.server.request(assemblyRequest, { ...subject, line, syntax });
  }

  private async showAtCursor(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (editor) {
      await this.show(editor.document.uri.toString(), editor.selection.active.line);
    }
  }

  private async show(source: string, line: number, chosen?: string): Promise<void> {
    const textDocument = { uri: source };
    const listing = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Reading the instructions" },
      () => this.ask({ textDocument, function: chosen }, line),
    );
    if (!listing || listing.problem) {
      const message = listing?.problem ?? "the server did not answer";
      void vscode.window.showWarningMessage(withoutLinks(`hotlens: ${message}`));
      return;
    }
    if (listing.choices) {
      const items = listing.choices.options.map(({ value, label, detail = "" }) => ({
        value,
        label: withoutIcons(label),
        description: withoutIcons(detail),
      }));
      const item = await vscode.window.showQuickPick(items, { placeHolder: listing.choices.prompt });
      return item && this.show(source, line, item.value);
    }
    const uri = vscode.Uri.from({
      scheme,
      // The ending gives the language. A slash would cut the tab's name.
      path: `${(listing.title ?? "").replaceAll("/", "∕")}.hotasm`,
      query: JSON.stringify({ textDocument, function: listing.function } satisfies Subject),
    });
    this.listings.set(uri.toString(), listing);
    this.changed.fire(uri); // The editor keeps the text of a closed document for a while.
    const editor = await vscode.window.showTextDocument(uri, {
      viewColumn: visibleViews()[0]?.viewColumn ?? vscode.ViewColumn.Beside,
      preserveFocus: true,
    });
    moveTo(editor, listing.start);
    editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenter);
    this.paint();
  }

  /** Go to Definition would open the source over the view, even if it is already beside it. */
  private async goToSource(): Promise<void> {
    const view = vscode.window.activeTextEditor;
    const [source] = view ? this.sourcesOf(view.document, view.selection.active.line) : [];
    if (source) {
      const editors = vscode.window.visibleTextEditors.filter((e) => e.document.uri.scheme === "file");
      const editor = editors.find((e) => e.document.uri.toString() === source.uri.toString()) ?? editors[0];
      const viewColumn = editor?.viewColumn ?? vscode.ViewColumn.Beside;
      await vscode.window.showTextDocument(source.uri, { viewColumn, selection: source.range });
    }
  }

  private refresh(): void {
    for (const { document } of visibleViews()) {
      void this.fetch(document.uri);
    }
    this.paint();
  }

  private async fetch(uri: vscode.Uri): Promise<void> {
    const key = uri.toString();
    const request = this.ask(JSON.parse(uri.query) as Subject);
    this.latestRequests.set(key, request);
    const listing = await request;
    if (this.latestRequests.get(key) === request) {
      const text = this.server.failure ?? "The hotlens server is starting.";
      this.listings.set(key, listing ?? { rows: [{ text }], files: [], start: 0 });
      this.changed.fire(uri);
      this.paint();
    }
  }

  private forgetClosed(): void {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    const open = tabs.flatMap(({ input }) =>
      input instanceof vscode.TabInputText ? input.uri.toString() : [],
    );
    for (const key of [...this.latestRequests.keys()].filter((key) => !open.includes(key))) {
      this.latestRequests.delete(key);
      this.listings.delete(key);
    }
  }

  private followEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document.uri.scheme === scheme) {
      this.paint();
    } else if (contentChanges.length > 0 && visibleViews().some((view) => this.fileIn(view, document) >= 0)) {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.refresh(), typingPauseMs);
    }
  }

  private rowsOf(view: vscode.TextDocument): Row[] {
    return this.listings.get(view.uri.toString())?.rows ?? [];
  }

  /** The index of a source among a view's files, or -1. */
  private fileIn(view: vscode.TextEditor, source: vscode.TextDocument): number {
    const files = this.listings.get(view.document.uri.toString())?.files ?? [];
    return files.findIndex((file) => vscode.Uri.parse(file).toString() === source.uri.toString());
  }

  private sourcesOf(view: vscode.TextDocument, row: number): vscode.Location[] {
    const files = this.listings.get(view.uri.toString())?.files ?? [];
    return (this.rowsOf(view)[row]?.sources ?? []).map(
      ({ file, line }) => new vscode.Location(vscode.Uri.parse(files[file] ?? ""), startOf(line)),
    );
  }

  private paint(): void {
    for (const view of visibleViews()) {
      const rows = this.rowsOf(view.document);
      const draw = (style: vscode.TextEditorDecorationType, span: (row: Row) => [number, number] | false) =>
        view.setDecorations(
          style,
          rows.flatMap((row, n) => {
            const columns = span(row);
            return columns ? new vscode.Range(n, columns[0], n, columns[1]) : [];
          }),
        );
      this.styles.levels.forEach((tint, i) => draw(tint, ({ level }) => level === i + 1 && [0, 0]));
      draw(this.notes, ({ text, note }) => note !== undefined && [text.length, text.length + note.length]);
      draw(this.headings, ({ text, heading }) => heading === true && [0, text.length]);
    }
    this.link(false);
  }

  /** Marks what belongs to the line at the cursor on the other side, and may move that side's cursor there. */
  private link(move: boolean): void {
    const active = vscode.window.activeTextEditor;
    const marked = new Map<vscode.TextEditor, number[]>();
    if (active?.document.uri.scheme === scheme) {
      for (const { uri, range } of this.sourcesOf(active.document, active.selection.active.line)) {
        const editor = vscode.window.visibleTextEditors.find(
          (e) => e.document.uri.toString() === uri.toString(),
        );
        if (editor && !marked.has(editor)) {
          marked.set(editor, [range.start.line]);
        }
      }
    } else if (active) {
      for (const view of visibleViews()) {
        const [rows, file] = [this.rowsOf(view.document), this.fileIn(view, active.document)];
        marked.set(view, rowsOfLine(rows, file, active.selection.active.line));
      }
    }
    for (const editor of vscode.window.visibleTextEditors) {
      const lines = marked.get(editor) ?? [];
      const style = editor.document.uri.scheme === scheme ? this.linkedRows : this.linkedSource;
      editor.setDecorations(style, lines.map(startOf));
      if (move && lines[0] !== undefined) {
        moveTo(editor, lines[0]);
      }
    }
  }
}

function linkStyle(borderWidth: string): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    borderColor: new vscode.ThemeColor("focusBorder"),
    borderStyle: "solid",
    borderWidth,
    overviewRulerColor: new vscode.ThemeColor("focusBorder"),
    overviewRulerLane: vscode.OverviewRulerLane.Left,
  });
}

function visibleViews(): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter(({ document }) => document.uri.scheme === scheme);
}

function textOf(listing: Listing | undefined): string {
  return listing?.rows.map(({ text, note = "" }) => text + note).join("\n") ?? "";
}

/** The rows that a source line leads to, hottest first. */
function rowsOfLine(rows: Row[], file: number, line: number): number[] {
  return rows
    .flatMap(({ sources }, n) => (sources?.some((s) => s.file === file && s.line === line) ? n : []))
    .sort((a, b) => (rows[b]?.share ?? 0) - (rows[a]?.share ?? 0));
}

function startOf(line: number): vscode.Range {
  return new vscode.Range(line, 0, line, 0);
}

function moveTo(editor: vscode.TextEditor, line: number): void {
  editor.selection = new vscode.Selection(line, 0, line, 0);
  editor.revealRange(startOf(line), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}
