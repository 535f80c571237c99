import { listSome } from "../../model/phrases.ts";
import { DEFAULT_SUITE } from "../../model/union.ts";
import type { Context } from "../context.ts";
import { type Raised, WHOLE_RUN } from "../raised.ts";

export function collectionFailed({ facts, options }: Context): Raised[] {
  const finding = { code: "collection-failed", level: "warn" } as const;
  const faults = facts.faults
    .filter(({ kind }) => kind !== "error")
    .map(
      ({ kind, file, line, message }): Raised => ({
        ...finding,
        file: file || WHOLE_RUN,
        line,
        message,
        subject: kind,
      }),
    );
  const shards = (options.loneShard ? [] : facts.missingShards).map(({ suite, count, indexes }): Raised => {
    const [noun, verb, them] = indexes.length === 1 ? ["Shard", "is", "it"] : ["Shards", "are", "them"];
    const which = listSome(
      indexes.map((index) => `${index}/${count}`),
      8,
    );
    const of = suite === DEFAULT_SUITE ? "" : ` of suite ${suite}`;
    const message = `${noun} ${which}${of} ${verb} missing. Run ${them}, and add the evidence to the rest.`;
    return { ...finding, file: WHOLE_RUN, message, subject: `shards ${suite}` };
  });
  return [...faults, ...shards];
}
