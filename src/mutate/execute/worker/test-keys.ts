// Gives a declared test the key of the baseline's test. That goes by its name, or by its place where the name changes
// from run to run, as one that holds the time does.

const SEPARATOR = " > ";

/** The baseline's tests of one file. */
export interface BaselineNames {
  /** In the order of declaration. */
  all: string[];
  /** Those that have been seen to go missing. Only these are given to a test of another name. */
  changing: string[];
}

/** Identifies a test within its file. */
export function testKey(name: string, repeat: number): string {
  return `${repeat} ${name}`;
}

export function nameOfKey(key: string): string {
  return key.slice(key.indexOf(" ") + 1);
}

/** Gives each test of a file its key, when called with their names in the order of declaration. */
export function keyMaker(): (name: string) => string {
  const seen = new Map<string, number>();
  return (name) => {
    const repeat = seen.get(name) ?? 0;
    seen.set(name, repeat + 1);
    return testKey(name, repeat);
  };
}

/** `parent` is what this gave for the suite or test above. Siblings must come in the order of declaration. */
export type Namer = (parent: string | undefined, title: string, isSuite: boolean) => string;

export function createNamer({ all, changing }: BaselineNames = { all: [], changing: [] }): Namer {
  /** For each parent, the names below it that no declaration has passed yet. */
  const ahead = new Map<string, string[]>();
  const isIn = (name: string, outer: string): boolean => name === outer || name.startsWith(outer + SEPARATOR);

  return (parent, title, isSuite) => {
    const prefix = parent === undefined ? "" : parent + SEPARATOR;
    let name = prefix + title;
    if (changing.length === 0) return name;
    const left = ahead.get(prefix) ?? all.filter((each) => each.startsWith(prefix));
    const [next] = left;
    if (next !== undefined && !all.some((each) => isIn(each, name))) {
      if (!changing.includes(next)) {
        ahead.set(prefix, left.slice(1));
        return name;
      }
      name = isSuite ? prefix + next.slice(prefix.length).split(SEPARATOR)[0] : next;
    }
    const at = left.findIndex((each) => isIn(each, name));
    const rest = left.slice(at + 1);
    const after = at === -1 ? 0 : rest.findIndex((each) => !each.startsWith(name + SEPARATOR));
    ahead.set(prefix, after === -1 ? [] : rest.slice(after));
    return name;
  };
}
