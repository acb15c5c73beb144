package order

import (
	"fmt"
	"slices"

	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// Whoever serves a request keeps it, unless that route delegates it or the taker says override. Like the guards, this is
// one test on the layout, so hosts, paths, conditions and pins need no case of their own.

// teamMatches are the numbers of the further matches that the classes have to tell apart for that test.
type teamMatches struct {
	// delegated has, by a rule's ARN, what it delegates to the changing routes' owner.
	delegated map[string][]int
	// had has what a route matched before its first write.
	had map[*Route][]int
}

func (l *Layout) numberTeams(numbers *numbering) teamMatches {
	found := teamMatches{delegated: map[string][]int{}, had: map[*Route][]int{}}
	for _, rule := range l.table {
		for _, d := range rule.Delegations {
			asks := func(w *wantedRule) bool { return d.Names(w.rule.Owner) && w.spec.Match.MayOverlap(rule.Match) }
			if !rule.Planned && slices.ContainsFunc(l.wantedRules, asks) {
				found.delegated[rule.ID] = append(found.delegated[rule.ID], numbers.match(d.Match()))
			}
		}
	}
	if !l.hasNewcomers() {
		return found
	}
	for _, route := range l.routes {
		for i := 0; route.Progress.since != nil && i < len(route.Progress.since.Rules); i++ {
			rule := route.Progress.since.Rules[i]
			if route.had(rule) {
				found.had[route] = append(found.had[route], numbers.match(rule.Match))
			}
		}
	}
	return found
}

func (l *Layout) meetsAny(class int, matches []int) bool {
	return slices.ContainsFunc(matches, func(match int) bool { return l.classes[class].Meets[match] })
}

// mendRenumbered is for the rules that have made way for a route while lagging reads hid another workspace's new rule,
// and so may have passed it. Only this run can tell: to any later one, whoever stands ahead keeps the requests.
func (d *draft) mendRenumbered() bool {
	for _, route := range d.routes {
		since := route.Progress.since
		if route.Progress.displaced == nil || route.Failed || d.refusals[route] != nil {
			continue
		}
		var renumbered []int
		for i := range d.table {
			rule := &d.table[i]
			if before := since.Rule(rule.ID); before != nil && rule.Automatic && rule.Settled && slices.Contains(route.Progress.displaced, rule.ID) {
				rule.Stood, renumbered = before.Priority, append(renumbered, i)
				if !before.Match.Equal(rule.Match) { // Its owner has changed it meanwhile, so for these requests it came last.
					rule.Stood = routing.LastPriority
				}
			}
		}
		if renumbered != nil && !d.readAll() {
			return false
		}
		for _, i := range renumbered {
			rule := &d.table[i]
			before := rule.Priority
			if err := d.place(i, route); err == nil && rule.Priority != before {
				d.makesWayFor[rule.ID] = append(d.makesWayFor[rule.ID], route)
			}
		}
		for i, w := range d.wantedRules { // They are the last in the table.
			w.rule.Priority = d.table[len(d.table)-len(d.wantedRules)+i].Priority
		}
	}
	return true
}

// formerPin is the number that another workspace has moved its pinned rule from since this run's first write, or 0.
func (d *draft) formerPin(rule routing.Rule) int {
	if rule.Route == "" || rule.Automatic || d.Placed[rule.ID] != nil {
		return 0
	}
	for _, route := range d.given {
		if since := route.Progress.since; since != nil {
			if before := since.Rule(rule.ID); before != nil && before.Priority != rule.Priority {
				return before.Priority
			}
		}
	}
	return 0
}

// checkTeams refuses a route that would take requests from another owner, now or once the overrides are gone.
func (d *draft) checkTeams() bool {
	for _, view := range []*Layout{d.Layout, d.without(d.isOverride)} {
		for class, final := range view.final {
			if final.route == nil || final.route.Want.Route.Override || view.isCallback(class, final) {
				continue
			}
			holder := view.holderBefore(class)
			if holder != nil && !view.mayTake(class, holder) && !view.regains(final, holder) {
				example := view.exampleOf(class, holder, final).Describe(d.Scope.Scheme)
				taker := d.ruleOf(final)
				taker.Match = final.route.Want.Route.Requests.Match() // The line that it shows has to do for all of the route's rules.
				return d.refuse(final.route, d.Scope.Taking(taker, d.withSiblings(d.ruleOf(holder)), example), AsItIs)
			}
		}
	}
	return true
}

// withSiblings widens a rule to the hosts and paths of all its route's rules.
func (l *Layout) withSiblings(rule routing.Rule) routing.Rule {
	widened := func(own, further []routing.Pattern) []routing.Pattern {
		if len(own) == 0 || len(further) == 0 {
			return nil
		}
		return slices.Concat(own, slices.DeleteFunc(slices.Clone(further), func(p routing.Pattern) bool { return slices.Contains(own, p) }))
	}
	for _, sibling := range mainsOf(rule.Route, l.table) {
		rule.Match.Hosts, rule.Match.Paths = widened(rule.Match.Hosts, sibling.Hosts), widened(rule.Match.Paths, sibling.Paths)
	}
	return rule
}

// holderBefore is the rule of a route that does not change, and has a class before the changes; or nil. It may be one
// that lagging reads hid while the final route was written ahead of it.
func (l *Layout) holderBefore(class int) *entry {
	old, final := l.old[class], l.final[class]
	if since := final.route.Progress.since; since != nil && old.route == final.route && !l.meetsAny(class, l.teams.had[final.route]) {
		// Other routes of this apply may have been written just as blindly.
		isAsNew := func(e *entry) bool {
			if e.route != nil && e.route.Progress.since != nil {
				return !l.meetsAny(class, l.teams.had[e.route])
			}
			// So may a newcomer that consents. If it goes back, the next in line has the requests.
			if l.isNewTo(since, e.live) && l.mayTake(class, e) {
				return true
			}
			before := since.Rule(e.live.ARN)
			return l.Placed[e.live.ARN] != nil && (before == nil || !meets(before.Match, l.exampleOf(class, e, final)))
		}
		old = l.nextInLine(l.present, class, old, isAsNew)
		if !l.cameUnseen(final, old) {
			return nil
		}
	}
	if old.route != nil || old == &l.fallback {
		return nil
	}
	return old
}

func (l *Layout) mayTake(class int, holder *entry) bool {
	owner, taker := l.marks(holder.live)[model.OwnerTag], l.ruleOf(l.final[class])
	if owner == "" || owner == taker.Owner || l.meetsAny(class, l.teams.delegated[holder.live.ARN]) {
		return true
	}
	// A rule with a regular expression, or with further conditions, is in more classes than it has requests in.
	theirs := l.ruleOf(holder)
	return theirs.DelegationsFor(&taker) == nil
}

func (l *Layout) isOverride(e *entry) bool {
	if e.live == nil {
		return e.route.Want.Route.Override
	}
	return model.Overrides.In(l.marks(e.live))
}

// endsOverride reports whether a route stops saying override. That changes no rule, but it may no longer cover others.
func (l *Layout) endsOverride() bool {
	return slices.ContainsFunc(l.wantedRules, func(w *wantedRule) bool {
		return w.reused != nil && !w.rule.Override && model.Overrides.In(l.marks(w.reused))
	})
}

// withPagesLifted is the layout without the overrides that answer by themselves. Taking one down must open nothing, so
// what lies beneath it is judged as if it were gone.
func (l *Layout) withPagesLifted() *Layout {
	return l.without(func(e *entry) bool {
		if !l.isOverride(e) {
			return false
		}
		t := l.treatmentOf(e)
		return t.role == routing.Main && !t.reaches
	})
}

// without is the layout as if some rules were there neither now nor in the end.
func (l *Layout) without(lifts func(*entry) bool) *Layout {
	isLifted := func(e entry) bool { return e.match >= 0 && lifts(&e) }
	if l.classes == nil || !slices.ContainsFunc(l.present, isLifted) && !slices.ContainsFunc(l.end, isLifted) {
		return l
	}
	lifted := *l
	lifted.answers = new(*l.answers)
	lifted.present, lifted.end = slices.DeleteFunc(slices.Clone(l.present), isLifted), slices.DeleteFunc(slices.Clone(l.end), isLifted)
	lifted.old, lifted.final = lifted.winners(lifted.present), lifted.winners(lifted.end)
	return &lifted
}

// CannotReturn is for a route that -replace deletes and makes anew. Another owner's route that gets its requests meanwhile
// would keep them, and the create be refused. It is nil if there is no such route.
func (l *Layout) CannotReturn(route *Route, owner string) *model.Finding {
	for class, old := range l.old {
		final := l.final[class]
		if old.route != route || final.route != nil || final == &l.fallback || route.Prior.Route.Override || l.isCallback(class, old) {
			continue
		}
		taker, holder := l.ruleOf(old), l.ruleOf(final)
		taker.Owner = owner
		if holder.Owner != "" && holder.Owner != owner && holder.DelegationsFor(&taker) != nil {
			refusal := l.Scope.Taking(taker, holder, l.example(class).Describe(l.Scope.Scheme))
			refusal.Summary = fmt.Sprintf("Replacing %s would leave its requests with %s", taker.Title(), holder.Title())
			refusal.Detail = "Drop -replace or replace_triggered_by: every change is made in place. Once this route was deleted, " +
				"making it anew would be refused:\n\n" + refusal.Detail
			return refusal
		}
	}
	return nil
}

// keptFrom words why a rule stays behind another owner's that it would otherwise lead. One that is wholly hidden is told that instead.
func (l *Layout) keptFrom(subject routing.Rule, relation routing.Relation) []*model.Finding {
	holder := relation.Other
	if !holder.StandsAhead(subject) || holder.Match.Covers(subject.Match) == routing.Yes {
		return nil
	}
	return []*model.Finding{{Attribute: "path", Summary: fmt.Sprintf("%s leaves some of its requests to %s", subject.Heading(), holder.Title()),
		Detail: l.Scope.Taking(subject, holder, relation.Example.Describe(l.Scope.Scheme)).Detail}}
}

// idleDelegations tells where a route's delegate does less than its author may think.
func (l *Layout) idleDelegations(route *Route) []*model.Finding {
	switch {
	case route == nil:
		return nil
	case route.Want.Team == "" && route.Want.Route.Delegations != nil:
		return []*model.Finding{{Attribute: "delegate", Summary: fmt.Sprintf("Route %q has no owner, so any route may take its requests", route.Name),
			Detail: "Set the provider's owner to keep those that it does not delegate."}}
	case route.Prior == nil || route.Prior.Route.Delegations == nil:
		return nil
	}
	return l.stillHeld(route)
}

// stillHeld names the other owners' routes that go on serving what a route no longer delegates to them.
func (l *Layout) stillHeld(route *Route) (findings []*model.Finding) {
	named := map[string]bool{}
	for _, w := range l.wantedRules {
		if w.route != route {
			continue
		}
		before := w.rule
		before.Delegations = route.Prior.Route.Delegations
		for _, relation := range l.table.Relations(w.rule) {
			other := &relation.Other
			withdrawn := other.Route != "" && !other.Override && len(w.rule.DelegationsFor(other)) > len(before.DelegationsFor(other))
			if withdrawn && other.Owner != w.rule.Owner && other.StandsAhead(w.rule) && !named[other.Route] {
				named[other.Route] = true
				findings = append(findings, &model.Finding{Attribute: "delegate", Summary: "Withdrawing a delegation takes nothing from " + other.Title(),
					Detail: fmt.Sprintf("On %s it goes on serving %s. Ask its owner to remove it.", l.Scope.Name, relation.Example.Describe(l.Scope.Scheme))})
			}
		}
	}
	return findings
}
