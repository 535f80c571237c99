// Proofline adds this file to each package of tests, through -overlay. At each event it logs the time, and a line with
// the event, the test, and the blocks that ran since the event before. The project may declare any name, so all of these
// have a prefix.

package probe

import (
	__plos "os"
	__plstrconv "strconv"
	__plsync "sync"
	__pltesting "testing"
	__pltime "time"
	_ "unsafe"
)

// A package's own tests and its external ones run in one process, and share this.
//
//go:linkname __plLog proofline.log
var __plLog struct {
	__plsync.Mutex
	path string
}

// Read before a test can clear the environment.
var __plFolder = __plFindFolder()

// A test may start a copy of the binary with an environment of its own, so the folder is also noted beside the binary.
func __plFindFolder() string {
	folder := __plos.Getenv("PROOFLINE_GO_LOGS")
	binary, err := __plos.Executable()
	if err != nil {
		return folder
	}
	note := binary + ".proofline"
	if folder == "" {
		target, _ := __plos.Readlink(note)
		return target
	}
	// Go deletes its own folder. One to which a test copied the binary is the test's, and stays as it is.
	for end := len("go-build"); end <= len(binary); end++ {
		if binary[end-len("go-build"):end] == "go-build" {
			__plos.Symlink(folder, note)
			break
		}
	}
	return folder
}

const __plPackage = "PACKAGE_ID"

//go:norace
func __plTakeHits(line []byte) []byte {
	for _, file := range __plFiles {
		isFirst := true
		for index, hit := range *file.blocks {
			if hit == 0 {
				continue
			}
			(*file.blocks)[index] = 0
			if isFirst {
				line = append(append(line, ' '), file.id...)
				isFirst = false
			}
			line = __plstrconv.AppendInt(append(line, ','), int64(index), 10)
		}
	}
	return line
}

func __plRecord(event, test string) {
	if __plFolder == "" {
		return
	}
	__plLog.Lock()
	defer __plLog.Unlock()
	now := __plstrconv.FormatInt(__pltime.Now().UnixNano(), 10)
	line := []byte("at " + now + "\n")
	if __plLog.path == "" {
		__plLog.path = __plFolder + "/" + __plPackage + "-" + __plstrconv.Itoa(__plos.Getpid()) + "-" + now
		__plShareCounters(__plLog.path + ".counters")
		line = append(line, "linked -"...)
		for _, file := range __plFiles {
			line = append(append(line, ' '), file.id...)
		}
		line = append(line, '\n')
	}
	line = append(__plTakeHits(append(line, event+" "+test...)), '\n')
	// It is opened for each line, as some tests count the open files.
	if log, err := __plos.OpenFile(__plLog.path, __plos.O_APPEND|__plos.O_CREATE|__plos.O_WRONLY, 0600); err == nil {
		log.Write(line)
		log.Close()
	}
}

// The first cleanup runs last: after the test's own, and after its parallel subtests.
func __plBegin(t __pltesting.TB, test string) {
	if t.Name() == test {
		__plRecord("begin", test)
		t.Cleanup(func() { __plRecord("end", test) })
	}
}

func __plExample(test string) func() {
	__plRecord("begin", test)
	return func() { __plRecord("end", test) }
}

func __plParallel(event string, receiver interface{}) {
	if t, ok := receiver.(*__pltesting.T); ok && t != nil {
		for _, letter := range t.Name() {
			if letter == '/' {
				return
			}
		}
		__plRecord(event, t.Name())
	}
}

func __plExit(code int) int {
	__plRecord("exit", "-")
	return code
}
