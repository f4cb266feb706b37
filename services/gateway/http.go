package gateway

import (
	"context"
	"net/http"
	"strings"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

const (
	metricsPath = "/metrics"
	// maxConsoleUpload is a stock file, and the form around it.
	maxConsoleUpload = api.MaxStockFileBytes + api.DefaultMaxBody
)

// routes is all that the outside can reach: the API, the pages and the metrics.
// The gateway's own routes are on rt.Mux, which only admitted requests get to.
func (g *gateway) routes() http.Handler {
	api.WhoAmI.Serve(g.rt.API, whoAmI)
	g.serveDocs(g.rt.Mux)

	mux := http.NewServeMux()
	for _, route := range append(api.Routes(), routesBesideTheAPI()...) {
		if route.Role == api.Internal {
			continue
		}
		var answer http.Handler = g.rt.Mux
		if route.Service != contract.GatewayService {
			answer = g.forward(route)
		}
		pattern := route.Method + " " + route.Path
		mux.Handle(pattern, g.observe(pattern, g.admit(route, answer)))
	}
	mux.Handle("/", g.observe("unknown", func(w *reply, r *http.Request) { refuse(w, r, unrouted(mux, w, r)) }))
	return mux
}

func routesBesideTheAPI() []api.Route {
	page := func(method, path string, owner contract.Service) api.Route {
		return api.Route{Method: method, Path: path, Role: api.Public, Service: owner, MaxBody: api.DefaultMaxBody}
	}
	consoleForms := page(http.MethodPost, api.ConsolePath+"/", contract.ConsoleService)
	consoleForms.MaxBody = maxConsoleUpload
	metricsPage := page(http.MethodGet, metricsPath, contract.GatewayService)
	metricsPage.Role = api.Operator

	return []api.Route{
		page(http.MethodGet, api.TrackingPagePrefix, contract.TrackingService),
		page(http.MethodPost, api.TrackingPagePrefix, contract.TrackingService),

		// The console has its own sign-in.
		page(http.MethodGet, api.ConsolePath, contract.ConsoleService),
		page(http.MethodPost, api.ConsolePath, contract.ConsoleService),
		page(http.MethodGet, api.ConsolePath+"/", contract.ConsoleService),
		consoleForms,

		page(http.MethodGet, "/{$}", contract.GatewayService),
		page(http.MethodGet, docsPath, contract.GatewayService),
		page(http.MethodGet, docsPath+"/", contract.GatewayService),
		page(http.MethodGet, openAPIPath, contract.GatewayService),
		metricsPage,
	}
}

func whoAmI(ctx context.Context, _ api.None) (api.Identity, error) { return identityOf(ctx), nil }

// unrouted tells a wrong method from a wrong path. The mux would too, but in plain text.
func unrouted(mux *http.ServeMux, w http.ResponseWriter, r *http.Request) *api.Problem {
	var allowed []string
	methods := []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
	for _, method := range methods {
		if _, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) == 0 {
		return api.Refuse(http.StatusNotFound, "there is no such route; %s lists them", docsPath)
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	return api.Refuse(http.StatusMethodNotAllowed, "this path takes %s", strings.Join(allowed, " or "))
}
