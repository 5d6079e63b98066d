// Sums up a folder for the status bar.
import type { Folder, Module, Problem } from "../server/protocol.ts";
import { baseName, groupName, percent, withoutIcons } from "../wording.ts";

export interface Summary {
  /** May hold icons. */
  text: string;
  /** Plain text. */
  tooltip: string;
  needsAttention: boolean;
}

const matches: Record<Module["status"], string> = {
  verified: "matches the profile",
  assumed: "seems to match the profile",
  mismatched: "is not the build that was profiled",
  missing: "was not found",
};

const mostListed = 5;

/** Gives undefined for a folder without a profile, about which there is nothing to say. */
export function summarize(folder: Folder): Summary | undefined {
  if (folder.error && folder.state === "failed") {
    return { text: "$(warning) Profile not loaded", tooltip: explain(folder.error), needsAttention: true };
  }
  if (folder.profiles.length === 0) {
    return undefined;
  }
  if (folder.state === "loading" && folder.placed === 0) {
    return {
      text: `$(loading~spin) ${withoutIcons(title(folder))}`,
      tooltip: "Reading debug info",
      needsAttention: false,
    };
  }
  const doubt = doubtAbout(folder);
  const verdict = doubt ? `$(warning) ${doubt}` : "$(check)";
  return {
    text: `$(flame) ${withoutIcons(title(folder))} · ${percent(folder.placed)} placed ${verdict}`,
    tooltip: details(folder),
    needsAttention: doubt !== undefined,
  };
}

function title({ profiles, baseline = [] }: Folder): string {
  if (baseline.length === 0) {
    return groupName(profiles);
  }
  return `${groupName(profiles)} vs ${baseline[0] === profiles[0] ? "previous" : groupName(baseline)}`;
}

function doubtAbout({ modules, stale, placed }: Folder): string | undefined {
  if (modules.some(({ status }) => status === "mismatched")) {
    return "other build";
  }
  if (stale > 0) {
    return `${percent(stale)} stale`;
  }
  return placed === 0 ? "no lines" : undefined;
}

function details(folder: Folder): string {
  const overview = [
    ...some(folder.profiles.map((path) => `Profile: ${path}`)),
    ...some((folder.baseline ?? []).map((path) => `Baseline: ${path}`)),
    `${percent(folder.placed)} of ${folder.metric ?? "the profile"} placed on source lines`,
    ...some(folder.modules.map(({ path, status }) => `${baseName(path)} ${matches[status]}`)),
  ];
  return [overview.join("\n"), ...some(oneOfEachKind(folder.warnings))].join("\n\n");
}

/** A tree that differs from the build has a warning for each file, and they would crowd out the others. */
function oneOfEachKind(warnings: Problem[]): string[] {
  const kinds = new Map<string, { first: Problem; count: number }>();
  for (const warning of warnings) {
    const { first = warning, count = 0 } = kinds.get(warning.code) ?? {};
    kinds.set(warning.code, { first, count: count + 1 });
  }
  return [...kinds.values()].map(({ first, count }) =>
    explain(count > 1 ? { ...first, message: `${first.message} (and ${count - 1} more like it)` } : first),
  );
}

function some(lines: string[]): string[] {
  const rest = lines.length - mostListed;
  return rest > 1 ? [...lines.slice(0, mostListed), `and ${rest} more`] : lines;
}

function explain({ message, cure }: Problem): string {
  return cure ? `${message}\n${cure}` : message;
}
