// Stands in for share.go where the syscall package cannot map a file.

//go:build !unix

package probe

func __plShareCounters(string) {}
