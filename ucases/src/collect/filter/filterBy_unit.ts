import { expect, test } from "vitest";
import { filterBy } from "../../../../src/collect/filter.ts";

const flags = ["-t", "--testNamePattern", "--project"];
const leftOut = ["test/b.test.ts"];
const of = (line, more = {}) =>
  filterBy(line.split(" "), { flags, selected: ["test/v2/cart.test.ts"], leftOut, ...more });

test.each(["-u", "--maxWorkers 2", "--maxWorkers=50%", "--reporter verbose", "--testTimeout=5", "-- cart"])(
  "%s picks nothing, though the project's script leaves a file out",
  (line) => {
    expect(of(line)).toBeNull();
  },
);

test.each([
  ["cart", "cart"],
  ["-u ./test/v2", "./test/v2"],
  ["--runInBand cart|order", "cart|order"],
  ["--token=secret cart", "cart"],
])("%s picks files, and those that it left out are listed", (line, kept) => {
  expect(of(line)).toEqual({ args: [kept], leftOut });
});

test.each(["-t adds", "-tadds", "--test-name-pattern=adds", "--project unit", "cart.test.ts:12"])(
  "%s picks tests though every known file ran",
  (line) => {
    expect(of(line, { leftOut: [] })).toEqual({ args: line.split(" ") });
  },
);

test("a path that takes in every test file picks nothing, unless a suite was not even listed", () => {
  expect(of("test/", { leftOut: [] })).toBeNull();
  expect(of("test/", { leftOut: undefined })).toEqual({ args: ["test/"] });
});
