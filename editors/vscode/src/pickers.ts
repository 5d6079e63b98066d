// Commands that choose a folder's profile, metric, baseline, cost and filters.
import * as vscode from "vscode";
import { queryOf } from "./profileServers.ts";
import {
  filterKeys,
  type Folder,
  type Offer,
  type OptionsKey,
  optionsRequest,
  queryOptionsRequest,
  type Selection,
} from "./server/protocol.ts";
import type { Server } from "./server/server.ts";
import type { Settings } from "./settings.ts";
import { ago, groupName, withoutIcons } from "./wording.ts";

interface Option extends vscode.QuickPickItem {
  /** Gives undefined if the user backs out. */
  choose?: () => Selection | undefined | Promise<Selection | undefined>;
}

const separator = (label: string): Option => ({ label, kind: vscode.QuickPickItemKind.Separator });

export class Pickers {
  constructor(
    private readonly server: Server,
    private readonly settings: Settings,
  ) {}

  profile(): Promise<void> {
    // Another profile may lack the chosen metric.
    const show = (profiles: string[] | null): Selection => ({ profiles, metric: null });
    return this.pick("Select the profile to show", (folder) => [
      {
        label: "$(sparkle) Automatic",
        description: "as the settings say, or else the newest",
        choose: () => show(null),
      },
      separator("in this folder"),
      ...folder.offers.map((offer) => ({
        ...offerOption(offer, folder.profiles),
        choose: () => show(offer.paths),
      })),
      separator(""),
      browseOption(folder, true, show),
    ]);
  }

  metric(): Promise<void> {
    return this.pick("Select the metric to show", (folder) =>
      folder.metrics.map((metric) => ({
        label: withoutIcons(metric),
        description: metric === folder.metric ? "current" : "",
        choose: () => ({ metric }),
      })),
    );
  }

  async baseline(): Promise<void> {
    const query = queryOf(this.server.currentFolder);
    const earlier = query
      ? await this.server.request(queryOptionsRequest, { query, key: "baseline" })
      : undefined;
    await this.pick("Select the profile to compare with", (folder) => [
      {
        label: "$(history) Previous Profile",
        description: "compare each new profile with the one before it",
        choose: () => ({ baseline: "previous" }),
      },
      ...(earlier?.options ?? []).map(({ value, label, detail }) => ({
        label: `$(server) ${label}`,
        description: detail,
        choose: () => ({ baseline: value }),
      })),
      { label: "$(close) None", choose: () => ({ baseline: "" }) },
      separator("in this folder"),
      // A baseline is one file, so per-process siblings are offered one by one.
      ...folder.offers.flatMap((offer) =>
        offer.paths
          .filter((path) => folder.profiles.length > 1 || path !== folder.profiles[0])
          .map((path) => ({
            ...offerOption({ ...offer, paths: [path] }, folder.baseline ?? []),
            choose: () => ({ baseline: path }),
          })),
      ),
      separator(""),
      browseOption(folder, false, ([baseline]) => ({ baseline })),
    ]);
  }

  async clearBaseline(): Promise<void> {
    for (const folder of this.server.folders.filter(({ comparing }) => comparing)) {
      await this.apply(folder, { baseline: "" });
    }
  }

  /** Offers the server's options for the cost or a filter. A filter can be typed too. */
  async option(key: OptionsKey): Promise<void> {
    const folder = this.server.currentFolder;
    const editor = vscode.window.activeTextEditor;
    const cursor = editor &&
      this.server.folderOf(editor.document.uri) && {
        folder: editor.document.uri.toString(),
        line: editor.selection.active.line,
      };
    const answer =
      folder && (await this.server.request(optionsRequest, { key, folder: folder.uri, ...cursor }));
    const prompt = answer?.prompt ?? "";
    const typed: Option = {
      label: "$(edit) Other...",
      alwaysShow: true,
      choose: async () => {
        const value = await vscode.window.showInputBox({ prompt });
        return value === undefined ? undefined : { [key]: value };
      },
    };
    await this.pick(prompt, () => [
      ...(answer?.options ?? []).map(({ value, label, detail = "" }) => ({
        label: withoutIcons(label),
        description: withoutIcons(detail),
        choose: () => ({ [key]: value }),
      })),
      ...(key === "cost" ? [] : [typed]),
    ]);
  }

  async clearFilters(): Promise<void> {
    for (const folder of this.server.folders.filter(({ summary }) => summary?.filter)) {
      await this.apply(folder, Object.fromEntries(filterKeys.map((key) => [key, ""])));
    }
  }

  async showInSource(clicked: vscode.Uri, selected: vscode.Uri[] = []): Promise<void> {
    const profiles = (selected.length > 0 ? selected : [clicked]).map((uri) => uri.fsPath);
    await this.apply(this.server.folderOf(clicked), { profiles, metric: null });
    await vscode.commands.executeCommand("hotlens.functions.focus");
  }

  useAsBaseline(clicked: vscode.Uri): Promise<void> {
    return this.apply(this.server.folderOf(clicked), { baseline: clicked.fsPath });
  }

  private async pick(placeHolder: string, options: (folder: Folder) => Option[]): Promise<void> {
    const folder = this.server.currentFolder;
    if (!folder) {
      // The view says why there is nothing to choose from.
      await vscode.commands.executeCommand("hotlens.functions.focus");
      return;
    }
    const picked = await vscode.window.showQuickPick(options(folder), {
      placeHolder,
      matchOnDescription: true,
    });
    const choices = await picked?.choose?.();
    if (choices) {
      await this.apply(folder, choices);
    }
  }

  private async apply(folder: Folder | undefined, choices: Selection): Promise<void> {
    if (folder) {
      await this.server.select({ folder: folder.uri, selection: choices });
      await this.settings.show(true);
    }
  }
}

function offerOption({ paths, format, modified }: Offer, current: string[]): Option {
  const isCurrent = paths.every((path) => current.includes(path));
  const directory = vscode.workspace.asRelativePath(paths[0] ?? "", false).replace(/[^\\/]*$/, "");
  const written = new Date(modified);
  const when = `${ago(written, new Date())}, at ${written.toLocaleTimeString("en-GB")}`;
  const facts = [directory, format, when, isCurrent ? "current" : ""];
  return {
    label: `$(graph) ${withoutIcons(groupName(paths))}`,
    description: withoutIcons(facts.filter(Boolean).join(" · ")),
  };
}

function browseOption(
  folder: Folder,
  canSelectMany: boolean,
  choices: (paths: string[]) => Selection,
): Option {
  return {
    label: "$(folder-opened) Browse...",
    choose: async () => {
      const files = await vscode.window.showOpenDialog({
        defaultUri: vscode.Uri.parse(folder.uri),
        canSelectMany,
      });
      return files && choices(files.map((file) => file.fsPath));
    },
  };
}
