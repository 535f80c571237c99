// Small things that every view shows the same way.
import type { VNode } from "preact";
import type { Count } from "../../src/model/primitives.ts";
import type { Outcome, State } from "../../src/model/words.ts";
import type { ShownFinding } from "../../src/render/chunks.ts";
import { linkToFile, linkToTest, placeText } from "../../src/render/links.ts";
import { bandOf, counted, figure, percentOf, shareOf } from "../../src/render/numbers.ts";
import { OUTCOME_WORDS, STANDING_WORDS, STATE_WORDS, testTitle } from "../../src/render/wording.ts";
import type { Test } from "../data/project.ts";

const OUTCOME_TONES: Record<Outcome, string> = { passed: "good", failed: "bad", skipped: "", "no-result": "lost" };

export function StateLabel({ state }: { state: State }): VNode {
  return <span class={`state ${state}`}>{STATE_WORDS[state].title}</span>;
}

export function OutcomeTag({ outcome }: { outcome: Outcome | null }): VNode {
  return (
    <span class={`tag ${outcome ? OUTCOME_TONES[outcome] : ""}`}>{outcome ? OUTCOME_WORDS[outcome] : "Not known"}</span>
  );
}

/** For a pass that is neither clear nor accused. */
export function StandingTag({ test: { checked, reason } }: { test: Test }): VNode | null {
  if (!checked || !reason) return null;
  return (
    <span class="tag" title={reason}>
      {STANDING_WORDS[checked].title}
    </span>
  );
}

export function LevelTag({ finding }: { finding: ShownFinding }): VNode {
  return <span class={`tag ${finding.tone}`}>{finding.label}</span>;
}

export function Nothing(): VNode {
  return <span class="muted">–</span>;
}

/** Of what could not be collected, only the size is known. */
export function Fraction({ count, state }: { count: Count | null | undefined; state?: State }): VNode {
  if (!count || count.total === 0) return <Nothing />;
  return (
    <span>
      {state === "collection-failed" ? "?" : figure(count.covered)}
      <span class="muted"> / {figure(count.total)}</span>
    </span>
  );
}

/** `partly` says what did not run on lines that count as covered. With it, the meter is never a full green. */
export function Ratio({ count, partly }: { count: Count; partly?: string }): VNode {
  if (count.total === 0) return <Nothing />;
  return (
    <span class="ratio" title={partly}>
      <svg class="meter" aria-hidden="true">
        <rect
          class={partly && count.covered === count.total ? "low" : bandOf(count)}
          width={`${shareOf(count)}%`}
          height="100%"
        />
      </svg>
      <span>{percentOf(count)}</span>
    </span>
  );
}

/** A percent only for what was measured: the other states are never a 0%. */
export function Covered({ state, lines, branches }: { state: State; lines: Count; branches?: Count | null }): VNode {
  if (state !== "measured" || lines.total === 0) return <StateLabel state={state} />;
  const untaken = branches ? branches.total - branches.covered : 0;
  return (
    <Ratio count={lines} partly={untaken > 0 ? `${counted(untaken, "branch", "branches")} never taken` : undefined} />
  );
}

/** Orders by share, with what has none below 0%. */
export function shareKey(count: Count | null | undefined, state: State = "measured"): number | undefined {
  if (state !== "measured") return { "collection-failed": -3, zero: -2, "not-run": -1 }[state];
  return count && count.total > 0 ? count.covered / count.total : undefined;
}

export function PlaceLink({ file, line }: { file: string; line?: number }): VNode {
  return (
    <a class="place" href={linkToFile(file, line)}>
      {placeText({ file, line })}
    </a>
  );
}

/** As the first cell of a table's row. */
export function FunctionLink({ file, line, name }: { file: string; line: number; name: string }): VNode {
  return (
    <div class="what">
      <a data-row class="mono" href={linkToFile(file, line)}>
        {name}
      </a>
      <span class="place">{placeText({ file, line })}</span>
    </div>
  );
}

export function TestLink({ test, row }: { test: Test; row?: boolean }): VNode {
  return (
    <a href={linkToTest(test)} data-row={row}>
      {testTitle(test.name, test.repeat)}
      {test.project && <span class="muted"> · {test.project}</span>}
    </a>
  );
}

export function dateText(iso: string): string {
  return new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
