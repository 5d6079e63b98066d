// The flame graph with its search, zoom and keys. VS Code and the exported page both show it.
import { type FlameGraph, type FlameLine, inlinedFlag, staleFlag } from "../src/server/flameGraph.ts";
import { button, element } from "./dom.ts";
import { Drawing, rowPixels } from "./drawing.ts";
import { percent, short } from "./format.ts";
import { root, Tree } from "./tree.ts";
import "./flame.css";

const help =
  "Click or Enter: go to the source. Double-click or Space: zoom. Arrows: move. Backspace: zoom out. /: search.";

const callersInView = 2;

export class FlameView {
  private readonly drawing = new Drawing((frame) => this.describe(frame));
  private readonly title = element("span", { class: "title" });
  private readonly notes = element("div", { class: "notes" });
  private readonly found = element("span", { class: "found", role: "status" });
  private readonly search = element("input", {
    type: "search",
    placeholder: "Search functions",
    "aria-label": "Search functions",
  });
  private readonly reset = button({}, () => this.zoomTo(root), "Reset zoom");
  private readonly canvas = element(
    "div",
    { class: "canvas", tabindex: "0", role: "application", "aria-label": `Flame graph. ${help}` },
    this.drawing.element,
  );
  private readonly details = element("div", { class: "details", "aria-live": "polite" });
  readonly element = element(
    "section",
    { class: "flame" },
    element("div", { class: "toolbar" }, this.title, this.found, this.search, this.reset),
    this.notes,
    this.canvas,
    this.details,
  );

  private zoomed = root;
  private selected = root;
  /** Whether each function matches the search. */
  private matching: boolean[] = [];
  private matches: number[] = [];
  private tree: Tree;

  /** The second argument of open says whether the source should take the keyboard. */
  constructor(
    graph: FlameGraph,
    private readonly open: (line: FlameLine, focus: boolean) => void,
  ) {
    this.tree = new Tree(graph);
    this.showTree();
    const onFrame = (type: string, act: (frame: number) => void) =>
      this.canvas.addEventListener(type, (event) => {
        const frame = this.drawing.frameAt(event);
        if (frame !== undefined) {
          act(frame);
        }
      });
    onFrame("click", (frame) => this.goToSource(frame, false));
    onFrame("dblclick", (frame) => this.zoomTo(frame));
    onFrame("mouseover", (frame) => this.explain(frame));
    this.canvas.addEventListener("mouseleave", () => this.explain(this.selected));
    this.canvas.addEventListener("keydown", (event) => this.pressInGraph(event));
    this.search.addEventListener("keydown", (event) => this.pressInSearch(event));
    this.search.addEventListener("input", () => this.find());

    let width = 0;
    new ResizeObserver(() => {
      if (width !== this.drawing.element.clientWidth) {
        width = this.drawing.element.clientWidth;
        this.draw();
      }
    }).observe(this.canvas);
  }

  /** Shows another graph, with the same zoom, selection and search where it has those frames. */
  update(graph: FlameGraph): void {
    const before = this.tree;
    this.tree = new Tree(graph);
    this.zoomed = this.tree.counterpart(before, this.zoomed);
    this.selected = this.tree.counterpart(before, this.selected);
    this.showTree();
  }

  focus(): void {
    if (!this.element.contains(document.activeElement)) {
      this.canvas.focus();
    }
  }

  private showTree(): void {
    const { title, notes } = this.tree.graph;
    this.title.textContent = this.title.title = title;
    this.notes.replaceChildren(...notes.map((note) => element("p", {}, note)));
    this.draw();
    this.find();
    this.explain(this.selected);
  }

  private draw(): void {
    this.drawing.draw(this.tree, this.zoomed);
    this.reset.disabled = this.zoomed === root;
    this.paint();
  }

  private paint(): void {
    for (const [frame, { classList }] of this.drawing.shapes) {
      const flags = this.tree.get("flags", frame);
      classList.toggle("own", this.tree.functionOf(frame).own === true);
      classList.toggle("inlined", (flags & inlinedFlag) !== 0);
      classList.toggle("stale", (flags & staleFlag) !== 0);
      classList.toggle("above-zoom", frame < this.zoomed);
      classList.toggle("match", frame !== root && this.matching[this.tree.get("function", frame)] === true);
      classList.toggle("selected", frame === this.selected);
    }
  }

  private zoomTo(frame: number): void {
    this.zoomed = frame;
    this.draw();
    this.canvas.focus();
    this.select(frame, true);
  }

  /** Zooms to a frame that is too narrow to be drawn. */
  private select(frame: number, toTop = false): void {
    this.selected = frame;
    if (!this.drawing.shapes.has(frame)) {
      this.zoomed = frame;
      this.draw();
    }
    this.paint();
    this.explain(frame);
    // scrollIntoView would also scroll the frames that VS Code puts around a webview.
    const top = this.tree.get("depth", frame) * rowPixels;
    const { scrollTop, clientHeight } = this.canvas;
    this.canvas.scrollTop = toTop
      ? top - callersInView * rowPixels
      : Math.min(top, Math.max(scrollTop, top + rowPixels - clientHeight));
  }

  private goToSource(frame: number, focus: boolean): void {
    this.select(frame);
    const line = this.tree.lineOf(frame);
    if (line) {
      this.open(line, focus);
    }
  }

  private find(): void {
    const { functions, truncated } = this.tree.graph;
    const text = this.search.value.trim().toLowerCase();
    // The short name is what the user sees. A full one would also match by its parameters' types.
    this.matching = functions.map(({ name }) => text !== "" && name.toLowerCase().includes(text));
    this.matches = this.tree.outermost(this.matching);
    const weight = this.matches.reduce((sum, frame) => sum + this.tree.get("weight", frame), 0);
    const share = `${truncated ? "at least " : ""}${percent(this.tree.share(weight))} of the total`;
    this.found.textContent = text && (weight > 0 || truncated ? share : "no match");
    this.paint();
  }

  private pressInSearch({ key, shiftKey }: KeyboardEvent): void {
    if (key === "Enter") {
      const current = this.matches.indexOf(this.selected);
      const next = shiftKey ? Math.max(current, 0) - 1 : (current + 1) % this.matches.length;
      this.select(this.matches.at(next) ?? this.selected);
    } else if (key === "Escape" || key === "ArrowDown") {
      this.canvas.focus();
    }
  }

  private pressInGraph(event: KeyboardEvent): void {
    const { tree, selected } = this;
    const actions: Record<string, () => void> = {
      ArrowUp: () => this.select(tree.parent(selected)),
      ArrowDown: () => this.select(this.below()),
      ArrowLeft: () => this.select(this.beside(-1)),
      ArrowRight: () => this.select(this.beside(1)),
      Enter: () => this.goToSource(selected, true),
      " ": () => this.zoomTo(selected),
      Backspace: () => this.zoomTo(tree.parent(this.zoomed)),
      Escape: () => this.zoomTo(root),
      "/": () => this.search.focus(),
    };
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actions[event.key];
    if (action) {
      event.preventDefault();
      action();
    }
  }

  /** The heaviest callee of the selected frame, preferring one that is drawn. */
  private below(): number {
    const callees = [...this.tree.children(this.selected)];
    return callees.find((frame) => this.drawing.shapes.has(frame)) ?? callees[0] ?? this.selected;
  }

  private beside(step: 1 | -1): number {
    const depth = this.tree.get("depth", this.selected);
    const row = [...this.drawing.shapes.keys()].filter((frame) => this.tree.get("depth", frame) === depth);
    row.sort((a, b) => a - b);
    return row[row.indexOf(this.selected) + step] ?? this.selected;
  }

  private share(field: "weight" | "self" | "lineWeight", frame: number): string {
    return percent(this.tree.share(this.tree.get(field, frame)));
  }

  private describe(frame: number): string {
    return `${this.tree.functionOf(frame).fullName}\n${this.facts(frame)}`;
  }

  private facts(frame: number): string {
    const flags = this.tree.get("flags", frame);
    const { module, own } = this.tree.functionOf(frame);
    return [
      `${this.share("weight", frame)} (${short(this.tree.get("weight", frame), this.tree.graph.scale)})`,
      frame !== root && `self ${this.share("self", frame)}`,
      (flags & inlinedFlag) !== 0 && "inlined",
      (flags & staleFlag) !== 0 && "stale",
      !own && module && `in ${module}`,
    ]
      .filter(Boolean)
      .join(" · ");
  }

  private explain(frame: number): void {
    const line = this.tree.lineOf(frame);
    const source = line
      ? [
          `${this.share("lineWeight", frame)} from `,
          button({ class: "link" }, () => this.open(line, true), line.label),
          element("code", {}, line.text ?? ""),
        ]
      : [frame === root ? help : "No line of your code leads here."];
    this.details.replaceChildren(
      element("p", {}, element("b", {}, this.tree.functionOf(frame).name), ` ${this.facts(frame)}`),
      element("p", { class: "origin" }, ...source),
    );
  }
}
