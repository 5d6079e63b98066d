// A sampled program with threads, in one window with a second project.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { after, before } from "node:test";
import type { Locator } from "playwright-core";
import { eventually, persist } from "./support/basics.ts";
import { deployJobs, FakePyroscope } from "./support/pyroscope.ts";
import { recorded } from "./support/runs.ts";
import { Workbench } from "./support/workbench.ts";

const code = new Workbench();
const [mixes, callsScramble] = [15, 28];
const share = (name: string) => fs.readFileSync(recorded("shares", name), "utf8");
const expectShare = (name: string) =>
  eventually(async () => assert.equal((await code.lines()).get(mixes)?.count, share(name)));

before(() =>
  code.start({
    source: recorded("threads"),
    name: "threads",
    otherFolders: [recorded("long")],
    open: "app.c",
    screen: { width: 1280, height: 1200, scale: 1 },
  }),
);
const pyroscope = new FakePyroscope();
after(() => code.stop());
after(() => pyroscope.stop());

code.step("opens the assembly from a lens, and links its cursor with the source's", async () => {
  const [source, view] = [0, 1].map((n) => code.page.locator(".editor-group-container").nth(n)) as [
    Locator,
    Locator,
  ];
  const rows = view.locator(".view-line");
  const markedLine = async () => [...(await code.lines())].find(([, { linked }]) => linked)?.[0];
  await expectShare("own");
  await persist(
    () => source.locator(".codelens-decoration a", { hasText: "assembly" }).first().click(),
    () => view.locator('.tab[data-resource-name="scramble.hotasm"]').waitFor({ timeout: 5000 }),
  );
  await code.expectText(rows, /app\.c:15 {2}x = mix/);

  await code.goTo("app.c", 1);
  await code.page.keyboard.press("Enter");
  await code.expectText(rows, /app\.c:16 {2}x = mix/);
  await code.goTo("app.c", mixes + 1);
  await code.page.keyboard.press("Control+2");
  await eventually(async () => assert.equal(await markedLine(), mixes + 1));
  await code.page.keyboard.press("Control+End");
  await eventually(async () => assert.equal(await markedLine(), mixes + 2));
  await code.page.keyboard.press("Enter");
  await source.locator(".monaco-editor.focused").waitFor();
  await code.expectCursor("app.c", mixes + 2);

  code.server.configure({ "hotlens.assemblySyntax": "att" }, "Machine");
  await code.expectText(rows, /%eax/);
  await code.command("File: Revert File");
  await code.command("View: Close Editors in Other Groups");
});

code.step("shows own cost, and says where it goes", async () => {
  await expectShare("own");
  await code.goTo("app.c", mixes, 5);
  await code.hover(/Spent in mix/);
});

code.step("lists each project's rows apart, and names the one in the status bar", async () => {
  await code.expectText(code.statusItem, /threads: perf\.data · [\d.]+% on your lines/);
  await code.command("Hotspots: Focus on Functions View");
  await code.expectText(
    code.rows("Functions"),
    /^threads\s*own cost\n[\d.]+%\sscramble[^]*checksum\s*app\.c, inlined[^]*\nlong/,
  );
});

code.step("leads from a function's callers to the calling line", async () => {
  await code.goTo("app.c", mixes);
  await code.command("hotlens: Show Profiled Callers");
  await code.rows("Callers").filter({ hasText: "checksum" }).click();
  await code.expectCursor("app.c", callsScramble);
});

code.step("keeps a filter in sight, also after the server restarts", async () => {
  await code.command("hotlens: Filter by Thread...");
  await code.pick("hasher");
  await expectShare("hasher");
  const [first] = code.server.languageServers();
  await code.command("hotlens: Restart Server");
  await eventually(() =>
    assert.equal(code.server.languageServers().filter((pid) => pid !== first).length, 1),
  );
  await code.expectText(code.statusItem, /thread hasher/);
  await code.expectText(code.rows("Functions"), /only thread hasher/);
  await code.command("hotlens: Clear Filters");
  await expectShare("own");
});

code.step("says in the status bar how much an edit has made stale", async () => {
  await code.goTo("app.c", mixes, 5);
  await code.page.keyboard.insertText("if (x) ");
  await code.expectText(code.statusItem, new RegExp(`${share("own")} stale`));
  await code.command("File: Revert File");
});

code.step("switches to self cost", async () => {
  await code.command("hotlens: Select Cost...");
  await code.pick("Self cost");
  await expectShare("self");
  await code.expectText(code.statusItem, /self cost/);
});

code.step("connects to a profile server, and offers a choice of its revisions", async () => {
  const { deployed, latest, linesAdded } = deployJobs(code.folder);
  const address = await pyroscope.start([deployed, latest]);
  await code.goTo("main.go", 16);
  await code.command("hotlens: Connect to a Profile Server...");
  await code.pick("Pyroscope");
  await code.answer(/address/, address);
  await code.pick("Token");
  await code.answer(/token/, pyroscope.token);
  await code.answer(/tenant/, pyroscope.tenant);
  for (const choice of ["jobs", "cpu", "The last hour"]) {
    await code.pick(choice);
  }
  await code.expectText(code.statusItem, /jobs[^]*revisions mixed/);
  // A toast goes away by itself.
  await code.command("Notifications: Show Notifications");
  await code.page.locator(".notifications-center").getByRole("button", { name: "Select Revision" }).click();
  await code.pick(deployed);
  // The share is that of line 16 in cpu.lines.
  await eventually(async () => assert.equal((await code.lines()).get(16 + linesAdded)?.count, "56.1%"));
});

code.step("keeps the server's token out of all files, and forgets it on signing out", async () => {
  const search = spawnSync("grep", ["-rlF", "-D", "skip", pyroscope.token, code.server.home], {
    encoding: "utf8",
  });
  assert.equal(search.stdout, "");
  await code.command("hotlens: Sign Out of the Profile Server");
  await code.expectText(code.page.locator(".notification-list-item"), /401 Unauthorized/);
});
