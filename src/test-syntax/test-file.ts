import type { Node } from "oxc-parser";
import type { Recogniser } from "./assertions.ts";
import type { Declaration } from "./declarations.ts";
import type { Origins, Target } from "./origins.ts";
import type { Tree } from "./tree.ts";

/** A file of test code, read. */
export interface TestFile {
  tree: Tree;
  origins: Origins;
  declarations: Map<Node, Declaration>;
  recogniser: Recogniser;
  targetOf(specifier: string): Target | undefined;
}
