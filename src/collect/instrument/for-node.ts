// For modules that Node loads itself. Its hooks pass on only a text, which names its own map.
import type { Instrument } from "../module-cache.ts";
import type { Settings } from "../settings.ts";
import { Instrumenter } from "./instrumenter.ts";
import { readNamedMap } from "./source-maps.ts";

/** What a module gets before the project's compilers, and after them. With no compiler, `after` does it all. */
export interface Stages {
  before: Instrument;
  after: Instrument;
  /** For a second try, where `after` could not tie the output to its source. */
  instead: Instrument;
}

export function instrumentForNode(settings: Settings, testFiles: string[] = []): Stages {
  const instrumenter = new Instrumenter(settings);
  instrumenter.addTestFiles(testFiles);
  return {
    before: (file, code) =>
      instrumenter.kindOf(file) === "source" ? undefined : instrumenter.instrument(file, code)?.code,
    instead: (file, code) =>
      instrumenter.kindOf(file) === "source" ? instrumenter.instrument(file, code)?.code : undefined,
    after(file, code) {
      const map = readNamedMap(file, code);
      const instrumented = instrumenter.prepareCompiled(file, code, map)?.finish();
      if (!instrumented || !map) return instrumented?.code;
      // Of two such comments, the last counts.
      const moved = Buffer.from(JSON.stringify(instrumented.moved(map))).toString("base64");
      return `${instrumented.code}//# sourceMappingURL=data:application/json;base64,${moved}\n`;
    },
  };
}
