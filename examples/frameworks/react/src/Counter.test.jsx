import { fireEvent, render, screen } from "@testing-library/react";
import { Counter } from "./Counter";
import { retry } from "./retry";

test("a click adds the step", () => {
  render(<Counter step={2} />);
  fireEvent.click(screen.getByRole("button"));
  expect(screen.getByRole("button").textContent).toBe("2");
});

test("stops at the first attempt that works", async () => {
  const results = [0, 7, 8];
  expect(await retry(() => results.shift(), 3)).toBe(7);
});
