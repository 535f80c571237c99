import { join } from "node:path";
import { expect, test } from "vitest";
import { readDenoConfig } from "../../../../../src/runners/deno/config.ts";
import { scratch } from "../../../../support/scratch.ts";

const read = (text: string) => readDenoConfig(join(scratch({ "deno.jsonc": text }), "deno.jsonc"));

test("reads past a byte order mark, comments and trailing commas", () => {
  expect(read('\uFEFF// note\r\n{ "exclude": ["old",], }').exclude).toEqual(["old"]);
});

test("names the line or the key that is wrong", () => {
  expect(() => read('{\n"exclude" ["old"] }')).toThrow(/deno\.jsonc cannot be read: .* on line 2/);
  expect(() => read('{ "test": { "include": "src" } }')).toThrow("test.include");
});
