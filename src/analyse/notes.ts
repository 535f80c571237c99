import { listSome, plural } from "../model/phrases.ts";
import type { FunctionReport } from "../model/report.ts";
import type { Context } from "./context.ts";

/** What a reader needs to know to read the figures rightly. None of it changes the verdict. */
export function notesOf(
  { facts, options, testFiles, functions: known }: Context,
  functions: FunctionReport[],
): string[] {
  const notes: string[] = [];
  const idle = (holds: (each: FunctionReport, index: number) => unknown): string =>
    listSome(functions.filter((each, index) => each.state === "not-run" && holds(each, index)).map(({ name }) => name));

  const unseen = idle(({ owners }) => owners.some((path) => testFiles.get(path)?.outOfSight));
  if (unseen) {
    notes.push(
      `Counted as not run, but may have run out of sight, as the owner used a child process or the network: ${unseen}.`,
    );
  }
  const opaque = idle((_, index) => known[index]?.opaque);
  if (opaque) notes.push(`Counted as not run, as the input's lines cannot tell a call from loading: ${opaque}.`);

  const flaky = facts.tests.filter((test) => test.flaky).map(({ file, name }) => `${file} > ${name}`);
  if (flaky.length > 0) notes.push(`${plural(flaky.length, "flaky test")} failed and then passed: ${listSome(flaky)}.`);
  if (facts.tests.length > 0 && facts.tests.every(({ outcome }) => outcome === "skipped")) {
    notes.push("Every test was skipped, so this run shows nothing about the code.");
  }
  const shard = options.loneShard ? facts.parts[0]?.shard : undefined;
  if (shard) {
    notes.push(
      `This is shard ${shard.index}/${shard.count} alone. Give every shard's evidence.json.gz to \`proofline report\` for the whole.`,
    );
  }
  if (options.baseline?.complete === false) {
    notes.push("The baseline is incomplete, so what it lacks may show as new. Make one from a complete run.");
  }
  return notes;
}
