// Ties each point of the source to the point of the compiled text that runs when it does. Starting from the source
// means that what a compiler adds gets no probe, and that what it rewrites is still found by any token that it kept.
import type { Parsed } from "../../source/javascript/parse.ts";
import type { BodySite, Point, Points } from "../../source/javascript/sites.ts";
import { isFunction, unwrap } from "../../source/javascript/walk.ts";
import { entryOf, firstFrom, type Region, type Regions, regionAt, regionsOf } from "./regions.ts";

/** A source map's word that two offsets hold the same token, and whether the texts bear that out. */
export type Mapping = [source: number, compiled: number, isAlike: boolean];

export interface Ties {
  /** By the source's point. One that is absent stands for code that the compiler dropped. */
  points: Map<Point, Point>;
  /** The compiled function that holds the body of each of the source's. */
  functions: Map<BodySite, BodySite>;
}

/** One source file that went into a module. */
export interface TiedSource {
  parsed: Parsed;
  points: Points;
  ties: Ties;
}

/** What follows one of these runs whenever it did, unless it threw. */
const STRAIGHT = /^(ExpressionStatement|VariableDeclaration|ExportNamedDeclaration)$/;

const sourceOf = (mapping: Mapping): number => mapping[0];
const kindOf = ({ point }: Region): string => (point ? (point.entry ?? point.form) : "body");

/** A declaration is found by its value: compilers hoist the name away from it. */
function anchorOf({ node, start, span }: Point): number {
  const inner = node?.type === "ExportNamedDeclaration" ? node.declaration : node;
  const init = inner?.type === "VariableDeclaration" ? inner.declarations[0]?.init : undefined;
  return Math.max(span.start, init && !isFunction(unwrap(init)) ? init.start : start);
}

class Matcher {
  readonly tied = new Map<Region, Region>();
  readonly #source: Regions;
  readonly #compiled: Regions;
  readonly #mappings: Mapping[];

  constructor(source: Regions, compiled: Regions, mappings: Mapping[]) {
    this.#source = source;
    this.#compiled = compiled;
    this.#mappings = mappings.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  }

  /** The first answer that `find` gives for a token in the range which runs whenever `region` does. */
  #search(region: Region, start: number, end: number, find: (at: Region) => Region | undefined): Region | undefined {
    const mappings = this.#mappings;
    let second: Region | undefined;
    for (let at = firstFrom(mappings, start, sourceOf); at < mappings.length; at++) {
      const [source, compiled, isAlike] = mappings[at] as Mapping;
      if (source >= end) break;
      let owner = regionAt(region, source);
      while (owner !== region && owner.point?.eager) owner = owner.parent as Region;
      const found = owner === region ? find(regionAt(this.#compiled.root, compiled)) : undefined;
      // What a compiler adds often gets the place of the token nearest to it.
      if (found && isAlike) return found;
      second ??= found;
    }
    return second;
  }

  #byTokens(region: Region, point: Point): Region | undefined {
    const find = (at: Region): Region | undefined => {
      let found = at;
      while (found.body || (found.point?.eager && !point.eager)) found = found.parent as Region;
      // What runs on load never stands for a function.
      return found.point && (found.within || !region.within) ? found : undefined;
    };
    const anchor = anchorOf(point);
    return this.#search(region, anchor, region.end, find) ?? this.#search(region, region.start, anchor, find);
  }

  /** A function with nothing in its body is found by its name or parameters. */
  #byHead(region: Region, taken: ReadonlySet<Region | undefined>): Region | undefined {
    return this.#search(region, region.start, region.end, (at) => (at.body && !taken.has(at) ? at : undefined));
  }

  /** Where two regions hold as many of a kind, those are the same, in order. */
  #byShape(region: Region, twin: Region): void {
    const kinds = new Set(region.children.filter((child) => !this.tied.has(child)).map(kindOf));
    for (const kind of kinds) {
      const ours = region.children.filter((child) => kindOf(child) === kind);
      const theirs = twin.children.filter((child) => kindOf(child) === kind);
      const agrees = (child: Region, at: number): boolean => (this.tied.get(child) ?? theirs[at]) === theirs[at];
      if (ours.length !== theirs.length || !ours.every(agrees)) continue;
      for (const [at, child] of ours.entries()) this.tied.set(child, theirs[at] as Region);
    }
  }

  /** A statement that the compiler erased, as it does a macro, is passed when its neighbour is. */
  #byNeighbours(): void {
    const { all, of } = this.#source;
    const before = (region: Region): Region | undefined => region.point?.after && of.get(region.point.after);
    const copy = (from: Region | undefined, to: Region | undefined): void => {
      const twin = from && this.tied.get(from);
      if (twin && to && !this.tied.has(to)) this.tied.set(to, twin);
    };
    for (const region of all.toReversed()) {
      copy(region, before(region));
      if (region.parent?.point?.entry && !region.parent.point.node) copy(region, region.parent);
    }
    for (const region of all) if (STRAIGHT.test(region.point?.after?.node?.type ?? "")) copy(before(region), region);
  }

  #untie(region: Region): void {
    this.tied.delete(region);
    for (const child of region.children) this.#untie(child);
  }

  tie(): void {
    const { all } = this.#source;
    for (const region of all) {
      const twin = region.point && this.#byTokens(region, region.point);
      if (twin) this.tied.set(region, twin);
    }
    const functions = all.filter(({ body }) => body);
    for (const region of functions) {
      const twin = this.tied.get(entryOf(region) as Region)?.within;
      // A closure never runs whenever the function around it does.
      if (twin && twin === this.tied.get(region.parent?.within as Region)) this.#untie(region);
      else if (twin) this.tied.set(region, twin);
    }
    const taken = new Set(functions.map((region) => this.tied.get(region)));
    for (const region of functions) {
      const twin = !this.tied.has(region) && this.#byHead(region, taken);
      if (twin) this.tied.set(region, twin);
    }
    this.#byShape(this.#source.root, this.#compiled.root);
    for (const region of all) {
      const twin = this.tied.get(region);
      if (twin) this.#byShape(region, twin);
    }
    this.#byNeighbours();
  }
}

export function tieByMap(source: Points, compiled: Points, mappings: Mapping[]): Ties {
  const regions = regionsOf(compiled);
  const matcher = new Matcher(regionsOf(source), regions, mappings);
  matcher.tie();
  const ties: Ties = { points: new Map(), functions: new Map() };
  const entries = new Map<Point, Region>();
  for (const [region, twin] of matcher.tied) {
    if (region.body) ties.functions.set(region.body, twin.body as BodySite);
    else ties.points.set(region.point as Point, twin.point as Point);
    if (region.point?.entry) entries.set(region.point, twin);
  }
  const elses = new Map(compiled.points.flatMap((point) => (point.form === "else" ? [[point.after, point]] : [])));
  const onLoad = regions.root.children.find(({ point }) => point?.form === "statement")?.point;
  for (const point of source.points) {
    const consequent = point.form === "else" ? entries.get(point.after as Point) : undefined;
    // A compiler may put statements of its own before the first of a block.
    const twin = consequent && elses.get(consequent.point?.entry ? consequent.point : consequent.parent?.point);
    if (twin) ties.points.set(point, twin);
    if (point.onLoad && onLoad) ties.points.set(point, onLoad);
  }
  return ties;
}

/** For a compiler that gives no map, and left each point as it was. */
export function tieByShape(source: Points, compiled: Points): Ties | undefined {
  const isAlike = (point: Point, at: number): boolean => {
    const twin = compiled.points[at];
    return (
      twin?.form === point.form &&
      twin.entry === point.entry &&
      (point.form !== "statement" || twin.node?.type === point.node?.type)
    );
  };
  if (source.points.length !== compiled.points.length || !source.points.every(isAlike)) return undefined;
  const bodiesOf = ({ sites }: Points): BodySite[] => sites.filter((site) => site.form === "body");
  const theirs = bodiesOf(compiled);
  return {
    points: new Map(source.points.map((point, at) => [point, compiled.points[at] as Point])),
    functions: new Map(bodiesOf(source).map((body, at) => [body, theirs[at] as BodySite])),
  };
}

/** For a text that is its own source. */
export function tieToItself({ points, sites }: Points): Ties {
  return {
    points: new Map(points.map((point) => [point, point])),
    functions: new Map(sites.flatMap((site) => (site.form === "body" ? [[site, site]] : []))),
  };
}
