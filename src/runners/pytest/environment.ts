// Finds the Python that has the project's pytest. It installs nothing, and makes no environment.
import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join, relative, resolve } from "node:path";
import { slashed } from "../../system/paths.ts";
import { isWindows } from "../../system/shell/quote.ts";
import { watch } from "../../system/watchdog.ts";
import type { SuitePlace } from "../runner.ts";
import { foldersAbove } from "./detect.ts";
import { readPipenvVariables } from "./pipenv.ts";

/** Names the interpreter, in place of all searching. */
export const PYTHON_VARIABLE = "PROOFLINE_PYTHON";
const LEAST_PYTHON_MINOR = 9;
const LEAST_PYTEST = 7;
const ASK_SECONDS = 60;
const QUESTION = "import sys, _pytest; print('found', sys.version_info[1], _pytest.__version__, sys.executable)";
const MANAGERS = [
  { lock: "uv.lock", install: "Run `uv sync`, with pytest among the dependencies.", sync: "uv sync --frozen" },
  {
    lock: "poetry.lock",
    install: "Run `poetry install`, with pytest among the dependencies.",
    sync: "poetry install --no-interaction",
    ask: "poetry env info --path",
  },
  {
    lock: "Pipfile.lock",
    install: "Run `pipenv install --dev pytest`.",
    sync: "pipenv sync --dev",
    ask: "pipenv --venv",
  },
  // Libraries seldom commit the lockfile.
  { lock: "Pipfile", install: "Run `pipenv install --dev pytest`.", ask: "pipenv --venv" },
];

/** The variables with which to start pytest, or a sentence on what to install. */
type Found = { env: NodeJS.ProcessEnv; isOfCheckout?: boolean } | { install: string };

const pythonIn = (venv: string): string => join(venv, isWindows ? "Scripts/python.exe" : "bin/python");

async function outputOf(command: string, args: string[], cwd: string): Promise<string | undefined> {
  let output = "";
  const onOutput = (chunk: Buffer, stream: string): void => {
    if (stream === "stdout") output += chunk.toString();
  };
  const { code } = await watch(command, args, { cwd, cap: ASK_SECONDS, onOutput }).done;
  return code === 0 ? output.trim() : undefined;
}

/** As under pipx, where the command is on the PATH and its Python is not. */
function pythonBehindPytest(): string[] {
  const script = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "pytest"))
    .find(existsSync);
  return (script && /^#!\s*(\/\S*python[\d.]*)/.exec(readFileSync(script, "latin1"))?.slice(1)) || [];
}

/** The suite's folder and those above it, in the project's own tree or in a checkout of it. */
function foldersIn(tree: string, { root, cwd }: SuitePlace): string[] {
  return foldersAbove(slashed(join(relative(root, cwd), "x"))).map((folder) => resolve(tree, folder));
}

function pythonsIn(folders: string[]): string[] {
  const names = [process.env.UV_PROJECT_ENVIRONMENT ?? [], ".venv", "venv", "env", ".env"].flat();
  return folders.flatMap((folder) => names.map((name) => pythonIn(resolve(folder, name)))).filter(existsSync);
}

async function askManager(folders: string[]): Promise<string | undefined> {
  for (const { lock, ask } of MANAGERS) {
    const folder = folders.find((each) => existsSync(join(each, lock)));
    const [command, ...args] = ask?.split(" ") ?? [];
    const venv = folder && command && (await outputOf(command, args, folder));
    if (venv) return pythonIn(venv);
  }
  return undefined;
}

interface Candidate {
  python: string;
  /** The config's `setup` made it for one checkout, whose code it may import. */
  isOfCheckout?: boolean;
}

/** The project's own environment comes first. Where it has one, only an activated one may stand in for it. */
async function* candidates(folders: string[], inCheckout: string[]): AsyncIterable<Candidate> {
  const { VIRTUAL_ENV, CONDA_PREFIX, CONDA_DEFAULT_ENV, [PYTHON_VARIABLE]: named } = process.env;
  if (named) return yield { python: named };
  const own = [
    ...pythonsIn(inCheckout).map((python) => ({ python, isOfCheckout: true })),
    ...pythonsIn(folders).map((python) => ({ python })),
  ];
  yield* own;
  if (VIRTUAL_ENV) yield { python: pythonIn(VIRTUAL_ENV) };
  // Conda's base is activated in every shell, and says nothing of this project.
  const isInConda = CONDA_PREFIX !== undefined && CONDA_DEFAULT_ENV !== "base";
  if (own.length > 0 && !isInConda) return;
  for (const each of [folders, inCheckout]) {
    const python = await askManager(each);
    if (python) return yield { python, isOfCheckout: each === inCheckout };
  }
  yield* ["python", "python3", ...pythonBehindPytest()].map((python) => ({ python }));
}

/** As activating it would, so that a test finds the project's commands. */
function activated(python: string): NodeJS.ProcessEnv {
  const venv = dirname(dirname(python));
  const PATH = [dirname(python), process.env.PATH].join(delimiter);
  if (existsSync(join(venv, "pyvenv.cfg"))) return { [PYTHON_VARIABLE]: python, VIRTUAL_ENV: venv, PATH };
  const isIdleConda = existsSync(join(venv, "conda-meta")) && process.env.CONDA_PREFIX !== venv;
  return { [PYTHON_VARIABLE]: python, ...(isIdleConda && { CONDA_PREFIX: venv, PATH }) };
}

async function search(folders: string[], inCheckout: string[], home: string): Promise<Found> {
  for await (const { python: candidate, isOfCheckout } of candidates(folders, inCheckout)) {
    const answer = await outputOf(candidate, ["-c", QUESTION], folders.find(existsSync) ?? home);
    const [, minor, version = "", python] = /^found (\d+) (\S+) (.+)$/m.exec(answer ?? "") ?? [];
    if (!python) continue;
    if (Number(minor) >= LEAST_PYTHON_MINOR && Number.parseInt(version, 10) >= LEAST_PYTEST)
      return { env: activated(python), isOfCheckout };
    const needed = `pytest ${LEAST_PYTEST} or later on Python 3.${LEAST_PYTHON_MINOR} or later`;
    return { install: `Install ${needed}: ${python} is Python 3.${minor} with pytest ${version}.` };
  }
  const named = process.env[PYTHON_VARIABLE];
  if (named) return { install: `Install pytest for ${named}, which ${PYTHON_VARIABLE} names.` };
  const manager = MANAGERS.find(({ lock }) => folders.some((folder) => existsSync(join(folder, lock))));
  return { install: manager?.install ?? "Run `python -m pip install pytest` in the project's environment." };
}

/** Only what was found is remembered, so a command that keeps running notices an install. */
const known = new Map<string, Found>();

export async function findEnvironment(place: SuitePlace): Promise<Found> {
  const { root, home } = place;
  const folders = foldersIn(home, place);
  const inCheckout = root === home ? [] : foldersIn(root, place);
  const { PATH, VIRTUAL_ENV, [PYTHON_VARIABLE]: named } = process.env;
  const key = JSON.stringify([folders, pythonsIn(inCheckout), PATH, VIRTUAL_ENV, named]);
  const found = known.get(key) ?? (await search(folders, inCheckout, home));
  if ("env" in found && !found.isOfCheckout) known.set(key, found);
  // Read each time, as the file may change while a command keeps running.
  return "env" in found ? { ...found, env: { ...readPipenvVariables(folders), ...found.env } } : found;
}

export function hasOwnEnvironment(place: SuitePlace): boolean {
  return pythonsIn(foldersIn(place.home, place)).length > 0;
}

/** By the nearest lockfile. A member of a workspace is installed from its own folder, and its manager looks upwards. */
export function installCommand(place: SuitePlace): string | undefined {
  const isIn = (folder: string): typeof MANAGERS =>
    MANAGERS.filter(({ lock, sync }) => sync && existsSync(join(folder, lock)));
  return foldersIn(place.home, place).flatMap(isIn)[0]?.sync;
}

export async function whatToInstall(place: SuitePlace): Promise<string | undefined> {
  const found = await findEnvironment(place);
  return "install" in found ? found.install : undefined;
}
