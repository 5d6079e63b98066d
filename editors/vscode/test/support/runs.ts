// The recorded runs that editors/testdata/prepare makes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { environment } from "./basics.ts";

export function recorded(...names: string[]): string {
  return path.join(environment("HOTLENS_RUNS"), ...names);
}

/** The true counts of a file's lines, by line from 1. */
export function truth(run: string, file: string): Map<number, { count: number; label: string }> {
  const rows = fs
    .readFileSync(recorded(run, "counts.tsv"), "utf8")
    .split("\n")
    .map((row) => row.split("\t"));
  return new Map(
    rows
      .filter(([name]) => name === file)
      .map(([, line, count, label = ""]) => [Number(line), { count: Number(count), label }]),
  );
}

export function trueLabels(run: string, file: string, shift = 0): Map<number, string> {
  return new Map([...truth(run, file)].map(([line, { label }]) => [line + shift, label]));
}

/** The first line of a file that holds the text, from 1. */
export function lineOf(file: string, text: string): number {
  const index = fs
    .readFileSync(file, "utf8")
    .split("\n")
    .findIndex((line) => line.includes(text));
  assert(index >= 0, `${file} lacks ${text}`);
  return index + 1;
}

/** The first run's profiles, each with a pattern for its entry at the start of find_visitor. */
export function textProfiles(): { file: string; language: string; entry: RegExp }[] {
  const symbols = execFileSync("llvm-nm", [recorded("project", "visitors")], { encoding: "utf8" });
  const address = parseInt(/^(\w+) T find_visitor$/m.exec(symbols)?.[1] ?? "", 16);
  const valgrindBase = 0x108000;
  return [
    { file: "visitors.fdata", language: "BOLT Profile", entry: /find_visitor 0 / },
    { file: "visitors.yaml", language: "BOLT YAML Profile", entry: /find_visitor/ },
    { file: "sample.txt", language: "LLVM Sample Profile", entry: /^find_visitor:/m },
    {
      file: "preagg.txt",
      language: "BOLT Pre-aggregated Profile",
      entry: new RegExp(`(?<=^F )${address.toString(16)} `, "m"),
    },
    {
      file: "brstack.txt",
      language: "perf script Output",
      entry: new RegExp(`(?<=/)0x${(valgrindBase + address).toString(16)}/`),
    },
  ];
}
