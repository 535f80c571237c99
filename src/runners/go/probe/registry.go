// Proofline adds this file to each measured package, through -overlay. It imports nothing, so packages start in the same
// order as without it. They share the list by its name in the linker, which needs no path that all of them may import.

package probe

import _ "unsafe"

type __plFile struct {
	id     string
	blocks *[]uint8
}

//go:linkname __plFiles proofline.files
var __plFiles []__plFile

func __plRegister(id string, blocks *[]uint8) bool {
	__plFiles = append(__plFiles, __plFile{id, blocks})
	return true
}

// Under -race a plain store would be reported, and an atomic one would order goroutines and hide the project's races.
//
//go:norace
func __plHit(block *uint8) {
	*block = 1
}
