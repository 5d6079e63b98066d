// Numbers as the server words them. A graph has too many for it to send each as text.
import type { FlameGraph } from "../src/server/flameGraph.ts";

export function percent(share: number): string {
  if (share === 0 || share === 1) {
    return `${100 * share}%`;
  }
  if (share < 0.0005) {
    return "<0.1%";
  }
  return share >= 0.9995 ? ">99.9%" : `${(100 * share).toFixed(1)}%`;
}

export function short(weight: number, { step, units }: FlameGraph["scale"]): string {
  let unit = 0;
  for (; weight >= 999.5 && unit + 1 < units.length; unit++) {
    weight /= step;
  }
  return weight.toFixed(unit > 0 && weight < 9.95 ? 1 : 0) + (units[unit] ?? "");
}
