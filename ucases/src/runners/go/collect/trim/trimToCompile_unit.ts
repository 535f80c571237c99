import { expect, test } from "vitest";
import { trimToCompile } from "../../../../../../src/runners/go/collect/trim.ts";

const TEXT = `package cart
import ("fmt"
"example.com/shop/tax"
)
func TestNew(t *testing.T) {
	fmt.Print("é", Reset())
}
func TestOld(t *testing.T) {}
func (f fake) Close() { Reset() }
var table = Reset
func init() { Reset() }
func min(a Price) {}
`;
const trim = (...errors: string[]) => trimToCompile("cart/a_test.go", TEXT, errors.join("\n"));

test("the function that an error is in goes, and every other line keeps its place", async () => {
  const lines = (await trim("./a_test.go:6:2: undefined: Reset", "./b_test.go:8:1: undefined: Reset"))?.split("\n");
  expect(lines).toEqual(TEXT.split("\n").toSpliced(4, 3, "", "", ""));
});

test("an unused import still loads, and one that does not exist goes", async () => {
  const trimmed = await trim('a_test.go:2:9: "fmt" imported and not used', "a_test.go:3:1: no required module");
  expect(trimmed).toContain('import (_ "fmt"\n\n)');
});

test.each([9, 10, 11, 12])("nothing goes whose absence would change the other tests unseen (line %i)", async (line) => {
  expect(await trim("a_test.go:6:2: undefined: Reset", `a_test.go:${line}:1: undefined: Reset`)).toBeUndefined();
});
