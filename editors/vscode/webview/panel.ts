// The script of VS Code's flame graph panel.
import type { FromWebview, ToWebview } from "../src/server/flameGraph.ts";
import { element } from "./dom.ts";
import { FlameView } from "./flameView.ts";

declare function acquireVsCodeApi(): { postMessage(message: FromWebview): void };

const extension = acquireVsCodeApi();
let view: FlameView | undefined;

window.addEventListener("message", ({ data }: MessageEvent<ToWebview>) => {
  if ("message" in data) {
    view = undefined;
    document.body.replaceChildren(element("p", { class: "message" }, data.message));
  } else if (view) {
    view.update(data.graph);
  } else {
    view = new FlameView(data.graph, (open, focus) => extension.postMessage({ open, focus }));
    document.body.replaceChildren(view.element);
    if (document.hasFocus()) {
      view.focus();
    }
  }
});
window.addEventListener("focus", () => view?.focus());
extension.postMessage({ ready: true });
