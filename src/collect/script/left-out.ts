// Tells of the commands of a test script that Proofline did not run.
import { CONFIG_FILE } from "../../model/config.ts";
import { listSome } from "../../model/phrases.ts";
import { relativePath } from "../../system/paths.ts";
import type { LogRecord } from "../records.ts";
import type { LeftOut } from "./follow.ts";

const NOT_WORTH_A_WORD = /^(echo|printf|true|tee|cat|exit|proofline)\b/;

/**
 * `isChosen` says that the user named a runner, and so chose to leave other tests out. `isGuessed` says that no script
 * starts the runner that is run.
 */
export function describeLeftOut(
  root: string,
  all: readonly LeftOut[],
  isChosen: boolean,
  isGuessed: boolean,
): LogRecord[] {
  const shown = ({ line, cwd }: LeftOut): string =>
    `\`${line}\`${cwd === root ? "" : ` in ${relativePath(root, cwd)}`}`;
  const namesOf = (...kinds: LeftOut["kind"][]): string =>
    listSome(
      [...new Set(all.filter(({ kind, line }) => kinds.includes(kind) && !NOT_WORTH_A_WORD.test(line)).map(shown))],
      8,
    );
  const gap = (message: string): LogRecord =>
    isChosen
      ? { type: "note", message }
      : {
          type: "fault",
          kind: "run",
          message: `${message} To judge one runner's tests alone, give --runner or set "runner" in ${CONFIG_FILE}.`,
        };
  const note = (message: string): LogRecord => ({ type: "note", message });

  const tests = namesOf("own", "hidden");
  const others = namesOf("other");
  const unfollowed = isGuessed
    ? `The test script runs ${tests}, which Proofline cannot follow. It started the runner by itself, so a test may lack a flag or a set-up step: give such flags after \`--\`.`
    : `The test script also runs ${tests}. Proofline cannot follow those tests, so they were not run.`;
  return [
    ...(tests ? [gap(unfollowed)] : []),
    ...all.flatMap((each) => {
      if (each.kind === "unread")
        return gap(`${shown(each)} could not be read to its end, so tests may be missing: ${each.cause}.`);
      if (each.kind !== "wrapper") return [];
      const cause = each.cause ? `, which failed (${each.cause})` : "";
      return note(
        `The runner was started without ${shown(each)}${cause}. If the tests need it, put it around Proofline.`,
      );
    }),
    ...(others
      ? [
          note(
            `The test script's other commands were not run: ${others}. If the tests need one, such as a build, run it first.`,
          ),
        ]
      : []),
  ];
}
