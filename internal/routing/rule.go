package routing

import (
	"fmt"
	"slices"
)

// The priorities that an ALB has, and the first that an automatic route may take.
const (
	FirstAutomatic = 50
	LastPriority   = 50000
)

// Rule is a listener's rule, live or planned.
type Rule struct {
	ID string
	// Priority is 0 for an automatic route that is not placed yet.
	Priority int
	Match    Match
	// Ingress is the "namespace/name" of the one that carries the rule, or "". Priority then stands for its order.
	Ingress string
	// Route is the name of our route, or "" for a rule of others.
	Route string
	// Automatic marks our routes that are not pinned. No other rule is ever moved.
	Automatic bool
	// Forwards is set for a rule that does nothing but forward, and ReachesBackend for one that ends in a forward.
	Forwards, ReachesBackend bool
	// Guarded is set for a rule that begins with a login or a token check which no anonymous request passes.
	Guarded bool
	// Public is set for a route that may take requests from one that is Guarded.
	Public bool
	// Excepting is set for a wanted rule whose route has exceptions. They may keep all of a guard's requests from it.
	Excepting bool
	// Action completes "answers the request with", such as "a fixed 403".
	Action string
	// Settled marks a live rule that keeps its conditions and its pin.
	Settled bool
	// Leaving is the priority that a Settled rule still has while it is on its way to another, or 0.
	Leaving int
	// Stood is its place for its present requests at this run's first write, where that differs, and otherwise 0.
	// One that did not ask for them then stood last.
	Stood int
	// Planned marks a rule as the present run wants it, as opposed to a live one that the run may be about to change.
	Planned bool
	// Owner is the team that the route belongs to, or "".
	Owner string
	// Delegations are what other owners may take from it, and Override says that it is meant to cover other routes.
	Delegations []Delegation
	Override    bool
	Role        Role
	// Excepts is, for an Exception, the conditions of the rules that it keeps requests from. It is nil if those are gone.
	Excepts []Match
}

func (r Rule) String() string {
	switch {
	case r.Route == "" && r.Ingress != "":
		return NameRule(r.Ingress, r.Priority)
	case r.Route == "":
		return NameRule(r.Ingress, r.Priority) + " (not managed by this provider)"
	case r.Priority == 0:
		return r.Title()
	case r.Ingress != "":
		return fmt.Sprintf("%s (order %d)", r.Title(), OrderOf(r.Priority))
	case r.Automatic:
		return fmt.Sprintf("%s (priority %d)", r.Title(), r.Priority)
	default:
		return fmt.Sprintf("%s (pinned at %d)", r.Title(), r.Priority)
	}
}

// Title names the route that has the rule, with its owner.
func (r Rule) Title() string { return Title(r.Route, r.Owner) }

// Title names a route in messages, with its owner if it has one.
func Title(route, owner string) string {
	if owner != "" {
		return fmt.Sprintf("route %q of owner %q", route, owner)
	}
	return fmt.Sprintf("route %q", route)
}

// Heading is Title for the start of a sentence.
func (r Rule) Heading() string { return "R" + r.Title()[1:] }

// Table is a listener's rules, without its default.
type Table []Rule

// Answer returns the index in a sorted table of the rule that answers a request, or -1 for the listener's default.
func (t Table) Answer(request Request) (index int, certain bool) {
	index, certain = t.answerAsWritten(request)
	for _, request.Path = range OtherReadings(request.Path) {
		other, sure := t.answerAsWritten(request)
		certain = certain && sure && other == index
	}
	return index, certain
}

func (t Table) answerAsWritten(request Request) (index int, certain bool) {
	certain = true
	for i := range t {
		matches, sure := t[i].Match.Judge(request)
		if certain = certain && sure; matches {
			return i, certain
		}
	}
	return -1, certain
}

// Hiding returns the rules that between them leave no request for a match behind them, or nil.
func (t Table) Hiding(match Match) (hiding Table) {
	for _, part := range match.parts() {
		i := slices.IndexFunc(t, func(rule Rule) bool { return rule.Match.Covers(part) == Yes })
		if i < 0 {
			return nil
		}
		if !slices.ContainsFunc(hiding, func(rule Rule) bool { return rule.ID == t[i].ID }) {
			hiding = append(hiding, t[i])
		}
	}
	return hiding
}

// Nests reports whether one match may hold all of the other's requests, for at least one of its hosts and paths.
func (m Match) Nests(other Match) bool {
	holds := func(outer, inner Match) bool {
		return slices.ContainsFunc(inner.parts(), func(part Match) bool { return outer.Covers(part) != No })
	}
	return overlaps(&m, &other) && (holds(m, other) || holds(other, m))
}

// parts splits a match into one for each of its hosts and paths.
func (m Match) parts() []Match { return m.dealt(eachAlone(m.Paths)) }

func eachAlone(condition []Pattern) [][]Pattern {
	if len(condition) < 2 {
		return [][]Pattern{condition}
	}
	return slices.Collect(slices.Chunk(condition, 1))
}
