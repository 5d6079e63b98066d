// A user's day with the example, in one window. Each test starts where the one before ended.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { after, before, describe } from "node:test";
import { eventually, persist } from "./support/basics.ts";
import { lineOf, recorded, textProfiles, trueLabels, truth } from "./support/runs.ts";
import { Workbench } from "./support/workbench.ts";

const code = new Workbench();
const profile = (run: string, file = "visitors.fdata") => fs.readFileSync(recorded(run, file));
const line = (text: string) => lineOf(recorded("project", "table.c"), text);
const [declaration, hashLoop, search] = [line("*find_visitor("), line("; *text;"), line("strcmp(")];
const digits = (run: string, at: number) =>
  truth(run, "table.c").get(at)?.count.toLocaleString("en") ?? "none";
const expectRun = (run: string) => code.expectCounts(trueLabels(run, "table.c"));

before(() =>
  code.start({
    source: recorded("project"),
    name: "visitors c++ é",
    files: { "visitors.fdata": profile("first") },
    open: "table.c",
  }),
);
after(() => code.stop());

describe("with no settings", () => {
  code.step("shows each line's true count, and tints the hot ones", async () => {
    await expectRun("first");
    const lines = await code.lines();
    assert.match(lines.get(search)?.tint ?? "", /^rgba/);
    assert.equal(lines.get(1)?.tint, undefined);
    assert.equal(
      lines.get(1)?.left,
      lines.get(declaration)?.left,
      "lines with and without a count are aligned",
    );
  });

  code.step("names the profile in the status bar", async () => {
    await code.expectText(code.statusItem, /visitors\.fdata · [\d.]+% on your lines/);
  });

  code.step("shows a function's calls in a lens, which leads to a tinted line", async () => {
    const lens = code.page.locator(".codelens-decoration a", {
      hasText: `${digits("first", declaration)} calls`,
    });
    await persist(
      () => lens.last().click(),
      async () => assert((await code.lines()).get(await code.cursorLine())?.tint),
    );
  });

  code.step("shows the full count in a hover", async () => {
    await code.goTo("table.c", search, 10);
    await code.hover(new RegExp(digits("first", search)));
  });

  code.step("links a function's hover to its caller", async () => {
    await code.goTo("table.c", declaration, 20);
    const call = lineOf(code.path("main.c"), "find_visitor(");
    await (await code.hover(/main\.c/)).getByRole("link", { name: `main.c:${call}` }).click();
    await code.expectCursor("main.c", call);
  });

  code.step("links a line's hover to its entry in the profile", async () => {
    await code.goTo("table.c", search, 10);
    await (await code.hover(/visitors\.fdata:/)).getByRole("link", { name: "visitors.fdata:" }).click();
    await code.page.locator('.tab.active[data-resource-name="visitors.fdata"]').waitFor();
    const records = profile("first").toString().split("\n");
    await eventually(async () => assert.match(records[(await code.cursorLine()) - 1] ?? "", /find_visitor /));
  });

  code.step("goes from a hotspot to its source", async () => {
    await code.command("Hotspots: Focus on Functions View");
    await code
      .rows("Lines")
      .filter({ hasText: `table.c:${search}` })
      .click();
    await code.expectCursor("table.c", search);
    await code
      .rows("Functions")
      .filter({ hasText: /%\sfind_visitor/ })
      .click();
    await code.expectCursor("table.c", declaration);
  });

  code.step("steps between hot lines", async () => {
    await code.goTo("table.c", search - 1);
    await code.command("hotlens: Go to Next Hot Line");
    await code.expectCursor("table.c", search);
    await code.command("hotlens: Go to Previous Hot Line");
    await code.expectCursor("table.c", search - 1);
  });

  code.step("follows an edit, and marks the changed line as stale", async () => {
    await code.goTo("table.c", search, 5);
    await code.page.keyboard.insertText("if (v) ");
    await code.page.keyboard.press("Control+Home");
    await code.page.keyboard.press("Enter");
    const expected = trueLabels("first", "table.c", 1);
    await code.expectCounts(expected.set(search + 1, `~${expected.get(search + 1) ?? ""}`));
    await code.command("File: Revert File");
    await expectRun("first");
  });

  code.step("hides and shows everything", async () => {
    await code.command("hotlens: Toggle Counts");
    await code.expectCounts(new Map());
    await code.page.locator(".codelens-decoration a").first().waitFor({ state: "hidden" });
    await code.command("hotlens: Toggle Counts");
    await expectRun("first");
  });

  code.step("shows the doctor's report", async () => {
    await code.command("hotlens: Show Doctor's Report");
    await code.expectText(code.page.locator(".view-line"), /visitors\.fdata/);
    await code.goTo("table.c");
  });

  code.step("shows a new profile by itself", async () => {
    code.write("visitors.fdata", profile("second"));
    await expectRun("second");
  });
});

describe("with a baseline", () => {
  async function expectChange(sign: string, hue: string): Promise<void> {
    await eventually(async () => {
      const { change, tint } = (await code.lines()).get(search) ?? {};
      const [red = NaN, green = NaN] = tint?.match(/\d+/g)?.map(Number) ?? [];
      assert.deepEqual([change?.[0], red > green ? "red" : green > red && "green"], [sign, hue]);
    });
  }

  code.step("compares with the previous profile", async () => {
    await code.command("hotlens: Compare with Baseline...");
    const offered = code.page.locator(".quick-input-list");
    await code.expectText(offered, /Previous Profile/);
    assert.doesNotMatch(await offered.innerText(), /visitors\.fdata/, "it would be compared with itself");
    await code.pick("Previous Profile");
    await expectChange("−", "green");
  });

  code.step("ranks hotspots by change, or by cost", async () => {
    await code.expectText(code.rows("Lines").first(), new RegExp(`^−[\\d.]+%\\stable\\.c:${search}`));
    await code.expectText(code.rows("Functions"), /find_visitor/);
    assert.doesNotMatch((await code.rows("Functions").allInnerTexts()).join(), /table\.c:\d/);
    await code.command("hotlens: Rank by Cost");
    await code.expectText(code.rows("Lines").first(), new RegExp(`^[\\d.]+%\\stable\\.c:${hashLoop}`));
  });

  code.step("compares with a chosen profile, until told to stop", async () => {
    code.write("later.fdata", profile("second"));
    code.write("visitors.fdata", profile("first"));
    await code.fromExplorer("later.fdata", "Use Profile as Baseline");
    await code.fromExplorer("visitors.fdata", "Show Profile in Source");
    await code.rows("Functions").first().waitFor();
    await code.expectText(code.statusItem, /visitors\.fdata vs later\.fdata/);
    await code.goTo("table.c");
    await expectChange("+", "red");
    await code.command("hotlens: Stop Comparing");
    await eventually(async () => assert.equal((await code.lines()).get(search)?.change, undefined));
  });
});

describe("a text profile, whatever its name", () => {
  for (const { file, language, entry } of textProfiles()) {
    code.step(`is coloured as ${language}, and its entries have a hover and a definition`, async () => {
      const text = profile("first", file).toString();
      const name = `copy-of-${file.replace(".", "-")}`;
      code.write(name, text);
      code.write(".vscode/settings.json", JSON.stringify({ "hotlens.profiles": [name] }));
      await code.expectText(code.statusItem, new RegExp(name));

      const linesBefore = text
        .slice(0, entry.exec(text)?.index ?? assert.fail(`no ${entry.source}`))
        .split("\n");
      await code.goTo(name, linesBefore.length, (linesBefore.at(-1)?.length ?? 0) + 2);
      await code.expectText(code.page.locator('[id="status.editor.mode"]'), new RegExp(language));
      await eventually(async () => assert((await code.syntaxColours()) >= 3));
      await code.hover(new RegExp(`table\\.c:${declaration}`));
      await code.page.keyboard.press("F12");
      await code.expectCursor("table.c", declaration);
    });
  }
});

describe("choosing", () => {
  code.step("leaves to .hotlens.toml what the editor's settings do not set", async () => {
    code.write(".hotlens.toml", 'profiles = ["later.fdata"]\n');
    code.write(".vscode/settings.json", "{}");
    await expectRun("second");
  });

  code.step("shows a name as text, in the picker and the status bar", async () => {
    const name = "$(bug)[a](command:b).fdata";
    code.write(name, profile("first"));
    code.write(".hotlens.toml", "");
    await expectRun("first");
    await eventually(async () =>
      assert((await code.statusItem.innerText()).replaceAll("\u200b", "").includes(name)),
    );
    await code.command("hotlens: Select Profile...");
    await code.expectText(code.page.locator(".quick-input-list"), /\$.?\(bug\)\[a]/);
    await code.pick("later.fdata");
    await expectRun("second");
  });

  code.step("says that a line never ran only if the profile can know", async () => {
    const shown = async () => (await code.lines()).get(line("exit(1)"))?.count;
    assert.equal(await shown(), "?");
    code.write("later.fdata", fs.readFileSync(recorded("instrumented.fdata")));
    await eventually(async () => assert.equal(await shown(), "0"));
    code.write("later.fdata", profile("second"));
  });

  code.step("offers the profile's metrics", async () => {
    await code.command("hotlens: Select Metric...");
    await code.pick("executions");
    await expectRun("second");
  });

  code.step("shows inlay hints in place of the column", async () => {
    code.write(".vscode/settings.json", JSON.stringify({ "hotlens.inlayHints": true }));
    await code.expectCounts(new Map());
    await code.expectText(
      code.page.locator(".view-line"),
      new RegExp(`== 0\\).*${digits("second", search)}`),
    );
    code.write(".vscode/settings.json", "{}");
    await expectRun("second");
  });
});

describe("without a server", () => {
  async function expectOneMessage(pattern: RegExp): Promise<void> {
    await code.expectText(code.statusItem, /Restart hotlens/);
    await code.expectText(code.notifications, pattern);
    await code.expectCounts(new Map());
    assert.equal(await code.notifications.count(), 1);
  }

  code.step("reports a crash once, and restarts", async () => {
    assert.deepEqual(await code.notifications.allInnerTexts(), []);
    const [server = assert.fail("no server is running")] = code.server.languageServers();
    process.kill(server, "SIGKILL");
    await expectOneMessage(/server stopped unexpectedly \(SIGKILL\)/);
    await code.notifications.getByRole("button", { name: "Restart" }).click();
    await expectRun("second");
  });

  code.step("reports a missing program once, and starts when the setting is corrected", async () => {
    code.server.configure({ "hotlens.server.path": "/[no](command:such)" }, "Machine");
    await expectOneMessage(
      /not found: \/\[no].?\(command:such\)\. Correct the setting hotlens\.server\.path/,
    );
    code.server.configure({ "hotlens.server.path": "" }, "Machine");
    await expectRun("second");
    assert.equal(code.server.languageServers().length, 1);
  });
});
