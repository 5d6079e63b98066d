// The server's own methods, as docs/protocol.md describes them.
import { type Location, NotificationType, RequestType } from "vscode-languageclient/node";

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

export interface Module {
  path: string;
  status: "verified" | "assumed" | "mismatched" | "missing";
}

export interface Folder {
  uri: string;
  state: "loading" | "ready" | "empty" | "failed";
  profiles: string[];
  baseline?: string[];
  offers: Offer[];
  metric?: string;
  metrics: string[];
  placed: number;
  stale: number;
  modules: Module[];
  warnings: Problem[];
  error?: Problem;
}

export interface Change {
  trend: "better" | "worse" | "same";
  label: string;
}

export interface LineHeat {
  line: number;
  state: "counted" | "zero" | "unknown" | "stale" | "shared";
  label: string;
  level: number;
  derived?: boolean;
  change?: Change;
}

export interface FileHeat {
  version: number | null;
  lines: LineHeat[];
}

export interface Hotspot {
  location?: Location;
  label: string;
  share: number;
  stale?: boolean;
  change?: Change;
}

export interface HotLine extends Hotspot {
  path: string;
  line: number;
  text?: string;
}

export interface HotFunction extends Hotspot {
  name: string;
  symbol: string;
  entries?: number;
  lines: HotLine[];
}

export interface Hotspots {
  functions: HotFunction[];
  lines: HotLine[];
  cold: HotFunction[];
}

interface Status {
  folders: Folder[];
}

export const statusRequest = new RequestType<object, Status, void>("hotlens/status");
export const heatRequest = new RequestType<{ textDocument: { uri: string } }, FileHeat | null, void>(
  "hotlens/heat",
);
export const hotspotsRequest = new RequestType<{ limit: number; byChange: boolean }, Hotspots, void>(
  "hotlens/hotspots",
);
export const doctorRequest = new RequestType<object, { text: string }, void>("hotlens/doctor");
export const reloadRequest = new RequestType<object, null, void>("hotlens/reload");
export const didPreview = new NotificationType<Status>("hotlens/didPreview");
export const didReload = new NotificationType<Status>("hotlens/didReload");
