// A folder with no profile, whose settings name a program and a URL.
import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { after, before } from "node:test";
import { recorded, trueLabels } from "./support/runs.ts";
import { Workbench } from "./support/workbench.ts";

const code = new Workbench();
const requests = new Set<string | undefined>();
const web = createServer((request, response) => {
  requests.add(request.url);
  response.end(fs.readFileSync(recorded("second", "visitors.fdata")));
});

before(async () => {
  await once(web.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(web.address() as AddressInfo).port}`;
  const settings = {
    "hotlens.server.path": "/bin/false",
    "hotlens.profiles": [`${url}/profile`],
    "hotlens.baseline": `${url}/base`,
  };
  await code.start({
    source: recorded("project"),
    name: "untrusted",
    files: { ".vscode/settings.json": JSON.stringify(settings), ".hotlens.toml": 'profiles = "nowhere"' },
    open: "table.c",
    settings: { "security.workspace.trust.enabled": true, "security.workspace.trust.startupPrompt": "never" },
  });
});
after(async () => {
  web.close();
  await code.stop();
});

code.step("stays quiet without a profile, and says how to record one", async () => {
  await code.page.getByRole("tab", { name: "Hotspots" }).click();
  await code.expectText(code.page.locator(".welcome-view"), /perf record/);
  assert.equal(await code.statusItem.isVisible(), false);
  assert.equal(await code.notifications.count(), 0);
});

code.step("works in an untrusted folder, without what the folder's settings name", async () => {
  code.write("visitors.fdata", fs.readFileSync(recorded("first", "visitors.fdata")));
  await code.expectCounts(trueLabels("first", "table.c"));
  assert.deepEqual([...requests], []);
});

code.step("takes the URL from a trusted folder, but never the program", async () => {
  await code.command("Workspaces: Manage Workspace Trust");
  await code.page
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await code.expectText(code.statusItem, /profile vs base/);
  assert.deepEqual([...requests].sort(), ["/base", "/profile"]);
});
