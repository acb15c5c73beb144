package order

import (
	"fmt"
	"slices"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// WrongRules is the drift of a route that needs more than other numbers.
const WrongRules = "some of its rules are missing, left over, or not as they should be"

// Around is the listener with only the rules that may share a request with a route's. Those can show that the route
// stands right, though not where it would go otherwise. It is the whole listener where further rules may have a say: an
// exception is placed by the rule that it is for, and an Ingress's rules move together.
func (l Listener) Around(route *Route) Listener {
	near := *l.Listing
	near.Rules = nil
	for _, rule := range l.Listing.Rules {
		if !route.has(rule) && !slices.ContainsFunc(route.Rules, func(own *awslb.Rule) bool { return own.Match.MayOverlap(rule.Match) }) {
			continue
		}
		if _, read := l.Tags[rule.ARN]; !read || rule.Ingress != "" || l.roleOf(rule) == routing.Exception {
			return l
		}
		near.Rules = append(near.Rules, rule)
	}
	l.Listing = &near
	return l
}

// IsLive reports whether the listener already is as it is laid out.
func (l *Layout) IsLive() bool { return l.classes == nil }

// Misplaced is for a route that is laid out as it is. Any write that this takes is drift. warnings tell which requests
// that would move, and of a wrong order that no write would mend.
func (l *Layout) Misplaced(route *Route) (drift []string, warnings []*model.Finding) {
	if refusal := l.refusals[route]; refusal != nil {
		return nil, []*model.Finding{refusal}
	}
	for _, w := range l.wantedRules {
		if w.stuck != nil {
			warnings = append(warnings, w.stuck)
		}
		if w.rule.Settled {
			lines, kept := l.wrongSides(w)
			drift, warnings = append(drift, lines...), append(warnings, kept...)
		}
	}
	if l.IsLive() {
		return nil, warnings
	}
	for _, write := range l.Schedule(Set{route: true}).Writes {
		if write.Kind != Move {
			return append(drift, WrongRules), warnings
		}
	}
	var moves []string
	for _, shift := range l.Shifts() {
		moves = append(moves, fmt.Sprintf("%s goes to %s now, and will go to %s.", shift.Example.Describe(l.Scope.Scheme), shift.From.By(), shift.To.By()))
	}
	if drift != nil && moves != nil {
		warnings = append(warnings, &model.Finding{Attribute: "priority", Summary: fmt.Sprintf("Putting %s back in its place moves requests", route.Title()),
			Detail: "On " + l.Scope.Name + ":\n" + model.FirstLines(moves, 3)})
	}
	return drift, warnings
}

// wrongSides compares where a rule stands now with the rules that it overlaps.
func (l *Layout) wrongSides(w *wantedRule) (drift []string, kept []*model.Finding) {
	subject := w.rule
	subject.Priority = w.reused.Priority
	mended := subject.Automatic && w.stuck == nil
	for _, other := range l.table {
		if other.ID == subject.ID || !other.Match.MayOverlap(subject.Match) {
			continue
		}
		if live := l.Listing.Rule(other.ID); live != nil {
			other.Priority = live.Priority
		}
		for _, relation := range (routing.Table{other}).Relations(subject) {
			switch {
			case relation.Fault == routing.Shielded:
				kept = append(kept, l.shielded(subject, relation))
			case relation.Fault == routing.Kept:
				kept = append(kept, l.keptFrom(subject, relation)...)
			case mended && relation.Broken(subject.Priority) && relation.Order == routing.Ahead:
				drift = append(drift, fmt.Sprintf("the rule belongs ahead of %s", other))
			case mended && relation.Broken(subject.Priority):
				drift = append(drift, fmt.Sprintf("the rule belongs behind %s", other))
			}
		}
	}
	if mended && subject.Priority < routing.FirstAutomatic {
		drift = append(drift, fmt.Sprintf("the rule is at %d, and automatic priorities start at %d", subject.Priority, routing.FirstAutomatic))
	}
	return drift, kept
}

// shielded words why an open route stays behind a broader one with a guard.
func (l *Layout) shielded(subject routing.Rule, relation routing.Relation) *model.Finding {
	open, guard := subject, relation.Other
	if open.Priority < guard.Priority {
		open, guard = guard, open
	}
	return &model.Finding{Attribute: "priority", Summary: fmt.Sprintf("%s takes requests that belong to %s", guard.Heading(), open.Title()), Detail: fmt.Sprintf(
		"On %s, %s goes to %s, though %s is more specific. Those requests would lose their login, so the order stays. "+
			"Give %s a login too or, if it is meant for everyone, set public = true.",
		l.Scope.Name, relation.Example.Describe(l.Scope.Scheme), guard, open, open.Title())}
}
