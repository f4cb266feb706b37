package sandbox

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/stripe/stripe-go/v85"

	"github.com/millrace/millrace/pkg/sandboxapi"
)

// params is a request's form: its query and its body.
type params struct{ url.Values }

var (
	intentParams = []string{
		"amount", "currency", "customer", "description", "metadata",
		"payment_method", "payment_method_types", "setup_future_usage", "capture_method",
	}
	confirmParams = []string{"payment_method", "off_session", "return_url", "setup_future_usage"}
	pageParams    = []string{"limit", "starting_after", "ending_before"}

	// accepted is what each operation takes, beside expand.
	accepted = map[sandboxapi.Operation][]string{
		sandboxapi.Create:      slices.Concat(intentParams, confirmParams, []string{"confirm"}),
		sandboxapi.Update:      intentParams,
		sandboxapi.Confirm:     confirmParams,
		sandboxapi.Capture:     {"amount_to_capture"},
		sandboxapi.Cancel:      {"cancellation_reason"},
		sandboxapi.List:        pageParams,
		sandboxapi.Refund:      {"payment_intent", "amount", "metadata", "reason"},
		sandboxapi.ListRefunds: slices.Concat(pageParams, []string{"payment_intent"}),
	}
	choices = map[string][]string{
		"capture_method":      {"manual", "automatic", "automatic_async"},
		"setup_future_usage":  {"off_session", "on_session"},
		"confirm":             {"true", "false"},
		"off_session":         {"true", "false"},
		"cancellation_reason": {"abandoned", "duplicate", "fraudulent", "requested_by_customer"},
		"reason":              {"duplicate", "fraudulent", "requested_by_customer"},
	}
	numbers = []string{"amount", "amount_to_capture", "limit"}
)

// check refuses what is wrong with the form whatever the ledger holds.
func (f params) check(op sandboxapi.Operation) *stripeError {
	for name, values := range f.Values {
		base, _, _ := strings.Cut(name, "[")
		value := values[0]
		switch {
		case base != "expand" && !slices.Contains(accepted[op], base):
			return badParam(base, stripe.ErrorCodeParameterUnknown, "Received unknown parameter: %.80s", name)
		case !isText(name) || !isText(value):
			return badParam(base, "", "%s is not UTF-8 text.", base)
		case choices[name] != nil && !slices.Contains(choices[name], value):
			return badParam(name, "", "Invalid %s: must be one of %s.", name, strings.Join(choices[name], ", "))
		case slices.Contains(numbers, name) && f.number(name, 0) < 1:
			return badParam(name, stripe.ErrorCodeParameterInvalidInteger, "%s must be a whole number of at least 1.", name)
		case base == "metadata" && utf8.RuneCountInString(value) > 500:
			return badParam(name, "", "A metadata value has at most 500 characters.")
		case name == "return_url" && !isURL(value):
			return badParam(name, stripe.ErrorCodeURLInvalid, "Not a valid URL.")
		}
	}
	return nil
}

func isText(s string) bool { return utf8.ValidString(s) && !strings.ContainsRune(s, 0) }

func isURL(s string) bool {
	u, err := url.Parse(s)
	return err == nil && u.IsAbs()
}

// number reads a parameter. It returns ifAbsent if there is none, and 0 if it is not a number.
func (f params) number(name string, ifAbsent int64) int64 {
	if !f.Has(name) {
		return ifAbsent
	}
	n, err := strconv.ParseInt(f.Get(name), 10, 64)
	if err != nil {
		return 0
	}
	return n
}

func (f params) metadata() map[string]string {
	metadata := map[string]string{}
	for name, values := range f.Values {
		if key, ok := strings.CutPrefix(name, "metadata["); ok {
			metadata[strings.TrimSuffix(key, "]")] = values[0]
		}
	}
	return metadata
}

func (f params) expands(field string) bool {
	for name, values := range f.Values {
		if strings.HasPrefix(name, "expand[") && slices.Contains(values, field) {
			return true
		}
	}
	return false
}
