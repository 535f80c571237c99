// Test code is instrumented lightly: not for coverage, but to see which assertions ran and what a test reached.

import type { Node } from "oxc-parser";
import type { Parsed } from "../../../source/javascript/parse.ts";
import { Recogniser } from "../../../test-syntax/assertions.ts";
import { declarationsOf } from "../../../test-syntax/declarations.ts";
import { Origins, specifiersOf, type Target } from "../../../test-syntax/origins.ts";
import { isInside, treeOf } from "../../../test-syntax/tree.ts";
import { PROBE_GLOBAL, TELL, type TestModule } from "../../probe/protocol.ts";
import { Edits, type Instrumented } from "../edits.ts";
import type { TestPlan } from "../plans.ts";
import { type Context, Marks } from "./context.ts";
import { markLoop } from "./loops.ts";
import { assertionMarker } from "./mark-assertions.ts";
import { contactMarker } from "./mark-contacts.ts";
import { markExamined } from "./mark-examined.ts";
import { markFileAccess } from "./mark-files.ts";
import { markGuard } from "./mark-guards.ts";
import { heldAssertMarker, markWaits } from "./mark-indirect.ts";
import { markLoader } from "./mark-loaders.ts";
import { markModuleMock, markReplacement, untouchedIn } from "./mark-mocks.ts";
import { markDeclarations, markStructure } from "./mark-structure.ts";

function contextOf(parsed: Parsed, key: string, resolve: Context["targetOf"]): Context {
  const { path, program } = parsed;
  const targets = new Map(specifiersOf(parsed).map((specifier) => [specifier, resolve(specifier)]));
  const targetOf = (specifier: string): Target | undefined => targets.get(specifier);
  const tree = treeOf(parsed);
  const origins = new Origins(tree, targetOf);
  const bare = program.body.flatMap((each) =>
    each.type === "ImportDeclaration" && each.specifiers.length === 0 ? each.source.value : [],
  );
  const effects = bare.flatMap((specifier) => targetOf(specifier)?.path ?? []);
  const relays = [...targets.values()].some((target) => target && target.kind !== "support");
  const pathsOf = (kind: Target["kind"]): string[] =>
    [...targets.values()].flatMap((target) => (target?.kind === kind ? target.path : []));
  const unmapped = [...targets.values()].flatMap((target) => (target?.isUnmapped ? target.path : []));
  const module: TestModule = {
    key,
    path,
    assertions: [],
    uses: [],
    mocks: [],
    variables: [],
    own: [],
    relays,
    effects,
    imports: pathsOf("support"),
    serving: [...targets.values()].find((target) => target?.serves)?.serves?.paths ?? [],
  };
  return {
    tree,
    origins,
    declarations: declarationsOf(tree, origins),
    recogniser: new Recogniser(tree, origins, targetOf),
    targetOf,
    module,
    plan: { kind: "test", path, assertions: [], tests: [], imports: pathsOf("source"), unmapped },
    sites: new Map(),
    guards: new Map(),
    marks: new Marks(),
  };
}

export function instrumentTestCode(
  parsed: Parsed,
  key: string,
  targetOf: Context["targetOf"],
): { instrumented: Instrumented; plan: TestPlan } {
  const context = contextOf(parsed, key, targetOf);
  const markAssertions = assertionMarker(context);
  const markContacts = contactMarker(context);
  const markHeldAsserts = heldAssertMarker(context);
  const tests = markDeclarations(context);
  const untouched = untouchedIn(context);
  const skipped: Node[] = [];
  const isSkipped = (node: Node): boolean => skipped.some((each) => isInside(node, each));
  for (const node of context.tree.nodes) {
    if (skipped.length > 0 && isInside(node, skipped.at(-1) as Node)) continue;
    if (node.type === "Literal" || (node.type === "Identifier" && !context.tree.isRead(node))) continue;
    if (markModuleMock(context, node) || untouched(node)) {
      skipped.push(node);
      continue;
    }
    markStructure(context, node);
    markLoop(context, node);
    markReplacement(context, node);
    markGuard(context, node);
    markAssertions(node);
    markHeldAsserts(node);
    markFileAccess(context, node);
    markLoader(context, node);
    markContacts(node);
  }
  markWaits(context, isSkipped);
  markExamined(context, tests);

  const edits = new Edits(parsed.text);
  context.marks.apply(edits);
  // As text, because parsing JSON is quicker than compiling a literal. The first call replaces the function.
  // The probe goes by its bare name, as a file may have a `globalThis` of its own.
  const module = JSON.stringify(JSON.stringify(context.module));
  const probe = `typeof ${PROBE_GLOBAL}=="object"?${PROBE_GLOBAL}.tests(${module}):function(o,i,v){return v}`;
  const find = `function ${TELL}(o,i,v,x){return(${TELL}=${probe})(o,i,v,x)}`;
  return { instrumented: edits.finish(find), plan: context.plan };
}
