// The rounds of `proofline judge`. They are drawn unlike every measured thing: dashed, and with no verdict's colours.
import type { VNode } from "preact";
import type { Opinion, Round } from "../../src/model/opinion.ts";
import { counted } from "../../src/render/numbers.ts";
import { scoreRows } from "../../src/render/score-rows.ts";
import { dateText } from "../parts/labels.tsx";
import { Absent, Head, type View } from "./view.tsx";

function Scores({ opinion }: { opinion: Opinion }): VNode | null {
  const rows = scoreRows(opinion);
  if (rows.length === 0) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: many rounds scroll sideways, also by keyboard
    <section class="scores" tabIndex={0} aria-label={`The scores of ${opinion.name}`}>
      <table class="table">
        <thead>
          <tr>
            <th scope="col">Scores</th>
            {opinion.rounds.map(({ round }) => (
              <th key={round} scope="col">
                Round {round}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, cells }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              {cells.map(({ text, fell }, at) => (
                <td key={at}>{fell ? <strong>{text}</strong> : text}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function BrowserUse({ actions, blocked }: NonNullable<Round["browser"]>): VNode {
  return (
    <>
      {blocked.length > 0 && <p class="muted">The page was kept from {blocked.join(", ")}.</p>}
      {actions.length > 0 && (
        <details>
          <summary>It took {counted(actions.length, "action")} in the browser</summary>
          <ol class="rows">
            {actions.map(({ tool, input, seconds, error, screenshot }, at) => (
              <li key={at} class="place">
                {[`${seconds.toFixed(1)} s`, `${tool} ${input}`, screenshot, error && `not done: ${error}`]
                  .filter(Boolean)
                  .join(" · ")}
              </li>
            ))}
          </ol>
        </details>
      )}
    </>
  );
}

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
      {round.output && (
        <details open={last}>
          <summary>The reviewer’s words</summary>
          <pre class="remark">{round.output}</pre>
        </details>
      )}
      {round.browser && <BrowserUse {...round.browser} />}
      {round.artifacts.length > 0 && (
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
      )}
    </div>
  );
}

function OpinionCard({ opinion, commit }: { opinion: Opinion; commit?: string }): VNode {
  const { name, verdict, reason, rubric, mark, streak, product, rounds } = opinion;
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
        {product && (
          <p class="muted">
            Each reviewer had {product.url} in a new browser for {product.budget} s.
          </p>
        )}
        {opinion.commit && commit && opinion.commit !== commit && (
          <p class="muted">It was given on another commit, {opinion.commit.slice(0, 8)}.</p>
        )}
        <details>
          <summary>The rubric, fixed beforehand as {rubric.hash.slice(0, 12)}</summary>
          <pre class="remark">{rubric.text}</pre>
        </details>
      </div>
      <Scores opinion={opinion} />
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
