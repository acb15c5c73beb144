package order

import (
	"slices"
	"strings"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// This file finds the further ways to a guarded path that an open route would make: by another host, or under a prefix that it strips.

// echo is the requests that a guard takes from an open route, on the hosts that this route gains, or under the prefix that it strips.
type echo struct {
	routing.Match
	match    int
	route    *Route
	guard    routing.Rule
	backends backends
	stripped bool
}

func (l *Layout) findEchoes() (echoes []echo) {
	for _, route := range l.routes {
		if !route.stays() || route.Public || route.Progress.back || route.Want.Route.Guard() != model.Open || len(route.Want.Backends) == 0 {
			continue
		}
		echoes = append(echoes, l.echoesUnderPrefix(route)...)
		hosts := route.Want.Route.Requests.Match().Hosts
		gained := slices.DeleteFunc(slices.Clone(hosts), func(host routing.Pattern) bool {
			return slices.ContainsFunc(route.Rules, func(rule *awslb.Rule) bool { return slices.Contains(rule.Match.Hosts, host) })
		})
		hasEveryHost := slices.ContainsFunc(route.Rules, func(rule *awslb.Rule) bool { return len(rule.Match.Hosts) == 0 })
		if len(gained) > 0 || len(hosts) == 0 && !hasEveryHost {
			echoes = append(echoes, l.echoesFrom(Presence{Listener: l.Listener, Rules: route.Rules}, route, gained)...)
			echoes = append(echoes, l.echoesOfWanted(route, gained)...)
		}
		for _, former := range route.Elsewhere {
			echoes = append(echoes, l.echoesFrom(former, route, hosts)...)
			echoes = append(echoes, echoesOfComing(former, route, hosts)...)
		}
	}
	return echoes
}

func (l *Layout) echoesFrom(former Presence, route *Route, hosts []routing.Pattern) (echoes []echo) {
	there := &former.Listener
	for _, rule := range there.Listing.Rules {
		leads := func(own *awslb.Rule) bool {
			return there.roleOf(own) == routing.Main && rule.Priority <= own.Priority && l.sharedBefore(route, own, rule.Match)
		}
		// A guard on a whole host says nothing of the app's other hosts.
		if rule.Match.TakesEveryPath() || slices.Contains(former.Rules, rule) || !slices.ContainsFunc(former.Rules, leads) {
			continue
		}
		l.unread.Tags = append(l.unread.Tags, there.Tags.Unread([]string{rule.ARN}, zeroTime)...)
		marks, match := there.marks(rule), onHosts(rule.Match, hosts)
		retires := slices.ContainsFunc(l.routes, func(other *Route) bool {
			return other.Public && other.has(rule) && (!other.stays() || other.Want.Route.Guard() == model.Open)
		})
		if model.GuardOf(rule.Action, marks) == model.Open || model.RoleOf(marks) == routing.Exception || len(match.Paths) == 0 || retires {
			continue
		}
		echoes = append(echoes, echo{Match: match, route: route, guard: model.TableRule(rule, marks), backends: there.backendsOfRules(there.guardedBy(rule), nil)})
	}
	return echoes
}

// guardedBy are the rules that lead to a guard's backends. A denial has none of its own.
func (l *Listener) guardedBy(guard *awslb.Rule) []*awslb.Rule {
	if marks := l.marks(guard); model.RoleOf(marks) == routing.Denial {
		return l.rulesNamed(marks[model.NameTag])
	}
	return []*awslb.Rule{guard}
}

// sharedBefore reports whether a route's rule shares requests with a guard, and the route did so before its change began.
// A rule that the change has made itself says nothing of where the route was.
func (l *Layout) sharedBefore(route *Route, own *awslb.Rule, guard routing.Match) bool {
	if !guard.MayOverlap(own.Match) {
		return false
	}
	mayBeNew := route.has(own) && l.isWanted(route, own)
	return !mayBeNew || route.Prior != nil && guard.MayOverlap(route.Prior.Route.Requests.Match())
}

// echoesOfComing is for the guards that the same apply makes on a listener that a route leaves. Whether one of them is
// live before the route's turn comes must not decide.
func echoesOfComing(former Presence, route *Route, hosts []routing.Pattern) (echoes []echo) {
	for _, want := range former.Coming {
		guard, pin := want.Route.Requests.Match(), want.Route.Priority
		if want.Route.Otherwise == model.Deny {
			guard = want.Route.Requests.WithoutConditions().Match()
		}
		guard = onHosts(guard, guard.Hosts)
		leads := func(own *awslb.Rule) bool {
			ahead := pin != 0 && pin <= own.Priority || pin == 0 && guard.Covers(own.Match) != routing.Yes
			return former.Listener.roleOf(own) == routing.Main && ahead && guard.MayOverlap(own.Match)
		}
		if want.Route.Guard() != model.Open && !guard.TakesEveryPath() && slices.ContainsFunc(former.Rules, leads) {
			rule := routing.Rule{Route: want.Name, Owner: want.Team, Match: guard, Priority: pin, Planned: true}
			echoes = append(echoes, echo{Match: onHosts(guard, hosts), route: route, guard: rule, backends: backendsIn(want)})
		}
	}
	return echoes
}

// echoesOfWanted is for the guards that the same apply makes. Once one is written, the next layout would find it live.
func (l *Layout) echoesOfWanted(route *Route, hosts []routing.Pattern) (echoes []echo) {
	for _, w := range l.wantedRules {
		if w.route.Want.Route.Guard() == model.Open || w.part.Role == routing.Exception || w.spec.Match.TakesEveryPath() {
			continue
		}
		leads := func(own *awslb.Rule) bool {
			// The route's own writes may take its rule behind a new guard, so there its present number does not count.
			ahead := !w.rule.Settled || w.rule.Priority <= own.Priority
			return l.roleOf(own) == routing.Main && ahead && l.sharedBefore(route, own, w.spec.Match)
		}
		if match := onHosts(w.spec.Match, hosts); len(match.Paths) > 0 && slices.ContainsFunc(route.Rules, leads) {
			echoes = append(echoes, echo{Match: match, route: route, guard: w.rule, backends: backendsIn(w.route.Want)})
		}
	}
	return echoes
}

// echoesUnderPrefix is for strip_prefix, by which /v1/admin reaches the backend as /admin. A guard that rewrites its own
// paths does not count: the backend knows them by other names.
func (l *Layout) echoesUnderPrefix(route *Route) (echoes []echo) {
	requests := route.Want.Route.Requests
	if requests.Rewrite().Regex == "" {
		return nil
	}
	hosts := requests.Match().Hosts
	mayEcho := func(guard awslb.RuleSpec) bool {
		return !guard.Match.TakesEveryPath() && guard.Action.Rewrite.Regex == "" && routing.Match{Hosts: hosts}.MayOverlap(routing.Match{Hosts: guard.Match.Hosts})
	}
	add := func(guard routing.Rule, behind backends) {
		match := onHosts(guard.Match, guard.Match.Hosts)
		paths := slices.DeleteFunc(match.Paths, func(path routing.Pattern) bool { return path.Regex })
		match.Paths = nil
		for _, prefix := range requests.AllPaths() {
			for _, path := range paths {
				match.Paths = append(match.Paths, routing.Pattern{Text: strings.TrimRight(prefix, "/") + path.Text})
			}
		}
		if match.Paths != nil {
			echoes = append(echoes, echo{Match: match, route: route, guard: guard, backends: behind, stripped: true})
		}
	}
	for _, w := range l.wantedRules {
		if want := w.route.Want; want.Route.Guard() != model.Open && w.part.Role != routing.Exception && mayEcho(w.spec) && w.route.Action.Rewrite.Regex == "" {
			add(w.rule, backendsIn(want))
		}
	}
	for _, rule := range l.Listing.Rules {
		changes := slices.ContainsFunc(l.routes, func(other *Route) bool { return other.has(rule) })
		if changes || !rule.Action.Protected() && !blocks(rule.Action) || !mayEcho(rule.RuleSpec) || !l.readAll() {
			continue
		}
		marks, rules := l.marks(rule), l.guardedBy(rule)
		rewrites := slices.ContainsFunc(rules, func(rule *awslb.Rule) bool { return rule.Action.Rewrite.Regex != "" })
		if model.GuardOf(rule.Action, marks) != model.Open && model.RoleOf(marks) != routing.Exception && !rewrites {
			add(model.TableRule(rule, marks), l.backendsOfRules(rules, nil))
		}
	}
	return echoes
}

// onHosts is a guard's conditions on other hosts, without its callback.
func onHosts(guard routing.Match, hosts []routing.Pattern) routing.Match {
	guard.Hosts = hosts
	guard.Paths = slices.DeleteFunc(slices.Clone(guard.Paths), func(p routing.Pattern) bool { return p.Text == routing.CallbackPath })
	return guard
}

// openEcho finds an open route that would newly serve one of its echoes from the guard's backend.
func (l *Layout) openEcho() (*Route, *model.Finding) {
	for _, e := range l.echoes {
		for _, class := range l.within[e.match] {
			old, final := l.old[class], l.final[class]
			had := old.route == e.route && l.treatmentOf(old).reaches
			if had && e.stripped { // Under a redirect no rule shows the rewrite.
				had = old.live.Action.Rewrite.Regex != "" || e.route.Prior != nil && e.route.Prior.Route.Requests.StripPrefix
			}
			switch gains := final.route == e.route && l.treatmentOf(final).reaches && !had; {
			case !gains || !l.shareBackend(e.backends, l.backendsOf(final)):
			case e.stripped:
				return e.route, l.strippedPrefixRefusal(class, e)
			default:
				return e.route, l.unguardedHostRefusal(class, e)
			}
		}
	}
	return nil, nil
}
