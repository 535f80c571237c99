// A file's points and functions as a tree, by the text that each spans. What is inside a region runs only if it does.
import type { BodySite, Point, Points, Span } from "../../source/javascript/sites.ts";

export interface Region extends Span {
  /** One of the two, but at the root. */
  point?: Point;
  body?: BodySite;
  parent?: Region;
  children: Region[];
  /** The function that it is, or is in. */
  within?: Region;
}

export interface Regions {
  root: Region;
  /** Outer before inner, in the text's order. A missing `else` and markup span no text, and are not here. */
  all: Region[];
  of: Map<Point, Region>;
}

export function regionsOf({ sites }: Points): Regions {
  const root: Region = { start: 0, end: Number.POSITIVE_INFINITY, children: [] };
  const all = sites.flatMap((site): Region | [] => {
    if (site.form === "braces" || site.form === "else") return [];
    const { start, end } = site.span;
    return site.form === "body" ? { start, end, body: site, children: [] } : { start, end, point: site, children: [] };
  });
  all.sort((a, b) => a.start - b.start || b.end - a.end);
  const of = new Map<Point, Region>();
  let open = root;
  for (const region of all) {
    while (region.end > open.end || open.start === open.end) open = open.parent as Region;
    region.parent = open;
    region.within = region.body ? region : open.within;
    open.children.push(region);
    if (region.point) of.set(region.point, region);
    open = region;
  }
  return { root, all, of };
}

/** The index of the first item whose key is not below `wanted`. The keys ascend. */
export function firstFrom<T>(items: readonly T[], wanted: number, keyOf: (item: T) => number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keyOf(items[middle] as T) < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

const startOf = (region: Region): number => region.start;

/** The innermost region from `region` down that holds the offset. */
export function regionAt(region: Region, offset: number): Region {
  const child = region.children[firstFrom(region.children, offset + 1, startOf) - 1];
  return child && offset < child.end ? regionAt(child, offset) : region;
}

export const entryOf = ({ children }: Region): Region | undefined =>
  children.find(({ point }) => point?.entry === "function");
