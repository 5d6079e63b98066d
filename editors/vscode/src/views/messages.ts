// Shows each folder's message for as long as the server reports it.
import * as vscode from "vscode";
import type { Server } from "../server/server.ts";
import { withoutLinks } from "../wording.ts";

export function registerMessages(server: Server): vscode.Disposable {
  /** What closes each message. One that the user has closed stays here, so that it does not come back. */
  const shown = new Map<string, () => void>();
  return server.onDidChange(() => {
    const current = new Set(server.folders.flatMap(({ messages = [] }) => messages));
    for (const [message, close] of shown) {
      if (!current.has(message)) {
        close();
        shown.delete(message);
      }
    }
    for (const message of current) {
      if (!shown.has(message)) {
        shown.set(message, show(message));
      }
    }
  });
}

/** A progress notification is the only kind that an extension can take back. */
function show(message: string): () => void {
  const withdrawn = new AbortController();
  const title = withoutLinks(`hotlens: ${message}`);
  void vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (progress, dismissed) =>
      new Promise((resolve) => {
        progress.report({ increment: 100 }); // a full bar stands still
        dismissed.onCancellationRequested(resolve);
        withdrawn.signal.addEventListener("abort", resolve);
      }),
  );
  return () => withdrawn.abort();
}
