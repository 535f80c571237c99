import type { Rules } from "../model/config.ts";

export type Conventions = Rules["conventions"];

/** What an owner file's path says. */
export interface Owner {
  /** The folder that holds `ucases/`, with a closing slash. Empty at the root. */
  home: string;
  /** The source path from the root, without its extension. */
  target: string;
  name: string;
}

/** What tools and editors leave beside a test, and data that a test reads. No runner runs these. */
const NOT_CODE =
  /^(snap|json[5cl]?|ya?ml|toml|xml|csv|txt|md|html?|map|log|out|info|py[co]|o|class|bak|orig|rej|swp|tmp|png|jpe?g|svg)$|~$/i;
const FAMILIES = [/^([cm]?[jt]sx?|vue|svelte|astro)$/, /^(c|h|cc|cpp|cxx|hpp)$/, /^(java|kt|scala|groovy)$/];

export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") + 1 ? path.slice(dot + 1) : "";
}

export function withoutExtension(path: string): string {
  const { length } = extensionOf(path);
  return length === 0 ? path : path.slice(0, -length - 1);
}

export function lacksExtension(path: string): boolean {
  return /(^|\/)[^./]+$/.test(path);
}

/** The same for files whose languages call each other freely, such as `.ts` and `.mjs`. */
export function familyOf(path: string): string {
  const extension = extensionOf(path);
  return FAMILIES.find((family) => family.test(extension))?.source ?? extension;
}

/** `cart/cart.go.Total_unit_test.go`. Go shows what a package does not export only to tests in its own folder. */
function besideGoSource(testPath: string, suffix: string): Owner | undefined {
  const [, target, name] = /^(.+)\.go\.([^/]+)_test\.go$/.exec(testPath) ?? [];
  if (target === undefined || !name?.endsWith(suffix) || name === suffix) return undefined;
  return { home: target.slice(0, target.lastIndexOf("/") + 1), target, name: name.slice(0, -suffix.length) };
}

/** Undefined for any file but an owner file. Only the path decides. */
export function ownerOf(testPath: string, { folder, suffix }: Conventions): Owner | undefined {
  const extension = extensionOf(testPath);
  const beside = extension === "go" ? besideGoSource(testPath, suffix) : undefined;
  if (beside) return beside;
  // Go runs no file whose name does not end so.
  const stem = `/${withoutExtension(testPath.replace(/_test\.go$/, ".go"))}`;
  if (extension === "" || NOT_CODE.test(extension) || !stem.endsWith(suffix)) return undefined;
  const slash = stem.lastIndexOf("/");
  const name = stem.slice(slash + 1, -suffix.length);

  // The innermost folder wins, so that a project can hold others. But `ucases/src/ucases/f_unit.ts` is for src/ucases.ts.
  const mark = `/${folder}/`;
  const withTarget = stem.slice(0, slash).lastIndexOf(mark);
  const at = withTarget >= 0 ? withTarget : stem.lastIndexOf(mark);
  if (at < 0 || name === "") return undefined;
  const home = stem.slice(1, at + 1);
  return { home, target: home + stem.slice(at + mark.length, Math.max(slash, at + mark.length)), name };
}

/** The path of the owner file for a function of `sourcePath`, in the `ucases/` of `home`. */
export function ownerPathFor(
  sourcePath: string,
  name: string,
  extension: string,
  home: string,
  conventions: Conventions,
): string {
  if (extension === "go") return `${sourcePath}.${name}${conventions.suffix}_test.go`;
  const target = withoutExtension(sourcePath).slice(home.length);
  return `${home}${conventions.folder}/${target}/${name}${conventions.suffix}.${extension}`;
}
