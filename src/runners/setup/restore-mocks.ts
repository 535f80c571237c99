import MagicString from "magic-string";
import type { Node, ObjectExpression, Program } from "oxc-parser";
import { parseJavaScript } from "../../source/javascript/parse.ts";
import { addProperties, exportedBy, literalsOf, propertyOf } from "./config-object.ts";

export type MockingRunner = "vitest" | "jest";

export const SETTINGS: Record<MockingRunner, string[]> = {
  vitest: ["restoreMocks", "unstubGlobals", "unstubEnvs"],
  jest: ["restoreMocks"],
};

export interface Edited {
  text: string;
  /** Paths or globs of projects that have a config of their own, and inherit nothing from this one. */
  projects: string[];
  /** False where a part of the config is computed, and so was left alone. */
  complete: boolean;
}

/** JSON is read as the JavaScript that it also is, so that one editor keeps the layout of both. */
const AS_MODULE = "export default ";
const VITEST_TYPES = '/// <reference types="vitest/config" />\n';

interface Editing extends Omit<Edited, "text"> {
  runner: MockingRunner;
  program: Program;
  edit: MagicString;
  json: boolean;
  seen: Set<Node>;
}

function objectsOf(editing: Editing, expression: Node | undefined): ObjectExpression[] {
  const found = literalsOf(editing.program, expression);
  const objects = found.filter((node): node is ObjectExpression => node.type === "ObjectExpression");
  if (found.length === 0 || objects.length < found.length) editing.complete = false;
  return objects;
}

function turnOnInProjects(editing: Editing, list: Node): void {
  const [array] = literalsOf(editing.program, list);
  if (array?.type !== "ArrayExpression") editing.complete = false;
  for (const element of array?.type === "ArrayExpression" ? array.elements : []) {
    if (element?.type === "Literal") editing.projects.push(String(element.value));
    else if (element) for (const project of objectsOf(editing, element)) turnOnInConfig(editing, project);
  }
}

function turnOnInOptions(editing: Editing, options: ObjectExpression): void {
  if (editing.seen.has(options)) return;
  editing.seen.add(options);
  const lacking = SETTINGS[editing.runner].filter((name) => {
    const value = propertyOf(options, name)?.value;
    if (value?.type === "Literal") editing.edit.update(value.start, value.end, "true");
    else if (value) editing.complete = false;
    return !value;
  });
  addProperties(
    editing.edit,
    options,
    lacking.map((name) => `${editing.json ? `"${name}"` : name}: true`),
  );
  const projects = propertyOf(options, "projects") ?? propertyOf(options, "workspace");
  if (projects) turnOnInProjects(editing, projects.value);
}

function turnOnInConfig(editing: Editing, config: ObjectExpression): void {
  const test = propertyOf(config, "test");
  if (editing.runner === "jest") {
    turnOnInOptions(editing, config);
  } else if (test) {
    for (const options of objectsOf(editing, test.value)) turnOnInOptions(editing, options);
  } else if (config.properties.some(({ type }) => type === "SpreadElement")) {
    // A `test` of ours would replace the one that the spread may bring.
    editing.complete = false;
  } else if (!editing.seen.has(config)) {
    editing.seen.add(config);
    addProperties(editing.edit, config, [`test: { ${SETTINGS.vitest.map((name) => `${name}: true`).join(", ")} }`]);
  }
}

/** The text of a runner's config (or of a package.json that holds Jest's) with mocks restored after each test. */
export function withMocksRestored(runner: MockingRunner, path: string, text: string): Edited {
  const json = path.endsWith(".json");
  const code = json ? AS_MODULE + text : text;
  let program: Program;
  try {
    program = parseJavaScript(json ? "config.js" : path, code).program;
  } catch {
    return { text, projects: [], complete: false };
  }
  const editing: Editing = {
    runner,
    program,
    edit: new MagicString(code),
    json,
    seen: new Set(),
    projects: [],
    complete: true,
  };
  const exported = exportedBy(program);
  if (exported && /(^|\/)vitest\.(workspace|projects)\./.test(path)) {
    turnOnInProjects(editing, exported);
  } else {
    const tops = objectsOf(editing, exported);
    const configs = path.endsWith("package.json")
      ? tops.flatMap((top) => objectsOf(editing, propertyOf(top, "jest")?.value))
      : tops;
    for (const config of configs) turnOnInConfig(editing, config);
  }

  const edited = editing.edit.toString().slice(json ? AS_MODULE.length : 0);
  // Vite's own types do not know `test`.
  const untyped = edited !== text && /(^|\/)vite\.config\.[cm]?ts$/.test(path) && !text.includes("vitest");
  return {
    text: untyped ? edited.replace(/^\uFEFF?/, `$&${VITEST_TYPES}`) : edited,
    projects: editing.projects,
    complete: editing.complete,
  };
}
