// Finds the objects that hold a runner's settings in one config file, and lets a caller edit them.
import { posix } from "node:path";
import MagicString from "magic-string";
import type { CallExpression, Node, ObjectExpression, Program } from "oxc-parser";
import { parseJavaScript } from "../../source/javascript/parse.ts";
import { namePath } from "../../source/javascript/walk.ts";
import { addMembers, exportedBy, literalsOf, propertyOf } from "./config-object.ts";

/** Where in its files a runner keeps its settings. */
export interface ConfigLayout {
  /** The key under which the settings stand, where that is not the top. */
  optionsKey?: string;
  /** The key of package.json that can hold the config. */
  manifestKey?: string;
  /** The names of files that export only a list of projects. */
  projectLists?: string[];
  /** What an edited file needs at its top. */
  preamble?(path: string, text: string): string;
}

/** The settings of a config, or of one project that is written out in it. */
export interface Options {
  get(name: string): Node | undefined;
  /** A key that stands beside the settings, such as Vite's `root`. */
  beside(name: string): Node | undefined;
  /** `code` is the value's source. */
  set(name: string, code: string): void;
  /** Adds to the list that the setting has. False where its value is not sure to be a list. */
  append(name: string, item: string): boolean;
  /** A spread or a wrapping call may bring settings that are not written here. */
  mayInherit: boolean;
  /** It is merged over the config that this path imports. */
  mergedOver?: string;
  isProject: boolean;
  hasProjects: boolean;
}

export interface Edited {
  text: string;
  /** Paths or globs of projects that have a config of their own, and inherit nothing from this one. */
  projects: string[];
  /** False where a part of the config is computed, and so was left alone. */
  complete: boolean;
}

/** Edits the settings of one file. False where some of it has to be done by hand. */
export type Change = (all: Options[], path: string) => boolean;

/** JSON is read as the JavaScript that it also is, so that one editor keeps the layout of both. */
const AS_MODULE = "export default ";
/** Calls that are known to add no test patterns to the config that they are given. */
const PLAIN_CALL = /^(define(Vitest)?(Config|Project|Workspace)|createJestConfig|getViteConfig)$/;

interface Found {
  config: ObjectExpression;
  /** Undefined where the config has no settings yet. */
  options: ObjectExpression | undefined;
  calls: CallExpression[];
  isProject: boolean;
}

interface Search extends Omit<Edited, "text"> {
  layout: ConfigLayout;
  program: Program;
  found: Found[];
}

const hasSpread = ({ properties }: ObjectExpression): boolean =>
  properties.some(({ type }) => type === "SpreadElement");
const projectsIn = (options?: ObjectExpression): Node | undefined =>
  options && (propertyOf(options, "projects") ?? propertyOf(options, "workspace"))?.value;

function objectsOf(search: Search, expression: Node | undefined, calls?: CallExpression[]): ObjectExpression[] {
  const found = literalsOf(search.program, expression, calls);
  const objects = found.filter((node): node is ObjectExpression => node.type === "ObjectExpression");
  if (found.length === 0 || objects.length < found.length) search.complete = false;
  return objects;
}

function searchProjects(search: Search, list: Node): void {
  const [array] = literalsOf(search.program, list);
  if (array?.type !== "ArrayExpression") search.complete = false;
  for (const element of array?.type === "ArrayExpression" ? array.elements : []) {
    if (element?.type === "Literal") search.projects.push(String(element.value));
    else if (element) searchConfig(search, element, true);
  }
}

function searchConfig(search: Search, expression: Node | undefined, isProject: boolean): void {
  const { optionsKey } = search.layout;
  const calls: CallExpression[] = [];
  for (const config of objectsOf(search, expression, calls)) {
    const inner = optionsKey === undefined ? undefined : propertyOf(config, optionsKey);
    // A key of ours would replace the one that the spread may bring.
    if (optionsKey && !inner && hasSpread(config)) {
      search.complete = false;
      continue;
    }
    for (const options of !optionsKey ? [config] : inner ? objectsOf(search, inner.value, calls) : [undefined]) {
      if (search.found.some((each) => (each.options ?? each.config) === (options ?? config))) continue;
      search.found.push({ config, options, calls, isProject });
      const projects = projectsIn(options);
      if (projects) searchProjects(search, projects);
    }
  }
}

/** The specifier that the first argument of a `mergeConfig` is imported from. */
function importedBase({ body }: Program, { callee, arguments: [base] }: CallExpression): string | undefined {
  if (namePath(callee)?.at(-1) !== "mergeConfig" || base?.type !== "Identifier") return undefined;
  const imports = body.filter((each) => each.type === "ImportDeclaration");
  return imports.find(({ specifiers }) => specifiers.some(({ local }) => local.name === base.name))?.source.value;
}

function optionsOf(program: Program, edit: MagicString, found: Found, added: Map<string, string>): Options {
  const { config, options, calls, isProject } = found;
  const get = (name: string): Node | undefined => options && propertyOf(options, name)?.value;
  const isKnown = (call: CallExpression): boolean =>
    PLAIN_CALL.test(namePath(call.callee)?.at(-1) ?? "") || importedBase(program, call) !== undefined;
  function set(name: string, code: string): void {
    const property = options && propertyOf(options, name);
    if (property) edit.update(property.value.start, property.value.end, property.shorthand ? `${name}: ${code}` : code);
    else added.set(name, code);
  }
  return {
    get,
    set,
    beside: (name) => propertyOf(config, name)?.value,
    append(name, item) {
      const value = get(name);
      if (value?.type === "ArrayExpression") addMembers(edit, value, [item]);
      // The list may be another setting's too, so it stays as it is.
      else if (value && namePath(value)) set(name, `[...${edit.original.slice(value.start, value.end)}, ${item}]`);
      else return false;
      return true;
    },
    mayInherit: (options !== undefined && hasSpread(options)) || !calls.every(isKnown),
    mergedOver: calls.map((call) => importedBase(program, call)).find(Boolean),
    isProject,
    hasProjects: projectsIn(options) !== undefined,
  };
}

/** The text of a runner's config (or of a package.json that holds it) after the change. */
export function editOptions(layout: ConfigLayout, path: string, text: string, change: Change): Edited {
  const json = /\.jsonc?$/.test(path);
  const code = json ? AS_MODULE + text : text;
  let program: Program;
  try {
    program = parseJavaScript(json ? "config.js" : path, code).program;
  } catch {
    return { text, projects: [], complete: false };
  }
  const search: Search = { layout, program, found: [], projects: [], complete: true };
  const exported = exportedBy(program);
  if (exported && layout.projectLists?.includes(posix.basename(path))) searchProjects(search, exported);
  else if (layout.manifestKey && path.endsWith("package.json")) {
    for (const top of objectsOf(search, exported))
      searchConfig(search, propertyOf(top, layout.manifestKey)?.value, false);
  } else searchConfig(search, exported, false);

  const edit = new MagicString(code);
  const additions = search.found.map((found) => ({ found, added: new Map<string, string>() }));
  const isDone = change(
    additions.map(({ found, added }) => optionsOf(program, edit, found, added)),
    path,
  );
  const member = (name = "", value: string): string => `${json ? JSON.stringify(name) : name}: ${value}`;
  for (const { found, added } of additions.filter((each) => each.added.size > 0)) {
    const members = [...added].map(([name, value]) => member(name, value));
    if (found.options) addMembers(edit, found.options, members);
    else addMembers(edit, found.config, [member(layout.optionsKey, `{ ${members.join(", ")} }`)]);
  }

  const edited = edit.toString().slice(json ? AS_MODULE.length : 0);
  const preamble = edited !== text && layout.preamble?.(path, text);
  return {
    text: preamble ? edited.replace(/^\uFEFF?/, `$&${preamble}`) : edited,
    projects: search.projects,
    complete: search.complete && isDone,
  };
}
