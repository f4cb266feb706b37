package gateway

import (
	"hash/maphash"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/failsafe-go/failsafe-go/ratelimiter"
)

// keyLimits counts by a key's name, so that rotation does not double an allowance.
type keyLimits struct {
	perSecond uint
	byName    sync.Map
}

func (l *keyLimits) allow(name string) bool {
	if l.perSecond == 0 {
		return true
	}
	limiter, known := l.byName.Load(name)
	if !known {
		limiter, _ = l.byName.LoadOrStore(name, ratelimiter.NewBursty[any](l.perSecond, time.Second))
	}
	return limiter.(ratelimiter.RateLimiter[any]).TryAcquirePermit()
}

// addressLimits counts by client address. Addresses share a fixed number of
// counters, so that strangers cannot make it grow.
type addressLimits struct {
	seed     maphash.Seed
	counters []ratelimiter.RateLimiter[any]
}

func newAddressLimits(perSecond uint) *addressLimits {
	const counters = 512
	l := &addressLimits{seed: maphash.MakeSeed()}
	for perSecond > 0 && len(l.counters) < counters {
		l.counters = append(l.counters, ratelimiter.NewBursty[any](perSecond, time.Second))
	}
	return l
}

func (l *addressLimits) allow(client netip.Addr) bool {
	if len(l.counters) == 0 {
		return true
	}
	if client.Is6() { // one subscriber has a whole /64
		client = netip.PrefixFrom(client, 64).Masked().Addr()
	}
	return l.counters[maphash.Comparable(l.seed, client)%uint64(len(l.counters))].TryAcquirePermit()
}

// clientAddress is the nearest hop that is not a trusted proxy. What stands
// further left in X-Forwarded-For is the client's own claim.
func (c config) clientAddress(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	client := peer.Addr().Unmap()
	hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
	for _, hop := range slices.Backward(hops) {
		claimed, err := netip.ParseAddr(strings.TrimSpace(hop))
		if err != nil || !c.trusts(client) {
			break
		}
		client = claimed.Unmap()
	}
	return client
}

func (c config) trusts(proxy netip.Addr) bool {
	return slices.ContainsFunc(c.TrustedProxies, func(network netip.Prefix) bool { return network.Contains(proxy) })
}
