package downstream

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

func newTransport(cfg Config) *http.Transport {
	transport := &http.Transport{
		DialContext:         cfg.Dial,
		ForceAttemptHTTP2:   true,
		MaxIdleConns:        cfg.Concurrency,
		MaxIdleConnsPerHost: cfg.Concurrency,
		IdleConnTimeout:     50 * time.Second,
		TLSHandshakeTimeout: cfg.Timeout,
	}
	if cfg.Dial == nil {
		transport.DialContext = (&net.Dialer{Timeout: cfg.Timeout}).DialContext
		transport.Proxy = http.ProxyFromEnvironment
	}
	return transport
}

// Transport is the client's own connection pool, for a library that makes its
// requests inside [Call]. It applies no policy by itself.
func (c *Client) Transport() *http.Transport { return c.transport }

// errServerFailed tells the policies about a response that the caller still gets.
var errServerFailed = errors.New("the server failed")

// judge counts a 5xx against the downstream, except a 503 with Retry-After:
// a server that sheds load on purpose is alive, and is taking what it can.
func judge(resp *http.Response) error {
	shedding := resp.StatusCode == http.StatusServiceUnavailable && resp.Header.Get("Retry-After") != ""
	if resp.StatusCode >= http.StatusInternalServerError && !shedding {
		return errServerFailed
	}
	return nil
}

// Do sends req and reads the whole response inside the timeout. As with
// http.Client, any status is a response and not an error, though a 5xx counts
// towards the breaker. Only a GET or HEAD without a body is retried, and no
// redirect is followed.
func (c *Client) Do(req *http.Request) (*http.Response, error) {
	policies := c.once
	if (req.Method == http.MethodGet || req.Method == http.MethodHead) && (req.Body == nil || req.Body == http.NoBody) {
		policies = c.retrying
	}
	resp, err := execute(req.Context(), c, policies, func(ctx context.Context) (*http.Response, error) {
		resp, err := c.transport.RoundTrip(req.WithContext(ctx))
		if err != nil {
			return nil, err
		}
		body, err := io.ReadAll(io.LimitReader(resp.Body, c.cfg.MaxBody+1))
		_ = resp.Body.Close()
		if err != nil {
			return nil, fmt.Errorf("read the response of %s: %w", c.cfg.Name, err)
		}
		if int64(len(body)) > c.cfg.MaxBody {
			return nil, Definite(fmt.Errorf("the response of %s is over %d bytes", c.cfg.Name, c.cfg.MaxBody))
		}
		resp.Body = io.NopCloser(bytes.NewReader(body))
		return resp, judge(resp)
	})
	if err != nil && !errors.Is(err, errServerFailed) {
		return nil, err
	}
	return resp, nil
}

// Stream sends req once and returns when the response's headers arrive, which
// must be within limit (zero means the client's Timeout). The breaker hears the
// outcome then, so a long stream never holds up its probe. The body may flow for
// as long as req's context lasts, and keeps its place in the bulkhead until it
// is closed. Stream fits an httputil.ReverseProxy as its RoundTrip.
func (c *Client) Stream(req *http.Request, limit time.Duration) (*http.Response, error) {
	pass, err := c.enter(req.Context())
	if err != nil {
		return nil, err
	}
	if limit == 0 {
		limit = c.cfg.Timeout
	}
	// failsafe's timeout cancels its context on return, which would cut the body off.
	ctx, cancel := context.WithCancel(req.Context())
	release := sync.OnceFunc(func() { cancel(); c.leave() })
	timer := time.AfterFunc(limit, cancel)
	resp, err := c.transport.RoundTrip(req.WithContext(ctx))
	if !timer.Stop() {
		if err == nil {
			_ = resp.Body.Close()
		}
		err = ErrTimeout
	}
	if err != nil {
		c.settle(req.Context(), pass, err)
		release()
		return nil, err
	}
	c.settle(req.Context(), pass, judge(resp))
	resp.Body = heldBody{resp.Body, release}
	return resp, nil
}

type heldBody struct {
	io.ReadCloser
	release func()
}

func (b heldBody) Close() error {
	defer b.release()
	return b.ReadCloser.Close()
}
