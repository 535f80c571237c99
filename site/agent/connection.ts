// The page's side of the server. The token stays in the address, so a reload keeps it.
import { useEffect, useState } from "preact/hooks";
import type { View } from "../../src/agents/ui/view.ts";

export type Link = "opening" | "live" | "lost" | "refused";

const RETRY_MILLISECONDS = 1000;

function request(path: string, body?: object): Promise<Response> {
  const headers = { Authorization: `Bearer ${encodeURIComponent(location.hash.slice(1))}` };
  return fetch(`/api/${path}`, body ? { method: "POST", headers, body: JSON.stringify(body) } : { headers });
}

/** Throws an error whose message is for the person. */
export async function call(path: string, body?: object): Promise<Response> {
  const response = await request(path, body).catch(() => {
    throw new Error("The run cannot be reached. What you typed is kept: try again when it is back.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function readViews(onView: (view: View) => void): Promise<Link> {
  const response = await request("views");
  if (!response.ok || !response.body) return "refused";
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop() ?? "";
    const last = lines.at(-1);
    if (last) onView(JSON.parse(last));
  }
  return "lost";
}

/** Goes on trying until the run has finished, as a stopped or killed one may be resumed. */
export function useView(): { view?: View; link: Link } {
  const [view, setView] = useState<View>();
  const [link, setLink] = useState<Link>("opening");
  useEffect(() => {
    let isFinished = false;
    async function follow(): Promise<void> {
      const ended = await readViews((next) => {
        isFinished = next.state === "finished";
        setView(next);
        setLink("live");
      }).catch((): Link => "lost");
      setLink(ended);
      if (!isFinished && ended !== "refused") setTimeout(follow, RETRY_MILLISECONDS);
    }
    void follow();
  }, []);
  return { view, link };
}

export interface Action {
  isBusy: boolean;
  problem?: string;
  run(work: () => Promise<unknown>): void;
}

export function useAction(): Action {
  const [isBusy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string>();
  function run(work: () => Promise<unknown>): void {
    setBusy(true);
    setProblem(undefined);
    work()
      .catch((error: Error) => setProblem(error.message))
      .finally(() => setBusy(false));
  }
  return { isBusy, problem, run };
}
