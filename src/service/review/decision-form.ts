// The partial `service/review/decision`: what it shows, and what it sends.
import { z } from "zod";
import type { Exchange } from "../http/context.ts";
import { readForm, valid } from "../http/input.ts";
import { Problem } from "../http/problem.ts";
import { type DecisionRequest, decisionRequestSchema, REASONS } from "./decide.ts";
import { branchesIn } from "./repository/routes.ts";

const text = z.string().default("");
const formSchema = z.object({
  /** Each is an id and a version, joined by a colon. */
  candidate: z.array(z.string()),
  decision: text,
  note: text,
  branches: z.string().optional(),
  approveReason: text,
  discardReason: text,
});
export type DecisionForm = z.infer<typeof formSchema>;

export function readDecisionForm(c: Exchange): Promise<DecisionForm> {
  return readForm(c, formSchema, ["candidate"]);
}

export function requestOf(form: DecisionForm): DecisionRequest {
  const { decision, note } = form;
  if (form.candidate.length === 0) throw new Problem(400, "No candidate is chosen. Tick one or more.");
  if (decision === "discard" && !form.discardReason) throw new Problem(400, "Choose a reason for discarding.");
  const candidates = form.candidate
    .map((each) => each.split(":"))
    .map(([id, version]) => ({ id, version: Number(version) }));
  const rest =
    decision === "approve"
      ? { reason: form.approveReason || undefined, branches: branchesIn(form.branches ?? "") }
      : { reason: form.discardReason };
  return valid(decisionRequestSchema, { candidates, decision, note, ...rest }, "form");
}

/** A form that was refused comes back as it was typed: else a second press would commit to the default branches. */
export function decisionFields(branches: string[] | undefined, typed?: DecisionForm): object {
  const choices = (reasons: object, chosen?: string): object[] =>
    Object.entries(reasons).map(([value, words]) => ({ value, words, selected: value === chosen }));
  return {
    branches: typed?.branches ?? branches?.join(" "),
    note: typed?.note,
    approveReasons: choices(REASONS.approve, typed?.approveReason),
    discardReasons: choices(REASONS.discard, typed?.discardReason),
  };
}
