package lab

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/rs/zerolog"
)

// Link is the network between the services and one server: a toxiproxy on loopback.
type Link struct{ proxy *toxiproxy.Proxy }

func newLink(server, address string) (Link, error) {
	host := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	proxy := toxiproxy.NewProxy(host, server, "127.0.0.1:0", address)
	if err := proxy.Start(); err != nil {
		return Link{}, fmt.Errorf("start a proxy to %s: %w", server, err)
	}
	return Link{proxy}, nil
}

// Address is the host:port that leads to the server.
func (l Link) Address() string { return l.proxy.Listen }

// Cut drops every connection, and refuses new ones until [Link.Mend].
func (l Link) Cut() { l.proxy.Stop() }

// Delay holds back everything that the server sends, until [Link.Mend].
func (l Link) Delay(by time.Duration) error {
	ms := by.Milliseconds()
	_, err := l.proxy.Toxics.AddToxicJson(strings.NewReader(
		fmt.Sprintf(`{"type": "latency", "attributes": {"latency": %d, "jitter": %d}}`, ms, ms/2)))
	if err != nil {
		return fmt.Errorf("delay the link to %s: %w", l.proxy.Name, err)
	}
	return nil
}

// Mend undoes a cut or a delay.
func (l Link) Mend(ctx context.Context) error {
	l.proxy.Toxics.ResetToxics(ctx)
	// While the link was cut, some outgoing connection may have borrowed its port.
	return Await(ctx, "the link to "+l.proxy.Name+" listens again", func() (bool, error) {
		if l.proxy.Enabled {
			return true, nil
		}
		err := l.proxy.Start()
		return err == nil, err
	})
}
