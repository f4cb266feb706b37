package notification

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/contract"
)

func withTemplates(t *testing.T, files map[string]string) config {
	t.Helper()
	cfg := shop
	cfg.Templates = t.TempDir()
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(cfg.Templates, name), []byte(content), 0o600))
	}
	return cfg
}

func TestAShopsTemplateReplacesOnlyItsNamesake(t *testing.T) {
	cfg := withTemplates(t, map[string]string{
		"confirmed.tmpl": "\uFEFF{{define \"subject\"}}\r\nDanke für {{.Number}}\r\n{{end}}" +
			"{{define \"heading\"}}Danke{{end}}{{define \"message\"}}Bald{{end}}\r\n",
		"shipped.html": "\uFEFF<p>{{.Money .Order.ShippingMinor}}</p>",
		".DS_Store":    "\xff",
	})
	confirmed, _ := read(t, cfg, basket(contract.OrderConfirmed))
	assert.Equal(t, "Danke für web-10482", confirmed.subject)
	assert.Contains(t, confirmed.html, ">Danke</h1>")
	shipped, _ := read(t, cfg, basket(contract.OrderShipped))
	assert.Equal(t, "<p>€4.90</p>", shipped.html)
	assert.Contains(t, shipped.text, "on its way")
}

func TestAFaultyTemplateIsNamedAtStartUp(t *testing.T) {
	for cause, files := range map[string]map[string]string{
		"confirm.html is not layout.html":  {"confirm.html": ""},
		"layout.html:2":                    {"layout.html": "\n{{if}}"},
		"can't evaluate field Totl":        {"shipped.txt": "{{.Totl}}"},
		`no template "subject"`:            {"expired.tmpl": `{{define "heading"}}x{{end}}`},
		"layout.txt is not saved as UTF-8": {"layout.txt": "f\xfcr"},
	} {
		_, err := newMailer(withTemplates(t, files))
		assert.ErrorContains(t, err, cause)
	}
}
