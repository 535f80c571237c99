// Rewrites a script so that its searches leave the hidden files out. Only what the fence then passes is offered.
import type { Step } from "../../../system/shell/parse.ts";
import { Blocked, type Fence } from "../fence.ts";
import { followScript } from "./follow.ts";
import type { Exclusion } from "./shell.ts";

export interface Narrowed {
  /** Absent where the search is inside another script, such as that of `sh -c`. */
  script?: string;
  /** The words that were added, or that the agent can add. */
  added: string;
  alsoOmits?: string;
}

type Edit = [Step, Exclusion];

const MOST_WORDS = 200;

/** The steps whose places are known in the script's own text. Those in backticks or a here-document have their own. */
function placedSteps(steps: Step[], inSubstitutions: boolean): Step[] {
  return steps.flatMap((step) => {
    const inner = step.words
      .flat()
      .flatMap((piece) => (inSubstitutions && piece.kind === "script" ? piece.script : []));
    return [step, ...placedSteps([...(step.subshell ?? []), ...inner], inSubstitutions)];
  });
}

/** No exclusion holds a quote, and these read the same in PowerShell. */
const spelled = ({ words }: Exclusion): string =>
  words.map((word) => (/^[\w=-]+$/.test(word) ? word : `'${word}'`)).join(" ");

function withEdits(script: string, edits: readonly Edit[]): string {
  const inserts = edits.map(([{ words, starts, end = 0 }, exclusion]) => {
    const texts = words.map((word) => word.map((piece) => (piece.kind === "text" ? piece.text : "$")).join(""));
    const at = starts[texts.findIndex((text) => exclusion.before?.test(text))];
    return at === undefined ? { at: end, text: ` ${spelled(exclusion)}` } : { at, text: `${spelled(exclusion)} ` };
  });
  return inserts
    .sort((a, b) => b.at - a.at)
    .reduce((edited, { at, text }) => edited.slice(0, at) + text + edited.slice(at), script);
}

/** `parse` gives the steps of a text, at the same places. Undefined where leaving files out would not help. */
export function narrowScript(
  script: string,
  cwd: string,
  fence: Fence,
  parse: (text: string) => Step[],
): Narrowed | undefined {
  function passes(edits: readonly Edit[]): boolean {
    try {
      followScript(parse(withEdits(script, edits)), cwd, fence);
      return true;
    } catch (error) {
      if (error instanceof Blocked) return false;
      throw error;
    }
  }
  const steps = parse(script);
  const found = new Map<Step, Exclusion>();
  followScript(steps, cwd, { ...fence, check() {}, linesOf: () => [] }, { found });
  if ([...found.values()].some(({ words }) => words.length > MOST_WORDS)) return undefined;
  const placed = new Set(placedSteps(steps, !/`|<</.test(script)));
  let edits = [...found].filter(([step]) => placed.has(step));
  if (edits.length === 0 || !passes(edits)) {
    const inner = [...found].find(([step]) => !placed.has(step));
    return inner && { added: spelled(inner[1]) };
  }
  // A search or a listing that would have passed stays as it was written.
  for (const edit of edits) {
    const fewer = edits.filter((each) => each !== edit);
    if (fewer.length > 0 && passes(fewer)) edits = fewer;
  }
  return {
    script: withEdits(script, edits),
    added: edits.map(([, exclusion]) => spelled(exclusion)).join(" "),
    alsoOmits: edits.find(([, exclusion]) => exclusion.alsoOmits)?.[1].alsoOmits,
  };
}
