import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { View } from "../../src/agents/ui/view.ts";
import { plural } from "../../src/model/phrases.ts";
import { call, type Link, useAction } from "./connection.ts";
import { Problem } from "./text-box.tsx";

const WITHOUT_RUN = {
  opening: { state: "stopped", headline: "Connecting", detail: "" },
  lost: {
    state: "lost",
    headline: "Not connected",
    detail: "The run was killed, or cannot be reached. Give the same command again, and this page goes on with it.",
  },
  refused: {
    state: "lost",
    headline: "This link is not the run's",
    detail: "Open the whole link that the terminal shows.",
  },
};

const TONES: Record<string, string> = { waiting: "warn", lost: "lost" };

function Elapsed({ since }: { since: string }): VNode {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.round((Date.now() - Date.parse(since)) / 1000));
  return <span class="muted">for {seconds < 120 ? `${seconds} s` : `${Math.floor(seconds / 60)} min`}</span>;
}

export function StandingCard({ view, link }: { view?: View; link: Link }): VNode {
  const stopping = useAction();
  const isOver = view?.state === "finished" || view?.state === "stopped";
  const isKnown = view && (link === "live" || (isOver && link === "lost"));
  const { state, headline, detail } = isKnown ? view : WITHOUT_RUN[link === "live" ? "opening" : link];
  const isRunning = state === "working" || state === "waiting";
  useEffect(() => {
    document.title = [headline, view?.project, "Proofline"].filter(Boolean).join(" · ");
    // The bar stays in sight while a long document is read.
    const names = view && (
      <p class="project">
        <strong>{view.project}</strong>
        <span class="mono muted wide">{view.recipe === "judge" ? "judge" : `agent ${view.recipe}`}</span>
        <span class={`tag wide ${TONES[state] ?? ""}`}>{headline}</span>
      </p>
    );
    render(names, document.getElementById("bar") as HTMLElement);
  });
  return (
    <section class={`card standing ${state}`} aria-label="Where the run stands">
      <div role="status">
        <h1>
          {headline} {view?.verdict && <span class={`tag ${view.verdict}`}>{view.verdict}</span>}
        </h1>
        <p class="muted">{detail}</p>
      </div>
      {view && (
        <div class="buttons">
          {isRunning && <Elapsed since={view.since} />}
          <span class="tag">{plural(view.counts.tasks, "task")} answered</span>
          {view.counts.passed > 0 && <span class="tag good">{plural(view.counts.passed, "check")} passed</span>}
          {view.counts.failed > 0 && <span class="tag bad">{plural(view.counts.failed, "check")} failed</span>}
          {isRunning && (
            <button class="button" type="button" onClick={() => stopping.run(() => call("stop", {}))}>
              Stop the run
            </button>
          )}
        </div>
      )}
      <Problem action={stopping} />
    </section>
  );
}
