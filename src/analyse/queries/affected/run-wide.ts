// Code that runs for the whole suite and in no test's process: configs, global setups, plugins and all that they import.
// No probe sees it, so it is found by what the configs name.
import { closureOf, type Files, type References } from "./references.ts";

const CONFIG = /(^|\/)((vitest|vite|jest|babel|svelte|postcss)\.[^/]+|\.babelrc[^/]*|package\.json|deno\.jsonc?)$/;
/** A setting or flag whose value the runner itself loads. */
const LOADS =
  /setup|teardown|environment|transform|resolver|runner|reporter|sequencer|plugin|preset|^-+(import|require|r$|.*load)/i;
/** Setup files run in each test's process, where the probes see what they do. The other settings only list files. */
const NOT_RUN_WIDE = /^setupFiles|^(in|ex)clude|ignore|coverage|^test(Match|Regex)/i;
const WORD = /(?<![\w./-])(--?[a-z][\w-]*)|([\w$]+)["']?\s*[:=(]|([\w@~$<>./-]+)/gi;

/** Of a manifest, only what bears on tests: its entry points and its other scripts name source too. */
function settingsIn(path: string, text: string): string {
  if (!/(package|deno)\.json$/.test(path)) return text;
  try {
    const { scripts, tasks, jest, babel } = JSON.parse(text.trim()) as Record<string, object | undefined>;
    const commands = Object.entries({ ...scripts, ...tasks }).filter((each) =>
      /test|jest|spec/.test(JSON.stringify(each)),
    );
    return JSON.stringify([commands.map(([, command]) => ({ command })), jest, babel]);
  } catch {
    return text;
  }
}

/** Each word with the setting that it follows. A flag has one value. */
function* wordsIn(text: string): Generator<{ word: string; setting: string }> {
  let setting = "";
  for (const [whole, flag, name, word] of text.matchAll(WORD)) {
    // In `globalSetup: resolve("./setup.ts")` the setting is not `resolve`.
    if (flag || (name && !whole.endsWith("("))) setting = flag ?? name ?? "";
    if (!word) continue;
    yield { word, setting };
    if (setting.startsWith("-")) setting = "";
  }
}

export interface Kinds {
  isTest(path: string): boolean;
  isSource(path: string): boolean;
  isLoaded(path: string): boolean;
}

export function settingsOf(files: Files): Map<string, string> {
  const configs = files.paths.filter((path) => CONFIG.test(path) && !/\.(test|spec|setup)\.\w+$/.test(path));
  return new Map(configs.map((path) => [path, settingsIn(path, files.text(path) ?? "")]));
}

export function runWideFiles(files: Files, references: References, { isTest, isSource, isLoaded }: Kinds): Set<string> {
  const configs = settingsOf(files);
  const tests = files.paths.filter(isTest);
  const isAboveTests = (config: string): boolean => tests.some((path) => path.startsWith(config.replace(/[^/]*$/, "")));
  const merelyNamed: string[] = [];
  const reached = closureOf(
    [...configs.keys()].filter((path) => !isSource(path) && isAboveTests(path)),
    (from) => {
      const next = references.imports(from);
      if (isSource(from)) return next;
      for (const { word, setting } of wordsIn(configs.get(from) ?? files.text(from) ?? "")) {
        for (const path of NOT_RUN_WIDE.test(setting) ? [] : references.named(word, from)) {
          // A config also names source as an alias, an entry point or a thing to cover.
          if (!isSource(path) || LOADS.test(setting) || !configs.has(from)) next.push(path);
          else if (!isLoaded(path)) merelyNamed.push(path);
        }
      }
      return next.filter((path) => !isTest(path));
    },
  );
  return new Set([...reached, ...merelyNamed]);
}
