import { claimsIn } from "./claims.ts";
import type { StopEvent } from "./events.ts";
import { missingForRunning } from "./still-running.ts";
import { tellSoftenings } from "./tell-softenings.ts";
import { findUnbacked } from "./tests-pass.ts";
import { finalMessage, handedBack } from "./transcript.ts";

/** Why the agent may not end its turn with this message, or undefined. */
export function stop(event: StopEvent): string | undefined {
  if (event.isRepeat) return undefined;
  const { transcript, isSubagent } = event;
  // The transcript may lag behind, so the message in the input comes first.
  const message = event.message ?? (transcript ? finalMessage(transcript, isSubagent) : "");
  const claims = claimsIn(isSubagent && transcript ? `${handedBack(transcript)}\n${message}` : message);
  const refusals: string[] = [];
  const unbacked = claims.testsPass && findUnbacked(claims.testsPass, event);
  if (unbacked) {
    refusals.push(
      `you wrote "${unbacked.words}", but ${unbacked.why}. Run proofline check (or proofline run) and report its verdict, or say that the tests were not run.`,
    );
  }
  const missing = claims.stillRunning ? missingForRunning(event) : [];
  if (missing.length > 0) {
    refusals.push(
      `you wrote "${claims.stillRunning}", but this turn lacks ${missing.join(" and ")}. Do that now, or wait for it to end.`,
    );
  }
  return [...refusals, ...tellSoftenings(event)].join("\n") || undefined;
}
