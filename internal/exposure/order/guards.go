package order

import (
	"cmp"
	"iter"
	"slices"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// This file keeps the promise that a request which had to pass a guard to reach a backend never reaches that backend
// without it, unless a route says public. A write only ever gives a request its final answer, so it is enough to test
// the layout. Each test concerns only what the layout newly brings about.

// checkGuards refuses the route that is to blame for the first opening, if there is one.
func (d *draft) checkGuards() bool {
	lifted := d.withPagesLifted()
	for _, test := range []func() (*Route, *model.Finding){lifted.newBypass, lifted.lostGuard, lifted.openEcho, lifted.unclearConditions} {
		route, refusal := test()
		d.unread = lifted.unread
		if d.unread.Tags != nil || d.unread.Backends != nil {
			return false
		}
		if route != nil {
			return d.refuse(route, refusal, AsItIs)
		}
	}
	return true
}

// lostGuard finds a request that meets a guard now, and would reach the same backend without it.
func (l *Layout) lostGuard() (*Route, *model.Finding) {
	for class, old := range l.old {
		final, before := l.final[class], l.treatmentOf(old)
		guard := before.demands()
		// The exception of a login names its callback too, which never led to the backend.
		dropsException := before.role == routing.Exception && old.route != nil && !l.keepsMatching(old.route, class, routing.Exception)
		if dropsException && (l.classes[class].Path != routing.CallbackPath || !old.spec().Match.NamesCallback()) {
			guard = model.Conditions
		}
		guarded := guard != model.Open && (before.reaches || before.role != routing.Main)
		if !guarded || !l.treatmentOf(final).lacks(guard) || l.isCallback(class, old) {
			continue
		}
		blamed := cmp.Or(final.route, old.route, cmp.Or(final.makesWayFor...), cmp.Or(old.makesWayFor...))
		if old.route != nil && !l.keepsMatching(old.route, class, before.role) || final.route == nil && old.route != nil {
			blamed = old.route
		}
		// A killed run may have rewritten the rule already, and not yet its marks.
		unchanged := old.route == final.route && old.match == final.match && old.action == final.action
		mayGo := old.route != nil && old.route.Public || unchanged || l.takesBack(old, final)
		if blamed != nil && !mayGo && canPass(old, final, l.end) && (l.sameBackend(old, final) || l.rollsOutFrom(final, old)) {
			return blamed, l.lostGuardRefusal(blamed, class, old, final)
		}
	}
	return nil, nil
}

// canPass rules out a class that no real request is in: one where a request of old would get to final, past a rule of a
// table that takes all of those.
func canPass(old, final *entry, table []entry) bool {
	match := old.spec().Match
	return match.Overlap(final.spec().Match).Verdict != routing.No && !slices.ContainsFunc(table, func(e entry) bool {
		return e.match >= 0 && e.priority < final.priority && e.spec().Match.Covers(match) == routing.Yes
	})
}

// isCallback reports whether a class is just the end of a rule's login, which reaches no backend.
func (l *Layout) isCallback(class int, e *entry) bool {
	spec := e.spec()
	return l.classes[class].Path == routing.CallbackPath && spec.Action.Login != nil && spec.Match.NamesCallback()
}

// bypass is a class that an open rule takes, though a guard behind it matches too.
type bypass struct {
	class       int
	open, guard *entry
}

// bypasses yields those of a table, given the entry that answers each class there.
func (l *Layout) bypasses(table []entry, winners []*entry) iter.Seq[bypass] {
	return func(yield func(bypass) bool) {
		for i := 0; i <= len(table); i++ {
			guard, classes := &l.fallback, []int(nil)
			switch {
			case i < len(table) && table[i].match >= 0:
				guard, classes = &table[i], l.within[table[i].match]
			case i == len(table) && guard.live.Action.Protected():
				for class := range l.classes {
					classes = append(classes, class)
				}
			default:
				continue
			}
			demanded := l.demandedBehind(guard)
			for n := 0; n < len(classes) && demanded != model.Open; n++ {
				open := winners[classes[n]]
				passes := l.treatmentOf(open).lacks(demanded) && l.holderOf(open) != l.holderOf(guard) && !l.isCallback(classes[n], guard)
				if passes && open.spec().Match.Overlap(guard.spec().Match).Verdict != routing.No && !yield(bypass{classes[n], open, guard}) {
					return
				}
			}
		}
	}
}

// demandedBehind is the guard that a rule asks of the routes ahead of it. A route's fixed 401 or 403 asks for one too,
// unless it is there to turn away all that no other route takes.
func (l *Layout) demandedBehind(e *entry) model.Guard {
	t, spec := l.treatmentOf(e), e.spec()
	catchAll := spec.Match.TakesEveryPath() && !spec.Match.HasExactHost()
	if t.ours && t.role == routing.Main && !t.reaches && blocks(spec.Action) && !catchAll {
		return max(t.guard, model.Conditions)
	}
	return t.demands()
}

func blocks(action awslb.Action) bool {
	return action.Fixed != nil && (action.Fixed.Status == 401 || action.Fixed.Status == 403)
}

// newBypass finds an open route that would stand ahead of a guard, whichever of the two is new, or because a third
// no longer takes their requests.
func (l *Layout) newBypass() (*Route, *model.Finding) {
	type arrangement struct {
		class       int
		open, guard holder
	}
	live := map[arrangement]bool{}
	for b := range l.bypasses(l.present, l.old) {
		live[arrangement{b.class, l.holderOf(b.open), l.holderOf(b.guard)}] = true
	}
	for b := range l.bypasses(l.end, l.final) {
		accepted := live[arrangement{b.class, l.holderOf(b.open), l.holderOf(b.guard)}] && !l.cameUnseen(b.open, b.guard)
		blamed := cmp.Or(b.open.route, b.guard.route, l.old[b.class].route)
		if blamed != nil && !accepted && l.treatmentOf(b.open).ours {
			return blamed, l.bypassRefusal(blamed, b)
		}
	}
	return nil, nil
}

// cameUnseen reports whether one of two rules was written while lagging reads hid the other. That the two are live
// together is then no reason to accept them.
func (l *Layout) cameUnseen(a, b *entry) bool {
	if a.route == nil {
		a, b = b, a
	}
	return a.route != nil && b.route == nil && l.isNewTo(a.route.Progress.since, b.live)
}

// isNewTo reports whether another workspace has written a rule since a listing, which may be nil.
func (l *Layout) isNewTo(since *awslb.Listing, rule *awslb.Rule) bool {
	if since == nil || rule == l.Listing.Default || l.Placed[rule.ARN] != nil {
		return false
	}
	known := since.Rule(rule.ARN)
	return known == nil || !known.Match.Equal(rule.Match) || known.Action.Protected() != rule.Action.Protected()
}

// hasNewcomers reports whether such a rule may overlap one that a route has written meanwhile.
func (l *Layout) hasNewcomers() bool {
	return slices.ContainsFunc(l.wantedRules, func(w *wantedRule) bool {
		since := w.route.Progress.since
		return since != nil && slices.ContainsFunc(l.table, func(rule routing.Rule) bool {
			return !rule.Planned && rule.Match.MayOverlap(w.spec.Match) && l.isNewTo(since, l.Listing.Rule(rule.ID))
		})
	})
}

// unclearConditions finds a route whose sources or headers look like a guard, and keep nobody from its backend.
func (l *Layout) unclearConditions() (*Route, *model.Finding) {
	live := map[[2]holder]bool{}
	for b := range l.fallThroughs(l.present, l.old) {
		if pair := [2]holder{l.holderOf(b.guard), l.holderOf(b.open)}; !live[pair] && cmp.Or(b.guard.route, b.open.route) != nil {
			live[pair] = l.sameBackend(b.guard, b.open)
		}
	}
	for b := range l.fallThroughs(l.end, l.final) {
		accepted := live[[2]holder{l.holderOf(b.guard), l.holderOf(b.open)}] && !l.cameUnseen(b.open, b.guard)
		if blamed := cmp.Or(b.guard.route, b.open.route); blamed != nil && !accepted && l.sameBackend(b.guard, b.open) {
			return blamed, l.unclearRefusal(b)
		}
	}
	return nil, nil
}

// fallThroughs yields each route that checks its clients and does not say what for, with the open rule that gets those who fail.
func (l *Layout) fallThroughs(table []entry, winners []*entry) iter.Seq[bypass] {
	return func(yield func(bypass) bool) {
		for class, first := range winners {
			match := first.spec().Match
			if !match.ChecksClient() {
				continue
			}
			if t := l.treatmentOf(first); !t.ours || !t.reaches || t.decided || t.public {
				continue
			}
			checks := routing.Match{Headers: match.Headers, Sources: match.Sources}
			next := l.nextInLine(table, class, first, func(e *entry) bool { return checks.Covers(e.spec().Match) == routing.Yes })
			if l.treatmentOf(next).lacks(model.Conditions) && !yield(bypass{class, next, first}) {
				return
			}
		}
	}
}

// nextInLine is the entry that would answer a class without the route of the first, and without those that are skipped.
func (l *Layout) nextInLine(table []entry, class int, first *entry, skip func(*entry) bool) *entry {
	next := &l.fallback
	for i := range table {
		e := &table[i]
		if e.match >= 0 && e.priority < next.priority && l.classes[class].Meets[e.match] && l.holderOf(e) != l.holderOf(first) && !skip(e) {
			next = e
		}
	}
	return next
}
