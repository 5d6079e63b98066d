// Joins the extension's parts, and names its commands.
import * as vscode from "vscode";
import { setContext } from "./context.ts";
import { Credentials } from "./credentials.ts";
import { goToHotLine } from "./heat/navigation.ts";
import { Painter } from "./heat/painter.ts";
import { HeatStore } from "./heat/store.ts";
import { Pickers } from "./pickers.ts";
import { registerProfileLanguages } from "./profileLanguages.ts";
import { ProfileServers } from "./profileServers.ts";
import { Recorder } from "./record.ts";
import { reloadRequest } from "./server/protocol.ts";
import { Server } from "./server/server.ts";
import { Settings } from "./settings.ts";
import { AssemblyView } from "./views/assembly.ts";
import { CallsView } from "./views/calls.ts";
import { registerDoctor } from "./views/doctor.ts";
import { registerFlameGraph } from "./views/flameGraph.ts";
import { HotspotViews } from "./views/hotspots.ts";
import { registerMessages } from "./views/messages.ts";
import { registerStatusBar } from "./views/statusBar.ts";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("hotlens", { log: true });
  const settings = new Settings(context.workspaceState);
  const credentials = new Credentials(context.secrets, context.workspaceState);
  const server = new Server(context.extensionPath, settings, credentials, log);
  const store = new HeatStore(server);
  const hotspots = new HotspotViews(server);
  const calls = new CallsView(server);
  const recorder = new Recorder(context, server, settings);
  const pickers = new Pickers(server, settings);

  const commands: Record<string, (clicked: vscode.Uri, selected?: vscode.Uri[]) => unknown> = {
    record: () => recorder.record(false),
    recordAgain: () => recorder.record(true),
    toggle: () => settings.show(!settings.shown),
    nextHotLine: () => goToHotLine(store, "next"),
    previousHotLine: () => goToHotLine(store, "previous"),
    pickProfile: () => pickers.profile(),
    pickMetric: () => pickers.metric(),
    pickBaseline: () => pickers.baseline(),
    clearBaseline: () => pickers.clearBaseline(),
    pickCost: () => pickers.option("cost"),
    pickThread: () => pickers.option("thread"),
    pickProcess: () => pickers.option("process"),
    pickLabel: () => pickers.option("label"),
    pickTime: () => pickers.option("time"),
    pickFocus: () => pickers.option("focus"),
    clearFilters: () => pickers.clearFilters(),
    showCallers: () => calls.show("callers"),
    showCallees: () => calls.show("callees"),
    showInSource: (clicked, selected) => pickers.showInSource(clicked, selected),
    useAsBaseline: (clicked) => pickers.useAsBaseline(clicked),
    rankByChange: () => hotspots.rankBy("change"),
    rankByCost: () => hotspots.rankBy("cost"),
    reload: () => (server.failure ? server.restart() : server.request(reloadRequest, {})),
    restart: () => server.restart(),
    showLog: () => log.show(),
  };

  function noteActiveFile(): void {
    const document = vscode.window.activeTextEditor?.document;
    setContext({ fileHasCounts: document !== undefined && store.hasCounts(document) });
  }

  context.subscriptions.push(
    log,
    settings,
    store,
    hotspots,
    calls,
    new Painter(store, settings),
    new ProfileServers(server, settings, credentials, context.globalState),
    new AssemblyView(server),
    registerStatusBar(server),
    registerMessages(server),
    registerDoctor(server),
    registerFlameGraph(server, context.extensionUri),
    registerProfileLanguages(server),
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`hotlens.${name}`, run)),
    store.onDidChange(noteActiveFile),
    vscode.window.onDidChangeActiveTextEditor(noteActiveFile),
    settings.onDidTakeBack((choice) => server.select(choice)),
    settings.onDidChange((side) => (side === "server" ? server.reconfigure() : server.refreshAnnotations())),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.reconfigure()),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration("hotlens.server.path") && server.restart(),
    ),
  );

  running = server;
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
