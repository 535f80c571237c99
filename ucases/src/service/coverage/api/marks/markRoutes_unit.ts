import { describe, expect, test } from "vitest";
import { parseJudgments } from "../../../../../../src/model/judgments-file.ts";
import { localService, stores } from "../../../../../support/service.ts";

describe.for(stores())("on $name", ({ fresh }) => {
  test("the service says who marked and when, keeps one mark a subject, and exports the usual file", async () => {
    const api = await localService(await fresh());
    const token = await api.tokenFor("shop", ["review"], "Ada");
    const subject = { kind: "function", file: "src/a.ts", name: "total" };
    const began = Date.now();
    await api.json("PUT", "shop/marks/m1", { token, body: { subject, mark: "agree" } });
    const body = { subject, mark: "needs-test", note: "a\0'b", by: "someone else", at: "2001-01-01T00:00:00Z" };
    await api.json("PUT", "shop/marks/m1", { token, body });

    const marks = parseJudgments(await (await api.call("GET", "shop/marks")).text(), "export").judgments;
    expect(marks).toEqual([{ ...body, id: "m1", by: "Ada", at: expect.any(String) }]);
    expect(Date.parse(marks[0].at)).toBeGreaterThanOrEqual(began);
    await api.json("DELETE", "shop/marks/m1", { token });
    expect((await api.json("GET", "shop/marks")).judgments).toEqual([]);
  });
});
