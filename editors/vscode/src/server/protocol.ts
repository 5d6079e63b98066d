// The server's own methods, as docs/protocol.md describes them.
import { type Location, NotificationType, RequestType } from "vscode-languageclient/node";

export const filterKeys = ["thread", "process", "label", "time", "focus"] as const;
/** The choices for which the server lists the options. */
export type OptionsKey = "cost" | (typeof filterKeys)[number];

/** Each choice wins over the setting of the same name. "" chooses none, and null takes a choice back. */
export interface Selection extends Partial<Record<OptionsKey, string | null>> {
  profiles?: string[] | null;
  metric?: string | null;
  baseline?: string | null;
}

export interface Choice {
  folder: string;
  selection: Selection;
}

export interface Options {
  prompt: string;
  options: { value: string; label: string; detail?: string }[];
}

/** The parts of a profile server's query for which the server lists the options. */
export type QueryKey = "service" | "type" | "period" | "revision" | "baseline";

export interface Problem {
  code: string;
  message: string;
  path?: string;
  cure?: string;
}

export interface Offer {
  paths: string[];
  format: string;
  modified: string;
}

export interface Folder {
  uri: string;
  project: string;
  state: "loading" | "ready" | "empty" | "failed";
  selection?: Selection;
  summary?: { title: string; view?: string; filter?: string; warning?: string; tooltip: string };
  profiles: string[];
  baseline?: string[];
  comparing?: boolean;
  warnings: Problem[];
  messages?: string[];
  offers: Offer[];
  metric?: string;
  metrics: string[];
}

export interface Change {
  trend: "better" | "worse" | "same";
  label: string;
}

export interface LineHeat {
  line: number;
  state: "counted" | "zero" | "unknown" | "stale" | "shared";
  display: string;
  level: number;
  hot?: boolean;
  derived?: boolean;
  change?: Change;
}

export interface FileHeat {
  version: number | null;
  lines: LineHeat[];
}

export interface Hotspot {
  location?: Location;
  display: string;
  tooltip: string;
  hot?: boolean;
  stale?: boolean;
  change?: Change;
}

export interface HotLine extends Hotspot {
  path: string;
  line: number;
  text?: string;
}

export interface HotFunction extends Hotspot {
  shortName: string;
  origin: string;
  lines: HotLine[];
}

export interface Hotspots {
  functions: HotFunction[];
  lines: HotLine[];
  cold: HotFunction[];
  unoptimized?: HotFunction[];
  notOwn?: (Hotspot & { name: string })[];
}

interface Status {
  folders: Folder[];
}

export const statusRequest = new RequestType<object, Status, void>("hotlens/status");
export const heatRequest = new RequestType<
  { textDocument: { uri: string }; cost: "selected" },
  FileHeat | null,
  void
>("hotlens/heat");
export const hotspotsRequest = new RequestType<
  { folder: string; cost: "selected"; limit: number; byChange: boolean },
  Hotspots,
  void
>("hotlens/hotspots");
export const optionsRequest = new RequestType<
  { folder: string; key: OptionsKey; line?: number },
  Options,
  void
>("hotlens/options");
export const queryOptionsRequest = new RequestType<
  { query: string; key: QueryKey },
  Options & { error?: Problem },
  void
>("hotlens/queryOptions");
export const selectRequest = new RequestType<Choice, Status, void>("hotlens/select");
export const doctorRequest = new RequestType<object, { text: string }, void>("hotlens/doctor");
export const reloadRequest = new RequestType<object, null, void>("hotlens/reload");
export const didPreview = new NotificationType<Status>("hotlens/didPreview");
export const didChangeStatus = new NotificationType<Status>("hotlens/didChangeStatus");
export const didReload = new NotificationType<Status>("hotlens/didReload");
