// The review pages work without this. It colours code, follows logs and states, and ticks all boxes at once.
import { highlight } from "../data/highlight.ts";

const PAUSE = 1500;
const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, PAUSE));
const all = <Found extends HTMLElement>(selector: string, within: ParentNode = document): Found[] => [
  ...within.querySelectorAll<Found>(selector),
];

/** Undefined while the service is away. A refusal, as after signing out, throws and so ends the asking. */
async function ask<Answer>(url: string): Promise<Answer | undefined> {
  const reply = await fetch(url).catch(() => undefined);
  if (reply && reply.status < 500 && reply.status !== 429 && !reply.ok) throw new Error(`${url}: ${reply.status}`);
  return reply?.ok ? ((await reply.json()) as Answer) : undefined;
}

function colour(code: HTMLElement): void {
  const texts = all(".text", code);
  const rows = highlight(
    code.dataset.path ?? "",
    texts.map((text) => text.textContent ?? ""),
  );
  for (const [at, spans] of rows.entries()) {
    const parts = spans.map(([textContent, className = ""]) =>
      Object.assign(document.createElement("span"), { textContent, className }),
    );
    texts[at]?.replaceChildren(...parts);
  }
}

async function followLog(log: HTMLElement): Promise<void> {
  for (let from = Number(log.dataset.next); ; await pause()) {
    const news = await ask<{ text: string; next: number; ended: boolean }>(`${log.dataset.log}?from=${from}&wait=20`);
    if (!news) continue;
    const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    log.append(news.text);
    if (atEnd) log.scrollTop = log.scrollHeight;
    from = news.next;
    if (news.ended) break;
  }
  if (log.closest("[data-reload-at-end]")) location.reload();
}

async function followCandidate({ dataset }: HTMLElement): Promise<void> {
  let typed = false;
  document.addEventListener("input", () => {
    typed = true;
  });
  for (let now = dataset.seen; now === dataset.seen; ) {
    await pause();
    const candidate = await ask<{ version: number; job: string | null }>(dataset.candidate ?? "");
    if (candidate) now = `${candidate.version} ${candidate.job ?? ""}`;
  }
  if (!typed) location.reload();
  else for (const notice of all("[data-changed]")) notice.hidden = false;
}

for (const code of all("[data-path]")) colour(code);
for (const log of all("[data-log]")) void followLog(log);
for (const head of all("[data-candidate]")) void followCandidate(head);
for (const box of all<HTMLInputElement>("[data-all]")) {
  box.addEventListener("change", () => {
    for (const each of all<HTMLInputElement>("[name=candidate]")) each.checked = box.checked;
  });
}
// Enter in a text field presses a form's first button, and here that would approve.
for (const field of all("[name=branches]")) {
  field.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
}
