// `deno test --doc` also runs the examples in comments and Markdown. They are no files, so they cannot be listed or
// instrumented: they get a run of their own, from which only the outcome is taken.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { logOnce } from "../../../collect/log-writer.ts";
import { listSome, plural } from "../../../model/phrases.ts";
import { slashed } from "../../../system/paths.ts";
import type { Invocation, Launch } from "../../runner.ts";
import { type DenoArguments, valuesOf, without } from "../script.ts";
import { casesIn } from "./last-word.ts";

/** An example is named after its file and lines, as `mod.ts#3-6.ts`. */
const EXAMPLE = /[#$]\d+-\d+\.[cm]?[jt]sx?$/;

export function invokeDocTests(
  { folder, settings }: Launch,
  command: string,
  { flags, paths }: DenoArguments,
): Invocation {
  const isLeftOut = (settings.shard?.index ?? 1) > 1 || paths.length > 0 || valuesOf(flags, "--filter").length > 0;
  logOnce(folder, { type: "specs", all: [], selected: [] });
  if (isLeftOut) return { command, args: ["--version"] };
  const junit = join(folder, "junit.xml");
  const ours = ["--doc", "--no-prompt", "--permit-no-files", `--filter=${EXAMPLE}`, `--junit-path=${junit}`];
  const theirs = without(flags, "--doc", "--no-prompt", "--permit-no-files", "--junit-path");
  return {
    command,
    args: ["test", ...ours, ...theirs, ...(settings.script?.paths ?? [])],
    env: { NO_COLOR: "1" },
    after({ code, stop, lastOutput }) {
      if (stop) return;
      const cases = existsSync(junit)
        ? casesIn(readFileSync(junit, "utf8")).filter(({ name }) => EXAMPLE.test(name))
        : [];
      const failed = cases
        .filter(({ failure }) => failure !== undefined)
        .map(({ name }) => name.split(`${slashed(settings.root)}/`).at(-1) ?? name);
      const message =
        code === 0
          ? `${plural(cases.length, "example")} in the documentation passed. Examples give no per-test facts, and are not counted as tests.`
          : `\`deno test --doc\` fails${failed.length > 0 ? ` on ${listSome(failed)}` : ""}. Its last words:\n${lastOutput.trim().slice(-1500)}`;
      logOnce(folder, code === 0 ? { type: "note", message } : { type: "fault", kind: "error", message });
    },
  };
}
