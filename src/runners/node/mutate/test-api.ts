// What a test file gets in place of `node:test`. The real one runs every test; this only hangs what the file declares
// below the trial's own test, skips what the trial leaves out, and tells the tracker whose code is running.
import { AsyncLocalStorage, type AsyncResource } from "node:async_hooks";
import type { Reach, Trial } from "../../../mutate/execute/worker/protocol.ts";
import { createNamer, type Namer, nameOfKey, testKey } from "../../../mutate/execute/worker/test-keys.ts";
import type { TrialTracker } from "../../../mutate/execute/worker/trial-tracker.ts";

type Fn = (this: unknown, ...args: unknown[]) => unknown;
type Api = Fn & Record<string, Fn>;

/** One load of a test file. */
export interface Load {
  trial: Trial;
  /** Calls made in it have the trial's test as their parent. */
  scope: AsyncResource;
  /** The names of the wanted tests and of all above them. */
  wanted: Set<string> | undefined;
  nameOf: Namer;
  /** What `nameOf` gave for each declaration, by its parent's name and its own title. */
  names: Map<string, string[]>;
  /** By the name of each outermost test. */
  reach: Map<string, Reach>;
  /** What the top level declared: promises, and in a reversed trial the declarations still to make. */
  started: unknown[];
  held: Fn[];
}

interface Parent {
  name: string;
  isTest: boolean;
  held: Fn[];
}

export function openLoad(trial: Trial, scope: AsyncResource): Load {
  const names = trial.tests?.map((key) => nameOfKey(key).split(" > "));
  const wanted =
    names && new Set(names.flatMap((titles) => titles.map((_, at) => titles.slice(0, at + 1).join(" > "))));
  return {
    trial,
    scope,
    wanted,
    nameOf: createNamer(trial.names),
    names: new Map(),
    reach: new Map(),
    started: [],
    held: [],
  };
}

const placeOf = (parent: string | undefined, title: string): string => JSON.stringify([parent, title]);

/** The name of a test that Node reports as started. A subtest is declared past us, so it gets its name here. */
export function nameOfStarted(load: Load, parent: string | undefined, title: string): string {
  return load.names.get(placeOf(parent, title))?.shift() ?? load.nameOf(parent, title, false);
}

export function release(held: Fn[]): void {
  for (const declare of held.splice(0).reverse()) declare();
}

/** Node tells a callback from a promise by the function's length, and names a test after it. */
function like(original: Fn, wrapper: Fn): Fn {
  return Object.defineProperties(wrapper, { length: { value: original.length }, name: { value: original.name } });
}

export function standIn(real: Api, tracker: TrialTracker, current: () => Load): Api {
  const parents = new AsyncLocalStorage<Parent | undefined>();
  /** Who is credited with what runs now. Nobody means all tests. */
  let owner: Reach | undefined;
  let setUp: Reach = [];
  let last: Reach | undefined;
  let running: number = 0;
  function handTo(next: Reach | undefined): void {
    tracker.credit(owner);
    owner = running > 1 ? undefined : next;
  }

  /** Runs `fn`, and `then` once it is done. With a callback, it is done when that is called. */
  function around(fn: Fn, self: unknown, args: unknown[], then: () => void): unknown {
    const done = args[1];
    if (typeof done === "function") {
      return fn.call(self, args[0], (...results: unknown[]) => {
        then();
        return done(...results);
      });
    }
    let result: unknown;
    try {
      result = fn.apply(self, args);
    } finally {
      if (!(result instanceof Promise)) then();
    }
    return result instanceof Promise ? result.finally(then) : result;
  }

  function testBody(fn: Fn, name: string, reach: Reach): Fn {
    return like(fn, function (...args) {
      if (tracker.isOver()) {
        (args[0] as { skip(): void }).skip();
        return (args[1] as Fn | undefined)?.();
      }
      running++;
      handTo(reach);
      reach.push(...setUp);
      setUp = [];
      last = reach;
      return parents.run({ name, isTest: true, held: [] }, () =>
        around(fn, this, args, () => {
          running = Math.max(0, running - 1);
          handTo(undefined);
        }),
      );
    });
  }

  function suiteBody(fn: Fn, name: string): Fn {
    return like(fn, function (...args) {
      const held: Fn[] = [];
      return parents.run({ name, isTest: false, held }, () => around(fn, this, args, () => release(held)));
    });
  }

  function declarer(declare: Fn, isSuite: boolean): Fn {
    return (...args) => {
      const load = current();
      const parent = parents.getStore();
      const fn = args.find((each) => typeof each === "function") as Fn | undefined;
      if (parent?.isTest) return declare(...args);
      const options = args.find((each) => each && typeof each === "object") as { name?: string } | undefined;
      const title = (typeof args[0] === "string" && args[0]) || options?.name || fn?.name || "<anonymous>";
      const name = load.nameOf(parent?.name, title, isSuite);
      const reach = load.reach.get(name) ?? [];
      if (!isSuite) load.reach.set(name, reach);
      const isNew = load.trial.leftOut !== undefined && (isSuite || tracker.wants(testKey(name, 0)));
      const skip = (load.wanted?.has(name) ?? true) || isNew ? {} : { skip: true };
      const body = fn && (isSuite ? suiteBody(fn, name) : testBody(fn, name, reach));
      const call = (): unknown => {
        const place = placeOf(parent?.name, title);
        load.names.set(place, [...(load.names.get(place) ?? []), name]);
        return declare(title, { ...options, ...skip }, body);
      };
      const start = (): unknown => {
        if (parent) return call();
        load.started.push(load.scope.runInAsyncScope(call));
        return load.started.at(-1);
      };
      if (!load.trial.reversed) return start();
      (parent ?? load).held.push(start);
      return Promise.resolve();
    };
  }

  function hook(add: Fn, ownerOf: () => Reach | undefined): Fn {
    return (fn, options) => {
      const body = like(fn as Fn, function (...args) {
        // The hooks of a subtest run inside its outermost test.
        if (running > 0) return (fn as Fn).apply(this, args);
        handTo(ownerOf());
        return around(fn as Fn, this, args, () => handTo(undefined));
      });
      return parents.getStore() ? add(body, options) : current().scope.runInAsyncScope(add, undefined, body, options);
    };
  }

  function withModes(declare: Api, isSuite: boolean): Api {
    const modes = ["skip", "todo", "only"].map((mode) => [mode, declarer(declare[mode] as Fn, isSuite)]);
    return Object.assign(declarer(declare, isSuite), Object.fromEntries(modes));
  }

  const test = withModes(real, false);
  const describe = withModes(real.describe as Api, true);
  const ours = {
    ...{ test, it: test, describe, suite: describe },
    before: hook(real.before as Fn, () => undefined),
    after: hook(real.after as Fn, () => undefined),
    beforeEach: hook(real.beforeEach as Fn, () => setUp),
    afterEach: hook(real.afterEach as Fn, () => last),
  };
  return Object.assign(test, { ...real, ...test }, ours);
}
