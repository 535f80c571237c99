// From the paths in one input to files under the root. docs/reference/formats.md gives the rules in order.
import { posix } from "node:path";
import { groupBy } from "../../model/lists.ts";
import { type Checkout, folded, remembered } from "./checkout.ts";
import { bestFits, inGoModules } from "./fits.ts";
import { isAbsolute, isUrl, mapped, type PathMap, plainPath } from "./plain.ts";

/** A file as an input names it. */
export interface Named {
  path: string;
  /** Folders that a relative path starts from: Cobertura's `<source>` roots. */
  bases?: readonly string[];
  /** Names of the modules that hold it: JaCoCo's report and groups, outermost first. */
  modules?: readonly string[];
}

export type Resolution =
  | { kind: "found"; path: string }
  /** No file fits. `foreign` is a dependency or a system header. */
  | { kind: "absent" | "foreign"; path: string }
  | { kind: "ambiguous"; path: string; candidates: string[] };

export interface Whereabouts {
  checkout: Checkout | undefined;
  map: PathMap;
  /** The input's own folder, where it is under the root. */
  folder: string | undefined;
}

const DEPENDENCY = /(^|\/)(node_modules|\.cargo\/registry|pkg\/mod)\/|^\/(usr\/(local\/)?(include|lib(64)?)|rustc)\//;
/** The project itself may be installed in these, so more than a file's name has to fit. */
const INSTALLED = /(^|\/)((site|dist)-packages|gems)\//;

/** A Go import path starts with a host's name. */
const MODULE_PATH = /^[a-z\d-]+(\.[a-z\d-]+)+\/.*\.go$/;

function oneOf(path: string, candidates: string[]): Resolution {
  const [first, ...others] = [...new Set(candidates)].sort();
  if (first === undefined) return { kind: DEPENDENCY.test(path) || INSTALLED.test(path) ? "foreign" : "absent", path };
  return others.length === 0
    ? { kind: "found", path: first }
    : { kind: "ambiguous", path, candidates: [first, ...others] };
}

/** The ways to write one file's path: joined to each base, or as it stands. `isSettled` where a map or the root fits. */
function spellingsOf({ path: written, bases = [] }: Named, { checkout, map }: Whereabouts) {
  const path = plainPath(written);
  const joined = isAbsolute(path) ? [] : bases.map((base) => plainPath(`${plainPath(base)}/${path}`));
  const all = joined.length > 0 ? joined : [path];
  let settled = map.length > 0 ? all.flatMap((each) => mapped(each, map) ?? []) : [];
  if (settled.length === 0 && joined.length > 0) settled = [mapped(path, map) ?? []].flat();
  const prefix = checkout?.prefix;
  const inRoot = (each: string): boolean => prefix !== undefined && each.startsWith(prefix);
  const spellings = settled.length > 0 ? settled : all;
  const isSettled = settled.length > 0 || spellings.every(inRoot);
  const local = spellings.map((each) => (inRoot(each) ? each.slice(prefix?.length) : each));
  return { spellings: local, isSettled, fallback: isSettled && local.length === 1 ? (local[0] as string) : path };
}

/** A relative path is tried from the input's folder and each one above it, as a package's tools write from the package. */
function fromFolder(path: string, { checkout, folder = "." }: Whereabouts): string | undefined {
  if (isAbsolute(path)) return undefined;
  for (let from = folder; ; from = posix.dirname(from)) {
    const joined = from === "." ? path : posix.join(from, path);
    if (checkout?.has(joined)) return joined;
    if (from === ".") return undefined;
  }
}

/** Where the path can be cut so that what is left is a file. */
function cutsOf(path: string, checkout: Checkout): number[] {
  const cuts: number[] = [];
  if (DEPENDENCY.test(path) && !/^\/usr\//.test(path)) {
    const at = path.search(/(?<=^|\/)node_modules\//);
    return at > 0 && checkout.has(path.slice(at)) ? [at] : [];
  }
  for (let at = path.indexOf("/") + 1; at > 0; at = path.indexOf("/", at) + 1) {
    if (checkout.has(path.slice(at))) cuts.push(at);
  }
  const isForeign = DEPENDENCY.test(path) || INSTALLED.test(path);
  // A relative path is more often short of folders than long, so its bare name does not make it a file at the root.
  const needsFolder = isForeign || !(isAbsolute(path) || path.startsWith("../") || path.endsWith(".go"));
  return needsFolder ? cuts.filter((at) => path.includes("/", at)) : cuts;
}

type Votes = Map<string, number>;

/** The other machine's root is the prefix that most of the input's paths agree on. */
function byPrefix(path: string, checkout: Checkout, votes: Votes): { path: string; exists: boolean } | undefined {
  const votesAt = (at: number): number => votes.get(path.slice(0, at)) ?? 0;
  const cuts = cutsOf(path, checkout);
  const best = cuts.reduce((a, b) => (votesAt(b) > votesAt(a) ? b : a), cuts[0] ?? 0);
  if (best > 0 && path.includes("/", best)) return { path: path.slice(best), exists: true };
  // A generated or deleted file under that root is not its namesake elsewhere.
  let root = 0;
  for (let at = path.indexOf("/") + 1; at > 0; at = path.indexOf("/", at) + 1) {
    if (votesAt(at) > Math.max(votesAt(root), votesAt(best))) root = at;
  }
  if (root > 0 && checkout.has(path.slice(root))) return { path: path.slice(root), exists: true };
  if (root > 0 && isAbsolute(path) && !INSTALLED.test(path)) return { path: path.slice(root), exists: false };
  return best > 0 ? { path: path.slice(best), exists: true } : undefined;
}

/** Whether a go.mod under the root names any of these files. Then a file of another module is a dependency's. */
async function hasOwnModule(names: readonly Named[], checkout: Checkout): Promise<boolean> {
  for (const { path } of names) if (MODULE_PATH.test(path) && (await inGoModules(path, checkout))) return true;
  return false;
}

async function search(
  named: Named,
  where: Whereabouts,
  checkout: Checkout,
  votes: Votes,
  knowsModules: () => Promise<boolean>,
): Promise<Resolution> {
  const { spellings, fallback } = spellingsOf(named, where);
  const inModules = await inGoModules(fallback, checkout);
  if (inModules) return oneOf(inModules.path, inModules.found);
  if (MODULE_PATH.test(fallback) && (await knowsModules())) return { kind: "foreign", path: fallback };

  const cut = spellings.flatMap((path) => byPrefix(path, checkout, votes) ?? []);
  const [only] = cut;
  if (only && !only.exists && spellings.length === 1 && !named.bases) {
    // Windows and macOS give one file many spellings.
    const alike = (await checkout.named(posix.basename(only.path))).filter(
      (each) => folded(each) === folded(only.path),
    );
    return oneOf(only.path, alike);
  }
  const whole = cut.flatMap(({ path, exists }) => (exists ? path : []));
  if (whole.length === 0 && (isUrl(fallback) || DEPENDENCY.test(fallback))) return oneOf(fallback, []);
  const options = { modules: named.modules, whole, nameSuffices: votes.size === 0 && !INSTALLED.test(fallback) };
  const isAgreed =
    whole.length === 1 && spellings.length === 1 && agreed(spellings[0] as string, whole[0] as string, votes);
  return oneOf(fallback, isAgreed ? whole : await bestFits(spellings, fallback, checkout, options));
}

const agreed = (path: string, file: string, votes: Votes): boolean => (votes.get(path.slice(0, -file.length)) ?? 0) > 1;

/** One answer for each name. It depends on this input alone, so the order of inputs changes nothing. */
export async function resolvePaths(names: readonly Named[], where: Whereabouts): Promise<Resolution[]> {
  const { checkout } = where;
  const votes: Votes = new Map();
  const answers = names.map((named): Resolution | undefined => {
    const { spellings, isSettled, fallback } = spellingsOf(named, where);
    if (!checkout) return { kind: "absent", path: fallback };
    const found = spellings.flatMap((path) =>
      isSettled ? (checkout.has(path) ? path : []) : (fromFolder(path, where) ?? []),
    );
    if (found.length > 0) return oneOf(fallback, found);
    if (isSettled && !named.bases && where.map.length === 0) return oneOf(fallback, []);
    for (const path of spellings) {
      for (const at of cutsOf(path, checkout)) votes.set(path.slice(0, at), (votes.get(path.slice(0, at)) ?? 0) + 1);
    }
    return undefined;
  });
  const knowsModules = remembered<void, Promise<boolean>>(() => hasOwnModule(names, checkout as Checkout));
  for (const [at, answer] of answers.entries()) {
    if (!answer) answers[at] = await search(names[at] as Named, where, checkout as Checkout, votes, knowsModules);
  }
  return keptApart(names, answers as Resolution[]);
}

/** Two modules can each have a `com/shop/Cart.java`. With no file to tell them by, their modules' names do. */
function keptApart(names: readonly Named[], answers: Resolution[]): Resolution[] {
  const isOpen = (at: number): boolean => answers[at]?.kind === "absent" && names[at]?.modules !== undefined;
  const namesakes = groupBy([...answers.keys()].filter(isOpen), (at) => answers[at]?.path);
  return answers.map((answer, at) => {
    if (!isOpen(at) || namesakes.get(answer.path)?.length === 1) return answer;
    return { kind: "absent", path: [...(names[at]?.modules?.slice(1) ?? []), answer.path].join("/") };
  });
}
