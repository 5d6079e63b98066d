// The exported page's ranking of lines, and its annotated source.
import type { FlameLine } from "../src/server/flameGraph.ts";
import { button, element } from "./dom.ts";

/** What internal/present/export writes. */
export interface Listing {
  title: string;
  columns: string[];
  hottest: (FlameLine & { share: string })[];
  files: SourceFile[];
}

interface SourceFile {
  path: string;
  label: string;
  text: string[];
  counts: { line: number; level: number; cells: string[] }[];
}

/** A browser takes seconds to lay out a table with all the lines of a generated file. */
const linesAround = 1500;

export class SourceView {
  private readonly files = element("select", { "aria-label": "Source file" });
  private readonly code = element("div", { class: "code", tabindex: "0", "aria-label": "Source" });
  readonly element: HTMLElement;

  constructor(private readonly listing: Listing) {
    for (const { path, label } of listing.files) {
      this.files.append(element("option", { value: path }, label));
    }
    this.files.addEventListener("change", () => {
      const { counts = [] } = listing.files[this.files.selectedIndex] ?? {};
      this.show(this.files.value, counts.toSorted((a, b) => b.level - a.level)[0]?.line ?? 1);
    });
    const rows = listing.hottest.map(({ path, line, share, label, text = "" }) =>
      button({}, () => this.show(path, line), element("b", {}, share), label, element("code", {}, text)),
    );
    this.element = element(
      "section",
      { class: "source" },
      element("nav", {}, element("h2", {}, listing.title), ...rows),
      element("div", { class: "file" }, this.files, this.code),
    );
  }

  show(path: string, line: number): void {
    this.files.value = path;
    const file = this.listing.files.find((file) => file.path === path);
    if (!file) {
      this.code.replaceChildren(element("p", { class: "message" }, `This page does not hold ${path}.`));
      return;
    }
    this.code.replaceChildren(this.table(file, line));
    const row = this.code.querySelector<HTMLElement>(".current");
    this.code.scrollTop = (row?.offsetTop ?? 0) - this.code.clientHeight / 2;
  }

  private table({ path, text, counts }: SourceFile, current: number): HTMLElement {
    const { columns } = this.listing;
    const byLine = new Map(counts.map((count) => [count.line, count]));
    const [first, last] = [Math.max(current - linesAround, 1), Math.min(current + linesAround, text.length)];
    const more = (line: number, label: string) => {
      const link = button({ class: "link" }, () => this.show(path, line), label);
      return element("tr", {}, element("td", { colspan: String(columns.length + 2) }, link));
    };
    const rows = first > 1 ? [more(first, "Earlier lines")] : [];
    for (let line = first; line <= last; line++) {
      const { level = 0, cells = [] } = byLine.get(line) ?? {};
      rows.push(
        element(
          "tr",
          { class: `level${level}${line === current ? " current" : ""}` },
          ...columns.map((_, i) => element("td", {}, cells[i] ?? "")),
          element("th", { scope: "row" }, String(line)),
          element("td", {}, text[line - 1] ?? ""),
        ),
      );
    }
    if (last < text.length) {
      rows.push(more(last, "Later lines"));
    }
    const titles = [...columns, "line", ""].map((title) => element("th", {}, title));
    return element(
      "table",
      {},
      element("thead", {}, element("tr", {}, ...titles)),
      element("tbody", {}, ...rows),
    );
  }
}
