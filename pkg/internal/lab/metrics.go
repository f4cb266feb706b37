package lab

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/millrace/millrace/pkg/contract"
)

// Metric sums those series of a service's counter or gauge that have all the label values.
func (r *Rig) Metric(
	ctx context.Context, service contract.Service, name string, labelValues ...string,
) (sum float64, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.URL(string(service))+"/metrics", nil)
	if err != nil {
		return 0, err
	}
	response, err := r.API.HTTP.Do(request)
	if err != nil {
		return 0, fmt.Errorf("get the metrics of %s: %w", service, err)
	}
	defer response.Body.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(response.Body)
	if err != nil {
		return 0, fmt.Errorf("read the metrics of %s: %w", service, err)
	}
	family, found := families[name]
	if !found {
		return 0, fmt.Errorf("%s has no metric %s", service, name)
	}
	for _, series := range family.GetMetric() {
		if hasLabelValues(series, labelValues) {
			sum += series.GetCounter().GetValue() + series.GetGauge().GetValue()
		}
	}
	return sum, nil
}

func hasLabelValues(series *dto.Metric, values []string) bool {
	for _, value := range values {
		if !slices.ContainsFunc(series.GetLabel(), func(l *dto.LabelPair) bool { return l.GetValue() == value }) {
			return false
		}
	}
	return true
}
