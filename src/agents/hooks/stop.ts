import { claimsIn } from "./claims.ts";
import type { StopEvent } from "./events.ts";
import { missingForRunning } from "./still-running.ts";
import { readSoftenings, tellSoftenings } from "./tell-softenings.ts";
import { findUnbacked, whyNoPass } from "./tests-pass.ts";
import { finalMessage, handedBack } from "./transcript.ts";

/** Only a guess, which decides when git is started and nothing else. */
const LIKELY_CLAIM = /(?:tests?|suite) (?:\w+ ){0,2}(?:pass|green)|PASS/;

/** Why the agent may not end its turn with this message, or undefined. */
export async function stop(event: StopEvent): Promise<string | undefined> {
  if (event.isRepeat) return undefined;
  const { transcript, isSubagent } = event;
  // The transcript may lag behind, so the message in the input comes first.
  const message = event.message ?? (transcript ? finalMessage(transcript, isSubagent) : "");
  const said = isSubagent && transcript ? `${handedBack(transcript)}\n${message}` : message;
  // git looks at every file, which takes as long as all the rest. So it does that meanwhile.
  const asked = LIKELY_CLAIM.test(said) ? whyNoPass(event) : undefined;
  // Without a claim, nobody waits for it.
  asked?.catch(() => {});
  const claims = claimsIn(said);
  const softenings = readSoftenings(event);
  const refusals: string[] = [];
  const unbacked = claims.testsPass && (await findUnbacked(claims.testsPass, event, asked));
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
  return [...refusals, ...tellSoftenings(softenings, event)].join("\n") || undefined;
}
