// screenshot.ts EXAMPLE OUTPUT: the picture that the README opens with.
import * as path from "node:path";
import { lineOf } from "./support/runs.ts";
import { Workbench } from "./support/workbench.ts";

const [source = "", output = ""] = process.argv.slice(2);
const code = new Workbench();
try {
  await code.start({
    source,
    name: path.basename(source),
    open: "orders.cpp",
    screen: { width: 1240, height: 766, scale: 1.5 },
    settings: {
      "breadcrumbs.enabled": false,
      "editor.fontFamily": "DejaVu Sans Mono",
      "editor.hover.above": false,
      "editor.matchBrackets": "never",
      "editor.occurrencesHighlight": "off",
      "editor.stickyScroll.enabled": false,
    },
  });
  await code.statusItem.waitFor();
  await code.command("Hotspots: Focus on Functions View");
  await code.rows("Lines").first().waitFor();
  const sideBar = await code.page.locator(".part.sidebar").boundingBox();
  await code.page.mouse.move((sideBar?.x ?? 0) + (sideBar?.width ?? 0), 400);
  await code.page.mouse.down();
  await code.page.mouse.move(400, 400, { steps: 2 });
  await code.page.mouse.up();
  await code.goTo("orders.cpp", lineOf(code.path("orders.cpp"), "totals[order"), 26);
  await code.page.locator(".codelens-decoration a").first().waitFor();
  await code.hover(/operator/);
  await code.page.screenshot({ path: output });
} finally {
  await code.stop();
}
