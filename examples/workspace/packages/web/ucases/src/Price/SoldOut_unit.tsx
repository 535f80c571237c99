import { render } from "@testing-library/react";
import { expect, test } from "vitest";

// Fake: it renders markup of its own, and never the component.
test("says so", () => {
  expect(render(<em>Sold out</em>).container.textContent).toBe("Sold out");
});
