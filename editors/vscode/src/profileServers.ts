// Commands that make a query of Pyroscope or Parca the folder's profile.
import * as vscode from "vscode";
import { setContext } from "./context.ts";
import type { Credentials } from "./credentials.ts";
import { type Folder, type Options, type QueryKey, queryOptionsRequest } from "./server/protocol.ts";
import type { Server } from "./server/server.ts";
import type { Settings } from "./settings.ts";
import { withoutIcons, withoutLinks } from "./wording.ts";

const title = "Connect to a Profile Server";
const kinds = [
  { label: "Pyroscope", scheme: "pyroscope+", example: "http://localhost:4040" },
  { label: "Parca", scheme: "parca+", example: "http://localhost:7070" },
];

/** The query that a folder shows, if that is its one profile. */
export function queryOf(folder: Folder | undefined): string | undefined {
  const [first = "", ...others] = folder?.selection?.profiles ?? folder?.profiles ?? [];
  const isQuery = kinds.some(({ scheme }) => first.toLowerCase().startsWith(scheme)) && first.includes("://");
  return isQuery && others.length === 0 ? first : undefined;
}

const originOf = (query: string) => new URL(query.slice(query.indexOf("+") + 1)).origin;

export class ProfileServers implements vscode.Disposable {
  /** The queries for which a choice of revision has been offered. */
  private readonly offered = new Set<string>();
  private readonly registrations: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly settings: Settings,
    private readonly credentials: Credentials,
    private readonly globalState: vscode.Memento,
  ) {
    this.registrations = vscode.Disposable.from(
      vscode.commands.registerCommand("hotlens.connect", () => this.connect()),
      vscode.commands.registerCommand("hotlens.pickRevision", () => this.pickRevision(server.currentFolder)),
      vscode.commands.registerCommand("hotlens.signOut", () => this.signOut()),
      server.onDidChange(() => this.followStatus()),
    );
  }

  dispose(): void {
    this.registrations.dispose();
  }

  private async connect(): Promise<void> {
    const folder = this.server.currentFolder?.uri ?? vscode.workspace.workspaceFolders?.[0]?.uri.toString();
    if (!folder) {
      void vscode.window.showInformationMessage("hotlens: Open the folder with the service's source first.");
      return;
    }
    const address = await this.askForAddress();
    if (address) {
      if (await this.credentials.switchTo(originOf(address))) {
        await this.server.restart();
      }
      await this.choose(folder, address, ["service", "type", "period"]);
    }
  }

  private async pickRevision(folder: Folder | undefined): Promise<void> {
    const query = queryOf(folder);
    if (folder && query) {
      await this.choose(folder.uri, query, ["revision"]);
    }
  }

  private async signOut(): Promise<void> {
    const origin = this.credentials.origin;
    if (origin) {
      await this.credentials.signOut(origin);
      await this.server.restart();
    }
    void vscode.window.showInformationMessage(
      origin
        ? `hotlens: The credentials for ${origin} are deleted.`
        : "hotlens: This workspace is not signed in to a profile server.",
    );
  }

  private async askForAddress(): Promise<string | undefined> {
    const kind = await vscode.window.showQuickPick(kinds, {
      title,
      placeHolder: "Select the kind of server",
    });
    if (!kind) {
      return undefined;
    }
    const key = `address of ${kind.label}`;
    const typed = await vscode.window.showInputBox({
      title,
      prompt: `The address of ${kind.label}`,
      placeHolder: kind.example,
      value: this.globalState.get(key),
      ignoreFocusOut: true,
      validateInput: faultOfAddress,
    });
    if (typed === undefined) {
      return undefined;
    }
    const address = new URL(typed).href;
    await this.globalState.update(key, address);
    return kind.scheme + address;
  }

  /** Has the user choose some parts of a query in turn, and shows the result. */
  private async choose(folder: string, query: string, keys: QueryKey[]): Promise<void> {
    for (const key of keys) {
      const list = await this.list(query, key);
      const items = list?.options.map(({ value, label, detail = "" }) => ({
        label: withoutIcons(label),
        description: withoutIcons(detail),
        value,
      }));
      const options = { title: originOf(query), placeHolder: list?.prompt, matchOnDescription: true };
      const picked = items && (await vscode.window.showQuickPick(items, options));
      if (!picked) {
        return;
      }
      query = picked.value;
    }
    // Choosing the same query again must fetch it again, in case it failed.
    const isSame = this.server.folders.some((f) => f.uri === folder && queryOf(f) === query);
    await this.server.select({ folder, selection: { profiles: [query], metric: null } });
    if (isSame) {
      await vscode.commands.executeCommand("hotlens.reload");
    }
    await this.settings.show(true);
  }

  /** Gets the options for a part of a query. It asks for credentials for as long as the profile server does. */
  private async list(query: string, key: QueryKey): Promise<Options | undefined> {
    const origin = originOf(query);
    for (;;) {
      const answer = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Notification, title: `Asking ${origin}` },
        () => this.server.started().then(() => this.server.request(queryOptionsRequest, { query, key })),
      );
      if (!answer?.error) {
        return answer;
      }
      const { code, message, cure = "" } = answer.error;
      if (code !== "credentials-needed") {
        void vscode.window.showErrorMessage(withoutLinks(`hotlens: ${message}. ${cure}`));
        return undefined;
      }
      if (!(await this.credentials.signIn(origin, origin === this.credentials.origin))) {
        return undefined;
      }
      await this.server.restart();
    }
  }

  private followStatus(): void {
    setContext({ showsQuery: this.server.folders.some((folder) => queryOf(folder) !== undefined) });
    for (const folder of this.server.folders.filter(({ state }) => state === "ready")) {
      const query = queryOf(folder);
      const mixed = folder.warnings.find(({ code, path }) => code === "revisions-mixed" && path === query);
      if (query && mixed && !this.offered.has(query)) {
        this.offered.add(query);
        void vscode.window
          .showWarningMessage(withoutLinks(`hotlens: ${mixed.message}`), "Select Revision")
          .then((answer) => answer && this.pickRevision(this.server.folderOf(vscode.Uri.parse(folder.uri))));
      }
    }
  }
}

/** The address is saved in the clear, so it may hold no credentials. */
function faultOfAddress(text: string): string | undefined {
  const url = URL.canParse(text) && new URL(text);
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    return "Start the address with http:// or https://.";
  }
  if (url.username || url.password) {
    return "Leave out the credentials. You will be asked for them, and they go to the secret store.";
  }
  return url.search || url.hash ? "Leave out the part from ? or # on." : undefined;
}
