// A stand-in for Pyroscope on the loopback interface, with the CPU profile of the Go program jobs.
// It has only what the extension's commands reach. The server's own tests check the wire format.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import * as path from "node:path";
import { text } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";

const fixture = (name: string) =>
  fs.readFileSync(path.join(import.meta.dirname, "../../../../testdata/stacks/jobs", name));

/** Makes a folder a clone of jobs, in which lines have been added since the profiled commit. */
export function deployJobs(folder: string): { deployed: string; latest: string; linesAdded: number } {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  const git = (...args: string[]) =>
    execFileSync("git", [...identity, ...args], { cwd: folder, encoding: "utf8" }).trim();
  const commit = (source: string) => {
    fs.writeFileSync(path.join(folder, "main.go"), source);
    git("add", "go.mod", "main.go");
    git("commit", "-qm", "Edit");
    return git("rev-parse", "HEAD");
  };
  git("init", "-q");
  fs.writeFileSync(path.join(folder, "go.mod"), fixture("go.mod"));
  const source = fixture("main.go").toString();
  const linesAdded = 3;
  return { deployed: commit(source), latest: commit("// New.\n".repeat(linesAdded) + source), linesAdded };
}

export class FakePyroscope {
  readonly token = randomUUID();
  readonly tenant = "shop";
  private revisions: string[] = [];
  private readonly server = createServer((request, response) => void this.answer(request, response));

  /** Gives its address. */
  async start(revisions: string[]): Promise<string> {
    this.revisions = revisions;
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.server.close();
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url = "", headers } = request;
    const body = await text(request);
    if (headers.authorization !== `Bearer ${this.token}` || headers["x-scope-orgid"] !== this.tenant) {
      response.writeHead(401).end(JSON.stringify({ code: "unauthenticated", message: "no org id" }));
      return;
    }
    const answers: Record<string, () => string | Buffer> = {
      SelectMergeProfile: () => gunzipSync(fixture("cpu.pprof")),
      ProfileTypes: () =>
        JSON.stringify({ profileTypes: [{ ID: "process_cpu:cpu:nanoseconds:cpu:nanoseconds" }] }),
      LabelNames: () => JSON.stringify({ names: ["service_git_ref", "service_name"] }),
      LabelValues: () => {
        const { name } = JSON.parse(body) as { name: string };
        return JSON.stringify({ names: name === "service_name" ? ["jobs"] : this.revisions });
      },
    };
    response.end(answers[path.basename(url)]?.());
  }
}
