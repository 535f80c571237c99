import { expect, test } from "vitest";
import { unpack } from "../../../../../src/model/int-set.ts";
import { outline } from "../../../../../src/source/outline.ts";

// A line that `go tool cover` counts is marked with a plus.
const MARKED = `package a
func f(n int, c chan int) int { // +
	// In a block. +
	if n > 1 { // +
		n-- // +
	} else if n < 0 { // +
		panic("no") // +
	} else {
	}
	// Between blocks.
	switch n { // +
	case 1,
		2: // +
		n++ // +
	case 3:
	default: // +
		break // +
	}
	defer run(func() { // +
		n++ // +
	}, // +
		1)
again:
	n++ // +
	if n < 9 { // +
		goto again // +
	}
outer: // +
	for { // +
		select { // +
		case <-c: // +
			break outer // +
		}
	}
	return n // +
}
func _() { run() }
func empty() {
}`;

test("a Go file that did not run has the lines that Go's cover tool counts", async () => {
  const marked = MARKED.split("\n").flatMap((line, at) => (line.endsWith("+") ? at + 1 : []));
  expect(unpack((await outline("a.go", MARKED))?.lines ?? "")).toEqual(marked);
});
