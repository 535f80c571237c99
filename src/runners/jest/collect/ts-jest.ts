// ts-jest fails a file for its type errors, and marked test code has errors of its own. So the project's ts-jest checks
// the text as written, and a second one that checks nothing compiles ours. All other text goes to the project's alone.
import { readFileSync } from "node:fs";
import { isInstrumented } from "../../../collect/probe/protocol.ts";
import { hashText } from "../../../model/hash.ts";
import { describeMissing } from "../../internals.ts";
import {
  missingInTsJest,
  type Transformer,
  type TransformOptions,
  type TransformOutput,
  type TsJest,
} from "../internals.ts";

/** What compiled text takes from other modules: `cart_1.total` in CommonJS, and whole statements in an ES module. */
const IMPORTED = /\b[\w$]+_\d+\.[\w$]+|^import\b.*/gm;

/** Where a const enum was put in its place, the marks would read an import that is not there. */
function importsMore(checked: string, ours: string): boolean {
  const imported = new Set(checked.match(IMPORTED));
  return (ours.match(IMPORTED) ?? []).some((each) => !imported.has(each));
}

export function typeCheckingAsWritten(
  factory: { createTransformer(options?: object): TsJest },
  given: object | undefined,
): Transformer {
  const checker = factory.createTransformer(given);
  const missing = missingInTsJest(checker);
  if (missing.length > 0) throw new Error(describeMissing("This ts-jest", missing));

  /** ts-jest keeps one compiler for each config that it is shown, so each of ours is shown another. */
  function compilerFor(isIsolated: boolean): Transformer["process"] {
    const compiler = factory.createTransformer({ ...given, diagnostics: false });
    const create = compiler._createConfigSet;
    compiler._createConfigSet = (config) => {
      const set = create.call(compiler, config);
      set.isolatedModules = isIsolated;
      if (isIsolated) set.parsedTsConfig.options.isolatedModules = true;
      return set;
    };
    let config: object | undefined;
    return (text, file, options) => {
      config ??= { ...options.config, compiler: isIsolated ? "isolated" : "whole" };
      const compile = (): TransformOutput => compiler.process(text, file, { ...options, config: config as object });
      // The first time that it meets a file it may read it from the disk, whatever text it is given.
      const output = compile();
      return isInstrumented(output.code) ? output : compile();
    };
  }
  const isolated = compilerFor(true);
  const whole = compilerFor(false);

  function compileOurs(
    text: string,
    file: string,
    options: TransformOptions,
    checked?: TransformOutput,
  ): TransformOutput {
    // Types decide what decorator metadata holds.
    const output = (checked?.code.includes('"design:') ? whole : isolated)(text, file, options);
    // The project's own output is then marked instead.
    if (checked && importsMore(checked.code, output.code))
      throw new Error(`${file} cannot be compiled without its types.`);
    return output;
  }
  const written = (file: string): string => readFileSync(file, "utf8");
  const isChecked = (options: TransformOptions): boolean => !checker._configsFor(options).isolatedModules;
  return {
    getCacheKey(text, file, options) {
      if (!isInstrumented(text)) return checker.getCacheKey(text, file, options);
      return hashText(checker.getCacheKey(written(file), file, options) + text);
    },
    process(text, file, options) {
      if (!isInstrumented(text)) return checker.process(text, file, options);
      return compileOurs(
        text,
        file,
        options,
        isChecked(options) ? checker.process(written(file), file, options) : undefined,
      );
    },
    async processAsync(text, file, options) {
      if (!isInstrumented(text)) return checker.processAsync(text, file, options);
      const checked = isChecked(options) ? await checker.processAsync(written(file), file, options) : undefined;
      return compileOurs(text, file, options, checked);
    },
  };
}
