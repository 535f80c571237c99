import { mount } from "@vue/test-utils";
import { expect, test } from "vitest";
import StepCounter from "../src/StepCounter.vue";
import ThinRule from "../src/ThinRule.vue";
import UserGreeting from "../src/UserGreeting.vue";

test("a click adds the step", async () => {
  const counter = mount(StepCounter, { props: { step: 2 } });
  await counter.trigger("click");
  expect(counter.text()).toBe("2");
});

test("greets by name", () => {
  expect(mount(UserGreeting, { props: { name: "Ann" } }).text()).toBe("Hello, Ann");
});

test("draws a rule", () => {
  expect(mount(ThinRule).html()).toBe("<hr>");
});
