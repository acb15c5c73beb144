package gather_test

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/gather"
)

// wave has some changes arrive a millisecond apart, and returns how long the last of them had to wait.
func wave(t *testing.T, g *gather.Gathering, size int) time.Duration {
	var all sync.WaitGroup
	var lastArrived time.Time
	ended := make([]time.Time, size)
	for i := range size {
		time.Sleep(time.Millisecond)
		lastArrived = time.Now()
		all.Go(func() {
			defer g.TakeSlot()()
			if err := g.Await(t.Context()); err != nil {
				t.Error(err)
			}
			ended[i] = time.Now()
		})
	}
	all.Wait()
	if slices.ContainsFunc(ended, func(at time.Time) bool { return !at.Equal(ended[0]) }) {
		t.Errorf("a wave of %d did not go on together: %v", size, ended)
	}
	return ended[0].Sub(lastArrived)
}

func TestNobodyWaitsForCompanyThatCannotCome(t *testing.T) {
	const quiet = gather.Quiet
	for name, row := range map[string]struct {
		declared int
		waves    []int
		want     []time.Duration
	}{
		"full batches after the first":    {3, []int{3, 3, 3}, []time.Duration{quiet, 0, 0}},
		"a batch with a slot to spare":    {3, []int{3, 2, 3}, []time.Duration{quiet, quiet, 0}},
		"small batches bear nothing out":  {3, []int{2, 2, 3, 3}, []time.Duration{quiet, quiet, quiet, 0}},
		"more slots than were declared":   {3, []int{5, 3, 3, 5}, []time.Duration{quiet, quiet, quiet, quiet}},
		"one at a time":                   {1, []int{1, 1}, []time.Duration{quiet, 0}},
		"until the provider has settings": {0, []int{1, 1}, []time.Duration{quiet, quiet}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var g gather.Gathering
				g.DeclareSlots(row.declared)
				var waits []time.Duration
				for _, size := range row.waves {
					waits = append(waits, wave(t, &g, size))
				}
				if !slices.Equal(waits, row.want) {
					t.Errorf("waited %v, want %v", waits, row.want)
				}
			})
		})
	}
}

func TestOneCallTooManyDisprovesTheDeclaredSlots(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var g gather.Gathering
		g.DeclareSlots(3)
		wave(t, &g, 3)
		free := g.TakeSlot() // A change that is still reading.
		beside := wave(t, &g, 3)
		free()
		if after := wave(t, &g, 3); beside != gather.Quiet || after != gather.Quiet {
			t.Errorf("waited %s beside it and %s after it, want %s", beside, after, gather.Quiet)
		}
	})
}

// lingerInPlans has some resources wait in their plans, as they do in the CLI's second plan during an apply.
func lingerInPlans(t *testing.T, g *gather.Gathering, count int, wait time.Duration) (all *sync.WaitGroup) {
	all, until := &sync.WaitGroup{}, time.Now().Add(wait)
	for range count {
		all.Go(func() {
			defer g.TakeSlot()()
			defer g.Expect()()
			if err := g.Linger(t.Context(), func() time.Duration { return time.Until(until) }); err != nil {
				t.Error(err)
			}
		})
	}
	return all
}

func TestAFullBatchThatIsCutShortBearsNothingOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var g gather.Gathering
		g.DeclareSlots(3)
		lingerInPlans(t, &g, 3, gather.Quiet/10).Wait()
		if waited := wave(t, &g, 3); waited != gather.Quiet {
			t.Errorf("waited %s, want %s", waited, gather.Quiet)
		}
	})
}

func TestAChangeWaitsForThoseThatHoldTheOtherSlotsInTheirPlans(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var g gather.Gathering
		g.DeclareSlots(3)
		wave(t, &g, 3)
		defer lingerInPlans(t, &g, 2, gather.Quiet/10).Wait()
		if waited := wave(t, &g, 1); waited < gather.Quiet {
			t.Errorf("waited %s, want at least %s", waited, gather.Quiet)
		}
	})
}
