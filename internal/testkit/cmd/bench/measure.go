package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

// A bench is the folders that rows work in, all absolute.
type bench struct {
	corpus  string
	work    string // inputs made from the corpus
	scratch string // outputs
	hotlens string // the binary
}

func newBench(ctx context.Context, corpus, work, scratch string) (*bench, error) {
	b := &bench{scratch: scratch, hotlens: filepath.Join(scratch, "hotlens")}
	var err error
	if b.corpus, err = filepath.Abs(corpus); err != nil {
		return nil, err
	}
	if b.work, err = filepath.Abs(work); err != nil {
		return nil, err
	}
	if err := errors.Join(os.MkdirAll(b.work, 0o777), os.Mkdir(b.emptyFolder(), 0o777)); err != nil {
		return nil, err
	}
	build := toolchain.Command(ctx, "", "go", "build", "-o", b.hotlens, ".")
	build.Env = append(build.Env, "CGO_ENABLED=0")
	_, err = toolchain.Output(build)
	return b, err
}

// emptyFolder is a workspace with no sources.
func (b *bench) emptyFolder() string { return filepath.Join(b.scratch, "empty") }

// A job is a command to time.
type job struct {
	dir, tool string
	args      []string
	stdin     string // a file, or ""
	keepCache bool   // hotlens starts with what its last run cached, and not with nothing
	before    *job   // or else with what this one cached
}

// A cost is what a whole process took.
type cost struct {
	cpu, wall float64 // seconds
	megabytes float64 // peak resident memory
}

func (c cost) String() string {
	return fmt.Sprintf("%.2f / %.2f / %.0f", c.cpu, c.wall, c.megabytes)
}

// compare returns the median costs of a row's two jobs. They take turns, so that both meet the same noise.
func (b *bench) compare(ctx context.Context, r row, runs int) (ours, peer cost, err error) {
	ourJob, peerJob, err := r.jobs(ctx, b)
	if err != nil {
		return cost{}, cost{}, err
	}
	// A first run brings the files into memory, and fills the cache for a job that keeps it.
	if _, err := b.measure(ctx, ourJob); err != nil {
		return cost{}, cost{}, err
	}
	var costs [2][]cost
	for range runs {
		for i, j := range []job{ourJob, peerJob} {
			c, err := b.measure(ctx, j)
			if err != nil {
				return cost{}, cost{}, err
			}
			costs[i] = append(costs[i], c)
		}
	}
	return medianCost(costs[0]), medianCost(costs[1]), nil
}

func medianCost(costs []cost) cost {
	var cpu, wall, megabytes []float64
	for _, c := range costs {
		cpu = append(cpu, c.cpu)
		wall = append(wall, c.wall)
		megabytes = append(megabytes, c.megabytes)
	}
	return cost{median(cpu), median(wall), median(megabytes)}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// measure runs a job once.
func (b *bench) measure(ctx context.Context, j job) (cost, error) {
	tool, err := toolchain.Find(j.tool)
	if err != nil {
		return cost{}, err
	}
	cache, peakFile := filepath.Join(b.scratch, "cache"), filepath.Join(b.scratch, "peak")
	if tool == b.hotlens && !j.keepCache {
		if err := os.RemoveAll(cache); err != nil {
			return cost{}, err
		}
	}
	if j.before != nil {
		if _, err := b.measure(ctx, *j.before); err != nil {
			return cost{}, err
		}
	}
	// Linux counts a parent's peak memory into its child's, so the parent must be small: GNU time.
	cmd := toolchain.Command(ctx, j.dir, "time", append([]string{"-f", "%M", "-o", peakFile, tool}, j.args...)...)
	cmd.Env = append(cmd.Env, "HOTLENS_CACHE="+cache)
	if j.stdin != "" {
		stdin, err := os.Open(j.stdin)
		if err != nil {
			return cost{}, err
		}
		defer stdin.Close()
		cmd.Stdin = stdin
	}

	start := time.Now()
	out, err := toolchain.Output(cmd)
	wall := time.Since(start)
	if err == nil && tool == b.hotlens {
		err = checkReport(out)
	}
	if err != nil {
		return cost{}, err
	}
	peak, err := os.ReadFile(peakFile)
	if err != nil {
		return cost{}, err
	}
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(string(peak)), 64)
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return cost{cpu.Seconds(), wall.Seconds(), kibibytes * 1024 / 1e6}, err
}

// checkReport keeps a run that gave up early from passing as a fast one.
func checkReport(out []byte) error {
	var r truth.Report
	if err := json.Unmarshal(out, &r); err != nil {
		return err
	}
	if r.Total == 0 || r.Unattributed > r.Total/4 {
		return fmt.Errorf("hotlens put too little on lines: of %d, it left %v", r.Total, r.UnattributedReasons)
	}
	return nil
}
