// Prompts are Handlebars templates: `templates/prompts/<name>.hbs`, or the project's own of the same name.
import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { globSync } from "glob";
import Handlebars from "handlebars";
import { messageOf, UsageError } from "../../model/errors.ts";
import { distPath } from "../../system/package-files.ts";
import { readText } from "../../system/text.ts";

export type Prompts = (name: string, context: object) => string;

const DEFAULT_FOLDER = ".proofline/prompts";
const LINE_BREAK = /[\n\r\v\f\u0085\u2028\u2029]/;

/** No line of the text can close the fence, as that is longer than any run of backticks in it. */
export function fence(text: string, label = "quoted"): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const bar = "`".repeat(longest + 1);
  return `${bar}${label}\n${text.replace(/\n$/, "")}\n${bar}`;
}

/** Text of several lines, which is fenced even where a template forgets to. */
class Lines {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  toString(): string {
    return `\n${fence(this.text)}\n`;
  }

  toJSON(): string {
    return this.text;
  }
}

function guarded(value: unknown): unknown {
  if (typeof value === "string") return LINE_BREAK.test(value) ? new Lines(value) : value;
  if (Array.isArray(value)) return value.map(guarded);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, guarded(each)]));
}

/** Each word in a tag of our own templates, of the prompt's recipe and of those that all recipes share. */
function namesFor(prompt: string, ours: ReadonlyMap<string, string>): string[] {
  const texts = [...ours].flatMap(([name, path]) =>
    [".", dirname(prompt)].includes(dirname(name)) ? readText(path) : [],
  );
  return texts.flatMap((text) => text.match(/\{\{.*?\}\}/gs) ?? []).flatMap((tag) => tag.match(/\w+/g) ?? []);
}

/** Handlebars would print nothing for a misspelt name. One that we use is no mistake, though it may have no value now. */
function watched(context: unknown, isOurs: (name: string) => boolean): object {
  const known = context as Record<string | symbol, unknown>;
  return new Proxy(known, {
    get(target, name) {
      if (typeof name === "symbol" || name in target || isOurs(name)) return target[name];
      throw new Error(`there is no value "${name}". The values are ${Object.keys(target).sort().join(", ")}.`);
    },
  });
}

function fenceValue(value: unknown): string {
  if (value instanceof Lines) return fence(value.text);
  return fence(typeof value === "object" && value !== null ? JSON.stringify(value, null, 2) : String(value ?? ""));
}

function templatesIn(folder: string): [string, string][] {
  const paths = globSync("**/*", { cwd: folder, posix: true, nodir: true });
  return paths.map((path) => [path.replace(/\.[^./]*$/, ""), join(folder, path)]);
}

/** Every template is also a partial. A wrong one of the project's is refused here, before an agent has worked. */
export function loadPrompts(root: string, folder?: string): Prompts {
  const own = resolve(root, folder ?? DEFAULT_FOLDER);
  if (folder !== undefined && !(existsSync(own) && statSync(own).isDirectory()))
    throw new UsageError(`There is no folder ${own}. Create it, or correct "prompts" in the config.`);
  const ours = new Map(templatesIn(distPath("prompts")));
  const paths = new Map(ours);
  const refuse = (name: string, error: unknown): UsageError =>
    new UsageError(`${paths.get(name)} cannot be used: ${messageOf(error)}\nMend it, or delete it to use Proofline's.`);
  const handlebars = Handlebars.create();
  handlebars.registerHelper("fence", fenceValue);
  const options = { noEscape: true, preventIndent: true, knownHelpers: { fence: true }, knownHelpersOnly: true };
  for (const [name, path] of templatesIn(own)) {
    if (!path.endsWith(".hbs")) {
      if (!paths.has(name) || existsSync(join(own, `${name}.hbs`))) continue;
      throw new UsageError(`${path} is not used, as a prompt's name ends in .hbs. Rename it to ${name}.hbs.`);
    }
    if (!paths.has(name))
      throw new UsageError(`${path} replaces no prompt. The prompts are ${[...paths.keys()].sort().join(", ")}.`);
    paths.set(name, path);
    try {
      if (readText(path).trim() === "") throw new Error("it is empty.");
      handlebars.precompile(readText(path), { ...options });
    } catch (error) {
      throw refuse(name, error);
    }
  }
  function compile(name: string, path: string): Handlebars.TemplateDelegate {
    const template = handlebars.compile(readText(path), { ...options });
    if (path === ours.get(name)) return template;
    return (context, runtime) => {
      try {
        return template(context, runtime);
      } catch (error) {
        // The innermost of the project's files is the one to mend.
        throw error instanceof UsageError ? error : refuse(name, error);
      }
    };
  }
  const partials = Object.fromEntries([...paths].map(([name, path]) => [name, compile(name, path)]));
  return (name, context) => {
    const template = partials[name];
    if (!template) throw new Error(`There is no templates/prompts/${name}.hbs in this build.`);
    let names: string[] | undefined;
    function isOurs(value: string): boolean {
      names ??= namesFor(name, ours);
      return names.includes(value);
    }
    return template(watched(guarded(context), isOurs), { partials });
  };
}
