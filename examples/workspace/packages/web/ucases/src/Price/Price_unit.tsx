import { fireEvent, render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { Price } from "../../../src/Price.tsx";

test("shows the price", () => {
  render(<Price cents={750} was={1000} />);
  screen.getByText("$7.50");
});

test("shows the saving on a click", () => {
  render(<Price cents={750} was={1000} />);
  fireEvent.click(screen.getByRole("button"));
  expect(screen.getByRole("button").textContent).toBe("25% off");
});
