// A file of 10,000 lines, nearly all with counts. Frame times are reported, not judged: they depend on the machine.
import assert from "node:assert/strict";
import { after, before } from "node:test";
import { eventually } from "./support/basics.ts";
import { recorded, trueLabels } from "./support/runs.ts";
import { Workbench } from "./support/workbench.ts";

const code = new Workbench();

before(() =>
  code.start({
    source: recorded("long"),
    name: "long",
    open: "long.c",
    settings: { "editor.stickyScroll.enabled": false },
  }),
);
after(() => code.stop());

async function expectTrueCounts(): Promise<void> {
  const truth = trueLabels("long-run", "long.c");
  await eventually(async () => {
    const lines = [...(await code.lines())];
    assert(lines.length > 20);
    assert.deepEqual(
      lines.map(([n, { count }]) => [n, count === "0" ? undefined : count]),
      lines.map(([n]) => [n, truth.get(n)]),
    );
  });
}

/** Turns the wheel once a frame. The page's processor time says more than the clock does on a busy machine. */
async function scroll(): Promise<string> {
  const frames = 150;
  await code.goTo("long.c", 3000);
  const devTools = await code.page.context().newCDPSession(code.page);
  await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
  const times = await code.page.locator(".view-lines").evaluate(async (lines, frames) => {
    const frame = () => new Promise<number>(requestAnimationFrame);
    const stamps = [await frame()];
    while (stamps.length <= frames) {
      lines.dispatchEvent(new WheelEvent("wheel", { bubbles: true, wheelDeltaY: -360 } as WheelEventInit));
      stamps.push(await frame());
    }
    return stamps.slice(1).map((stamp, i) => stamp - (stamps[i] ?? NaN));
  }, frames);
  const { metrics } = await devTools.send("Performance.getMetrics");
  await devTools.detach();
  const lines = Math.min(...(await code.lines()).keys()) - 3000;
  assert(lines > 500, "the wheel scrolls");

  const workMs = (1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN)) / frames;
  times.sort((a, b) => a - b);
  const at = (rank: number) => times[Math.floor(rank * frames)]?.toFixed(0) ?? "";
  return `${lines} lines, ${workMs.toFixed(1)} ms of work a frame; frames of ${at(0.5)} ms (median), ${at(0.95)} ms (95th percentile)`;
}

code.step("shows true counts wherever the user jumps", async () => {
  for (const line of [1, 9950, 5000]) {
    await code.goTo("long.c", line);
    await expectTrueCounts();
  }
});

code.step("keeps up with scrolling, with style rules for the lines near the viewport only", async (t) => {
  t.diagnostic(`with counts: ${await scroll()}`);
  await expectTrueCounts();
  const labelRules = await code.page.evaluate(
    () =>
      [...document.styleSheets]
        .flatMap((sheet) => [...sheet.cssRules])
        .filter(({ cssText }) => /TextEditorDecorationType.*content:/.test(cssText)).length,
  );
  assert(labelRules > 0 && labelRules < 400, `${labelRules} rules`);

  await code.command("hotlens: Toggle Counts");
  await code.expectCounts(new Map());
  t.diagnostic(`without: ${await scroll()}`);
});
