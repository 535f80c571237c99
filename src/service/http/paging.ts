import { z } from "zod";
import type { Window } from "../store/commits.ts";
import { countField } from "./fields.ts";

export const pagingSchema = z.object({ limit: countField(1, 1000).default(100), offset: countField(0).default(0) });

export interface Page<Item> {
  items: Item[];
  total: number;
  /** The `offset` of the next page. */
  next: number | null;
}

export function pageSchema<Item extends z.ZodType>(item: Item): z.ZodType<Page<z.output<Item>>> {
  const next = z.int().nullable().describe("The offset of the next page. Null on the last.");
  return z.object({ items: z.array(item), total: z.int(), next });
}

/** Of items that are already cut to the window. */
export function pageOf<Item>(items: Item[], total: number, { offset, limit }: Window): Page<Item> {
  return { items, total, next: offset + limit < total ? offset + limit : null };
}

export function cutPage<Item>(all: Item[], window: Window): Page<Item> {
  return pageOf(all.slice(window.offset, window.offset + window.limit), all.length, window);
}
