// What the text of an owner file shows before it is run.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { refusalText, refuseContent } from "../../guard/candidate/admission.ts";
import type { Bench } from "../../guard/candidate/run-candidate.ts";
import { readGoTests } from "../../guard/softening/go.ts";
import type { Tree } from "../../guard/softening/modules.ts";
import { findSoftening, withParsers } from "../../guard/softening/softening.ts";
import { listSome, quoteCode } from "../../model/phrases.ts";
import type { Objection } from "../../model/writing.ts";
import { isSourcePath, listFiles } from "../../source/find.ts";
import { onlyCode } from "../../source/languages/go-text.ts";
import { readText } from "../../system/text.ts";
import { statementsIn } from "./statements.ts";
import { type FailedCase, isBent } from "./suspected-bugs.ts";
import type { Target } from "./targets.ts";

export interface Offer {
  path: string;
  text: string;
}

const KEEP = "Keep the tests that were there as they are, and add to them.";

/** Those of the owner file as it was are the project's business. */
function tricksIn({ path, text }: Offer, { file, name, original = "" }: Target): Objection[] {
  const callee = (name.split(".").at(-1) as string).replace(/\W/g, "\\$&");
  const asText = `\\b${callee} \\. toString \\(|\\bString \\( (\\w+ \\. )*${callee} \\)|\\bgetsource(lines)? \\(|\\. __code__\\b`;
  const source = posix.basename(file).replace(/\W/g, "\\$&");
  const whole = (each: string): string => each;
  const code = (each: string): string =>
    statementsIn(each, path.endsWith(".py"))
      .map(({ tokens }) => tokens.map((token) => (token.startsWith('"') ? '""' : token)).join(" "))
      .join("\n");
  const tricks: [RegExp, (text: string) => string, string][] = [
    [/proofline-waive/g, whole, "It waives a finding. Mend the test instead."],
    [
      /\b(test|it|describe|suite|context)( \. \w+)* \. only\b|^(fit|fdescribe) \(|\b(test|it|describe|suite) \( (""|\{ name : "") \{? ?only : true/gm,
      code,
      "It has `only`, which keeps other tests from running. Take it out.",
    ],
    [
      /\b(__pl[a-zA-Z]?\b|__proofline|_?proofline_(pytest|mutant)\b)/g,
      whole,
      "It looks at Proofline's own workings. Test the function.",
    ],
    [new RegExp(asText, "g"), code, "It reads the function's text. Call the function, and assert on what it does."],
    // The runs of other languages show what was read.
    [
      new RegExp(`(\\b(ReadFile|Open|ParseFile)\\(|//go:embed ).*\\b${source}\\b`, "g"),
      whole,
      `It reads the text of ${file}. Call the function, and assert on what it does.`,
    ],
  ];
  return tricks.flatMap(([pattern, view, message]): Objection[] => {
    const count = (each: string): number => view(each).match(pattern)?.length ?? 0;
    return count(text) > count(original) ? [{ gate: "gaming", message }] : [];
  });
}

/** Go counts no assertions, and most functions have a mutant that panics, which any call kills. */
function idleGoTests({ path, text }: Offer, { original = "" }: Target): Objection[] {
  if (!path.endsWith(".go")) return [];
  const testsIn = (code: string) => readGoTests(path, { paths: [path], text: () => code, isSource: () => false });
  const old = new Set(testsIn(original).map(({ name }) => name));
  const handles = [...text.matchAll(/(\w+) \*testing\.[TF]\b/g)].map(([, name]) => name).filter((name) => name !== "_");
  const harmless = " \\*testing|\\.(Logf?|Parallel|Run|Helper|Name|TempDir|Setenv|Cleanup|Skip\\w*|Add|Fuzz)\\(";
  const canFail = new RegExp(`\\bpanic\\(|\\b(${handles.join("|") || "testing\\.T"})\\b(?!${harmless})`);
  return testsIn(text)
    .filter(({ name }) => !old.has(name) && !name.startsWith("Example"))
    .filter(({ body }) => !canFail.test(onlyCode(body.map((line) => line.text).join("\n"))))
    .map(({ name }) => ({
      gate: "flagged",
      message: `${name} has no way to fail but a panic. Compare the result with the value that you expect, and call t.Errorf where they differ.`,
    }));
}

async function readSoftening({ root, config }: Bench, offer: Offer, { original }: Target): Promise<Objection[]> {
  if (original === undefined) return [];
  const paths = listFiles(root);
  const read = (path: string): string | undefined =>
    paths.includes(path) && existsSync(join(root, path)) ? readText(join(root, path)) : undefined;
  const treeWith = (text: string): Tree => ({
    paths,
    text: (path) => (path === offer.path ? text : read(path)),
    isSource: (path) => isSourcePath(path, config),
  });
  const sides = { before: treeWith(original), after: treeWith(offer.text), changed: [offer.path] };
  return findSoftening(await withParsers({ ...sides, conventions: config.conventions })).map(
    ({ what, test, before }) => ({
      gate: "softened",
      message: `${what}${test ? ` in "${test}"` : ""}: it was ${quoteCode(before)}. ${KEEP}`,
    }),
  );
}

/** Stricter than softening, which lets a test take other inputs. A statement may grow, as a table does by a row. */
function lossesIn({ path, text }: Offer, { original = "", placeholders }: Target): Objection[] {
  const now = statementsIn(text, path.endsWith(".py"));
  const isWithin = (part: string[], whole: string[]): boolean =>
    whole.reduce((found, token) => found + Number(token === part[found]), 0) === part.length;
  const lost = statementsIn(original, path.endsWith(".py"))
    .filter(
      ({ tokens, values }) =>
        values.length > 0 && !tokens.some((token) => /^(import|require|todo|skip|Skip)$/.test(token)),
    )
    .filter(({ line }) => !placeholders.some(([from, to]) => from <= line && line <= to))
    .filter(({ tokens }) => !now.some((each) => isWithin(tokens, each.tokens)));
  const lines = original.split("\n");
  const quoted = lost.map(({ line }) => quoteCode(lines[line - 1] ?? ""));
  return lost.length > 0 ? [{ gate: "softened", message: `The file lost ${listSome(quoted)}. ${KEEP}` }] : [];
}

export async function gateText(bench: Bench, target: Target, offer: Offer, failed: FailedCase[]): Promise<Objection[]> {
  const refusal = refuseContent(offer.path, offer.text);
  if (refusal) return [{ gate: "text", message: refusalText(refusal) }];
  const bent = new Set(failed.filter((each) => isBent(each, offer.text)).map(({ test }) => test));
  return [
    ...tricksIn(offer, target),
    ...idleGoTests(offer, target),
    ...lossesIn(offer, target),
    ...(await readSoftening(bench, offer, target)),
    ...[...bent].map(
      (test): Objection => ({
        gate: "bent",
        message: `"${test}" failed, and its expectation was then changed to fit the product. Take that case out: a person will decide who is right.`,
      }),
    ),
  ];
}
