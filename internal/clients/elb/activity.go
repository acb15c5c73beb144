package elb

import (
	"context"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// lull is longer than the planner takes between two writes of a burst. Every batch of an apply waits this long.
const lull = 15 * time.Millisecond

// activity tracks this process's writes, so that one listing can confirm a whole burst of them.
type activity struct {
	running atomic.Int32
	ended   atomic.Int64
}

func (a *activity) begin() (end func()) {
	a.running.Add(1)
	return func() {
		a.ended.Store(time.Now().UnixNano())
		a.running.Add(-1)
	}
}

// idle is how long no write has been under way.
func (a *activity) idle() time.Duration {
	if a.running.Load() > 0 {
		return 0
	}
	return time.Since(time.Unix(0, a.ended.Load()))
}

// awaitLull waits for a pause in the writes, but not long.
func (a *activity) awaitLull(ctx context.Context) {
	_ = wait.PollUntilContextTimeout(ctx, lull/4, 2*time.Second, true, func(context.Context) (bool, error) {
		return a.idle() > lull, nil
	})
}
