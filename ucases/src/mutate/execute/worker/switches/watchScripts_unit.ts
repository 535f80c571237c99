import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { SWITCH } from "../../../../../../src/mutate/execute/worker/protocol.ts";
import { watchScripts } from "../../../../../../src/mutate/execute/worker/switches.ts";

test("lists the switches in the project's scripts, reached or not, however their numbers are printed", () => {
  const end = watchScripts();
  runInNewContext(`() => [${SWITCH}(7), ${SWITCH}(1e3), ${SWITCH}()]; debugger`, {}, "/shop/cart.js");
  runInNewContext(`() => ${SWITCH}(8)`, {}, "/shop/node_modules/other/index.js");
  const { switches, urls } = end();
  expect(switches.sort()).toEqual([1000, 7]);
  expect(urls.filter((url) => url.includes("/shop/"))).toEqual([expect.stringContaining("cart.js")]);
});
