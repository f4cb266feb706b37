package stockfile_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/services/inventory/internal/stockfile"
)

// Any bytes are refused as the caller's fault, or give counts that can be stored.
func FuzzRead(f *testing.F) {
	for _, text := range alike {
		f.Add(text)
	}
	for text := range refusals {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := stockfile.Read([]byte(text), stockfile.Options{})
		if err != nil {
			callersFault := []int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}
			require.Contains(t, callersFault, api.StatusOf(err))
			return
		}
		seen := map[contract.SKUKey]bool{}
		for _, c := range file.Counts {
			require.NoError(t, c.SKU.Validate())
			require.Equal(t, c.SKU.Key(), c.Key)
			require.False(t, seen[c.Key], "%q is there twice", c.SKU)
			require.True(t, c.OnHand >= 0 && c.OnHand <= api.MaxOnHand, "%d is no count", c.OnHand)
			seen[c.Key] = true
		}
		if !strings.Contains(text, "\r") && !strings.Contains(text, "\xfe") { // not UTF-16, nor CRLF already
			again, err := stockfile.Read([]byte(strings.ReplaceAll(text, "\n", "\r\n")), stockfile.Options{})
			require.NoError(t, err)
			require.Equal(t, file, again)
		}
	})
}
