package gather

import (
	"context"
	"time"
)

// slots follows the CLI's -parallelism. Once each slot is held by a resource that waits for company, none can come.
//
// The protocol does not tell how many slots there are, and a user may raise -parallelism and leave the provider's setting.
// So the setting counts only after the run has borne it out, and only while the run has never gone beyond it.
type slots struct {
	declared int
	// taken counts the CLI's calls that are under way, and most is the highest that it has been.
	taken, most int
	// borneOut is set once the declared number of resources have waited, and no other has come for Quiet.
	borneOut bool
	// A resource that waits in its plan is still on its way to those that wait to change, so the two fill no batch together.
	planning, changing queue
}

// queue has the batch that is filling up, or nil.
type queue struct{ open *batch }

// batch is the resources that wait for company at one time.
type batch struct {
	size     int
	complete chan struct{}
}

// DeclareSlots says which -parallelism the CLI is meant to run with. Without it, every wait lasts to its end.
func (g *Gathering) DeclareSlots(count int) { g.locked(func() { g.slots.declared = count }) }

// TakeSlot counts one call of the CLI for a resource as under way, until free is called.
func (g *Gathering) TakeSlot() (free func()) {
	g.locked(func() {
		g.slots.taken++
		g.slots.most = max(g.slots.most, g.slots.taken)
	})
	return func() { g.locked(func() { g.slots.taken-- }) }
}

// Linger is one resource's wait for others to be planned. It lasts until left has no time left, or the CLI has no slot to send another.
func (g *Gathering) Linger(ctx context.Context, left func() time.Duration) error {
	return g.linger(ctx, &g.slots.planning, left)
}

func (g *Gathering) linger(ctx context.Context, in *queue, left func() time.Duration) error {
	var own *batch
	g.locked(func() { own = g.slots.join(in) })
	defer g.locked(func() { own.size-- })
	for pause := left(); pause > 0; pause = left() {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-own.complete:
			return nil
		case <-time.After(pause):
		}
	}
	g.locked(func() {
		g.slots.borneOut = g.slots.borneOut || own.size == g.slots.declared && time.Since(g.last) >= Quiet
	})
	return nil
}

func (s *slots) join(in *queue) *batch {
	if in.open == nil {
		in.open = &batch{complete: make(chan struct{})}
	}
	own := in.open
	if own.size++; s.borneOut && own.size == s.declared && s.most == s.declared {
		close(own.complete)
		in.open = nil
	}
	return own
}
