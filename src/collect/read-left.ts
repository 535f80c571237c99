// The facts in the coverage files that a user's command left, with the project's source and owner files beside them.
import { addSource } from "../formats/inventory.ts";
import { unreadTestFile } from "../formats/part.ts";
import { openCheckout } from "../formats/paths/checkout.ts";
import { type Input, type ReadOptions, readInputs } from "../formats/read.ts";
import type { Facts } from "../model/evidence.ts";
import { hashText } from "../model/hash.ts";
import { ownerOf } from "../ownership/owner-path.ts";
import { isSourcePath } from "../source/kinds.ts";
import { readTestFile } from "./assemble/test-files.ts";
import { isIn, type Project } from "./detect/detect.ts";
import type { Gathered } from "./request.ts";

interface Left {
  inputs: Input[];
  testOf?: ReadOptions["testOf"];
  ownerFiles: string[];
  selected: ReadonlySet<string>;
  /** Folders of other projects. */
  apart: string[];
}

export async function readLeft(
  { root, config, all }: Project,
  { inputs, testOf, ownerFiles, selected, apart }: Left,
): Promise<Pick<Gathered, "facts" | "sources" | "tools">> {
  const evidence = inputs.length > 0 ? await readInputs(inputs, { root, config, testOf }) : undefined;
  const part = evidence?.parts.find(({ origin, files }) => origin === "input" && files.length > 0);
  const { files = [], tests = [], scopes = [], notes = [], testFiles = [] } = part ?? {};
  const faults = evidence?.parts.flatMap((each) => (each.origin === "input" ? each.faults : [])) ?? [];
  const facts: Facts = { files, tests, scopes, notes, faults, testFiles };
  let sources = evidence?.sources ?? {};
  if (!part) {
    // Nothing was measured. The source is still listed, in the languages of the owner files.
    facts.tests = evidence?.parts.find(({ origin }) => origin === "input")?.tests ?? [];
    facts.testFiles = ownerFiles.map((path) => unreadTestFile(path, false));
    sources = await addSource(facts, openCheckout(root), config, true);
  }

  const targets = new Set(
    all.filter((path) => !isSourcePath(path, config)).map((path) => path.replace(/\.[^./]+$/, "")),
  );
  const paths = new Set([
    ...facts.testFiles.map(({ path }) => path).filter((path) => !isIn(path, apart)),
    ...ownerFiles,
  ]);
  facts.testFiles = [...paths].sort().map((path) => {
    const { text, facts: read } = readTestFile(root, path);
    if (text !== undefined) sources[hashText(text)] = text;
    const target = ownerOf(path, config.conventions)?.target ?? "";
    const isIgnored = targets.has(target) && !facts.files.some((file) => file.path.startsWith(`${target}.`));
    return { ...read, selected: selected.has(path), loaded: null, ...(isIgnored && { targetIgnored: true }) };
  });
  return { facts, sources, tools: part?.tools ?? [] };
}
