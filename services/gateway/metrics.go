package gateway

import (
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
}

func newMetrics(reg prometheus.Registerer) metrics {
	return metrics{
		requests: promauto.With(reg).NewCounterVec(prometheus.CounterOpts{
			Name: "millrace_gateway_requests_total",
			Help: "Requests by route and status. 499 is a client that left before the answer.",
		}, []string{"route", "status"}),
		seconds: promauto.With(reg).NewHistogramVec(prometheus.HistogramOpts{
			Name:    "millrace_gateway_request_seconds",
			Help:    "Time until the answer began, with any wait that the request asked for.",
			Buckets: []float64{.005, .025, .1, .25, 1, 2.5, 10, 60},
		}, []string{"route"}),
	}
}

func (m metrics) answered(route string, status int, after time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.seconds.WithLabelValues(route).Observe(after.Seconds())
}
