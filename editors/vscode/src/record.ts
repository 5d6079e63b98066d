// Profile Program and Profile Again: they run hotlens record in a terminal, and show its profile.
import { statSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { RequestType } from "vscode-languageclient/node";
import { serverProgram } from "./server/process.ts";
import type { Folder } from "./server/protocol.ts";
import type { Server } from "./server/server.ts";
import type { Settings } from "./settings.ts";
import { withoutIcons, withoutLinks } from "./wording.ts";

const programsRequest = new RequestType<{ folder: string }, { directory: string; commands: string[] }, void>(
  "hotlens/programs",
);

/** What to record. The task that runs it fills in variables such as ${workspaceFolder}. */
interface Job {
  /** A line for the shell, which may start with flags of hotlens record; or a program and its arguments. */
  command: string | string[];
  label: string;
  cwd?: string;
  env?: Record<string, string>;
  buildTask?: string;
}

/** The part of a launch configuration that the usual debuggers share. */
interface Launch {
  name?: string;
  type?: string;
  request?: string;
  mode?: string;
  program?: string;
  args?: string | string[];
  cwd?: string;
  env?: Record<string, string>;
  environment?: { name: string; value: string }[];
  preLaunchTask?: string;
}

const nativeDebuggers = ["cppdbg", "gdb", "lldb", "lldb-dap"];

export class Recorder {
  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
    private readonly settings: Settings,
  ) {}

  /** Asks what to record. With `again` it repeats the last job, and compares with that run. */
  async record(again: boolean): Promise<void> {
    const folder = this.server.currentFolder;
    if (!vscode.workspace.isTrusted) {
      void vscode.window.showWarningMessage("hotlens runs programs only in a workspace that you trust.");
      return;
    }
    const found = folder && (await this.server.request(programsRequest, { folder: folder.uri }));
    if (!folder || !found) {
      void vscode.window.showWarningMessage("hotlens needs an open folder and a running server to record.");
      return;
    }
    const key = `recorded ${folder.uri}`;
    const last = this.context.workspaceState.get<Job>(key);
    const scope = vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(folder.uri));
    const job = again && last ? last : await pickJob(last, launchJobs(scope), found.commands);
    if (!job) {
      return;
    }
    await this.context.workspaceState.update(key, job);
    const profile = path.join(found.directory, "hotlens.pprof");
    const before = modified(profile);
    if (await build(job)) {
      await run(this.task(job, found.directory, profile, scope));
    }
    // The exit status is the program's, and one that fails leaves a profile too.
    if (modified(profile) !== before) {
      await this.show(folder, profile, again && last !== undefined);
    }
  }

  private task(job: Job, directory: string, profile: string, scope?: vscode.WorkspaceFolder): vscode.Task {
    const hotlens = serverProgram(this.context.extensionPath);
    const options = { cwd: job.cwd ?? directory, env: job.env ?? {} };
    const execution =
      typeof job.command === "string"
        ? new vscode.ProcessExecution(
            "/bin/sh",
            ["-c", `exec "$0" record -o "$1" ${job.command}`, hotlens, profile],
            options,
          )
        : new vscode.ProcessExecution(hotlens, ["record", "-o", profile, "--", ...job.command], options);
    const where = scope ?? vscode.TaskScope.Workspace;
    const task = new vscode.Task({ type: "process" }, where, "record", "hotlens", execution, []);
    task.presentationOptions = { echo: false, clear: true, focus: true };
    return task;
  }

  private async show(folder: Folder, profile: string, compare: boolean): Promise<void> {
    const previous = `${profile}.old`;
    const selection = { profiles: [profile], metric: null };
    // The run before a new job may be of another program.
    const baseline = compare && modified(previous) !== undefined ? previous : null;
    const changesBaseline = baseline !== null || folder.selection?.baseline === previous;
    await this.server.select({
      folder: folder.uri,
      selection: changesBaseline ? { ...selection, baseline } : selection,
    });
    await this.settings.show(true);
    // The terminal shows only the end of the list of lines, which has the lightest.
    await vscode.commands.executeCommand("hotlens.functions.focus", { preserveFocus: true });
  }
}

function modified(file: string): number | undefined {
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs;
}

async function pickJob(last: Job | undefined, launches: Job[], commands: string[]): Promise<Job | undefined> {
  const item = (icon: string, description: string) => (job: Job) => ({
    label: `$(${icon}) ${withoutIcons(job.label)}`,
    description,
    job,
  });
  const programs = commands.map((command): Job => ({ command, label: command }));
  const isNew = (job: Job) => job.label !== last?.label;
  const picked = await vscode.window.showQuickPick<vscode.QuickPickItem & { job?: Job }>(
    [
      // A launch configuration may have been edited since.
      ...(last ? [launches.find((job) => !isNew(job)) ?? last] : []).map(item("history", "last profiled")),
      ...launches.filter(isNew).map(item("debug-alt", "launch configuration")),
      ...programs.filter(isNew).map(item("file-binary", "")),
      { label: "$(terminal) Type a Command...", description: "with arguments", alwaysShow: true },
    ],
    { placeHolder: "Select the program to profile" },
  );
  if (!picked || picked.job) {
    return picked?.job;
  }
  const value = typeof last?.command === "string" ? last.command : (commands[0] ?? "");
  const command = await vscode.window.showInputBox({
    prompt:
      "The command to profile. Start with --wall to see where it waits too, or with --exact to count how often each line runs.",
    value,
    valueSelection: [value.length, value.length],
  });
  return command?.trim() ? { command, label: command } : undefined;
}

/** The launch configurations that name a built program. Go's usually name a package instead. */
function launchJobs(scope: vscode.WorkspaceFolder | undefined): Job[] {
  const launches = vscode.workspace.getConfiguration("launch", scope).get<Launch[]>("configurations", []);
  return launches.flatMap(({ name, type = "", request, mode, program, args = [], ...rest }): Job[] => {
    if (request !== "launch" || !program || !(nativeDebuggers.includes(type) || mode === "exec")) {
      return [];
    }
    const listed = Object.fromEntries((rest.environment ?? []).map((entry) => [entry.name, entry.value]));
    return [
      {
        command: typeof args === "string" ? `"${program}" ${args}` : [program, ...args],
        label: name ?? program,
        cwd: rest.cwd,
        env: { ...listed, ...rest.env },
        buildTask: rest.preLaunchTask,
      },
    ];
  });
}

/** Runs the job's build task, if it has one, and tells whether to go on. */
async function build({ buildTask }: Job): Promise<boolean> {
  if (!buildTask) {
    return true;
  }
  const tasks = await vscode.tasks.fetchTasks();
  const task = tasks.find(({ name, source }) => buildTask === name || buildTask === `${source}: ${name}`);
  if (task && !(await run(task))) {
    return true;
  }
  const outcome = task ? "failed" : "was not found";
  void vscode.window.showWarningMessage(withoutLinks(`hotlens: the task ${buildTask} ${outcome}.`));
  return false;
}

/** Gives the task's exit status once it has ended, if it has a process of its own. */
async function run(task: vscode.Task): Promise<number | undefined> {
  const isOurs = ({ execution }: vscode.TaskEndEvent) =>
    execution.task.name === task.name && execution.task.source === task.source;
  const listeners: vscode.Disposable[] = [];
  let status: number | undefined;
  const ended = new Promise<void>((resolve) => {
    listeners.push(
      vscode.tasks.onDidEndTaskProcess((event) => (status = isOurs(event) ? event.exitCode : status)),
      vscode.tasks.onDidEndTask((event) => isOurs(event) && resolve()),
    );
  });
  try {
    await vscode.tasks.executeTask(task);
    await ended;
    return status;
  } finally {
    vscode.Disposable.from(...listeners).dispose();
  }
}
