// Sampled profiles in one window: the flame graph, and runs that come and go. Each test starts where the one before ended.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, before } from "node:test";
import { eventually } from "./support/basics.ts";
import { contrast } from "./support/contrast.ts";
import { Flame, threads, trueShare } from "./support/flame.ts";
import { Workbench } from "./support/workbench.ts";

const code = new Workbench();
let flame: Flame;

before(async () => {
  await code.start({
    source: threads,
    name: "threads",
    files: { ".hotlens.toml": 'profiles = "perf.data"\nlibraries = "mix.h"' },
    open: "app.c",
    screen: { width: 1280, height: 1200, scale: 1 },
  });
  fs.rmSync(code.path("perf.txt"));
  fs.renameSync(code.path("before.data"), code.path("perf.data.old"));
});
after(() => code.stop());

code.step("draws the folder's flame graph", async () => {
  await code.expectText(code.statusItem, /perf\.data/);
  await code.command("hotlens: Show Flame Graph");
  flame = new Flame(code.page.frameLocator("iframe.webview").frameLocator("#active-frame"));
  await flame.expectWidth("walker", trueShare("walker"));
});

code.step("goes from a library's frame to the user's line, as that is now", async () => {
  await code.goTo("app.c", 1);
  await code.page.keyboard.press("Enter");
  await flame.frame("mix").click();
  await code.expectCursor("app.c", 16);
});

code.step("keeps the keyboard after a click, and hands it over on Enter", async () => {
  await flame.frame("walker").click();
  await code.expectCursor("app.c", 37);
  await code.page.keyboard.press("ArrowRight");
  await code.page.keyboard.press("Space");
  await flame.expectWidth("hasher", 1);
  await code.page.keyboard.press("Enter");
  await code.expectCursor("app.c", 43);
  await code.page.locator(".editor-instance .monaco-editor.focused").waitFor();
  await code.command("File: Revert File");
  await code.page.locator(".tab.dirty").waitFor({ state: "hidden" });
});

code.step("follows a filter and the theme, and keeps its zoom", async () => {
  const dark = await flame.fill("hasher");
  code.write(".hotlens.toml", 'profiles = "perf.data"\nfocus = "rotate"');
  code.write(".vscode/settings.json", JSON.stringify({ "workbench.colorTheme": "Light Modern" }));
  await code.expectText(flame.inside.locator(".title").first(), /only focus rotate/);
  await eventually(async () => assert.notEqual(await flame.fill("hasher"), dark));
  await flame.expectWidth("hasher", 1);
});

code.step("keeps an inlay hint readable on the hottest tint of a light theme", async () => {
  code.write(".hotlens.toml", 'libraries = "mix.h"');
  const settings = { "workbench.colorTheme": "Light Modern", "hotlens.inlayHints": true };
  code.write(".vscode/settings.json", JSON.stringify(settings));
  await code.goTo("app.c", 15);
  const hint = code.page
    .locator(".view-line", { hasText: /mix\(x\s\+\si\)/ })
    .locator('span[class*="dyn-rule-"]', { hasText: /\d/ });
  await eventually(async () => {
    const { color, backgroundColor } = await hint.evaluate((span) => {
      const { color, backgroundColor } = getComputedStyle(span);
      return { color, backgroundColor };
    });
    const tint = (await code.lines()).get(15)?.tint ?? assert.fail("the line has no tint");
    const layers = ["rgb(255, 255, 255)", tint, backgroundColor];
    assert(contrast(color, layers) >= 4.5, `${color} on ${layers.join()}`);
  });
});

code.step("keeps comparing with the previous run after a reload of the window", async () => {
  await code.command("hotlens: Compare with Baseline...");
  await code.pick("Previous Profile");
  const compared = /perf\.data \([^)]*\d:\d\d\) vs previous \([^)]*\d:\d\d\)/;
  await code.expectText(code.statusItem, compared);
  await Promise.all([code.page.waitForEvent("load"), code.command("Developer: Reload Window")]);
  await code.expectText(code.statusItem, compared);
});

code.step("stops comparing with a deleted baseline, and takes its message back", async () => {
  await code.fromExplorer("perf.data.old", "Use Profile as Baseline");
  await code.expectText(code.statusItem, /vs previous/);
  fs.rmSync(code.path("perf.data.old"));
  await code.expectText(code.notifications, /perf\.data\.old: no such profile/);
  await code.command("hotlens: Stop Comparing");
  await code.notifications.waitFor({ state: "hidden" });
  await code.expectText(code.statusItem, /^(?!.*baseline).*perf\.data · /s);
});

code.step("marks the counts of a deleted profile", async () => {
  fs.rmSync(code.path("perf.data"));
  await code.expectText(code.statusItem, /perf\.data was deleted/);
  await code.expectText(code.page.locator(".view-line"), /mix\(x \+ i\);.*stale/);
});

code.step("waits for go test without a warning, and shows its CPU time first", async () => {
  const jobs = (name: string) => fs.readFileSync(path.join(threads, "../jobs", name));
  code.write("go.mod", jobs("go.mod"));
  code.write("main.go", jobs("main.go"));
  const cpu = fs.openSync(code.path("cpu.pprof"), "w");
  await code.expectText(code.statusItem, /waiting for cpu\.pprof/);
  assert.equal(await code.notifications.count(), 0);
  fs.writeSync(cpu, jobs("cpu.pprof"));
  fs.closeSync(cpu);
  code.write("mem.pprof", jobs("heap.pprof"));
  await code.expectText(code.statusItem, /cpu\.pprof · /);
  await code.command("hotlens: Select Metric...");
  await code.pick("alloc_space");
  await code.expectText(code.statusItem, /mem\.pprof · /);
});
