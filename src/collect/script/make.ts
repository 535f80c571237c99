// `make test`: make is asked which commands it would run.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { parseArguments } from "../../system/shell/arguments.ts";
import { type Place, variablesIn } from "../../system/shell/commands.ts";
import { ASSIGNMENT } from "../../system/shell/parse.ts";
import type { Script } from "../../system/shell/trace.ts";
import { readText } from "../../system/text.ts";

const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];
const FOR_TESTS = /test|spec|check/;
/** A dry run does not show exported variables, nor that lines share a shell, and it would remake an included file. */
const NOT_SHOWN = /^ *(-|s)?include\s|^(\S[^#\n]*:\s*)? *export\b|^\.(ONESHELL|EXPORT_ALL_VARIABLES)/m;
const MOST_MILLISECONDS = 60_000;

/** Even a dry run runs a line that starts with `+` or names `$(MAKE)`. */
const disarmed = (makefile: string): string =>
  makefile.replace(/\$[({]MAKE[)}]/g, "make").replace(/((?:^\t|;)[\s@-]*)\+[+\s@-]*/gm, "$1");

/** The recipes' lines, and the text that they came from. Undefined where they cannot be known. */
export function askMake(
  args: string[],
  place: Place,
  isNested = false,
): { lines: Script[]; makefile: string } | undefined {
  const { operands, values } = parseArguments(args, "C directory f file makefile");
  const cwd = resolve(place.cwd, ...values("C", "directory"));
  const path = [...values("f", "file", "makefile"), ...MAKEFILES].map((name) => resolve(cwd, name)).find(existsSync);
  // A target that a test target hands on to may have any name.
  const isForTests = isNested || operands.some((word) => !ASSIGNMENT.test(word) && FOR_TESTS.test(word));
  if (!path || !isForTests) return undefined;
  const makefile = readText(path);
  if (NOT_SHOWN.test(makefile)) return undefined;
  const env = { ...place.env, ...variablesIn(operands) };
  const words = operands.filter((word) => !/^\d+$/.test(word));
  const { status, stdout } = spawnSync(
    "make",
    ["--dry-run", "--silent", "--no-print-directory", "--file=-", ...words],
    {
      cwd,
      env,
      input: disarmed(makefile),
      encoding: "utf8",
      timeout: MOST_MILLISECONDS,
    },
  );
  if (status !== 0) return undefined;
  const texts = stdout.replaceAll("\\\n", "").split("\n").filter(Boolean);
  return { lines: texts.map((text) => ({ text, cwd, env })), makefile };
}
