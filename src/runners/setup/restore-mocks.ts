import { posix } from "node:path";
import MagicString from "magic-string";
import type { Node, ObjectExpression, Program } from "oxc-parser";
import { parseJavaScript } from "../../source/javascript/parse.ts";
import { addProperties, exportedBy, literalsOf, propertyOf } from "./config-object.ts";

/** Where a runner keeps its settings, and which of them restore mocks. */
export interface ConfigStyle {
  /** The name of the file that the runner would read in this folder. */
  find(folder: string): string | undefined;
  /** What a folder with no config gets. */
  first: { name: string; text: string };
  mockSettings: string[];
  /** The key under which the settings stand, where that is not the top. */
  optionsKey?: string;
  /** The key of package.json that can hold the config. */
  manifestKey?: string;
  /** The names of files that export only a list of projects. */
  projectLists?: string[];
  /** What an edited file needs at its top. */
  preamble?(path: string, text: string): string;
}

export interface Edited {
  text: string;
  /** Paths or globs of projects that have a config of their own, and inherit nothing from this one. */
  projects: string[];
  /** False where a part of the config is computed, and so was left alone. */
  complete: boolean;
}

/** JSON is read as the JavaScript that it also is, so that one editor keeps the layout of both. */
const AS_MODULE = "export default ";

interface Editing extends Omit<Edited, "text"> {
  style: ConfigStyle;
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
  const lacking = editing.style.mockSettings.filter((name) => {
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
  const { optionsKey, mockSettings } = editing.style;
  const test = optionsKey && propertyOf(config, optionsKey);
  if (!optionsKey) {
    turnOnInOptions(editing, config);
  } else if (test) {
    for (const options of objectsOf(editing, test.value)) turnOnInOptions(editing, options);
  } else if (config.properties.some(({ type }) => type === "SpreadElement")) {
    // A key of ours would replace the one that the spread may bring.
    editing.complete = false;
  } else if (!editing.seen.has(config)) {
    editing.seen.add(config);
    addProperties(editing.edit, config, [
      `${optionsKey}: { ${mockSettings.map((name) => `${name}: true`).join(", ")} }`,
    ]);
  }
}

/** The text of a runner's config (or of a package.json that holds it) with mocks restored after each test. */
export function withMocksRestored(style: ConfigStyle, path: string, text: string): Edited {
  const json = path.endsWith(".json");
  const code = json ? AS_MODULE + text : text;
  let program: Program;
  try {
    program = parseJavaScript(json ? "config.js" : path, code).program;
  } catch {
    return { text, projects: [], complete: false };
  }
  const editing: Editing = {
    style,
    program,
    edit: new MagicString(code),
    json,
    seen: new Set(),
    projects: [],
    complete: true,
  };
  const exported = exportedBy(program);
  if (exported && style.projectLists?.includes(posix.basename(path))) {
    turnOnInProjects(editing, exported);
  } else {
    const tops = objectsOf(editing, exported);
    const configs = path.endsWith("package.json")
      ? tops.flatMap((top) => objectsOf(editing, propertyOf(top, style.manifestKey ?? "")?.value))
      : tops;
    for (const config of configs) turnOnInConfig(editing, config);
  }

  const edited = editing.edit.toString().slice(json ? AS_MODULE.length : 0);
  const preamble = edited !== text && style.preamble?.(path, text);
  return {
    text: preamble ? edited.replace(/^\uFEFF?/, `$&${preamble}`) : edited,
    projects: editing.projects,
    complete: editing.complete,
  };
}
