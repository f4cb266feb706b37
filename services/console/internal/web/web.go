// Package web is the operator's pages at /console.
//
// The pages are a client of the public API. They call the gateway with the key
// that the operator signed in with, so they can do nothing that the key cannot,
// the gateway records what they do, and taking a key away ends its sessions.
//
// A page is a function that shows it, a template of the same name, and a
// function for each of its forms. A form posts to its own page, and names
// itself in the field "do". Everything works without console.js, which only
// keeps the parts marked data-live current and saves some reloading.
package web

import (
	"context"
	"embed"
	"net/http"
	"time"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/downstream"
	"github.com/millrace/millrace/pkg/service"
)

//go:embed templates static
var files embed.FS

const (
	root     = api.ConsolePath
	pageSize = 50
	// sidePatience is for what a page can do without, such as the console's own
	// database: an outage is when the pages are needed most.
	sidePatience = 3 * time.Second
	// callTimeout is a backstop. The gateway has a shorter limit for each route.
	callTimeout = 5 * time.Minute
)

// Config is what the pages need from the service around them.
type Config struct {
	TestOrders  bool
	BrokerUIURL string
	SessionTTL  time.Duration
	// History gives a sample for each step after from that has one.
	History func(ctx context.Context, from time.Time, step time.Duration) ([]Sample, error)
	// Record notes an action that the gateway does not report.
	Record func(context.Context, api.OperatorAction) error
}

type site struct {
	Config
	rt        *service.Runtime
	gateway   *downstream.Client
	cookies   cookies
	templates templates
}

// Serve adds the pages to a service.
func Serve(rt *service.Runtime, cfg Config) (err error) {
	s := &site{Config: cfg, rt: rt, gateway: downstream.New(downstream.Config{
		Name: string(contract.GatewayService), Timeout: callTimeout, MaxWait: time.Second, MaxOpenFor: 2 * time.Second, MaxBody: 256 << 20,
	}, rt.Metrics)}
	rt.Go("client for the gateway", func(ctx context.Context) error {
		<-ctx.Done()
		s.gateway.Close()
		return nil
	})
	if s.cookies, err = newCookies(rt.Shared); err != nil {
		return err
	}
	if s.templates, err = parseTemplates(); err != nil {
		return err
	}

	pages := protect(s.routes())
	rt.Mux.Handle(root, pages)
	rt.Mux.Handle(root+"/", pages)
	return nil
}

func (s *site) routes() http.Handler {
	mux := http.NewServeMux()
	add := func(path string, show page, forms forms) { mux.Handle(root+path, s.signedIn(show, forms)) }
	add("", s.overview, nil)
	add("/stuck", stuckOrders, nil)
	add("/orders", searchOrders, nil)
	add("/orders/{id}", showOrder, orderForms)
	add("/dead-letters", listLetters, letterForms)
	add("/dead-letters/{id}", showLetter, letterForms)
	add("/stock", listStock, nil)
	add("/stock/item", showItem, itemForms)
	add(importPath, showImport, importForms)
	add("/webhooks", listWebhooks, webhookForms)
	add("/webhooks/{id}", listDeliveries, webhookForms)
	add("/activity", listActivity, nil)
	add("/sign-out", notFound, forms{"sign-out": s.signOut})
	add("/", notFound, nil)
	if s.TestOrders {
		add("/test-order", showTestOrder, forms{"place": s.placeTestOrder})
	}

	mux.Handle("GET "+root+"/{$}", http.RedirectHandler(root, http.StatusSeeOther))
	mux.HandleFunc(signInPath, s.signIn)
	mux.Handle("GET "+root+"/static/", http.StripPrefix(root, http.FileServerFS(files)))
	return mux
}

// protect refuses a form sent from another site, which covers the sign-in too.
// Past that, each form must show its session's token.
func protect(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

func (s *site) client(key string) api.Client {
	return api.Client{URL: s.rt.Shared.URL(contract.GatewayService), Key: key, HTTP: s.gateway}
}
