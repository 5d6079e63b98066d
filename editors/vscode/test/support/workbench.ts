// A VS Code window in a browser, and what a user does and sees in it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { it, type TestContext } from "node:test";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import { eventually, patienceMs, persist } from "./basics.ts";
import { CodeServer, type Settings } from "./codeServer.ts";

export interface Setup {
  /** Copied, to make the workspace. */
  source: string;
  name: string;
  /** Further files, by their paths in the workspace. */
  files?: Record<string, string | Buffer>;
  /** Folders to open in the same window, where they are. */
  otherFolders?: string[];
  open: string;
  settings?: Settings;
  screen?: { width: number; height: number; scale: number };
}

/** A line on screen, with what the extension has drawn on it. */
export interface ShownLine {
  count?: string;
  change?: string;
  tint?: string;
  /** It is marked as the source of the instruction at the cursor. */
  linked: boolean;
  /** Where its text starts, in pixels. */
  left: number;
}

/** It can reach only this machine. */
export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: execFileSync("which", ["chromium-headless-shell"], { encoding: "utf8" }).trim(),
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--disable-gpu",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}

export class Workbench {
  readonly server = new CodeServer();
  folder = "";
  page!: Page;
  private hasFailed = false;
  private browser: Browser | undefined;

  async start({
    source,
    name,
    files = {},
    otherFolders = [],
    open,
    settings = {},
    screen = { width: 1280, height: 900, scale: 1 },
  }: Setup) {
    this.folder = path.join(this.server.home, name);
    fs.cpSync(source, this.folder, { recursive: true, preserveTimestamps: true });
    for (const [file, content] of Object.entries(files)) {
      this.write(file, content);
    }
    const address = await this.server.start(settings);
    this.browser = await launchBrowser();
    this.page = await this.browser.newPage({
      viewport: screen,
      deviceScaleFactor: screen.scale,
    });
    this.page.setDefaultTimeout(patienceMs);
    await this.page.addInitScript(stopAnimations);
    const payload = JSON.stringify([["openFile", `vscode-remote://${address}${this.path(open)}`]]);
    const workspace = path.join(this.server.home, "all.code-workspace");
    fs.writeFileSync(
      workspace,
      JSON.stringify({ folders: [this.folder, ...otherFolders].map((path) => ({ path })) }),
    );
    const opened: Record<string, string> = otherFolders.length > 0 ? { workspace } : { folder: this.folder };
    // On a starved machine the window gives up on its extension host after a minute, and stays without one.
    await eventually(async () => {
      await this.page.goto(`http://${address}/?${new URLSearchParams({ ...opened, payload }).toString()}`);
      await eventually(() => assert.match(this.server.logs(), /Extension host with pid \d+ started/));
    }, 2 * patienceMs);
    await this.page.locator(".view-line").first().waitFor();
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    await this.server.stop();
  }

  /** Adds a test that starts where the one before ended, and so fails at once if that did. */
  step(name: string, run: (t: TestContext) => Promise<void>): void {
    it(name, async (t) => {
      assert(!this.hasFailed, "an earlier step failed");
      try {
        await run(t);
      } catch (error) {
        this.hasFailed = true;
        const picture = `${this.server.home}.png`;
        await this.page.screenshot({ path: picture });
        fs.writeFileSync(`${this.server.home}.log`, this.server.logs());
        t.diagnostic(`the window then: ${picture}, and the logs: ${this.server.home}.log`);
        throw error;
      }
    });
  }

  path(file: string): string {
    return path.join(this.folder, file);
  }

  write(file: string, content: string | Buffer): void {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    const draft = path.join(this.server.home, "draft");
    fs.writeFileSync(draft, content);
    fs.renameSync(draft, this.path(file));
  }

  get statusItem(): Locator {
    return this.page.locator('[id="hotlens.hotlens.status"]');
  }

  get notifications(): Locator {
    return this.page.locator(".notification-toast", { hasText: "hotlens" });
  }

  /** The rows of one of the Hotspots views. */
  rows(view: string): Locator {
    const header = this.page.locator(".pane-header", { hasText: view });
    return this.page.locator(".pane", { has: header }).getByRole("treeitem");
  }

  /** Clicks an entry of the open quick pick. */
  async pick(label: string): Promise<void> {
    await this.entry(label).click();
    // Left over the editor, the mouse would open a hover.
    await this.page.mouse.move(0, 0);
  }

  /** Types into the input box that has a prompt. */
  async answer(prompt: RegExp, text: string): Promise<void> {
    await this.expectText(this.page.locator(".quick-input-message:visible"), prompt);
    await this.page.locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  async command(title: string): Promise<void> {
    // The palette lists the commands that were enabled when it opened.
    await eventually(async () => {
      await this.quickOpen(`>${title}`);
      try {
        await this.entry(title).waitFor({ timeout: 5000 });
      } catch (error) {
        await this.page.keyboard.press("Escape");
        throw error;
      }
    });
    await this.pick(title);
  }

  private entry(label: string): Locator {
    return this.page.locator(".quick-input-list .label-name").getByText(label, { exact: true }).first();
  }

  async goTo(file: string, line = 1, column = 1): Promise<void> {
    await this.quickOpen(`${this.path(file)}:${line}:${column}`);
    await this.pick(file);
    await this.page.locator(".editor-instance .monaco-editor.focused").waitFor();
    await this.expectCursor(file, line);
  }

  async expectCursor(file: string, line: number): Promise<void> {
    await this.page.locator(`.tab.active[data-resource-name="${file}"]`).waitFor();
    await eventually(async () => assert.equal(await this.cursorLine(), line));
  }

  async cursorLine(): Promise<number> {
    return Number(/\d+/.exec(await this.page.locator('[id="status.editor.selection"]').innerText()));
  }

  /** Clicks an entry of a file's context menu. */
  async fromExplorer(file: string, entry: string): Promise<void> {
    await this.command("File: Focus on Files Explorer");
    await this.page.getByRole("treeitem", { name: file, exact: true }).click({ button: "right" });
    // A menu ignores the mouse for a moment after it opens.
    await this.page.getByRole("menuitem", { name: entry }).hover();
    await this.page.keyboard.press("Enter");
  }

  /** How many colours the text on screen has. */
  syntaxColours(): Promise<number> {
    return this.page
      .locator(".view-line span > span:not([class*=bracket])")
      .evaluateAll((spans) => new Set(spans.map((span) => getComputedStyle(span).color)).size);
  }

  async expectText(locator: Locator, pattern: RegExp): Promise<void> {
    await eventually(() => assertText(locator, pattern));
  }

  /** Opens the hover at the cursor, which must come to hold the pattern. */
  async hover(pattern: RegExp): Promise<Locator> {
    const hover = this.page.locator(".monaco-editor .monaco-hover:not(.hidden)");
    const open = async () => {
      for (const key of ["Escape", "Control+K", "Control+I"]) {
        await this.page.keyboard.press(key);
      }
    };
    await persist(open, () => assertText(hover, pattern));
    return hover;
  }

  /** The lines on screen, by line from 1. */
  async lines(): Promise<Map<number, ShownLine>> {
    return new Map(await this.page.locator(".editor-instance .monaco-editor").first().evaluate(readLines));
  }

  /** Waits until the counts above zero are exactly these. */
  async expectCounts(expected: Map<number, string>): Promise<void> {
    await eventually(async () => {
      const counts = [...(await this.lines())].flatMap(([n, { count = "" }]) =>
        /[1-9]/.test(count) ? [[n, count] as const] : [],
      );
      assert.deepEqual(new Map(counts), expected);
    });
  }

  private async quickOpen(text: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(text);
  }
}

async function assertText(locator: Locator, pattern: RegExp): Promise<void> {
  assert.match((await locator.allInnerTexts()).join("\n").replaceAll("\u00a0", " "), pattern);
}

/** Runs in the page. With no graphics card, a spinner or a progress bar keeps a core busy. */
function stopAnimations(): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("*, ::before, ::after { animation-duration: 0s !important }");
  document.adoptedStyleSheets.push(sheet);
}

/** Runs in the page. The editor draws in layers, whose rows match by their distance from the top. */
function readLines(editor: Element): [number, ShownLine][] {
  const decoration = '[class*="TextEditorDecorationType"]';
  const rows = (selector: string) =>
    new Map([...editor.querySelectorAll<HTMLElement>(selector)].map((row) => [row.style.top, row]));
  const texts = rows(".view-lines > .view-line");
  const overlays = rows(".view-overlays > div");
  return [...rows(".margin-view-overlays > div")].flatMap(([top, margin]): [number, ShownLine][] => {
    const text = texts.get(top);
    if (!text) {
      return [];
    }
    const [count, change] = [...text.querySelectorAll(decoration)]
      .map((span) => getComputedStyle(span, "::after").content)
      .filter((content) => content !== "none")
      .map((content) => content.slice(1, -1).trim());
    const tint = overlays.get(top)?.querySelector(decoration);
    const code = [...text.querySelectorAll("span > span")].find((span) => span.textContent);
    const line = {
      count,
      change,
      tint: tint ? getComputedStyle(tint).backgroundColor : undefined,
      linked: [...(overlays.get(top)?.querySelectorAll(decoration) ?? [])].some(
        (layer) => getComputedStyle(layer).borderTopWidth === "1px",
      ),
      left: code?.getBoundingClientRect().left ?? NaN,
    };
    return [[Number(margin.textContent), line]];
  });
}
