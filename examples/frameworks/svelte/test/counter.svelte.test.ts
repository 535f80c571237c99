import { flushSync, mount } from "svelte";
import { expect, test } from "vitest";
import Counter from "../src/Counter.svelte";
import { Tally } from "../src/tally.svelte.ts";

test("a click adds the step", () => {
  const props = $state({ step: 2 });
  mount(Counter, { target: document.body, props });
  document.querySelector("button")?.click();
  flushSync();
  expect(document.body.textContent).toBe("2");
});

test("ten is many", () => {
  const tally = new Tally();
  tally.add(10);
  expect(tally.isMany).toBe(true);
});
