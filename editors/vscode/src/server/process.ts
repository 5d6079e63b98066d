// Finds and starts the server's program.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

export type ServerProcess = ChildProcessWithoutNullStreams;

const chosenProgram = () => vscode.workspace.getConfiguration("hotlens").get("server.path", "").trim();

/** The hotlens program: the one that the user names, or else the extension's own. */
export function serverProgram(extensionPath: string): string {
  const chosen = chosenProgram();
  const bundled = path.join(
    extensionPath,
    "server",
    process.platform === "win32" ? "hotlens.exe" : "hotlens",
  );
  return chosen ? chosen.replace(/^~(?=[\\/])/, homedir) : bundled;
}

/** Starts the server, or throws an error whose message is for the user. */
export async function spawnServer(
  extensionPath: string,
  variables: NodeJS.ProcessEnv,
): Promise<ServerProcess> {
  const program = serverProgram(extensionPath);
  try {
    const env = { ...process.env, ...variables };
    // Not in the workspace, where a relative path would find a program that came with the folder.
    const child = spawn(program, ["serve"], { cwd: extensionPath, env, windowsHide: true });
    await once(child, "spawn");
    return child;
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const reason = code === "ENOENT" ? "was not found" : `cannot be run (${code ?? message})`;
    const cure = chosenProgram()
      ? "Correct the setting hotlens.server.path."
      : "Install the extension made for this platform.";
    throw new Error(`The hotlens server ${reason}: ${program}. ${cure}`, { cause });
  }
}
