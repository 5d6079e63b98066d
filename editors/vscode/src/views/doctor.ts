// The doctor's report, as a read-only document that keeps up with each load.
import * as vscode from "vscode";
import { doctorRequest } from "../server/protocol.ts";
import type { Server } from "../server/server.ts";

const report = vscode.Uri.from({ scheme: "hotlens", path: "hotlens doctor.txt" });

export function registerDoctor(server: Server): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(report.scheme, {
      onDidChange: changed.event,
      provideTextDocumentContent: async () =>
        (await server.request(doctorRequest, {}))?.text ??
        server.failure ??
        "The hotlens server is starting.",
    }),
    server.onDidChange(() => changed.fire(report)),
    vscode.commands.registerCommand("hotlens.doctor", () => vscode.window.showTextDocument(report)),
  );
}
