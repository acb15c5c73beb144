package order

import (
	"slices"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
)

// A route that goes back to what it was before this apply's writes is judged by the listener of that time. Otherwise
// its own short-lived rules would stand in its way.

// takesBack reports whether a guard or an exception may go because its route is going back. It may not if another
// workspace may have counted on it meanwhile, by writing the open rule beneath it or by changing a guard there.
func (l *Layout) takesBack(e, open *entry) bool {
	if e.route == nil || !e.route.Progress.back {
		return false
	}
	since := e.route.Progress.since
	if since == nil || open.route == nil && l.isNewTo(since, open.live) {
		return false
	}
	return !slices.ContainsFunc(since.Rules, func(was *awslb.Rule) bool {
		now := l.Listing.Rule(was.ARN)
		changed := now == nil || !now.Match.Equal(was.Match) || now.Action.Protected() != was.Action.Protected() || blocks(now.Action) != blocks(was.Action)
		guarded := was.Action.Protected() || blocks(was.Action)
		return changed && guarded && was.Match.MayOverlap(e.live.Match) && !slices.ContainsFunc(l.routes, func(route *Route) bool { return route.had(was) })
	})
}

// regains reports whether a route that is going back takes from another's rule only what it had itself. It does unless
// that rule stood ahead of it.
func (l *Layout) regains(final, holder *entry) bool {
	route, since := final.route, final.route.Progress.since
	if !route.Progress.back || since == nil {
		return false
	}
	theirs := since.Rule(holder.live.ARN)
	return theirs == nil || !theirs.Match.Equal(holder.live.Match) || slices.ContainsFunc(since.Rules, func(own *awslb.Rule) bool {
		return route.had(own) && own.Match.Equal(final.spec().Match) && slices.Index(since.Rules, own) < slices.Index(since.Rules, theirs)
	})
}

// had reports whether a rule of an earlier listing was the route's.
func (r *Route) had(rule *awslb.Rule) bool {
	return r.Prior.HasRule(rule) || slices.ContainsFunc(r.Rules, func(own *awslb.Rule) bool { return own.ARN == rule.ARN })
}
