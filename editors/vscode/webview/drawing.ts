// Draws part of a tree with d3-flame-graph. The library lays out all that it is given on
// each change, so it gets only the frames that can be seen at the present zoom.
import flamegraph from "d3-flame-graph";
import { select } from "d3-selection";
import { element } from "./dom.ts";
import type { Tree } from "./tree.ts";

export const rowPixels = 20;
/** A narrower frame can be neither seen nor clicked. */
const minFramePixels = 2;
/** The library hides the label of a narrower frame, but keeps its box, which the browser lays out and paints. */
const minLabelPixels = 35;
/** More than a screen can label. Each frame is several elements, so the time of a zoom follows this. */
const maxFrames = 1000;

interface Box {
  frame: number;
  name: string;
  value: number;
  children: Box[];
}

export class Drawing {
  readonly element = element("div");
  /** The frames that are drawn. */
  readonly shapes = new Map<number, SVGGElement>();

  constructor(private readonly tooltip: (frame: number) => string) {}

  /** Gives the whole width to one frame. Its callers stay above it. */
  draw(tree: Tree, zoomed: number): void {
    const width = Math.max(this.element.clientWidth, 1);
    const whole = tree.get("weight", zoomed);
    const minWeight = (whole * minFramePixels) / width;
    const below = tree.heaviestBelow(zoomed, minWeight, maxFrames);
    const boxes = new Map<number, Box>();
    for (const frame of [...tree.path(zoomed), ...below]) {
      const value = Math.min(tree.get("weight", frame), whole);
      const box = { frame, name: tree.functionOf(frame).name, value, children: [] };
      boxes.get(tree.parent(frame))?.children.push(box);
      boxes.set(frame, box);
    }

    const chart = flamegraph<Box | undefined>()
      .width(width)
      .cellHeight(rowPixels)
      .inverted(true)
      .resetHeightOnZoom(true)
      .transitionDuration(0)
      .setLabelHandler(({ data }) => this.tooltip(data?.frame ?? 0));
    const { shapes } = this;
    shapes.clear();
    this.element.replaceChildren();
    select<HTMLElement, unknown>(this.element)
      .datum(boxes.get(0))
      .call(chart)
      .selectAll<SVGGElement, { data: Box }>("g")
      .on("click", null) // The library would zoom within the frames that it has.
      .attr("data-frame", ({ data }) => data.frame)
      .classed("has-more", ({ data }) => {
        const drawn = data.children.reduce((sum, child) => sum + child.value, 0);
        return data.value - tree.get("self", data.frame) - drawn >= minWeight;
      })
      .each(function ({ data }) {
        shapes.set(data.frame, this);
        if (data.value * width < minLabelPixels * whole) {
          this.querySelector("foreignObject")?.remove();
        }
      });
  }

  frameAt({ target }: Event): number | undefined {
    const frame = target instanceof Element ? target.closest("g")?.dataset.frame : undefined;
    return frame === undefined ? undefined : Number(frame);
  }
}
