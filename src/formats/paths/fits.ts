// Paths that share only their end with a file: packages, modules, and folders mounted under another name.
import { posix } from "node:path";
import { type Checkout, folded } from "./checkout.ts";
import { isAbsolute } from "./plain.ts";

const JVM = /\.(java|kt|kts|scala|groovy|clj)$/;
const SOURCE_ROOT = /^(kotlin|java|scala|groovy|src|main|)$/;

/** Undefined unless the path starts with the module path of some go.mod. `path` is where the file would be. */
export async function inGoModules(
  path: string,
  checkout: Checkout,
): Promise<{ path: string; found: string[] } | undefined> {
  if (!path.endsWith(".go")) return undefined;
  const modules = (await checkout.named("go.mod")).flatMap((file) => {
    const name = /^[ \t]*module[ \t]+"?([^\s"]+)/m.exec(checkout.text(file) ?? "")?.[1];
    if (!name || !path.startsWith(`${name}/`)) return [];
    return [{ length: name.length, path: posix.join(posix.dirname(file), path.slice(name.length)) }];
  });
  const places = modules.sort((a, b) => b.length - a.length).filter((each, _, [best]) => each.length === best?.length);
  return places[0] && { path: places[0].path, found: places.map((each) => each.path).filter(checkout.has) };
}

export interface FitOptions {
  modules?: readonly string[];
  /** Files whose whole path ends a spelling. */
  whole: string[];
  /** Nothing else in the input shows where the other machine's root was. */
  nameSuffices: boolean;
}

function declaredPackage(file: string, checkout: Checkout): string | undefined {
  const lines = checkout.text(file)?.match(/^[ \t]*package[ \t]+(?!object\b)[\w.`]+/gm);
  return lines?.map((line) => line.replace(/^\s*package\s+|`/g, "").replaceAll(".", "/")).join("/");
}

/** How well a file fits a path: the count of names that they share at their ends, or 0 where they contradict. */
function fitOf(path: string, file: string, checkout: Checkout, { whole, nameSuffices }: FitOptions): number {
  const wanted = folded(path).split("/");
  const actual = folded(file).split("/");
  while (wanted[0] === "..") wanted.shift();
  let shared = 0;
  for (; wanted.length > 0 && wanted.at(-1) === actual.at(-1); shared++) [wanted, actual].map((each) => each.pop());
  // Only Windows has one file under two cases.
  const [a, b] = [path, file].map((each) => each.normalize("NFC").split("/").slice(-shared).join("/"));
  if (a !== b && !/^[A-Z]:\//.test(path)) return 0;
  if (JVM.test(path) && !isAbsolute(path)) {
    const declared = declaredPackage(file, checkout);
    if (declared === posix.dirname(path)) return path.split("/").length + (wanted.length === 0 ? 0.5 : 0);
    if (wanted.length === 0) return declared === undefined || path.includes("/") ? shared : 0;
    // Kotlin's folders may leave out the packages' common prefix.
    return declared === undefined && SOURCE_ROOT.test(actual.at(-1) ?? "") ? shared : 0;
  }
  if (wanted.length === 0 || whole.includes(file) || (actual.length === 0 && shared > 1)) return shared;
  // `packages/a/index.js` is not `packages/b/index.js`: they part below a folder that both have.
  if (actual.length > 0 && wanted.at(-2) !== undefined && wanted.at(-2) === actual.at(-2)) return 0;
  return shared > 1 || (nameSuffices && isAbsolute(path)) ? shared : 0;
}

/** Where several files fit, those in a folder named as the input's module is. */
function inModules(files: string[], modules: readonly string[] = []): string[] {
  return modules.toReversed().reduce((left, module) => {
    const folder = `/${module.replaceAll(":", "/").replace(/^\//, "")}/src/`;
    const inside = left.filter((file) => `/${file}`.includes(folder));
    return inside.length > 0 ? inside : left;
  }, files);
}

/** The files that fit best. More than one is a tie. */
export async function bestFits(
  spellings: string[],
  bare: string,
  checkout: Checkout,
  options: FitOptions,
): Promise<string[]> {
  const namesakes = new Set([...options.whole, ...(await checkout.named(posix.basename(bare)))]);
  const fits = [...namesakes].map((file) => ({
    file,
    fit: Math.max(...[...spellings, bare].map((path) => fitOf(path, file, checkout, options))),
  }));
  const best = fits.reduce((most, { fit }) => Math.max(most, fit), 0);
  const tied = fits.filter(({ fit }) => fit === best && fit > 0).map(({ file }) => file);
  // `/ci/shop/src/a.c` is `src/a.c` rather than `vendor/src/a.c`, which needs a folder that the path lacks.
  const entire = tied.filter((file) =>
    [...spellings, bare].some((path) => folded(`/${path}`).endsWith(folded(`/${file}`))),
  );
  const ends = tied.filter((file) => spellings.some((path) => !isAbsolute(path) && file.endsWith(`/${path}`)));
  return inModules(entire.length > 0 ? entire : ends.length > 0 ? ends : tied, options.modules);
}
