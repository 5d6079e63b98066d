// The flame graph panel.
import assert from "node:assert/strict";
import { after, before } from "node:test";
import { eventually } from "./support/basics.ts";
import { Flame, threads, trueShare } from "./support/flame.ts";
import { Workbench } from "./support/workbench.ts";

const code = new Workbench();
let flame: Flame;

before(() =>
  code.start({
    source: threads,
    name: "threads",
    files: { ".hotlens.toml": 'profiles = "perf.data"\nlibraries = "mix.h"' },
    open: "app.c",
    screen: { width: 1280, height: 1200, scale: 1 },
  }),
);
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
});

code.step("follows a filter and the theme, and keeps its zoom", async () => {
  const dark = await flame.fill("hasher");
  code.write(".hotlens.toml", 'profiles = "perf.data"\nfocus = "rotate"');
  code.write(".vscode/settings.json", JSON.stringify({ "workbench.colorTheme": "Light Modern" }));
  await code.expectText(flame.inside.locator(".title").first(), /only focus rotate/);
  await eventually(async () => assert.notEqual(await flame.fill("hasher"), dark));
  await flame.expectWidth("hasher", 1);
});
