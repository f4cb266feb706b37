package lab

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/millrace/millrace/pkg/contract"
)

// AnswerChallenge is the customer at the bank's 3-D Secure page. Finding that
// the payment has been called off meanwhile is no error.
func (r *Rig) AnswerChallenge(ctx context.Context, order contract.Order, passes bool) error {
	page, form := order.Payment.ActionURL, "result=fail"
	if passes {
		form = "result=pass"
	}
	return Await(ctx, "the bank takes the customer's answer", func() (bool, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, page, strings.NewReader(form))
		if err != nil {
			return false, err
		}
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		response, err := r.API.HTTP.Do(request)
		if err != nil {
			return false, err
		}
		defer response.Body.Close()
		if response.StatusCode >= http.StatusBadRequest {
			return false, fmt.Errorf("the bank answered %s", response.Status)
		}
		return true, nil
	})
}
