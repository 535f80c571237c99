import { expect, test } from "vitest";
import { renderBadge } from "../../../../src/render/badge.ts";
import { shop } from "../../../support/shop.ts";

const { totals } = shop().report;

test("shows the verdict with both totals", () => {
  expect(renderBadge({ verdict: "FAIL", complete: true, totals })).toContain(
    ">fail · 72.2% project · 86.6% executed</text>",
  );
});

test("shows no percent for an inconclusive run", () => {
  const badge = renderBadge({ verdict: "INCONCLUSIVE", totals });
  expect(badge).toContain(">inconclusive</text>");
  expect(badge).not.toContain("%");
});

test("shows no percent where there are no lines", () => {
  const none = { covered: 0, total: 0 };
  expect(
    renderBadge({ verdict: "PASS", complete: true, totals: { ...totals, project: none, executed: none } }),
  ).toContain(">pass</text>");
});

test.each(["PASS", "FAIL"])("shows no percent for a %s that is incomplete", (verdict) => {
  const badge = renderBadge({ verdict, complete: false, totals });
  expect(badge).toContain(`>${verdict.toLowerCase()} · incomplete</text>`);
  expect(badge).not.toContain("%");
});
