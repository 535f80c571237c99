import { expect, test } from "vitest";
import { functionOf, rowOf } from "../../../../src/render/function-rows.ts";
import { shop } from "../../../support/shop.ts";

test("gives back every fact of a function, whether or not its owners are its file's", () => {
  for (const each of shop().report.functions) {
    for (const owners of [each.owners, ["other.test.ts"]]) {
      const file = { path: each.file, owners };
      const row = JSON.parse(JSON.stringify(rowOf(each, file)));
      expect(functionOf(row, file)).toEqual({ ...each, hash: each.hash.slice(0, 10) });
    }
  }
});
