// A visit is one entry of the browser's history. Back, Forward and reload find it as the reader left it.
import { useState } from "preact/hooks";
import type { Position } from "./position.ts";

export interface Visit {
  id: string;
  /** Its fragment. The URL can lag, as browsers limit how often it may be replaced. */
  link: string;
  /** The values of `useKept`. */
  kept: Record<string, unknown>;
  position?: Position;
}

// The history holds only the id: by the time that Back is heard, the entry that was left can no longer be written.
const visits = new Map<string, Visit>();
let current: Visit;

function readVisit(id: string): Visit | undefined {
  try {
    return visits.get(id) ?? JSON.parse(sessionStorage.getItem(`proofline:visit:${id}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

export function saveVisit(visit: Visit): void {
  visits.set(visit.id, visit);
  try {
    sessionStorage.setItem(`proofline:visit:${visit.id}`, JSON.stringify(visit));
  } catch {
    // Storage is full or forbidden. Back and Forward still work, from memory.
  }
}

/** The visit of the history's current entry, or a new one. */
export function enterVisit(): Visit {
  current = readVisit(history.state?.visit) ?? {
    id: Math.random().toString(36).slice(2),
    link: location.hash,
    kept: {},
  };
  return current;
}

/** As `useState`, but Back, Forward and reload keep it. `name` is its own within the view, and the value is JSON. */
export function useKept<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const [, redraw] = useState({});
  const { kept } = current;
  const keep = (value: Value): void => {
    kept[name] = value;
    redraw({});
  };
  return [Object.hasOwn(kept, name) ? (kept[name] as Value) : initial, keep];
}
