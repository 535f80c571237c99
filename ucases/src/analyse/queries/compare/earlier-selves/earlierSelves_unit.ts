import { expect, test } from "vitest";
import { analyse } from "../../../../../../src/analyse/analyse.ts";
import { earlierSelves } from "../../../../../../src/analyse/queries/compare/earlier-selves.ts";
import { releasedName } from "../../../../../../src/model/anonymous.ts";
import { routesEvidence } from "../../../../../support/routes.ts";

const OLD = 'on("/a", () => 1);\non("/b", () => 2);\non("/c", () => 3);\n';
const reportOf = (source: string, options = {}) => analyse(routesEvidence(source), options).report;
const { functions, ...rest } = reportOf(OLD);
const released = { ...rest, functions: functions.map((each) => ({ ...each, name: releasedName(each.name) })) };

test("against a baseline of 0.1.0, only the handler that was added is new", () => {
  const { baseline } = reportOf(`on("/new", () => 0);\n${OLD}`, { baseline: released });
  expect(baseline.functions).toMatchObject([{ name: 'on("/new")', before: null }]);
});

const linesPaired = (before, after) =>
  [...earlierSelves(before, after)].map(([now, old]) => `${old.line}>${now.line}`).sort();

test("an edited handler is still itself, whichever report is the older", () => {
  const edited = reportOf(OLD.replace("2", "5")).functions;
  expect(linesPaired(released.functions, edited)).toEqual(["1>1", "2>2", "3>3"]);
  expect(linesPaired(edited, released.functions)).toEqual(["1>1", "2>2", "3>3"]);
});

test("between two of today's reports, another route is another function", () => {
  const other = reportOf(OLD.replace('"/b", () => 2', '"/z", () => 9')).functions;
  expect(linesPaired(functions, other)).toEqual(["1>1", "3>3"]);
});

test("an owner file named for (anonymous) still owns each handler", () => {
  const evidence = routesEvidence(`${OLD}function named() {}\n`);
  const path = "ucases/src/routes/(anonymous)_unit.js";
  evidence.parts[0].testFiles[0].path = path;
  expect(analyse(evidence).report.functions.map(({ owners }) => owners)).toEqual([[path], [path], [path], []]);
});
