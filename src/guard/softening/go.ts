// Softening in Go's tests. Go has no assertions to compare, so only what is plain is said: a test that is gone or skips,
// and a test, helper or table that lost a case or a way to fail with nothing in its place.
import { posix } from "node:path";
import { linesOf } from "../../render/fingerprint.ts";
import { onlyCode, withoutComments } from "../../source/languages/go-text.ts";
import { NOTHING, type Sides, type Softening } from "./change.ts";
import type { Tree } from "./modules.ts";

const TEST = /^func ((?:Test|Fuzz|Example)(?!\p{Ll})[\p{L}\p{N}_]*)\([^{]*\{/gmu;
const DECLARATION = /^(?:func (?:\([^)]*?(\w+)(?:\[[^)]*)?\) )?|var )([\p{L}\p{N}_]+)/gmu;
const CAN_FAIL = /\b(testing|t|assert|require)\.\w/;
const ONLY_TALKS = /^(\w+\.Logf?|(fmt|log)\.Print\w*)\(/;
const SKIPS = /\b\w+\.Skip(f|Now)?\(/;
const FAILS =
  /\b(?!(fmt|err|x?errors|http|status|slog|logger)\b)\w+\.(Errorf?\((?!\))|(Fatalf?|Fail(Now)?)\()|\b(assert|require)\.\w+\(/;
const ROW = /^(".*":)?\{.*\},$/;
/** The share of its lines that a test keeps under a new name. */
const ALIKE = 0.5;

interface Line {
  text: string;
  /** Without comments, layout, and what its strings say. */
  code: string;
  /** What makes it the same line. */
  key: string;
}

interface GoTest {
  file: string;
  name: string;
  line: number;
  body: Line[];
}

function endOfBlock(code: string, start: number): number {
  let depth = 1;
  let at = start;
  for (; depth > 0 && at < code.length; at++) depth += Number(code[at] === "{") - Number(code[at] === "}");
  return at - 1;
}

function linesIn(bare: string, code: string): Line[] {
  const codes = linesOf(code);
  const lines = linesOf(bare).map((line, at) => ({
    text: line.trim(),
    code: codes[at]?.replace(/\s/g, "") ?? "",
    key: line.replace(/\s/g, ""),
  }));
  return lines.filter(({ key }) => key !== "");
}

export function readGoTests(file: string, tree: Tree): GoTest[] {
  const text = tree.text(file) ?? "";
  const bare = withoutComments(text);
  const code = onlyCode(text);
  return [...code.matchAll(TEST)].flatMap(({ 0: head, 1: name = "", index }): GoTest[] => {
    const start = index + head.length;
    const end = endOfBlock(code, start);
    const isRun = !name.startsWith("Example") || /\/[/*]\s*(unordered )?output:/i.test(text.slice(start, end));
    const body = linesIn(bare.slice(start, end), code.slice(start, end));
    const line = linesOf(text.slice(0, index + 1)).length;
    return isRun && name !== "TestMain" ? [{ file, name, line, body }] : [];
  });
}

function endOfDeclaration(code: string, start: number): number {
  let depth = 0;
  let at = start;
  for (; at < code.length && (depth > 0 || code[at] !== "\n"); at++) {
    depth += Number("([{".includes(code[at] as string)) - Number(")]}".includes(code[at] as string));
  }
  return at;
}

const testCodeBeside = (file: string, { paths }: Tree): string[] =>
  paths.filter((path) => path.endsWith("_test.go") && posix.dirname(path) === posix.dirname(file));

/** What tests share: the functions that can fail one, and the tables that they range over. */
function readShared(file: string, tree: Tree): GoTest[] {
  const text = tree.text(file) ?? "";
  const isTestCode = file.endsWith("_test.go");
  if (!isTestCode && !text.includes('"testing"')) return [];
  const bare = withoutComments(text);
  const code = onlyCode(text);
  const tests = new Set(readGoTests(file, tree).map(({ name }) => name));
  const isTable = (name: string): boolean =>
    testCodeBeside(file, tree).some((path) => new RegExp(`range ${name}\\s*\\{`).test(tree.text(path) ?? ""));
  return [...code.matchAll(DECLARATION)].flatMap(({ 0: head, 1: receiver, 2: own = "", index }): GoTest[] => {
    const name = receiver ? `${receiver}.${own}` : own;
    const end = endOfDeclaration(code, index);
    const whole = code.slice(index, end);
    const isHelper = isTestCode ? CAN_FAIL.test(whole) : /\btesting\.TB?\b/.test(whole);
    if (tests.has(name) || !(isHelper || (isTestCode && head.startsWith("var") && isTable(name)))) return [];
    return [
      { file, name, line: linesOf(text.slice(0, index + 1)).length, body: linesIn(bare.slice(index, end), whole) },
    ];
  });
}

/** The lines of `some` that `others` does not have as often. */
function linesBeyond(some: Line[], others: Line[]): Line[] {
  const counts = new Map<string, number>();
  for (const { key } of others) counts.set(key, (counts.get(key) ?? 0) + 1);
  return some.filter(({ key }) => {
    counts.set(key, (counts.get(key) ?? 0) - 1);
    return (counts.get(key) as number) < 0;
  });
}

const isNamesake = (a: GoTest, b: GoTest): boolean =>
  a.name === b.name && posix.dirname(a.file) === posix.dirname(b.file);

/** `moved` are the lines that other tests gained. */
function weakenings(old: GoTest, now: GoTest, moved: Line[]): Omit<Softening, "file">[] {
  const having = (lines: Line[], pattern: RegExp): Line[] => lines.filter(({ code }) => pattern.test(code));
  const added = linesBeyond(now.body, old.body);
  const [skip] = having(now.body, SKIPS).length > having(old.body, SKIPS).length ? having(added, SKIPS) : [];
  if (skip) return [{ what: "The test now skips", before: NOTHING, after: skip.text }];
  // Any other new line may do the work of the one that went, as a call of a helper does.
  const muted = new Set(old.body.map(({ code }) => code.replace(/\.(Error|Fatal)(f?)\(/g, ".Log$2(")));
  const doesNoWork = ({ code }: Line): boolean =>
    ONLY_TALKS.test(code) || (/\.Logf?\(/.test(code) && muted.has(code) && !FAILS.test(code));
  if (!added.every(doesNoWork)) return [];
  const lost = linesBeyond(linesBeyond(old.body, now.body), moved);
  const after = added[0]?.text ?? NOTHING;
  return [
    ...having(lost, FAILS).map(({ text }) => ({ what: "An assertion was removed", before: text, after })),
    ...having(lost, ROW).map(({ text }) => ({ what: "A case was removed", before: text, after: NOTHING })),
  ];
}

function newConstraint(file: string, { before, after }: Sides): Softening[] {
  const constraintIn = (tree: Tree): string | undefined => /^\/\/go:build .*/m.exec(tree.text(file) ?? "")?.[0].trim();
  const is = constraintIn(after);
  if (constraintIn(before) !== undefined || is === undefined || readGoTests(file, before).length === 0) return [];
  return [{ file, what: "The test file is now built only under a constraint", before: NOTHING, after: is }];
}

export function compareGoTests(sides: Sides): Softening[] {
  const inGo = sides.changed.filter((path) => path.endsWith(".go") && !/(^|\/)(testdata|vendor)\//.test(path));
  const files = inGo.filter((path) => path.endsWith("_test.go"));
  const oldShared = inGo.flatMap((file) => readShared(file, sides.before));
  const shared = inGo.flatMap((file) => readShared(file, sides.after));
  const old = files.flatMap((file) => readGoTests(file, sides.before));
  const now = files.flatMap((file) => readGoTests(file, sides.after));
  const allOld = [...old, ...oldShared];
  const fresh = new Map(
    [...now, ...shared].map((is) => [is, linesBeyond(is.body, allOld.find((was) => isNamesake(was, is))?.body ?? [])]),
  );
  const gainedBeside = (heir: GoTest): Line[] => [...fresh].flatMap(([each, lines]) => (each === heir ? [] : lines));
  const found = old.flatMap((test): Softening[] => {
    const { file, name, body } = test;
    // It may have been renamed, moved, or made a subtest of another.
    const telling = body.filter(({ key }) => key !== "}");
    const hasItsLines = (heir: GoTest): boolean =>
      linesBeyond(telling, fresh.get(heir) ?? []).length <= telling.length * ALIKE;
    const heir = now.find((each) => isNamesake(test, each)) ?? now.find(hasItsLines);
    if (!heir) return [{ file, test: name, what: "The test was removed", before: `func ${name}`, after: NOTHING }];
    return weakenings(test, heir, gainedBeside(heir)).map((each) => ({
      ...each,
      file: heir.file,
      test: heir.name,
      line: heir.line,
    }));
  });
  const inShared = oldShared.flatMap((was): Softening[] => {
    const is = shared.find((each) => isNamesake(was, each));
    if (!is) return [];
    return weakenings(was, is, gainedBeside(is)).map((each) => ({
      ...each,
      what: `${each.what} in ${is.name}, which tests share`,
      file: is.file,
      line: is.line,
    }));
  });
  return [...found, ...inShared, ...files.flatMap((file) => newConstraint(file, sides))];
}
