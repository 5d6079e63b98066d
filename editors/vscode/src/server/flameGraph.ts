// A flame graph as the server sends it, and as an exported page holds it. See docs/protocol.md.

export interface FlameGraph {
  title: string;
  /** What the reader has to know in order to trust the widths. */
  notes: string[];
  scale: { step: number; units: string[] };
  functions: FlameFunction[];
  lines: FlameLine[];
  frames: Frames;
  /** Whether the lightest frames were left out. */
  truncated: boolean;
}

export interface FlameFunction {
  name: string;
  fullName: string;
  module?: string;
  own?: boolean;
}

export interface FlameLine {
  path: string;
  line: number;
  label: string;
  text?: string;
}

/** One array for each field. A frame is followed by its callees, heaviest first. Frame 0 is the whole profile. */
export interface Frames {
  function: number[];
  depth: number[];
  weight: number[];
  self: number[];
  /** An index in lines, or -1. */
  line: number[];
  lineWeight: number[];
  flags: number[];
}

export const inlinedFlag = 1;
export const staleFlag = 2;

/** From the extension to its webview. */
export type ToWebview = { graph: FlameGraph } | { message: string };

/** From the webview to the extension. */
export type FromWebview = { ready: true } | { open: FlameLine; focus: boolean };
