package gateway

import (
	"encoding/json"
	"net/http"
	"sync"

	"github.com/swaggest/swgui"
	"github.com/swaggest/swgui/v5emb"

	"github.com/millrace/millrace/pkg/api"
)

const (
	docsPath    = "/docs"
	openAPIPath = "/openapi.json"
	// docsPolicy keeps the page, into which people type keys, from loading or calling anything elsewhere.
	docsPolicy = "default-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'"
)

var document = sync.OnceValues(func() ([]byte, error) { return json.MarshalIndent(api.Document(), "", "  ") })

// serveDocs serves the OpenAPI document, and Swagger UI from the binary.
func (g *gateway) serveDocs(mux *http.ServeMux) {
	mux.HandleFunc("GET "+openAPIPath, func(w http.ResponseWriter, r *http.Request) {
		text, err := document()
		if err != nil {
			g.rt.Explain(r.Context(), err).ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(text)
	})

	viewer := v5emb.NewHandlerWithConfig(swgui.Config{
		Title: "Millrace API", SwaggerJSON: openAPIPath, BasePath: docsPath,
		AppendHead: `<style>.swagger-ui .parameters-col_name { min-width: 14em }</style>`,
		SettingsUI: map[string]string{
			"tryItOutEnabled": "true", "showExtensions": "false", "defaultModelExpandDepth": "2",
		},
	})
	for _, pattern := range []string{docsPath, docsPath + "/"} {
		mux.HandleFunc("GET "+pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", docsPolicy)
			viewer.ServeHTTP(w, r)
		})
	}
	mux.Handle("GET /{$}", http.RedirectHandler(docsPath, http.StatusFound))
}
