package web

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/bojanz/currency"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

var decimal = regexp.MustCompile(`^(\d{0,15})(?:\.(\d*))?$`)

// amount reads money. It never rounds, and takes no comma: 1,250 is two
// different amounts to two operators.
func (v *visit) amount(name string, in contract.Currency) (contract.Minor, error) {
	digits, known := currency.GetDigits(string(in))
	if !known {
		return 0, api.Invalid("currency", "is not an ISO 4217 code")
	}
	parts := decimal.FindStringSubmatch(v.field(name))
	if parts == nil || parts[1]+parts[2] == "" {
		return 0, api.Invalid(name, "write it in digits, with a point before any decimals and no commas")
	}
	units, decimals := parts[1], strings.TrimRight(parts[2], "0")
	if len(decimals) > int(digits) {
		return 0, api.Invalid(name, "%s has %d decimals", in, digits)
	}
	decimals += strings.Repeat("0", int(digits)-len(decimals))
	minor, err := strconv.ParseInt("0"+units+decimals, 10, 64)
	if err != nil {
		return 0, api.Invalid(name, "is too large")
	}
	return contract.Minor(minor), nil
}

func (v *visit) whole(name string) (int64, error) {
	n, err := strconv.ParseInt(v.field(name), 10, 64)
	if err != nil {
		return 0, api.Invalid(name, "is not a whole number")
	}
	return n, nil
}
