// Marks the paths that test code reads and writes: a result can reach a test through a file.
import type { Node } from "oxc-parser";
import { namePath } from "../../../source/javascript/walk.ts";
import { chainOf } from "../../../test-syntax/chains.ts";
import { OP } from "../../probe/protocol.ts";
import type { Context } from "./context.ts";

const FILE_MODULE = /^((node:)?fs(\/promises)?|fs-extra|graceful-fs)$/;
const READS = /^(read(File|TextFile|dir|Dir|J[sS][oO][nN])|createReadStream|exists|pathExists|l?stat|access)(Sync)?$/;
const WRITES = /^((write|append|output)(File|TextFile|J[sS][oO][nN])|mkdir|ensure(Dir|File)|rm|unlink|remove)(Sync)?$/;

export function markFileAccess({ tree, origins, marks }: Context, node: Node): void {
  if (node.type !== "CallExpression" || !node.arguments[0] || node.arguments[0].type === "SpreadElement") return;
  const name = origins.calleeName(node).split(".").at(-1) ?? "";
  if (!READS.test(name) && !WRITES.test(name)) return;
  const chain = chainOf(node.callee);
  const origin = origins.of(chain.root);
  if (origin ? !FILE_MODULE.test(origin.specifier) : chain.names[0] !== "Deno" || tree.bindingOf(chain.root)) return;
  const callee = namePath(node.callee)?.join(".");
  if (callee) marks.value(node.arguments[0], OP.file, WRITES.test(name) ? 1 : 0, callee);
}
