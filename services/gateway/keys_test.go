package gateway_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/service"
	"github.com/millrace/millrace/pkg/service/servicetest"
	"github.com/millrace/millrace/services/gateway"
)

func TestKeysAreRotatedWithoutARestart(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "keys")
	write := func(text string) { require.NoError(t, os.WriteFile(file, []byte(text), 0o600)) }
	write("\uFEFF# the web shop, since May\r\nshop:storefront:old\r\n")
	f := start(t, service.Environment{"MILLRACE_KEYS": "", "MILLRACE_KEYS_FILE": file})

	write("shop:storefront:old\nshop:storefront:new:with:colons")
	assert.Equal(t, f.until(http.StatusOK, "new:with:colons", "GET /whoami").body, f.call("old", "GET /whoami").body)
	write("shop:storefront:new:with:colons")
	f.until(http.StatusUnauthorized, "old", "GET /whoami")
}

func TestItRefusesToStartOnBadKeysWithoutQuotingThem(t *testing.T) {
	t.Parallel()
	for keys, want := range map[string]string{
		"":                                       "MILLRACE_KEYS is required",
		", ,":                                    "there is no key",
		"hunter2":                                "entry 1 is not name:role:secret",
		"a:operator:x,shop:hunter2:storefront":   "entry 2 needs the role",
		"hunter2!:operator:x":                    "entry 1 needs a name",
		"shop:storefront:":                       "entry 1 needs a secret",
		"a:operator:hunter2,b:warehouse:hunter2": "entry 2 has the secret of an earlier entry",
	} {
		env := service.Environment{
			"MILLRACE_KEYS": keys, "MILLRACE_INTERNAL_TOKEN": servicetest.Token, "MILLRACE_LISTEN": "127.0.0.1:0",
		}
		err := service.Run(t.Context(), env, gateway.Service)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
