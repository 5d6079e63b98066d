package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// A row is one comparison. Its peer may be hotlens itself, on another input.
type row struct {
	name, about string
	target      target
	jobs        jobMaker
}

// A jobMaker prepares the inputs of a row.
type jobMaker func(context.Context, *bench) (ours, peer job, err error)

// A target holds the least ratios that a row should reach, and the most memory. Zero means any.
type target struct{ cpu, wall, memory, megabytes float64 }

func (t target) judge(ours, peer cost) string {
	var verdicts []string
	check := func(format string, goal float64, met bool) {
		if goal == 0 {
			return
		}
		verdict := " met"
		if !met {
			verdict = " **missed**"
		}
		verdicts = append(verdicts, fmt.Sprintf(format, goal)+verdict)
	}
	check("CPU %g", t.cpu, peer.cpu >= t.cpu*ours.cpu)
	check("wall %g", t.wall, peer.wall >= t.wall*ours.wall)
	check("memory %g", t.memory, peer.megabytes >= t.memory*ours.megabytes)
	check("%g MB", t.megabytes, ours.megabytes <= t.megabytes)
	return strings.Join(verdicts, ", ")
}

func rows() []row {
	few, many, most := spread{1_000, 20}, spread{100_000, 5_000}, spread{1_000_000, 20_000}
	linear := target{cpu: 0.1, memory: 0.1}
	return []row{
		{"fdata", "CPython's fdata, against llvm-bolt", target{cpu: 5, wall: 5, megabytes: 150}, againstBOLT},
		{"yaml", "CPython's YAML, against its fdata", target{cpu: 0.5}, yamlAgainstFdata},
		{"perf", "CPython's perf.data with no cache, against llvm-symbolizer", target{cpu: 1.5}, perfAgainstSymbolizer(true)},
		{"perf-program", "the same, where llvm-symbolizer is spared the addresses in libraries", target{cpu: 1.5}, perfAgainstSymbolizer(false)},
		{"perf-report", "the same, against perf report --sort sym, which finds no lines", target{}, perfAgainstPerfReport},
		{"ceph", "100,000 addresses in 5,000 functions of ceph-osd, against llvm-symbolizer", target{cpu: 6, memory: 4}, againstSymbolizer(plainCeph, many)},
		{"ceph-zlib", "the same with zlib sections", target{cpu: 2.5, memory: 2.5}, againstSymbolizer(zlibCeph, many)},
		{"ceph-zlib-seen", "the same, after another profile of that binary", target{cpu: 8}, after(againstSymbolizer(zlibCeph, few), againstSymbolizer(zlibCeph, many))},
		{"ceph-cached", "the row ceph, from the cache", target{cpu: 50}, cached(againstSymbolizer(plainCeph, many))},
		{"ceph-few", "1,000 addresses in 20 functions of ceph-osd, against llvm-symbolizer", target{cpu: 3}, againstSymbolizer(plainCeph, few)},
		{"ceph-few-zlib", "the same with zlib sections", target{cpu: 1.3}, againstSymbolizer(zlibCeph, few)},
		{"vmlinux", "100,000 addresses in 5,000 functions of vmlinux, against llvm-symbolizer", target{cpu: 3}, againstSymbolizer(vmlinux, many)},
		{"unwind", "over 100 MB of --call-graph dwarf of a C++ program, against perf report --stdio", target{cpu: 5}, againstPerfReport(ordersRecording(100))},
		{"unwind-no-inline", "the same, where perf is spared the inlined calls", target{}, againstPerfReport(ordersRecording(100), "--no-inline")},
		{"grow-unwind", "over 1,000 MB of that C++ program, against the row unwind", target{cpu: 0.1, memory: 0.5}, between(againstPerfReport(ordersRecording(1000)), againstPerfReport(ordersRecording(100)))},
		{"grow-fdata", "CPython's fdata ten times over, against once", linear, growFdata},
		{"grow-addresses", "1,000,000 addresses of ceph-osd, against 100,000", linear, between(againstSymbolizer(plainCeph, most), againstSymbolizer(plainCeph, many))},
		{"grow-tree", "discovery among 300,000 files, against 30,000", linear, growTree},
	}
}

// report returns the job of a whole report on a profile.
func (b *bench) report(dir, profile string, binaries ...string) job {
	args := []string{"report", "--json", profile}
	for _, binary := range binaries {
		args = append(args, "--binary", binary)
	}
	return job{dir: dir, tool: b.hotlens, args: args}
}

// symbolizer returns the job of merely looking up the addresses in a file.
func symbolizer(addresses string, flags ...string) job {
	return job{tool: "llvm-symbolizer", args: append(flags, "--inlines", "--no-demangle"), stdin: addresses}
}

// python returns the path of CPython's binary, with a suffix that makes it one of its profiles.
func (b *bench) python(suffix string) string {
	return filepath.Join(b.corpus, "bolt", "python"+suffix)
}

// reportOnPython runs among CPython's sources, so that finding and reading them is timed too.
func (b *bench) reportOnPython(profile string) job {
	return b.report(filepath.Join(b.corpus, "source"), profile, b.python(""))
}

func againstBOLT(_ context.Context, b *bench) (ours, peer job, err error) {
	args := []string{b.python(""), "-data=" + b.python(".fdata"), "-o", filepath.Join(b.scratch, "python.bolt")}
	return b.reportOnPython(b.python(".fdata")), job{tool: "llvm-bolt", args: args}, nil
}

func yamlAgainstFdata(_ context.Context, b *bench) (ours, peer job, err error) {
	return b.reportOnPython(b.python(".yaml")), b.reportOnPython(b.python(".fdata")), nil
}

func perfAgainstSymbolizer(libraries bool) jobMaker {
	return func(ctx context.Context, b *bench) (ours, peer job, err error) {
		addresses, err := b.sampledAddresses(ctx, b.python(".perf.data"), b.python(""), libraries)
		ours = b.reportOnPython(b.python(".perf.data"))
		ours.args = append(ours.args, "--no-cache")
		return ours, symbolizer(addresses), err
	}
}

func perfAgainstPerfReport(_ context.Context, b *bench) (ours, peer job, err error) {
	ours = b.reportOnPython(b.python(".perf.data"))
	ours.args = append(ours.args, "--no-cache")
	return ours, job{tool: "perf", args: []string{"report", "--stdio", "--sort", "sym", "-i", b.python(".perf.data")}}, nil
}

func againstSymbolizer(find subjectFinder, s spread) jobMaker {
	return func(ctx context.Context, b *bench) (ours, peer job, err error) {
		subject, err := find(ctx, b)
		if err != nil {
			return job{}, job{}, err
		}
		samples, addresses, err := b.randomAddresses(subject, s)
		binaries := []string{subject.code}
		if subject.debug != subject.code {
			binaries = append(binaries, subject.debug)
		}
		return b.report(b.emptyFolder(), samples, binaries...), symbolizer(addresses, "--obj="+subject.debug), err
	}
}

func cached(jobs jobMaker) jobMaker {
	return func(ctx context.Context, b *bench) (ours, peer job, err error) {
		ours, peer, err = jobs(ctx, b)
		ours.keepCache = true
		return ours, peer, err
	}
}

// after gives hotlens a cache that holds only what its job of an earlier row left there.
func after(earlier, jobs jobMaker) jobMaker {
	return func(ctx context.Context, b *bench) (ours, peer job, err error) {
		before, _, err := earlier(ctx, b)
		if err != nil {
			return job{}, job{}, err
		}
		ours, peer, err = jobs(ctx, b)
		ours.before = &before
		return ours, peer, err
	}
}

// between sets hotlens's job of one row against its job of another.
func between(first, second jobMaker) jobMaker {
	return func(ctx context.Context, b *bench) (ours, peer job, err error) {
		if ours, _, err = first(ctx, b); err != nil {
			return job{}, job{}, err
		}
		peer, _, err = second(ctx, b)
		return ours, peer, err
	}
}

func growFdata(_ context.Context, b *bench) (ours, peer job, err error) {
	large, err := b.repeated(b.python(".fdata"), 10)
	return b.reportOnPython(large), b.reportOnPython(b.python(".fdata")), err
}

func growTree(_ context.Context, b *bench) (ours, peer job, err error) {
	ours = job{tool: b.hotlens, args: []string{"report", "--json"}}
	peer = ours
	if ours.dir, err = b.tree(300_000); err != nil {
		return job{}, job{}, err
	}
	peer.dir, err = b.tree(30_000)
	return ours, peer, err
}
