// Gives the profiles that the server knows their syntax colouring, whatever their names.
import * as vscode from "vscode";
import { setContext } from "./context.ts";
import type { Server } from "./server/server.ts";

/** The server has already taken the file for a profile: these only tell the formats apart. */
const signatures = new Map([
  ["bolt-yaml", /^header:/m],
  ["bolt-fdata", /^(boltedcollection|no_lbr|[0-4] \S.* [\da-f]+ [0-4] \S.* \d+\s*$)/m],
  ["bolt-preagg", /^[BFfrTRS] +[\da-fA-FX:]+ +[\da-fA-FX:]+( |\s*$)/m],
  ["llvm-sample-profile", /^\S.*:\d+:\d+\s*\n +(\d[\d.]*:|!)/m],
  ["perf-script", /PERF_RECORD_|\d\.\d+: |0x[\da-f]+\/0x/],
]);

const head = new vscode.Range(0, 0, 200, 0);

export function registerProfileLanguages(server: Server): vscode.Disposable {
  let known: vscode.Uri[] = [];
  // Once for each file, so that the user can pick another language.
  const recognized = new WeakSet<vscode.TextDocument>();

  function recognize(document: vscode.TextDocument): void {
    if (recognized.has(document) || !known.some((uri) => uri.toString() === document.uri.toString())) {
      return;
    }
    const text = document.getText(head);
    const [language] = [...signatures].find(([, signature]) => signature.test(text)) ?? [];
    if (language) {
      recognized.add(document);
      void vscode.languages.setTextDocumentLanguage(document, language);
    }
  }

  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(recognize),
    server.onDidChange(() => {
      known = server.folders
        .flatMap(({ profiles, baseline = [], offers }) => [
          ...profiles,
          ...baseline,
          ...offers.flatMap(({ paths }) => paths),
        ])
        .map((path) => vscode.Uri.file(path));
      // The key that menus compare with is a file system path on the desktop, and a URI's path in a remote window.
      setContext({ knownProfiles: known.flatMap((uri) => [uri.fsPath, uri.path]) });
      vscode.workspace.textDocuments.forEach(recognize);
    }),
  );
}
