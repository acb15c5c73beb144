package routing

import (
	"cmp"
	"slices"
)

// Order is where one rule has to stand beside another.
type Order int

// The orders.
const (
	// Anywhere is for rules that do not overlap, or that we may not move.
	Anywhere Order = iota
	Ahead
	Behind
)

// Fault is a reason why no place would be right.
type Fault int

// The faults.
const (
	_ Fault = iota
	// Duplicate is two routes with the same conditions. Two automatic ones need them only for one host.
	Duplicate
	// Hidden is an automatic route that has to stay behind a rule that takes all of its requests.
	Hidden
	// Contradiction is two automatic routes that each have requests to win.
	Contradiction
	// Shielded is a Settled, Guarded rule ahead of an open route that should lead it and is not Public. Mending the
	// order would let requests past the login.
	Shielded
	// Kept is a Settled rule ahead of another owner's that should lead it. Whoever serves a request keeps it.
	Kept
)

// Relation is how a rule stands to another.
type Relation struct {
	Other Rule
	Overlap
	Order Order
	Fault Fault

	// ingress is the rule's own, which decides where the two share a priority.
	ingress string
}

// Relations lists the rules of a table that a rule overlaps, or may. The table does not hold the rule itself.
func (t Table) Relations(rule Rule) (relations []Relation) {
	for i := range t {
		if !mayOverlap(&rule.Match, &t[i].Match) {
			continue
		}
		if overlap := rule.Match.Overlap(t[i].Match); overlap.Verdict != No {
			order, fault := relate(&rule, &t[i])
			relations = append(relations, Relation{Other: t[i], Overlap: overlap, Order: order, Fault: fault, ingress: rule.Ingress})
		}
	}
	return relations
}

// bound is a rule that another has to keep on one side of, or on neither.
type bound struct {
	other *Rule
	// order is the one to place by: the defined one, or for a pair with a fault the present one.
	order Order
	fault Fault
}

// bounds is Relations for placing a rule, which needs no examples.
func (t Table) bounds(rule *Rule) (bounds []bound) {
	for i := range t {
		if other := &t[i]; other != rule && overlaps(&rule.Match, &other.Match) {
			order, fault := relate(rule, other)
			if fault != 0 {
				order = presentOrder(rule, other)
			}
			bounds = append(bounds, bound{other, order, fault})
		}
	}
	return bounds
}

func presentOrder(rule, other *Rule) Order {
	if rule.Priority != 0 && (other.Priority == 0 || standsAhead(rule, other)) {
		return Ahead
	}
	return Behind
}

// misplaces reports whether the table has a rule that another stands on the wrong side of.
func (t Table) misplaces(rule *Rule) bool {
	return slices.ContainsFunc(t.bounds(rule), func(b bound) bool { return b.fault == 0 && b.order.broken(rule, b.other) })
}

// Contradicts reports whether the table has a rule in Contradiction with another.
func (t Table) Contradicts(rule Rule) bool {
	return slices.ContainsFunc(t.bounds(&rule), func(b bound) bool { return b.fault == Contradiction })
}

// relate is the whole definition of the order, for two rules that overlap.
func relate(rule, other *Rule) (Order, Fault) {
	order, fault := relateFreely(rule, other)
	if order == Behind && keeps(rule, other) || order == Ahead && keeps(other, rule) {
		return Anywhere, Kept
	}
	return order, fault
}

// relateFreely leaves aside who serves the requests today.
func relateFreely(rule, other *Rule) (Order, Fault) {
	switch byTeams, decided := relateTeams(rule, other); {
	case rule.Route != "" && rule.Route == other.Route:
		return relateOwn(rule, other), 0
	case rule.Role == Exception || other.Role == Exception:
		return relateException(rule, other), 0
	case decided:
		return byTeams, 0
	case rule.Role == Denial && other.Role == Denial:
		return Anywhere, 0
	case rule.Route != "" && other.Route != "" && duplicates(rule.Match, other.Match):
		return Anywhere, Duplicate
	case rule.Automatic && other.Automatic && duplicates(rule.Match.OnSharedHost(other.Match)):
		return Anywhere, Duplicate // Only their names could decide between them.
	case rule.Automatic && other.Automatic:
		return relateAutomatic(rule, other)
	case rule.Automatic && other.Stood != 0:
		return Anywhere, 0 // Another workspace is changing that pin, and its tags may not say yet that it has given it up.
	case rule.Automatic && other.Match.Covers(rule.Match) != Yes:
		return Behind, 0
	case rule.Automatic && rule.Settled && other.Route == "" && standsAhead(other, rule):
		return Anywhere, Hidden // Its owner has taken the requests, and only a change to the route may take them back.
	case rule.Automatic && other.Forwards:
		return Ahead, 0
	case rule.Automatic:
		return Anywhere, Hidden
	case other.Automatic:
		order, fault := relateFreely(other, rule)
		return order.reversed(), fault
	default:
		return Anywhere, 0
	}
}

func relateAutomatic(rule, other *Rule) (Order, Fault) {
	switch wins, loses := precedes(rule, other); {
	case wins && loses:
		return Anywhere, Contradiction
	case loses && shields(rule, other), wins && shields(other, rule):
		return Anywhere, Shielded
	case wins:
		return Ahead, 0
	case loses:
		return Behind, 0
	default:
		return Anywhere, 0 // They share only the login callback.
	}
}

// duplicates leaves out the login callback, which every login on a host has to match. It also leaves out a /* beside
// no path at all: 0.1.0 lets those two routes stand together.
func duplicates(a, b Match) bool {
	return !isCallback(a.Paths) && (len(a.Paths) == 0) == (len(b.Paths) == 0) && a.Equal(b)
}

// OnSharedHost narrows two matches to the first host that both name. With none, it returns them as they are.
func (m Match) OnSharedHost(other Match) (Match, Match) {
	if at := slices.IndexFunc(m.Hosts, func(host Pattern) bool { return slices.Contains(other.Hosts, host) }); at >= 0 {
		m.Hosts, other.Hosts = m.Hosts[at:at+1], m.Hosts[at:at+1]
	}
	return m, other
}

// shields reports whether a rule puts its login before an open route now, and both keep their conditions.
func shields(login, open *Rule) bool {
	return login.Guarded && !open.Guarded && !open.Public && !open.Excepting && login.Settled && open.Settled && standsAhead(login.asLive(), open.asLive())
}

func (r *Rule) asLive() *Rule {
	return &Rule{Priority: cmp.Or(r.Leaving, r.Priority), Ingress: r.Ingress}
}

func standsAhead(rule, other *Rule) bool {
	return rule.Priority != 0 && compareStanding(rule, other) < 0
}

// Broken reports whether a rule at this priority stands on the wrong side of the other.
func (r Relation) Broken(priority int) bool {
	return r.Order.broken(&Rule{Priority: priority, Ingress: r.ingress}, &r.Other)
}

func (o Order) broken(rule, other *Rule) bool {
	side := compareStanding(rule, other)
	return (o == Ahead && side > 0) || (o == Behind && side < 0)
}

// MeetsOnlyAtCallback reports whether a match has no path but the login callback that overlaps another.
func (m Match) MeetsOnlyAtCallback(other Match) bool {
	for _, part := range m.Split() {
		if !isCallback(part.Paths) && overlaps(&part, &other) {
			return false
		}
	}
	return true
}
