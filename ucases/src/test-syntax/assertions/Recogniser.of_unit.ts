import { expect, test } from "vitest";
import { instrumentTestCode } from "../../../../src/collect/instrument/test-code/instrument.ts";
import { parseJavaScript } from "../../../../src/source/javascript/parse.ts";

const targetOf = (path: string) => (path.startsWith(".") ? { path, kind: "source" } : undefined);
const comparesIn = (text: string) =>
  instrumentTestCode(parseJavaScript("a.test.js", text), "k", targetOf).plan.assertions.map(({ compares }) => compares);

test.each([
  ['import sinon from "sinon"; const watched = sinon.mock(a); watched.verify();', ["values"]],
  ['import * as td from "testdouble"; td.verify(a.send(1));', ["values"]],
  ['import { verify } from "ts-mockito"; verify(a.send(1)).once();', ["values"]],
  ['import { Signer } from "./signer"; const signer = new Signer(); signer.verify();', []],
  ['const pending = get("/"); pending.expect(200); pending.expect(200).expect("ok");', ["values", "values"]],
  ['test("a", (context) => { context.expect(total()); });', []],
  ['import { once } from "node:events"; await once(bus, "message");', ["values"]],
  ['const _v = require("vitest"); (0, _v.expect)(1).toBe(1); (0, _v.expect)(a);', ["literals"]],
  [
    'var _a = _interopRequireDefault(require("assert")); _a.default.equal(1, 1); (0, _a.default)(a);',
    ["literals", "values"],
  ],
  ['true.should.equal(true); (1).should.be.ok; "a".should.be.a("string").and.not.eql("b");', Array(3).fill("literals")],
  [
    "should.equal(1, 1); should(true).be.true(); should.exist(a); should(a).eql(1);",
    ["literals", "literals", "values", "values"],
  ],
  [
    "a.should.equal(a); a.should.include(a); a.should.equal(1); (1).should.equal(a);",
    ["itself", "values", "values", "values"],
  ],
  [
    '"a.txt".should.be.a.file(); "a".red.should.equal("a"); "a".should.have.property("red").ok;',
    Array(3).fill("values"),
  ],
])("the assertions in %s compare %j", (text, compares) => {
  expect(comparesIn(text)).toEqual(compares);
});
