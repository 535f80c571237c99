import { expect, test } from "vitest";
import { analyse } from "../../../../../src/analyse/analyse.ts";
import { namedAsIn } from "../../../../../src/analyse/queries/released-names.ts";
import { releasedName } from "../../../../../src/model/anonymous.ts";
import { routesEvidence } from "../../../../support/routes.ts";

const OLD = 'on("/a", () => 1);\non("/b", () => 2);\non("/c", () => 3);\n';
const reportOf = (source: string, options = {}) => analyse(routesEvidence(source), options).report;
const { functions, ...rest } = reportOf(OLD);
const released = { ...rest, functions: functions.map((each) => ({ ...each, name: releasedName(each.name) })) };

test("against a baseline of 0.1.0, only the handler that was added is new", () => {
  const { baseline } = reportOf(`on("/new", () => 0);\n${OLD}`, { baseline: released });
  expect(baseline.functions).toMatchObject([{ name: 'on("/new")', before: null }]);
});

test("an edited handler is still itself, whichever report is the older", () => {
  const edited = reportOf(OLD.replace("2", "5")).functions;
  expect(namedAsIn(edited, released.functions)).toEqual(functions);
  expect(namedAsIn(released.functions, edited).map(({ name }) => name)).toEqual(Array(3).fill("(anonymous)"));
});

test("between two of today's reports, another route is another function", () => {
  expect(namedAsIn(reportOf(OLD.replace("/b", "/z")).functions, functions)).toEqual(functions);
});

test("an owner file named for (anonymous) still owns each handler", () => {
  const evidence = routesEvidence(`${OLD}function named() {}\n`);
  const path = "ucases/src/routes/(anonymous)_unit.js";
  evidence.parts[0].testFiles[0].path = path;
  expect(analyse(evidence).report.functions.map(({ owners }) => owners)).toEqual([[path], [path], [path], []]);
});
