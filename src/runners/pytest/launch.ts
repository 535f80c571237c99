// How pytest is started with our plugin in it. `settings.py` reads what this writes.
import { mkdtempSync, writeFileSync } from "node:fs";
import { delimiter, join, posix, relative } from "node:path";
import type { Rules } from "../../model/config.ts";
import { ownerOf } from "../../ownership/owner-path.ts";
import { listFiles } from "../../source/find.ts";
import { isTestPath } from "../../source/kinds.ts";
import { distPath } from "../../system/package-files.ts";
import { slashed } from "../../system/paths.ts";
import type { SuitePlace } from "../runner.ts";
import { PYTHON_VARIABLE } from "./environment.ts";

/** Set beside the interpreter where the root is a scratch checkout. */
export const HOME_VARIABLE = "PROOFLINE_PYTHON_HOME";
/** Set beside the interpreter where the tests ran in several processes. */
export const XDIST_VARIABLE = "PROOFLINE_PYTHON_XDIST";

/** The project's Python files, by what they are. */
export interface Layout {
  root: string;
  sources: string[];
  test_code: string[];
  unmeasured: string[];
  installable: Record<string, string>;
  owner_files: string[];
  elsewhere: string[];
  checkout?: { project: string; files: string[] };
}

export interface Order {
  mode: "measured" | "plain" | "cold" | "warm";
  /** A folder for logs and caches. */
  scratch: string;
  socket?: string;
  only?: string[];
  baseline?: string[];
  pass_over?: Record<string, string[]>;
}

export interface Command {
  command: string;
  args: string[];
  /** To be added to ours. */
  env: NodeJS.ProcessEnv;
}

const isPython = (path: string): boolean => path.endsWith(".py");

export function layoutOf(
  { root, home, cwd }: SuitePlace,
  { all, sources, elsewhere }: Pick<Layout, "sources" | "elsewhere"> & { all: string[] },
  conventions: Rules["conventions"],
): Layout {
  const folder = posix.join(slashed(relative(root, cwd)), "/").replace(/^\.?\/$/, "");
  const isSource = new Set(sources);
  const others = all.filter((path) => isPython(path) && !isSource.has(path));
  // A package's `test.py` is as a rule what it offers its users for their tests.
  const isOffered = (path: string): boolean =>
    path.endsWith("/test.py") && isSource.has(path.replace(/test\.py$/, "__init__.py"));
  const isTestCode = (path: string): boolean => isTestPath(path, conventions) && !isOffered(path);
  const installable = sources.flatMap((path) => {
    const below = path.startsWith(folder) ? path.slice(folder.length).replace(/^src\//, "") : "";
    const isPackaged = below.includes("/") || path === `${folder}src/${below}`;
    return isPackaged ? [[below, path]] : [];
  });
  const isOwn = (path: string): boolean => path.startsWith(folder) && !elsewhere.some((each) => path.startsWith(each));
  return {
    root,
    sources,
    test_code: others.filter(isTestCode),
    unmeasured: others.filter((path) => !isTestCode(path)),
    installable: Object.fromEntries(installable),
    owner_files: others.filter((path) => isOwn(path) && ownerOf(path, conventions)?.home.startsWith(folder)),
    elsewhere,
    ...(home !== root && { checkout: { project: home, files: listFiles(home).filter(isPython) } }),
  };
}

/** `env` is that of the project's environment. */
export function commandFor(layout: Layout, order: Order, args: readonly string[], env: NodeJS.ProcessEnv): Command {
  const settings = join(mkdtempSync(join(order.scratch, "settings-")), "settings.json");
  writeFileSync(settings, JSON.stringify({ ...layout, ...order }));
  const PYTHONPATH = [(env.PYTHONPATH ?? process.env.PYTHONPATH) || [], distPath("runners/pytest/plugin")]
    .flat()
    .join(delimiter);
  return {
    command: env[PYTHON_VARIABLE] as string,
    // As a module, pytest can import from the folder in which it starts, which some suites need and hardly any minds.
    args: ["-m", "pytest", "-p", "proofline_pytest", ...args],
    env: { ...env, [PYTHON_VARIABLE]: undefined, [HOME_VARIABLE]: undefined, PYTHONPATH, PROOFLINE_PYTEST: settings },
  };
}
