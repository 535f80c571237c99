import { expect, test } from "vitest";
import { RULES } from "../../../../../src/analyse/rules.ts";
import { explanationOf, listOfSubjects, SUBJECTS } from "../../../../../src/cli/explain/explain.ts";
import { configFileSchema, parseConfig } from "../../../../../src/config/parse.ts";

const flat = (word) => explanationOf(word).replace(/\s+/g, " ");

test.each(RULES)("says of $code what was seen and what to do, and is right about its config", (rule) => {
  expect(flat(rule.code)).toContain(`${rule.code}: ${rule.title} ${rule.seen}`);
  expect(flat(rule.code)).toContain(`What to do: ${rule.advice}`);
  const configure = () => parseConfig(JSON.stringify({ findings: { [rule.code]: "off" } }));
  if (flat(rule.code).includes("No config changes that.")) expect(configure).toThrow("is not a setting");
  else expect(configure().findings).toEqual({ [rule.code]: "off" });
});

test("names every setting of the config, with its default", () => {
  const keys = Object.keys(configFileSchema.shape).filter((key) => key !== "$schema");
  expect(keys.filter((key) => !flat("config").includes(`- \`${key}`))).toEqual([]);
  expect(flat("config")).toMatch(/`conventions.folder`: [^`]* Default: "ucases"/);
});

test("knows each subject that it lists once, and no other word", () => {
  expect(new Set(SUBJECTS).size).toBe(SUBJECTS.length);
  expect(SUBJECTS.filter((word) => !explanationOf(word) || !listOfSubjects().includes(`\n  ${word} `))).toEqual([]);
  expect(explanationOf("constructor")).toBeUndefined();
});

test("breaks no line inside a command", () => {
  expect(explanationOf("zero-over-zero")).toContain("`// proofline-waive zero-over-zero: the reason`");
});
