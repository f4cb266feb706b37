package bench

import (
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/millrace/millrace/pkg/devstack"
	"github.com/millrace/millrace/pkg/wait"
)

// generator names this process, which shares the machine with what it measures.
const generator = "(load)"

// measure runs a phase of the scenario, and adds it to the report with what it cost.
func (r *run) measure(ctx context.Context, name string, play func(*Phase) error) error {
	pids := r.stack.Info().PIDs
	pids[generator] = os.Getpid()
	watching, stop := context.WithCancel(ctx)
	defer stop()
	peaks := make(chan map[string]float64, 1)
	go func() { peaks <- peakMemory(watching, pids) }()

	p, before, began := Phase{Name: name}, cpuSeconds(pids), time.Now()
	if err := play(&p); err != nil {
		return err
	}
	p.Seconds = time.Since(began).Seconds()
	p.OrdersPerSecond = float64(p.Orders) / p.Seconds
	after := cpuSeconds(pids)
	stop()
	peak := <-peaks

	p.Services.Name = "Go services"
	for _, name := range slices.Sorted(maps.Keys(pids)) {
		spent := after[name] - before[name]
		cost := Cost{Name: name, CorePercent: 100 * spent / p.Seconds, PeakMiB: peak[name]}
		if p.Orders > 0 {
			cost.CPUMillisPerOrder = 1000 * spent / float64(p.Orders)
		}
		p.Processes = append(p.Processes, cost)
		if name != generator && !devstack.IsServer(name) {
			p.Services.add(cost)
		}
	}
	r.report.Phases = append(r.report.Phases, p)
	return nil
}

// cpuSeconds includes PostgreSQL's children, which do its work. A process that has gone counts nothing.
func cpuSeconds(pids map[string]int) map[string]float64 {
	spent := map[string]float64{}
	for name, pid := range pids {
		family := []*process.Process{{Pid: int32(pid)}}
		if name == devstack.Postgres {
			children, _ := family[0].Children()
			family = append(family, children...)
		}
		for _, member := range family {
			if times, err := member.Times(); err == nil {
				spent[name] += times.User + times.System
			}
		}
	}
	return spent
}

// peakMemory samples resident sizes, in MiB, until ctx ends. PostgreSQL's is that of its first process alone.
func peakMemory(ctx context.Context, pids map[string]int) map[string]float64 {
	peak := map[string]float64{}
	for {
		for name, pid := range pids {
			if memory, err := (&process.Process{Pid: int32(pid)}).MemoryInfo(); err == nil {
				peak[name] = max(peak[name], float64(memory.RSS)/(1<<20))
			}
		}
		if wait.For(ctx, 250*time.Millisecond) != nil {
			return peak
		}
	}
}
