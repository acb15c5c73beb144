package clients

import (
	"context"
	"math"
	"sync"
	"time"
)

// A refusal cuts the rate to a quarter, and it then doubles every six seconds. So whatever an account's limit is, a
// process that keeps it busy is refused about once in twelve seconds. Little time is lost, since AWS saves up the calls
// that are not made in the slow part of each round. The SDK's adaptive mode is refused more often.
const (
	slowdown     = 4
	doublingTime = 6 * time.Second
	// These are calls a second. A rate that has grown past fastestRate holds nothing back. slowestRate keeps a share of
	// the allowance beside a caller that never slows down, which would otherwise push us towards nothing.
	firstRate, slowestRate, fastestRate = 4, 1, 100
)

// pace spaces out the calls that share one of AWS's allowances, once AWS has refused one of them.
type pace struct {
	// turn is held by the call at the head of the queue.
	turn chan struct{}

	mu sync.Mutex
	// rate is what the rate was cut to at the time slowed, or 0 if it never was.
	rate           float64
	slowed, latest time.Time
}

func newPace() *pace { return &pace{turn: make(chan struct{}, 1)} }

// wait returns when a call may be sent. Callers go in their order of arrival.
func (p *pace) wait(ctx context.Context) error {
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for left := p.admit(); left > 0; left = p.admit() {
		select {
		case <-time.After(left):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// admit lets a call go, or tells how long it has to wait yet.
func (p *pace) admit() (left time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if rate, holds := p.currentRate(); holds {
		left = time.Duration(float64(time.Second)/rate) - time.Since(p.latest)
	}
	if left <= 0 {
		p.latest = time.Now()
	}
	return left
}

// refused slows down, unless the call was already on its way when that was last done.
func (p *pace) refused(sent time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !sent.After(p.slowed) {
		return
	}
	rate, holds := p.currentRate()
	p.rate, p.slowed = firstRate, time.Now()
	if holds {
		p.rate = max(rate/slowdown, slowestRate)
	}
}

func (p *pace) currentRate() (rate float64, holds bool) {
	if p.rate == 0 {
		return 0, false
	}
	rate = p.rate * math.Exp2(time.Since(p.slowed).Seconds()/doublingTime.Seconds())
	return rate, rate < fastestRate
}
