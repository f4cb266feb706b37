package drill

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/millrace/millrace/pkg/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func TestOneFalseClaimFailsADrill(t *testing.T) {
	for want, script := range map[string]func(*scene){
		"BROKEN orders     2 charges": func(s *scene) { s.expect(false, "orders", "%d charges", 2) },
		"MISSED naive      no harm":   func(s *scene) { s.expectHarm(false, "naive", "no harm") },
		"BROKEN drill      no broker": func(*scene) { must(errors.New("no broker")) },
	} {
		var out strings.Builder
		s := &scene{out: &out}
		s.attempt(func() {
			script(s)
			s.expect(true, "orders", "a later claim holds")
		})
		assert.True(t, s.broken, want)
		assert.Contains(t, out.String(), want)
	}
}
