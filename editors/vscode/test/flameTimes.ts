// Times what a user does in an exported page: node flameTimes.ts PAGE.html
// The main thread's processor time says more than the clock does on a busy machine.
import { pathToFileURL } from "node:url";
import { launchBrowser } from "./support/workbench.ts";

const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 1600, height: 900 } });
const devTools = await page.context().newCDPSession(page);
await devTools.send("Performance.enable", { timeDomain: "threadTicks" });

async function workMs(): Promise<number> {
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))));
  const { metrics } = await devTools.send("Performance.getMetrics");
  return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN);
}

async function report(what: string, times: number, act: (i: number) => Promise<void>): Promise<void> {
  const costs = [];
  for (let i = 0; i < times; i++) {
    const before = await workMs();
    await act(i);
    costs.push((await workMs()) - before);
  }
  costs.sort((a, b) => a - b);
  console.log(`${what}: ${costs[times >> 1]?.toFixed(0) ?? ""} ms (median of ${times})`);
}

await page.goto(pathToFileURL(process.argv[2] ?? "").href, { timeout: 0 });
console.log(`open: ${(await workMs()).toFixed(0)} ms`);
console.log(`frames drawn: ${await page.locator("g.frame").count()}`);
const canvas = await page.locator(".canvas").boundingBox();
await report("point", 7, (i) => page.mouse.move(100 + 200 * i, (canvas?.y ?? 0) + 110));
await report("select", 3, () => page.keyboard.press("ArrowDown"));
await report("zoom", 6, (i) => page.keyboard.press(i % 2 === 0 ? "Space" : "Escape"));
await page.keyboard.press("/");
await report("search", 3, (i) => page.keyboard.press("f12".charAt(i)));
await browser.close();
