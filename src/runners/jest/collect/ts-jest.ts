// ts-jest fails a file for its type errors, and instrumented text has errors of its own. So the project's ts-jest
// checks the text as written, and a second one that checks nothing compiles ours.

import { readFileSync } from "node:fs";
import { PROBE_GLOBAL } from "../../../collect/probe/protocol.ts";
import { hashText } from "../../../model/hash.ts";
import { describeMissing } from "../../internals.ts";
import {
  missingInTsJest,
  type Transformer,
  type TransformOptions,
  type TransformOutput,
  type TsJest,
} from "../internals.ts";

/** TypeScript replaces a member of a const enum with its value and a comment, which takes the other files to know. */
const INLINED_ENUM = /[\d"] \/\* [\w$]+[.[][^\n*]+ \*\//;

export function typeCheckingAsWritten(
  factory: { createTransformer(options?: object): TsJest },
  given: object | undefined,
): Transformer {
  const checker = factory.createTransformer(given);
  const missing = missingInTsJest(checker);
  if (missing.length > 0) throw new Error(describeMissing("This ts-jest", missing));

  /** ts-jest keeps one compiler for each config that it is shown, so this one is shown another. */
  function compilerOf(isolated: boolean): Transformer["process"] {
    const compiler = factory.createTransformer({ ...given, diagnostics: false });
    const create = compiler._createConfigSet;
    compiler._createConfigSet = (config) => {
      const set = create.call(compiler, config);
      set.isolatedModules = isolated;
      // Test code hands what it imports to the probe, so a const enum must exist.
      Object.assign(set.parsedTsConfig.options, { preserveConstEnums: true }, isolated && { isolatedModules: true });
      return set;
    };
    let config: object | undefined;
    // A file that it has not met before is read from here or from the disk, whatever text it is given.
    const cacheFS = new Map<string, string>();
    return (text, file, options) => {
      config ??= { ...options.config, compiler: isolated ? "isolated" : "whole" };
      return compiler.process(text, file, { ...options, config, cacheFS: cacheFS.set(file, text) });
    };
  }
  const isolated = compilerOf(true);
  const whole = compilerOf(false);

  const isOurs = (text: string): boolean => text.includes(PROBE_GLOBAL);
  const written = (text: string, file: string): string => (isOurs(text) ? readFileSync(file, "utf8") : text);
  const needsCheck = (text: string, options: TransformOptions): boolean =>
    !isOurs(text) || !checker._configsFor(options).isolatedModules;

  function compile(
    text: string,
    file: string,
    options: TransformOptions,
    checked: TransformOutput | undefined,
  ): TransformOutput {
    if (checked && !isOurs(text) && !/\bconst enum\b/.test(text)) return checked;
    // Types decide what decorator metadata holds, too.
    const needsTypes = checked && (INLINED_ENUM.test(checked.code) || checked.code.includes('"design:'));
    return (needsTypes ? whole : isolated)(text, file, options);
  }

  return {
    getCacheKey: (text, file, options) => hashText(checker.getCacheKey(written(text, file), file, options) + text),
    process(text, file, options) {
      const checked = needsCheck(text, options) ? checker.process(written(text, file), file, options) : undefined;
      return compile(text, file, options, checked);
    },
    async processAsync(text, file, options) {
      const checked = needsCheck(text, options) ? checker.processAsync(written(text, file), file, options) : undefined;
      return compile(text, file, options, await checked);
    },
  };
}
