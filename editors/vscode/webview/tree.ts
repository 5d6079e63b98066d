// Walks the frames of a flame graph, which are known by their indexes.
import type { FlameFunction, FlameGraph, FlameLine } from "../src/server/flameGraph.ts";

export const root = 0;

export class Tree {
  private readonly parents: Int32Array;
  /** For each frame, the first one after it that is not below it. */
  private readonly ends: Int32Array;

  constructor(readonly graph: FlameGraph) {
    const count = graph.frames.depth.length;
    this.parents = new Int32Array(count);
    this.ends = new Int32Array(count).fill(count);
    const open: number[] = [];
    graph.frames.depth.forEach((depth, frame) => {
      while (open.length > depth) {
        this.ends[open.pop() ?? root] = frame;
      }
      this.parents[frame] = open.at(-1) ?? root;
      open.push(frame);
    });
  }

  get(field: keyof FlameGraph["frames"], frame: number): number {
    return this.graph.frames[field][frame] ?? 0;
  }

  functionOf(frame: number): FlameFunction {
    return this.graph.functions[this.get("function", frame)] ?? { name: "", fullName: "" };
  }

  lineOf(frame: number): FlameLine | undefined {
    return this.graph.lines[this.get("line", frame)];
  }

  share(weight: number): number {
    return weight / Math.max(this.get("weight", root), 1);
  }

  /** The root is its own parent. */
  parent(frame: number): number {
    return this.parents[frame] ?? root;
  }

  /** Heaviest first. */
  *children(frame: number): Generator<number, undefined> {
    for (let child = frame + 1; child < this.end(frame); child = this.end(child)) {
      yield child;
    }
  }

  /** The frames from the root to this one. */
  path(frame: number): number[] {
    const frames = [frame];
    while (frame !== root) {
      frame = this.parent(frame);
      frames.push(frame);
    }
    return frames.reverse();
  }

  /** The frame that has the same callers as one of another tree, or else the nearest of those callers. */
  counterpart(other: Tree, frame: number): number {
    let found = root;
    for (const step of other.path(frame).slice(1)) {
      const { fullName } = other.functionOf(step);
      const child = [...this.children(found)].find((child) => this.functionOf(child).fullName === fullName);
      if (child === undefined) {
        break;
      }
      found = child;
    }
    return found;
  }

  /** The frames of the chosen functions that are below no other such frame, heaviest first. */
  outermost(chosen: readonly boolean[]): number[] {
    const frames = [];
    for (let frame = root + 1; frame < this.end(root);) {
      if (chosen[this.get("function", frame)]) {
        frames.push(frame);
        frame = this.end(frame);
      } else {
        frame++;
      }
    }
    return frames.sort((a, b) => this.get("weight", b) - this.get("weight", a));
  }

  /** The heaviest frames below one, none of them lighter than minWeight. */
  heaviestBelow(top: number, minWeight: number, limit: number): number[] {
    const frames = [];
    for (let frame = top + 1; frame < this.end(top);) {
      if (this.get("weight", frame) >= minWeight) {
        frames.push(frame++);
      } else {
        frame = this.end(frame);
      }
    }
    // The sort is stable, so a frame still comes after its caller.
    return frames.sort((a, b) => this.get("weight", b) - this.get("weight", a)).slice(0, limit);
  }

  private end(frame: number): number {
    return this.ends[frame] ?? 0;
  }
}
