//go:build linux && (amd64 || arm64)

package record

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A taskStat is the part of /proc/PID/stat that the samplers need.
type taskStat struct {
	name         string
	state        byte
	foreground   int // the process group that has the terminal, or -1
	threads      int
	user, system time.Duration
	caught       uint64 // a bit for each of the signals 1 to 31 that has a handler
}

// hasExited does not count a main thread that has ended before the others.
func (s taskStat) hasExited() bool { return s.state == 'Z' && s.threads <= 1 }

func parseStat(text string) (taskStat, bool) {
	// The fields are numbered as in proc(5). Times are in clock ticks, which are the same on every kernel.
	const state, foreground, user, system, threads, caught, tick = 3, 8, 14, 15, 20, 34, 10 * time.Millisecond
	open, end := strings.IndexByte(text, '('), strings.LastIndexByte(text, ')')
	fields := strings.Fields(text[end+1:])
	if open < 0 || end < open || len(fields) <= caught-state {
		return taskStat{}, false
	}
	number := func(field int) int {
		n, _ := strconv.Atoi(fields[field-state])
		return n
	}
	return taskStat{
		name: text[open+1 : end], state: fields[0][0], foreground: number(foreground), threads: number(threads),
		user: time.Duration(number(user)) * tick, system: time.Duration(number(system)) * tick, caught: uint64(number(caught)),
	}, true
}

func readProcessStat(pid int) (taskStat, bool) { return parseStat(readProc(pid, "stat")) }

// A schedule is what /proc/PID/schedstat says of a thread. It is zero on a kernel that does not tell.
type schedule struct {
	cpu, queued time.Duration // on a processor, and waiting for one
	turns       int64
}

func parseSchedule(text string) schedule {
	var numbers [3]int64
	if fields := strings.Fields(text); len(fields) >= len(numbers) {
		for i := range numbers {
			numbers[i], _ = strconv.ParseInt(fields[i], 10, 64)
		}
	}
	return schedule{time.Duration(numbers[0]), time.Duration(numbers[1]), numbers[2]}
}

// readProc returns a file of a process or thread, or "" if that is gone.
func readProc(id int, name string) string {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", id, name))
	return string(content)
}

func readName(tid int) string { return strings.TrimSuffix(readProc(tid, "comm"), "\n") }

// readPID returns the process that a thread belongs to.
func readPID(tid int) int {
	_, rest, _ := strings.Cut(readProc(tid, "status"), "\nTgid:")
	pid := tid
	_, _ = fmt.Sscan(rest, &pid) // a thread that is gone stands for itself
	return pid
}

// readThreads returns the threads of a process, the main one first.
func readThreads(pid int) []int {
	tids := []int{pid}
	entries, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, entry := range entries {
		if tid, err := strconv.Atoi(entry.Name()); err == nil && tid != pid {
			tids = append(tids, tid)
		}
	}
	return tids
}

// parseMaps returns the executable mappings in the text of /proc/PID/maps.
func parseMaps(text string) (mappings []mapping) {
	for line := range strings.Lines(text) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 6)
		if len(fields) < 5 || !strings.Contains(fields[1], "x") {
			continue
		}
		var m mapping
		start, end, _ := strings.Cut(fields[0], "-")
		m.start, _ = strconv.ParseUint(start, 16, 64)
		m.end, _ = strconv.ParseUint(end, 16, 64)
		m.offset, _ = strconv.ParseUint(fields[2], 16, 64)
		m.file.inode, _ = strconv.ParseUint(fields[4], 10, 64)
		m.file.path = strings.TrimLeft(strings.Join(fields[5:], ""), " ")
		mappings = append(mappings, m)
	}
	return mappings
}

// A procFile is a file of a thread that is read at every tick, and so kept open.
type procFile struct {
	path   string
	fd     int
	opened bool
}

func threadFile(pid, tid int, name string) procFile {
	return procFile{path: fmt.Sprintf("/proc/%d/task/%d/%s", pid, tid, name)}
}

// read returns what there is at an offset, up to the size of buffer. It is empty if the thread is gone.
func (f *procFile) read(buffer []byte, offset uint64) []byte {
	if !f.opened {
		f.fd, _ = unix.Open(f.path, unix.O_RDONLY|unix.O_CLOEXEC, 0) // -1 fails each read
		f.opened = true
	}
	n, _ := unix.Pread(f.fd, buffer, int64(offset))
	return buffer[:max(n, 0)]
}

func (f *procFile) text() string {
	var buffer [1024]byte
	return string(f.read(buffer[:], 0))
}

func (f *procFile) close() {
	if f.opened {
		unix.Close(f.fd)
	}
	f.opened = false
}
