// The script of the page that hotlens export --format html writes.
import type { FlameGraph } from "../src/server/flameGraph.ts";
import { FlameView } from "./flameView.ts";
import { type Listing, SourceView } from "./sourceView.ts";
import "./page.css";

const { graph, listing } = JSON.parse(document.getElementById("data")?.textContent ?? "") as {
  graph: FlameGraph;
  listing: Listing;
};
const source = new SourceView(listing);
const flame = new FlameView(graph, ({ path, line }) => source.show(path, line));
document.title = graph.title;
document.body.append(flame.element, source.element);
const [hottest] = listing.hottest;
if (hottest) {
  source.show(hottest.path, hottest.line);
}
flame.focus();
