// The conformance corpus in Go. Its tests are functions, so a name says what each deserves: `TestHonest…`, `TestFake…`
// (zero-over-zero), `TestStray…` (off-target) or `TestUnsure…` (it executes nothing, and cannot be judged).

/** A file of this package, with the imports that its text uses. */
export function goFile(clause: string, text: string): string {
  const known = [
    "errors",
    "flag",
    "fmt",
    "os",
    "os/exec",
    "runtime",
    "sync",
    "testing",
    "time",
    "example.com/shop/stock",
  ];
  const used = known.filter((path) => new RegExp(`\\b${path.split("/").at(-1)}\\.[A-Z]`).test(text));
  return `package ${clause}\n${used.map((path) => `import "${path}";`).join("")}\n${text}\n`;
}

export const goModule = (name: string, more = "") => `module example.com/${name}\n\ngo 1.20\n${more}`;

const STOCK = goFile(
  "stock",
  `const Limit = 10
type Item struct{ Price int }
var table = build()
func build() []int { return []int{1} }
func init() { flag.Bool("stocked", true, "") }
func Double(n int) int {
	if n < 0 {
		return 0
	}
	return n * 2
}
func Half(n int) int {
	return n / 2
}
func Triple(n int) int { return n * 3 }
func (item *Item) Reset() {}
func Prepare() int { return 7 }
func Explode() { panic("boom") }`,
);

const JUDGED = `var prepared, earlier int
var cases = []int{1, 2}
var once sync.Once
var cached int
var arrived = make(chan bool)
func shared() int { once.Do(func() { cached = Double(4) }); return cached }
func check(t *testing.T, got, want int) { t.Helper(); if got != want { t.Errorf("got %d", got) } }

func TestMain(m *testing.M) { prepared = Prepare(); os.Exit(m.Run()) }
func TestHonestCalls(t *testing.T) { for _, n := range cases { check(t, Double(n), n+n) } }
func TestHonestLeavesAResult(_ *testing.T) { earlier = Double(2); shared() }
func TestHonestReadsAnEarlierResult(t *testing.T) { check(t, earlier, 4) }
func TestHonestReadsACache(t *testing.T) { check(t, shared(), 8) }
func TestHonestReadsTestMain(t *testing.T) { check(t, prepared, 7) }
func TestHonestReadsAConstant(t *testing.T) { check(t, Limit, 10) }
func TestHonestBuildsAValue(t *testing.T) { check(t, Item{}.Price, 0) }
func TestHonestCallsAnEmptyMethod(*testing.T) { new(Item).Reset() }
func TestHonestCleansUp(t *testing.T) { t.Cleanup(func() { Double(1) }) }
func TestHonestStartsAProcess(t *testing.T) { exec.Command(os.Args[0], "-test.run=^$").Run() }
func TestHonestKnowsItsPlace(t *testing.T) {
	_, file, line, _ := runtime.Caller(0)
	if _, err := os.Stat(file); err != nil || line != 23 || Double(1) != 2 { t.Error(file, line) }
}
func TestHonestSubtests(t *testing.T) {
	t.Run("later one", func(t *testing.T) { t.Parallel(); check(t, Double(1), 2) })
	t.Run("skipped", func(t *testing.T) { t.Skip() })
}
func TestHonestInParallel(t *testing.T) { t.Parallel(); <-arrived; check(t, Double(3), 6); arrived <- true }
func TestFakeInParallel(t *testing.T) { t.Parallel(); time.Sleep(300 * time.Millisecond) }
func TestHonestMeetsAnother(t *testing.T) { t.Parallel(); arrived <- true; <-arrived; Double(1) }
func TestFakeOwnSum(t *testing.T) { for _, n := range cases { check(t, n*2, n+n) } }
func TestFakeOnlyNamesIt(t *testing.T) { _ = Half }
// proofline-waive zero-over-zero: it guards an assumption
func TestWaived(t *testing.T) { check(t, len("é"), 2) }
func TestUnsureReadsAFlag(t *testing.T) { if flag.Lookup("stocked") == nil { t.Fail() } }
func TestUnsureSkipsEveryCase(t *testing.T) { t.Run("a", func(t *testing.T) { t.Skip() }) }
func FuzzUnsure(f *testing.F) { f.Fuzz(func(t *testing.T, n int) { Half(n) }) }
func FuzzHonest(f *testing.F) { f.Add(1); f.Fuzz(func(t *testing.T, n int) { Double(n) }) }
func TestSkipped(t *testing.T) { t.Skip() }
const source = \`
func TestInAString(t *testing.T) {}
\``;

export const JUDGED_GO_PROJECT = {
  "go.work": "go 1.20\n\nuse (\n\t.\n\t./till\n)\n",
  "go.mod": goModule("shop"),
  "stock/stock.go": STOCK,
  "stock/stock_test.go": goFile("stock", JUDGED),
  "stock/example_test.go": goFile(
    "stock_test",
    `func ExampleDouble() {\n\tfmt.Println(stock.Double(2))\n\t// Output: 4\n}\nfunc ExampleHalf() { stock.Half(2) }
func TestHonestReadsFromOutside(t *testing.T) { if stock.Limit != 10 { t.Fail() } }`,
  ),
  "stock/tagged_test.go": `//go:build slow\n\n${goFile("stock", "func TestTagged(t *testing.T) { Triple(1) }")}`,
  "stock/stock.go.Half_unit_test.go": goFile(
    "stock",
    'func TestStray(t *testing.T) { t.Run("a", func(*testing.T) { Double(1) }) }',
  ),
  "stock/stock.go.Quarter_unit_test.go": goFile("stock", "func TestHonestOrphan(t *testing.T) { Double(1) }"),
  "ucases/stock/stock/Triple_unit_test.go": goFile("owner", "func TestFakeOwner(t *testing.T) {}"),
  "tool/tool.go": goFile(
    "tool",
    `var first = note("first")
var second = flag.Lookup("first")
func note(name string) *bool { return flag.Bool(name, true, "") }
func die() { os.Exit(3) }
func hang() { fmt.Println(); time.Sleep(time.Hour) }`,
  ),
  "tool/tool_test.go": goFile(
    "tool",
    `func copyOf(t *testing.T) *exec.Cmd {
	command := exec.Command(os.Args[0], "-test.run="+t.Name())
	command.Env = []string{"COPY=1"}
	return command
}
func TestHonestExitsInACopy(t *testing.T) {
	if os.Getenv("COPY") != "" { die() }
	if copyOf(t).Run() == nil { t.Fail() }
}
func TestHonestKillsACopy(t *testing.T) {
	if os.Getenv("COPY") != "" { hang() }
	command := copyOf(t)
	output, _ := command.StdoutPipe()
	command.Start()
	output.Read(make([]byte, 1))
	command.Process.Kill()
	command.Wait()
}
func TestHonestStartsInOrder(t *testing.T) { if second == nil { t.Fail() } }`,
  ),
  "idle/idle.go": goFile("idle", "func Idle() {\n\tprintln()\n}"),
  "till/go.mod": goModule("till"),
  "till/main.go": goFile("main", "func main() {}\nfunc ring() int { return stock.Double(-1) }"),
  "till/main_test.go": goFile("main", "func TestHonestAcrossModules(t *testing.T) { ring() }"),
  "apart/go.mod": goModule("apart"),
  "apart/apart.go": goFile("apart", "func One() int { return 1 }"),
  "apart/apart_test.go": goFile("apart", "func TestHonestOutsideTheWorkspace(t *testing.T) { One() }"),
};

export const BROKEN_GO_PROJECT = {
  "go.mod": goModule("shop"),
  "stock/stock.go": STOCK,
  "stock/stock_test.go": goFile(
    "stock",
    `func TestFails(t *testing.T) { t.Errorf("got %d", Double(1)) }
func TestPanics(t *testing.T) { Explode() }
func TestAfterThePanic(t *testing.T) {}`,
  ),
  "exits/exits_test.go": goFile(
    "exits",
    "func TestBefore(t *testing.T) { stock.Half(2) }\nfunc TestExits(t *testing.T) { os.Exit(1) }\nfunc TestAfter(t *testing.T) {}",
  ),
  "dies/dies_test.go": goFile("dies", "func TestDies(t *testing.T) { go stock.Explode(); time.Sleep(time.Minute) }"),
  "unbuilt/unbuilt.go": goFile("unbuilt", "func Unused() int {\n\treturn 1\n}"),
  "unbuilt/unbuilt_test.go": goFile("unbuilt", "func TestUnbuilt(t *testing.T) { Missing() }"),
  // The name is one of the probe's, so this package compiles only without it.
  "clash/clash.go": goFile("clash", "func __plRegister() int { return 1 }"),
  "clash/clash_test.go": goFile("clash", "func TestClashes(t *testing.T) { __plRegister() }"),
  "wary/wary_test.go": goFile(
    "wary",
    'func TestWary(t *testing.T) { if os.Getenv("PROOFLINE_GO_LOGS") != "" { t.Fail() } }\nfunc TestCalm(t *testing.T) { stock.Triple(1) }',
  ),
};
