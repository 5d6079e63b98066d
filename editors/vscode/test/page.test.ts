// The page that hotlens export --format html writes, opened from disk in a browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, afterEach, it } from "node:test";
import { pathToFileURL } from "node:url";
import type { FlameGraph } from "../src/server/flameGraph.ts";
import { patienceMs } from "./support/basics.ts";
import { Flame, threads, trueShare } from "./support/flame.ts";
import { launchBrowser } from "./support/workbench.ts";

const folder = fs.mkdtempSync(path.join(tmpdir(), "hotlens-page-"));
fs.cpSync(threads, folder, { recursive: true });
fs.writeFileSync(path.join(folder, ".hotlens.toml"), 'libraries = ["mix.h"]');
const exported = execFileSync("hotlens", ["export", "--format=html", "-o", "-", "perf.data"], {
  cwd: folder,
  encoding: "utf8",
});

const browser = await launchBrowser();
const page = await browser.newPage();
const flame = new Flame(page);
const troubles: string[] = [];
page.setDefaultTimeout(patienceMs);
page.on("pageerror", (error) => troubles.push(error.message));
page.on("console", (message) => troubles.push(message.text()));
page.on("request", (request) => request.isNavigationRequest() || troubles.push(request.url()));
afterEach(() => assert.deepEqual(troubles, []));
after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

/** Opens the page, after a change to the graph that it holds. */
async function open(change: (graph: FlameGraph) => void = () => undefined): Promise<void> {
  const file = path.join(folder, "page.html");
  const changed = exported.replace(/(?<=type="application\/json">)[^<]*/, (json) => {
    const data = JSON.parse(json) as { graph: FlameGraph };
    change(data.graph);
    return JSON.stringify(data).replaceAll("<", "\\u003c");
  });
  fs.writeFileSync(file, changed);
  await page.goto(pathToFileURL(file).href);
}

const currentLine = () => page.locator("tr.current").innerText();

it("draws each function as wide as perf says, and zooms", async () => {
  await open();
  await flame.expectWidth("walker", trueShare("walker"));
  await flame.expectWidth("hasher", trueShare("hasher"));
  await flame.frame("hasher").dblclick();
  await flame.expectWidth("hasher", 1);
  assert.equal(await flame.frame("walker").count(), 0);
  await page.getByRole("button", { name: "Reset zoom" }).click();
  await flame.expectWidth("hasher", trueShare("hasher"));
});

it("shows the user's line for a click, even on a library's frame", async () => {
  await open();
  await flame.frame("walker").click();
  assert.match(
    await currentLine(),
    new RegExp(`${(100 * trueShare("walker")).toFixed(1)}%\\s36\\s.*descend\\(2, 1\\)`),
  );
  await flame.frame("mix").click();
  assert.match(await currentLine(), /\s15\s+x = mix\(x \+ i\);/);
  assert.notEqual(await flame.fill("mix"), await flame.fill("checksum"), "the user's code stands out");
});

it("counts a recursive function once in a search", async () => {
  await open();
  await page.keyboard.press("/");
  await page.keyboard.type("DESC");
  assert.equal(
    await page.getByRole("status").innerText(),
    `${(100 * trueShare("descend")).toFixed(1)}% of the total`,
  );
  assert.equal(await page.locator("g.match").count(), 3);
});

it("can be used with the keyboard alone", async () => {
  await open();
  await flame.search.fill("walker");
  for (const [key, name] of [
    ["Enter", "walker"],
    ["Escape", "walker"],
    ["ArrowRight", "hasher"],
    ["ArrowDown", "checksum"],
    ["Enter", "checksum"],
    ["ArrowUp", "hasher"],
    ["Space", "hasher"],
  ] as const) {
    await page.keyboard.press(key);
    await flame.expectSelected(name);
  }
  assert.match(await currentLine(), /x = scramble\(x\)|x = rotate\(x\)/);
  await flame.expectWidth("hasher", 1);
  await page.keyboard.press("Escape");
  await flame.expectWidth("hasher", trueShare("hasher"));
});

it("shows names as text", async () => {
  const name = "<img src=x onerror=alert(1)>(";
  await open((graph) => {
    graph.title = name;
    graph.notes = [name];
    graph.functions = graph.functions.map((f) =>
      f.name === "walker" ? { name, fullName: name, module: name } : f,
    );
    graph.lines = graph.lines.map((line) => ({ ...line, label: name, text: name }));
  });
  await flame.search.fill(name);
  await flame.frame(name).click();
  assert.equal((await flame.details.innerText()).split(name).length, 5);
  assert.equal(await page.locator("img").count(), 0);
});

it("draws only a screenful of 100,000 stacks, and finds any of them", async () => {
  await open((graph) => {
    const { frames } = graph;
    const add = (depth: number, name: string) => {
      frames.function.push(graph.functions.push({ name, fullName: name }) - 1);
      frames.depth.push(depth);
      frames.weight.push(10 ** (5 - depth));
      for (let digit = 0; digit < 10 && depth < 5; digit++) {
        add(depth + 1, `${name}${digit}`);
      }
    };
    Object.assign(frames, { function: [], depth: [], weight: [] });
    add(0, "f");
  });
  assert.equal(await page.locator("g.frame").count(), 111);
  await flame.search.fill("f31415");
  await page.keyboard.press("Enter");
  await flame.expectSelected("f31415");
});
