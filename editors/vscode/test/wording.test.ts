import assert from "node:assert/strict";
import { it } from "node:test";
import { fileName } from "../src/wording.ts";

it("adds the folder only to the names that several files have", () => {
  const paths = ["/src/reader/mod.rs", "C:\\src\\writer\\mod.rs", "/src/lib.rs", "/src/lib.rs"];
  assert.deepEqual(
    paths.map((path) => fileName(path, paths)),
    ["reader/mod.rs", "writer/mod.rs", "lib.rs", "lib.rs"],
  );
});
