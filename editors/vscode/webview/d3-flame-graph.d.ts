// The part of d3-flame-graph that is used here. The package has no types of its own.
declare module "d3-flame-graph" {
  import type { Selection } from "d3-selection";

  export interface Chart<Datum> {
    (selection: Selection<HTMLElement, Datum, null, undefined>): void;
    width(pixels: number): this;
    cellHeight(pixels: number): this;
    inverted(rootOnTop: boolean): this;
    resetHeightOnZoom(reset: boolean): this;
    transitionDuration(milliseconds: number): this;
    setLabelHandler(tooltip: (node: { data: Datum }) => string): this;
  }

  export default function flamegraph<Datum>(): Chart<Datum>;
}

declare module "*.css";
