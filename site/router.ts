// The URL's fragment is the whole state of a view, so any view can be linked to, reloaded and gone back to.
import { linkTo, type Query } from "../src/render/links.ts";

export interface Route {
  view: string;
  path: string;
  query: Record<string, string | undefined>;
}

/** `arrived` is false where only the query of the same visit changed. */
type Listener = (route: Route, arrived: boolean) => Promise<void>;

let listener: Listener;
let route: Route;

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

function replace(state: unknown, url?: string): void {
  try {
    history.replaceState(state, "", url);
  } catch {
    // Browsers limit how often this may be called, and a sandboxed page may not call it. The view changes all the same.
  }
}

/** Changes filters, order or selection, without a step for Back to undo. */
export function setQuery(change: Query): void {
  const link = linkTo(route.view, route.path, { ...route.query, ...change });
  route = parse(link);
  replace(history.state, link);
  void listener(route, false);
}

async function arrive(): Promise<void> {
  route = parse(location.hash);
  const saved: unknown = history.state?.scrollY;
  await listener(route, true);
  if (typeof saved === "number") scrollTo(0, saved);
}

export function startRouter(onRoute: Listener): Promise<void> {
  listener = onRoute;
  // Views are drawn after the browser would restore the scroll, so each visit keeps its own.
  history.scrollRestoration = "manual";
  const keepScroll = (): void => replace({ scrollY });
  addEventListener("scrollend", keepScroll);
  addEventListener("click", keepScroll, { capture: true });
  addEventListener("hashchange", arrive);
  return arrive();
}
