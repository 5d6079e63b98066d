// From a folder with no profile to counts on a line, with one command.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { after, before } from "node:test";
import { eventually } from "./support/basics.ts";
import { recorded } from "./support/runs.ts";
import { Workbench } from "./support/workbench.ts";

const code = new Workbench();
const busyLine = 8;

before(async () => {
  const launch = {
    name: "Debug busy",
    type: "cppdbg",
    request: "launch",
    program: "${workspaceFolder}/rebuilt",
    preLaunchTask: "build",
  };
  const task = {
    label: "build",
    type: "process",
    command: "cp",
    args: ["busy", "rebuilt"],
    problemMatcher: [],
  };
  await code.start({
    source: recorded("busy"),
    name: "to record",
    files: {
      ".vscode/launch.json": JSON.stringify({ configurations: [launch] }),
      ".vscode/tasks.json": JSON.stringify({ version: "2.0.0", tasks: [task] }),
    },
    open: "busy.c",
    settings: { "terminal.integrated.gpuAcceleration": "off" },
  });
});
after(() => code.stop());

code.step("records a program from the empty view, and shows its costly line", async () => {
  await code.page.getByRole("tab", { name: "Hotspots" }).click();
  await code.page.locator(".welcome-view").getByRole("button", { name: "Profile Program" }).click();
  await code.pick("./busy");
  await code.expectText(code.page.locator(".xterm-rows"), /wrote .*hotlens\.pprof[^]*busy\.c:8/);
  await code.expectText(code.rows("Lines").first(), /busy\.c:8/);
  await eventually(async () => assert.match((await code.lines()).get(busyLine)?.count ?? "", /[1-9]/));
});

code.step("compares when it profiles again, and brings Hotspots back into view", async () => {
  await code.command("File: Focus on Files Explorer");
  await code.page.getByRole("treeitem", { name: "busy.c", exact: true }).waitFor();
  await code.command("hotlens: Profile Again");
  await code.page.getByRole("tab", { name: "Hotspots", selected: true }).waitFor();
  await code.expectText(code.statusItem, /hotlens\.pprof \(.+\) vs previous \(.+\)/);
});

code.step("builds and records a launch configuration, and stops comparing", async () => {
  await code.statusItem.click();
  await code.pick("Profile Program...");
  await code.pick("Debug busy");
  await code.expectText(code.statusItem, /hotlens\.pprof ·/);
  assert(fs.existsSync(code.path("rebuilt")));
});
