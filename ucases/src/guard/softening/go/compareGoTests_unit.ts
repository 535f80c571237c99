import { expect, test } from "vitest";
import { compareGoTests } from "../../../../../src/guard/softening/go.ts";
import { DEFAULT_RULES } from "../../../../../src/model/default-rules.ts";

const ADDS = `func TestAdds(t *testing.T) {
	for _, c := range []row{
		{1, "}"},
		{2, "b"},
	} {
		if got := Total(c.n); got != c.want {
			t.Errorf("got %d", got)
		}
	}
}
`;
const EXAMPLE = "func ExampleTotal() {\n\tshow()\n\t// Output: 3\n}\n";
const SHARED = `func same[T comparable](t *testing.T, got T, want interface{}) {
	if got != want {
		t.Errorf("differs: %v", got)
	}
}
func (f *fixture) must(err error) { if err != nil { f.t.Fatal(err) } }
func serve(t *testing.T, w http.ResponseWriter) {
	http.Error(w, "no", 500)
}
var prices = []row{
	{7, "c"},
}
var stocked = []row{
	{8, "d"},
}
func TestPrices(t *testing.T) { for _, c := range prices { same(t, c.n, 7) } }
`;
const BEFORE = `package cart\n${ADDS}${EXAMPLE}${SHARED}`;

function whatsOf(after, before = { "a_test.go": BEFORE }) {
  const now = typeof after === "string" ? { "a_test.go": after } : after;
  const treeOf = (files) => ({ paths: Object.keys(files), text: (path) => files[path], isSource: () => false });
  const sides = { before: treeOf(before), after: treeOf(now), conventions: DEFAULT_RULES.conventions };
  return compareGoTests({ ...sides, changed: [...new Set(["a_test.go", ...Object.keys(now)])] }).map(
    ({ what }) => what,
  );
}

test.each([
  ["The test was removed", BEFORE.replace(ADDS, "")],
  ["The test was removed", BEFORE.replace(ADDS, `/*\n${ADDS}*/\n`)],
  ["The test was removed", BEFORE.replace("TestAdds", "testAdds")],
  ["The test was removed", BEFORE.replace("// Output: 3", "")],
  ["The test now skips", BEFORE.replace("\tfor", '\tt.Skip("later")\n\tfor')],
  ["An assertion was removed", BEFORE.replace("t.Errorf", "t.Logf")],
  ["An assertion was removed in same, which tests share", BEFORE.replace('t.Errorf("differs', 't.Logf("differs')],
  ["An assertion was removed in same, which tests share", BEFORE.replace('t.Errorf("differs', 'fmt.Printf("differs')],
  ["An assertion was removed in fixture.must, which tests share", BEFORE.replace("f.t.Fatal", "f.t.Log")],
  ["The test now skips in same, which tests share", BEFORE.replace("\tif got != want", "\tt.Skip()\n\tif got != want")],
  ["A case was removed in prices, which tests share", BEFORE.replace('{7, "c"},', "")],
  ["A case was removed", BEFORE.replace('{2, "b"},', '// {2, "b"},')],
  ["The test file is now built only under a constraint", `//go:build never\n\n${BEFORE}`],
])("says: %s", (what, after) => {
  expect(whatsOf(after)).toEqual([what]);
});

test.each([
  ["renamed", BEFORE.replace("TestAdds", "TestSums")],
  ["moved to another file", { "a_test.go": `package cart\n${EXAMPLE}`, "b_test.go": `package cart\n${ADDS}${SHARED}` }],
  ["given a helper", BEFORE.replace(/if got.*\n.*\n.*/, "check(t, c)")],
  ["made to stop at its first failure", BEFORE.replace("Errorf", "Fatalf")],
  ["given another server", BEFORE.replace(/http.Error.*/, "")],
  ["given less stock, which is no table of cases", BEFORE.replace('{8, "d"},', "")],
  ["given a helper that asks in other words", BEFORE.replace('t.Errorf("differs: %v", got)', "report(t, got)")],
  ["saved with CRLF", BEFORE.replaceAll("\n", "\r\n")],
  ["given a comment on t.Skip()", BEFORE.replace("\tfor", "\t// No t.Skip() here.\n\tfor")],
])("says nothing of a test that was %s", (_, after) => {
  expect(whatsOf(after)).toEqual([]);
});

test("sees a helper in a package of its own, and takes no product code for one", () => {
  const text = (call) =>
    `package check\nimport "testing"\nfunc Must(t testing.TB) {\n\tt.${call}()\n}\nfunc Work(t *task) {\n\tt.${call}()\n}\n`;
  expect(whatsOf({ "check/check.go": text("Log") }, { "check/check.go": text("Fatal") })).toEqual([
    "An assertion was removed in Must, which tests share",
  ]);
});
