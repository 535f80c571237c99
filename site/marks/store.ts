// The page's marks, each placed in this report.
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../src/model/errors.ts";
import type { Core } from "../../src/render/chunks.ts";
import type { Project } from "../data/project.ts";
import { type Keeper, keeperFor } from "./keepers.ts";
import { type Placed, place } from "./placing.ts";
import { keyOf, type Target } from "./subjects.ts";

export interface Marks {
  all: Placed[];
  on(target: Target): Placed | undefined;
  readOnly: boolean;
  whereabouts: string;
  /** Why the marks could not be loaded. */
  trouble?: string;
}

const listeners = new Set<() => void>();
let marks: Marks = { all: [], on: () => undefined, readOnly: true, whereabouts: "" };
let source: { core: Core; keeper: Keeper; project(): Promise<Project> };

async function refresh(): Promise<void> {
  const { core, keeper, project } = source;
  try {
    const all = await Promise.all((await keeper.list()).map(async (judgment) => place(await project(), judgment)));
    const byKey = new Map(all.flatMap((placed) => (placed.target ? [[keyOf(placed.target), placed] as const] : [])));
    const readOnly = core.service?.readOnly ?? false;
    marks = { all, on: (target) => byKey.get(keyOf(target)), readOnly, whereabouts: keeper.whereabouts() };
  } catch (error) {
    marks = { ...marks, trouble: messageOf(error) };
  }
  for (const listener of listeners) listener();
}

/** `project` is called only where there is a mark to place. */
export function startMarks(core: Core, project: () => Promise<Project>): Promise<void> {
  source = { core, project, keeper: keeperFor(core) };
  addEventListener("storage", refresh);
  return refresh();
}

export async function changeMarks(change: (keeper: Keeper) => Promise<void>): Promise<void> {
  await change(source.keeper);
  await refresh();
}

export function useMarks(): Marks {
  const [, setSeen] = useState(marks);
  useEffect(() => {
    const listener = (): void => setSeen(marks);
    listeners.add(listener);
    listener();
    return () => void listeners.delete(listener);
  }, []);
  return marks;
}
