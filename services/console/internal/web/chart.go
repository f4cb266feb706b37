package web

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// The plot's size, in the units of its SVG.
const (
	plotWidth  = 1020.0
	plotHeight = 180.0
	barPitch   = plotWidth / steps
)

// chart is bars for the orders placed, and lines for how orders ended.
type chart struct {
	Bars                 []bar
	Completed, Abandoned string
	Levels, Times        []label
	Total                Sample
}

type bar struct {
	X, Y, Height float64
	From         time.Time
	Sample
}

type label struct {
	At   float64
	Text string
}

func drawChart(s series) (c chart) {
	most := 0
	for _, in := range s.samples {
		most = max(most, in.Placed, in.Completed, in.Abandoned)
		c.Total.Placed += in.Placed
		c.Total.Completed += in.Completed
		c.Total.Abandoned += in.Abandoned
	}
	const levels, stepsPerLabel = 4, 6
	level := roundUp(float64(most) / levels)
	y := func(n int) float64 { return plotHeight * (1 - float64(n)/float64(level*levels)) }

	for i := range levels + 1 {
		c.Levels = append(c.Levels, label{y(i * level), number(i * level)})
	}
	for i, in := range s.samples {
		x := float64(i) * barPitch
		c.Bars = append(c.Bars, bar{
			X: x, Y: y(in.Placed), Height: plotHeight - y(in.Placed), From: s.timeOf(i), Sample: in,
		})
		if i < steps-1 { // the last step is not over, and would draw a fall that is not there
			c.Completed += point(x+barPitch/2, y(in.Completed))
			c.Abandoned += point(x+barPitch/2, y(in.Abandoned))
		}
		if s.timeOf(i).Truncate(s.step*stepsPerLabel).Equal(s.timeOf(i)) && i > 0 {
			c.Times = append(c.Times, label{x, s.timeOf(i).UTC().Format("15:04")})
		}
	}
	return c
}

// roundUp gives a whole number that reads well on an axis.
func roundUp(n float64) int {
	n = max(n, 1)
	power := math.Pow(10, math.Floor(math.Log10(n)))
	return int(math.Ceil(n/power) * power)
}

func point(x, y float64) string { return fmt.Sprintf("%.1f,%.1f ", x, y) }

// trend is the points of a small line, in a box that is steps wide and 1 high.
func (s *series) trend(figure func(Sample) float64) string {
	most := 1.0
	for _, in := range s.samples {
		most = max(most, figure(in))
	}
	var points strings.Builder
	for i, in := range s.samples {
		fmt.Fprintf(&points, "%d,%.2f ", i, 1-figure(in)/most)
	}
	return points.String()
}
