import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";

/** Long enough for a busy machine. Nothing waits this long unless a test fails. */
export const patienceMs = 120_000;

export function environment(name: string): string {
  return process.env[name] ?? assert.fail(`${name} is not set: run this through editors/test`);
}

/** Repeats a check until it passes. */
export async function eventually<T>(check: () => T | Promise<T>, limitMs = patienceMs): Promise<T> {
  const deadline = Date.now() + limitMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await setTimeout(100);
    }
  }
}

/** For an action that the editor drops if it redraws at that moment, as a user would try again. */
export async function persist(act: () => Promise<void>, check: () => Promise<void>): Promise<void> {
  await eventually(async () => {
    await act();
    await eventually(check, 10_000);
  });
}
