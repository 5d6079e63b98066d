// A flame graph on screen, in an exported page or in VS Code's panel, and the profile that the tests show in it.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import type { FrameLocator, Locator, Page } from "playwright-core";
import { eventually } from "./basics.ts";

export const threads = path.join(import.meta.dirname, "../../../../testdata/stacks/threads");

/** The share of the samples that have a function on their stack, by perf script and llvm-symbolizer. */
export function trueShare(name: string): number {
  const samples = fs.readFileSync(path.join(threads, "stacks.tsv"), "utf8").trim().split("\n");
  return samples.filter((sample) => sample.includes(`\t${name} `)).length / samples.length;
}

export class Flame {
  readonly inside: Page | FrameLocator;

  constructor(inside: Page | FrameLocator) {
    this.inside = inside;
  }

  get details(): Locator {
    return this.inside.locator(".details");
  }

  get search(): Locator {
    return this.inside.getByRole("searchbox");
  }

  frame(name: string): Locator {
    return this.inside.locator(`g[name=${JSON.stringify(name)}] rect`).first();
  }

  fill(name: string): Promise<string> {
    return this.frame(name).evaluate((rect) => getComputedStyle(rect).fill);
  }

  async expectWidth(name: string, share: number): Promise<void> {
    const width = async (name: string) => Number(await this.frame(name).getAttribute("width"));
    await eventually(async () =>
      assert(Math.abs((await width(name)) / (await width("all")) - share) < 0.001),
    );
  }

  async expectSelected(name: string): Promise<void> {
    await eventually(async () =>
      assert.equal(await this.inside.locator("g.selected").getAttribute("name"), name),
    );
  }
}
