// A run of the engine with a person in it: on the page of `--ui`, and at the terminal.
import { lastComments, notesIn } from "../agents/engine/notes.ts";
import { type Run, type RunOptions, withRun } from "../agents/engine/run.ts";
import { Inbox } from "../agents/ui/inbox.ts";
import type { Page } from "../agents/ui/serve.ts";
import { EXIT, VERDICTS, type Verdict } from "../model/words.ts";
import { plain } from "../render/terminal-text.ts";
import { attendAtTerminal } from "./terminal-person.ts";

const readVerdict = (): Verdict | undefined => VERDICTS.find((verdict) => EXIT[verdict] === process.exitCode);

export async function withAttendedRun<Result>(
  { ui, ...options }: RunOptions & { ui?: boolean },
  work: (run: Run) => Promise<Result>,
): Promise<Result> {
  const inbox = new Inbox();
  const listeners = [inbox.hear, ...(options.listeners ?? [])];
  const signal = AbortSignal.any([inbox.signal, ...(options.signal ? [options.signal] : [])]);
  const person = options.person ?? inbox.ask;
  let page: Page | undefined;
  let leaveTerminal: (() => void) | undefined;
  /** Only once the run holds the folder's lock, as the page keeps files there. */
  async function attended(run: Run): Promise<Result> {
    inbox.open(run);
    if (ui) {
      page = await (await import("../agents/ui/serve.ts")).servePage(inbox);
      console.error(`Watch and answer the run at ${page.link}`);
    }
    if (process.stdin.isTTY && process.stderr.isTTY)
      leaveTerminal = attendAtTerminal(inbox, process.stdin, process.stderr);
    const result = await work(run);
    for (const { text, task, isUnread, onlyFor } of [...notesIn(run.events), ...lastComments(run.events)]) {
      const cause = isUnread ? `Only Revise sends a note to the ${onlyFor}` : "No prompt followed this note";
      if (!task) console.error(`${cause}, so no agent has read it: ${plain(text)}`);
    }
    return result;
  }
  try {
    return await withRun({ ...options, person, signal, listeners }, attended);
  } finally {
    leaveTerminal?.();
    if (page && inbox.run.events.at(-1)?.type === "end") page.closeAtExit(readVerdict);
    else await page?.close();
  }
}
