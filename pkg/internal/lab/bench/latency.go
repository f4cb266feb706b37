package bench

import (
	"math"
	"slices"
	"time"
)

// Latency is a distribution, in milliseconds.
type Latency struct {
	P50 float64 `json:"p50_ms"`
	P90 float64 `json:"p90_ms"`
	P99 float64 `json:"p99_ms"`
	Max float64 `json:"max_ms"`
}

// summarise takes percentiles by nearest rank, so each is a time that was seen.
func summarise(times []time.Duration) Latency {
	sorted := slices.Sorted(slices.Values(times))
	at := func(share float64) float64 {
		return float64(sorted[int(math.Ceil(share*float64(len(sorted))))-1].Microseconds()) / 1000
	}
	return Latency{P50: at(0.5), P90: at(0.9), P99: at(0.99), Max: at(1)}
}

func summariseEach(times []time.Duration, size int) (each []Latency) {
	for chunk := range slices.Chunk(times, size) {
		each = append(each, summarise(chunk))
	}
	return each
}
