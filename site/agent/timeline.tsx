import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Document } from "../../src/agents/engine/person.ts";
import type { Body, Row, View } from "../../src/agents/ui/view.ts";
import { plural } from "../../src/model/phrases.ts";
import { call, useAction } from "./connection.ts";
import { Markdown } from "./markdown.tsx";
import { Problem } from "./text-box.tsx";

export function Shown({ document: { title, markdown } }: { document: Document }): VNode {
  return (
    <article class="card" aria-label={title}>
      <div class="card-head">
        <h2>{title}</h2>
      </div>
      <div class="card-body">
        <Markdown text={markdown} />
      </div>
    </article>
  );
}

function Line({ row }: { row: Row }): VNode {
  const [body, setBody] = useState<Body>();
  const action = useAction();
  const words = (
    <>
      <time class="muted" dateTime={row.at}>
        {new Date(row.at).toLocaleTimeString([], { hourCycle: "h23" })}
      </time>
      <span>
        <span class={`tag ${row.tone ?? ""}`}>{row.label}</span>
      </span>
      <span class="what">
        {row.text} {row.key && <span class="mono muted">{row.key}</span>}
      </span>
    </>
  );
  if (!row.opens) return <div class="event">{words}</div>;
  const load = (): void => action.run(async () => setBody(await (await call(`events/${row.index}`)).json()));
  return (
    <details onToggle={(event) => event.currentTarget.open && !body && load()}>
      <summary class="event">{words}</summary>
      <div class="card-body stack">
        {body && <pre class="block">{body.text || "It has no text."}</pre>}
        {body?.documents?.map((document) => (
          <Shown key={document.title} document={document} />
        ))}
        <Problem action={action} />
      </div>
    </details>
  );
}

export function Timeline({ view: { rows, earlier } }: { view: View }): VNode {
  return (
    <section class="card" aria-labelledby="timeline">
      <div class="card-head">
        <h2 id="timeline">So far</h2>
        <p class="muted">Newest first. What an agent says is only a claim.</p>
      </div>
      <ol class="events">
        {rows.map((row) => (
          <li key={`${row.at} ${row.index}`}>
            <Line row={row} />
          </li>
        ))}
      </ol>
      {earlier > 0 && <p class="card-foot">The log has {plural(earlier, "earlier event")}.</p>}
    </section>
  );
}
