// Where the run stands, as the page shows it.
import { basename } from "node:path";
import type { AgentEvent } from "../engine/events.ts";
import { lastComments, notesIn } from "../engine/notes.ts";
import type { Inbox } from "./inbox.ts";
import { rowsOf } from "./rows.ts";
import type { Standing, View } from "./view.ts";

const MOST_ROWS = 300;

function standingOf({ run, pending }: Inbox): Standing {
  const lastOf = (...types: string[]): AgentEvent | undefined =>
    run.events.findLast(({ type }) => types.includes(type));
  const last = lastOf("start", "resume", "prompt", "answer", "stop", "end");
  const since = last?.at ?? "";
  if (last?.type === "end")
    return { state: "finished", headline: "Finished", detail: "The result is in the terminal.", since };
  if (last?.type === "stop") {
    const detail = `The reason: ${last.reason}. The same command resumes the run, and this page with it.`;
    return { state: "stopped", headline: "Stopped", detail, since };
  }
  if (run.signal.aborted) return { state: "stopping", headline: "Stopping", detail: "Ending what it started.", since };
  if (pending.length > 0) {
    const detail = "The run goes on when you have answered.";
    return { state: "waiting", headline: "Waiting for you", detail, since: lastOf("question")?.at ?? since };
  }
  if (last?.type === "prompt")
    return { state: "working", headline: `The ${last.agent} is working`, detail: `On ${last.key}`, since };
  const detail = last?.type === "answer" ? `After the ${last.agent}'s answer to ${last.key}` : "Getting ready";
  return { state: "working", headline: "Proofline is working", detail, since: run.events.at(-1)?.at ?? since };
}

export function viewOf(inbox: Inbox): View {
  const { events, root } = inbox.run;
  const rows = rowsOf(events);
  // By key, as a resumed run may do one again.
  const tasks = new Set(events.flatMap((event) => (event.type === "answer" ? event.key : [])));
  const gates = [
    ...new Map(events.flatMap((event) => (event.type === "gate" ? [[event.key, event.passed]] : []))).values(),
  ];
  const shown = new Map(events.flatMap((event) => (event.type === "document" ? [[event.key, event]] : [])));
  const passed = gates.filter(Boolean).length;
  return {
    ...standingOf(inbox),
    recipe: events.find((event) => event.type === "start")?.recipe ?? "",
    project: basename(root),
    counts: { tasks: tasks.size, passed, failed: gates.length - passed },
    pending: inbox.pending,
    documents: [...shown.values()],
    sent: [...notesIn(events), ...(events.at(-1)?.type === "end" ? lastComments(events) : [])],
    rows: rows.slice(-MOST_ROWS).reverse(),
    earlier: Math.max(0, rows.length - MOST_ROWS),
  };
}
