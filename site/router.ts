// The URL's fragment says what a view shows, so any view can be linked to. Its visit says where the reader was in it.
import { linkTo, type Query } from "../src/render/links.ts";
import { release } from "./visit/hold.ts";
import { readPosition, restorePosition } from "./visit/position.ts";
import { enterVisit, saveVisit, type Visit } from "./visit/visit.ts";

export interface Route {
  view: string;
  path: string;
  query: Record<string, string | undefined>;
}

/** `arrived` is false where only the query of the same visit changed. */
type Listener = (route: Route, arrived: boolean) => Promise<void>;

let listener: Listener;
let route: Route;
let visit: Visit;
/** The visit that is on the screen. None while the next one loads. */
let drawn: Visit | undefined;
let restoring: AbortSignal | undefined;

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function parse(fragment: string): Route {
  const [, view = "", path = "", query = ""] = /^#\/([^/?]*)\/?([^?]*)\??(.*)$/s.exec(fragment) ?? [];
  return { view, path: decoded(path), query: Object.fromEntries(new URLSearchParams(query)) };
}

function writeEntry(): void {
  try {
    history.replaceState({ visit: visit.id }, "", visit.link || undefined);
  } catch {
    // Browsers limit how often this may be called, and a sandboxed page may not call it. The view changes all the same.
  }
}

/** Changes filters, order or selection, without a step for Back to undo. */
export function setQuery(change: Query): void {
  visit.link = linkTo(route.view, route.path, { ...route.query, ...change });
  route = parse(visit.link);
  writeEntry();
  void listener(route, false);
}

function leave(): void {
  if (!drawn) return;
  // Until the reader moves, the position that is being restored is truer than a page that may still be loading.
  if (!restoring || restoring.aborted) drawn.position = readPosition();
  saveVisit(drawn);
}

async function arrive(): Promise<void> {
  leave();
  release();
  drawn = undefined;
  visit = enterVisit();
  writeEntry();
  const wanted = parse(visit.link);
  const entered = visit;
  route = wanted;
  await listener(wanted, true);
  if (visit !== entered) return;
  drawn = visit;
  if (route === wanted && visit.position) restoring = restorePosition(visit.position);
}

export function startRouter(onRoute: Listener): Promise<void> {
  listener = onRoute;
  // Views are drawn after the browser would restore the scroll, so each visit keeps its own.
  history.scrollRestoration = "manual";
  // Unlike `hashchange`, this is also heard between two entries of one URL.
  addEventListener("popstate", arrive);
  addEventListener("pagehide", leave);
  // A phone may discard a hidden tab with no further event.
  document.addEventListener("visibilitychange", leave);
  return arrive();
}
