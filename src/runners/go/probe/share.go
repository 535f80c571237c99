// Proofline adds this file beside the recorder. It moves the counters into a mapped file, where they outlast a process
// that exits or is killed. The file has a line for each measured file: its id, a colon, and a byte for each block.

//go:build unix

package probe

import (
	__plos "os"
	__plsyscall "syscall"
)

//go:norace
func __plShareCounters(path string) {
	var layout []byte
	for _, file := range __plFiles {
		layout = append(append(layout, file.id...), ':')
		layout = append(append(layout, make([]byte, len(*file.blocks))...), '\n')
	}
	shared, err := __plos.OpenFile(path, __plos.O_CREATE|__plos.O_RDWR, 0600)
	if err != nil {
		return
	}
	defer shared.Close()
	// Written in full, as a store into a hole would end the process once the disk is full.
	if _, err := shared.Write(layout); err != nil {
		return
	}
	rest, err := __plsyscall.Mmap(int(shared.Fd()), 0, len(layout), __plsyscall.PROT_READ|__plsyscall.PROT_WRITE, __plsyscall.MAP_SHARED)
	if err != nil {
		return
	}
	for _, file := range __plFiles {
		old := *file.blocks
		rest = rest[len(file.id)+1:]
		*file.blocks = rest[:len(old)]
		for index, hit := range old {
			if hit != 0 {
				rest[index] = 1
			}
		}
		rest = rest[len(old)+1:]
	}
}
