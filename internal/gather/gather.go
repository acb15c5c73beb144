// Package gather lets the changes that the CLI has begun together learn of each other before any of them writes.
//
// The CLI hands a provider one resource at a time, side by side and in no fixed order. Where one resource gives up what
// another takes, such as a host, a port or a label's key, both have to be known first.
package gather

import (
	"context"
	"sync"
	"time"
)

const (
	// Quiet is how long no change has to arrive for a gathering to be complete. A lone change waits this long.
	Quiet = 450 * time.Millisecond
	// Longest bounds the wait for that, so that one call which hangs holds no change up for long.
	Longest = time.Minute
	// Patience is how long an apply has to be idle before a blocked change gives up.
	Patience = 5 * time.Second
)

// Gathering is safe for concurrent use. Its zero value is ready.
type Gathering struct {
	mu       sync.Mutex
	expected int
	last     time.Time
	underWay changes
	slots    slots
}

// Expect holds the gathering open until done is called. It is for a change that is on its way and has not arrived.
func (g *Gathering) Expect() (done func()) {
	g.note(1)
	return func() { g.note(-1) }
}

// Await counts the caller as arrived, and returns once no further change is on its way, or after Longest.
func (g *Gathering) Await(ctx context.Context) error {
	g.note(0)
	limit := time.Now().Add(Longest)
	return g.linger(ctx, &g.slots.changing, func() time.Duration { return min(g.left(), time.Until(limit)) })
}

// note restarts the quiet period, and adds to the count of expected changes.
func (g *Gathering) note(expected int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.expected, g.last = g.expected+expected, time.Now()
}

// left is how much longer it has to stay quiet.
func (g *Gathering) left() time.Duration {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.expected > 0 {
		return Quiet
	}
	return Quiet - time.Since(g.last)
}
