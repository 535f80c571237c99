// The page of `proofline agent … --ui`.
import { render, type VNode } from "preact";
import { useView } from "./connection.ts";
import { OpenQuestion } from "./question.tsx";
import { Say } from "./say.tsx";
import { StandingCard } from "./standing.tsx";
import { Shown, Timeline } from "./timeline.tsx";

function Page(): VNode {
  const { view, link } = useView();
  return (
    <div class="stack">
      <StandingCard view={view} link={link} />
      {view?.pending.map((pending) => (
        <OpenQuestion key={pending.id} pending={pending} />
      ))}
      {view?.documents.map((document) => (
        <Shown key={document.title} document={document} />
      ))}
      {view && (
        <div class="rest">
          <Say view={view} />
          <Timeline view={view} />
        </div>
      )}
    </div>
  );
}

// A new link differs only in its fragment, for which a browser loads nothing.
addEventListener("hashchange", () => location.reload());
const main = document.querySelector("main") as HTMLElement;
main.replaceChildren();
render(<Page />, main);
