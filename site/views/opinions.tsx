// The rounds of `proofline judge`. They are drawn unlike every measured thing: dashed, and with no verdict's colours.
import type { VNode } from "preact";
import type { Opinion, Round } from "../../src/model/opinion.ts";
import { counted } from "../../src/render/numbers.ts";
import { dateText } from "../parts/labels.tsx";
import { Absent, Head, type View } from "./view.tsx";

function RoundItem({ round, last }: { round: Round; last: boolean }): VNode {
  return (
    <div class="step round">
      <h3>
        Round {round.round} <span class="tag">{round.verdict}</span>
        <span class="count">
          {round.reviewer} · {dateText(round.at)}
        </span>
        {round.fallback && <span class="tag warn">Fallback reviewer</span>}
        {round.repaired && <span class="tag">A repair followed</span>}
      </h3>
      <p class="message">{round.reason}</p>
      {round.scores.length > 0 && (
        <p class="what">
          {round.scores.map(({ name, score }) => (
            <span key={name}>
              {name} <strong>{score}</strong>
            </span>
          ))}
        </p>
      )}
      {round.output && (
        <details open={last}>
          <summary>The reviewer’s words</summary>
          <pre class="remark">{round.output}</pre>
        </details>
      )}
      <details>
        <summary>It was given {counted(round.artifacts.length, "artifact")}</summary>
        <ul class="rows">
          {round.artifacts.map(({ path, hash, bytes }) => (
            <li key={path} class="place">
              {path} · {counted(bytes, "byte")} · {hash.slice(0, 12)}
            </li>
          ))}
        </ul>
      </details>
    </div>
  );
}

function OpinionCard({ opinion, commit }: { opinion: Opinion; commit?: string }): VNode {
  const { name, verdict, reason, rubric, mark, streak, rounds } = opinion;
  const bar = mark === null ? "the reviewer’s own verdict" : `every score at ${mark} or more`;
  return (
    <section class="card opinion">
      <div class="card-head">
        <h2>
          {name} <span class="tag">Opinion: {verdict}</span>
        </h2>
        <p class="muted">
          To pass: {bar}
          {streak > 1 && `, ${streak} rounds running`}
        </p>
      </div>
      <div class="card-body">
        <p>{reason}</p>
        {opinion.commit && commit && opinion.commit !== commit && (
          <p class="muted">It was given on another commit, {opinion.commit.slice(0, 8)}.</p>
        )}
        <details>
          <summary>The rubric, fixed beforehand as {rubric.hash.slice(0, 12)}</summary>
          <pre class="remark">{rubric.text}</pre>
        </details>
      </div>
      {rounds.map((round) => (
        <RoundItem key={round.round} round={round} last={round === rounds.at(-1)} />
      ))}
    </section>
  );
}

export const opinionsView: View = ({ opinions, commit }) => {
  if (opinions.length === 0) return <Absent>It holds no opinions. The judge command records them.</Absent>;
  return (
    <>
      <Head title="Opinions" about="What reviewers said. None of it is measured, and none of it changes the verdict." />
      <div class="stack">
        {opinions.map((opinion) => (
          <OpinionCard key={opinion.name} opinion={opinion} commit={commit} />
        ))}
      </div>
    </>
  );
};
