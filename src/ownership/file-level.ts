import { withoutExtension } from "./owner-path.ts";

const TEST_FOLDER = /^(__tests?__|tests?|specs?)$/;
const KIND_FOLDER = /^(unit|integration|functional|e2e)$/;
/** What stands in a mirrored tree's place: nothing, a source folder, or `main` beside Maven's `src/test`. */
const SOURCE_FOLDERS = [[], ["src"], ["lib"], ["source"], ["app"], ["main"]];
const TEST_MARK = /[._-](test|spec)$|^test[_-]|(?<=[a-z\d])(Tests?|Spec)$/;

/** Whether a file's name alone says that it holds tests: `cart.test.ts`, `test_cart.py`, `CartTest.java`. */
export function hasTestMark(path: string): boolean {
  return TEST_MARK.test(withoutExtension(path.slice(path.lastIndexOf("/") + 1)));
}

/** The source paths, without extension, that a test file such as `cart.test.ts` may be for. The likeliest come first. */
export function fileLevelTargets(testPath: string): string[] {
  const folders = withoutExtension(testPath).split("/");
  const base = folders.pop() as string;
  const name = base.replace(TEST_MARK, "");
  const places = name === base ? [] : [folders];
  for (let at = folders.length - 1; at >= 0; at--) {
    if (!TEST_FOLDER.test(folders[at] as string)) continue;
    const above = folders.slice(0, at);
    const below = folders.slice(at + 1);
    for (const rest of KIND_FOLDER.test(below[0] ?? "") ? [below, below.slice(1)] : [below]) {
      for (const source of SOURCE_FOLDERS) places.push([...above, ...source, ...rest]);
    }
  }
  const targets = places.map((place) => [...place, name].join("/"));
  return [...targets, ...targets.map((target) => `${target}/index`)];
}

/**
 * Python's tests seldom mirror the package, so `tests/test_cart.py` may be for a `cart.py` anywhere in the folder that
 * holds `tests/`. Undefined for any other test file.
 */
export function unmirroredTarget(testPath: string): { home: string; name: string } | undefined {
  if (!testPath.endsWith(".py") || !hasTestMark(testPath)) return undefined;
  const folders = withoutExtension(testPath).split("/");
  const name = `${(folders.pop() as string).replace(TEST_MARK, "")}.py`;
  const at = folders.findLastIndex((folder) => TEST_FOLDER.test(folder));
  return { home: [...(at < 0 ? folders : folders.slice(0, at)), ""].join("/"), name };
}
