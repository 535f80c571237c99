import { expect, test } from "vitest";
import { mutantsOf } from "../../../../../support/mutants.ts";

async function unswitched(path: string, text: string) {
  return (await mutantsOf(text, path)).filter(({ site }) => !site).map(({ original }) => original);
}

test("a Vue macro's statement and a model's name get no switch, and what a macro only passes on does", async () => {
  const text =
    '<script setup>\ndefineEmits(["close"]);\nconst open = defineModel("open");\n</script><template>1</template>';
  expect(await unswitched("a.vue", text)).toEqual(['defineEmits(["close"]);', '"open"']);
});

test("a rune that is a default or declares a field gets no switch, and its argument does", async () => {
  const text =
    "<script>let { n = $bindable(1) } = $props(); class A { constructor() { this.m = $state(2); } }</script>";
  expect(await unswitched("a.svelte", text)).toEqual(["$bindable(1)", "this.m = $state(2);"]);
});

test("the same words in an ordinary module are ordinary calls", async () => {
  expect(await unswitched("a.js", 'defineEmits(["close"]); function f(n = $bindable(1)) {}')).toEqual([]);
});
