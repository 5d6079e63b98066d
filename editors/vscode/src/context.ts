// The keys that package.json's "when" clauses read.
import * as vscode from "vscode";
import type { Folder } from "./server/protocol.ts";

interface Context {
  state: Folder["state"] | "stopped";
  knownProfiles: string[];
  fileHasCounts: boolean;
  comparing: boolean;
  /** A baseline is asked for, even if it could not be loaded. */
  hasBaseline: boolean;
  byChange: boolean;
  hasLines: boolean;
  hasCold: boolean;
  hasCalls: boolean;
  filtered: boolean;
  /** The profile comes from Pyroscope or Parca. */
  showsQuery: boolean;
}

export function setContext(values: Partial<Context>): void {
  for (const [key, value] of Object.entries(values)) {
    void vscode.commands.executeCommand("setContext", `hotlens.${key}`, value);
  }
}
