import { expect, test } from "vitest";
import { fingerprint } from "../../../../../src/collect/probe/fingerprint.ts";

test("a change deep inside a value changes its fingerprint", () => {
  const value = { rows: [new Map()] };
  const before = fingerprint(value).length;
  value.rows[0].set("a", 1);
  expect(fingerprint(value)).toHaveLength(before + 1);
});

test("no getter and no proxy trap runs", () => {
  const ran: string[] = [];
  const proxy = new Proxy({}, { ownKeys: () => ran.splice(0, 0, "trap") });
  fingerprint(Object.defineProperty({ proxy }, "lazy", { enumerable: true, get: () => ran.push("getter") }));
  expect(ran).toEqual([]);
});
