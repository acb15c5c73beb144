package order

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// Findings are what the owners of a listener's rules may not intend, once the changes are made. They are about one
// route's rules or, given nil, about all rules.
func (l *Layout) Findings(route *Route) (findings []*model.Finding) {
	if l.ordered == nil {
		l.ordered = l.Table()
	}
	table := l.ordered
	for i, rule := range table {
		if route != nil && (rule.Route != route.Name || !rule.Planned) {
			continue
		}
		// A last rule that takes everything is a common way to replace the default, and an exception is there to be hidden.
		if hiding := table[:i].Hiding(rule.Match); hiding != nil && rule.Priority != 0 && rule.Role == routing.Main && !rule.Match.Equal(routing.Nothing) {
			findings = append(findings, l.hidden(rule, hiding, table))
		} else if loop := l.loop(rule, table); loop != nil {
			findings = append(findings, loop)
		}
	}
	return slices.Concat(findings, l.openBeneathGuards(route), l.idleDelegations(route))
}

// Table is the rules in their final order, with the default last.
func (l *Layout) Table() routing.Table {
	table := append(make(routing.Table, 0, len(l.table)+1), l.table...)
	slices.SortStableFunc(table, func(a, b routing.Rule) int {
		return cmp.Or(cmp.Compare(a.Priority, b.Priority), strings.Compare(a.Ingress, b.Ingress))
	})
	fallback := model.TableRule(l.Listing.Default, nil)
	fallback.Action = l.Listing.Default.Action.String()
	return append(table, fallback)
}

func (l *Layout) hidden(rule routing.Rule, by, table routing.Table) *model.Finding {
	finding := l.Scope.Hidden(rule, by, table[:len(table)-1])
	if rule.Planned {
		return finding
	}
	// Advice is for a route's own author.
	var ways []string
	for _, ahead := range by {
		ways = append(ways, l.describeOverlap(rule.Match, ahead.Match)+" goes to "+Title(ahead))
	}
	finding.Summary = "No request reaches " + Title(rule)
	finding.Detail = finding.Summary + ": " + strings.Join(ways, ", and ") + "."
	return finding
}

func (l *Layout) describeOverlap(a, b routing.Match) string {
	if shared := a.Overlap(b); shared.Verdict == routing.Yes {
		return shared.Example.Describe(l.Scope.Scheme)
	}
	return "a request that both may match"
}

// Title names a rule by its number. It says whose it is only for a route's, since on most listeners few rules are.
func Title(rule routing.Rule) string {
	switch {
	case rule.Priority == 0:
		return "the default rule"
	case rule.Route == "":
		return fmt.Sprintf("rule %d", rule.Priority)
	}
	return fmt.Sprintf("rule %d (%s)", rule.Priority, rule.Title())
}

// openBeneathGuards has a finding for each open rule that stands ahead of a guard, where one of the two is a route's.
func (l *Layout) openBeneathGuards(route *Route) (findings []*model.Finding) {
	var guards []*awslb.Rule
	for _, live := range l.Listing.WithDefault() {
		near := route == nil || slices.ContainsFunc(route.Matches, live.Match.MayOverlap)
		if near && !model.IsWarming(live) && l.demandedBehind(&entry{live: live}) != model.Open {
			guards = append(guards, live)
		}
	}
	examined := *l
	if len(guards) > 0 {
		examined.answers = answersOf(l, guards...)
	}
	if examined.answers == nil {
		return nil
	}
	seen := map[[2]holder]bool{}
	for b := range examined.bypasses(examined.end, examined.final) {
		pair := [2]holder{l.holderOf(b.open), l.holderOf(b.guard)}
		if seen[pair] || route != nil && b.open.route != route && b.guard.route != route {
			continue
		}
		seen[pair] = true
		open, guard, kind := l.ruleOf(b.open), l.ruleOf(b.guard), l.guardName(b.guard)
		example := "a request that both may match"
		if open.Match.Overlap(guard.Match).Verdict == routing.Yes {
			example = examined.exampleOf(b.class, b.open, b.guard).Describe(l.Scope.Scheme)
		}
		finding := &model.Finding{
			Kind: model.OpenBeneathLogin, Attribute: "public", Rule: open, Example: example, Rivals: l.rivalsOf(route, b.open, b.guard),
			Summary: fmt.Sprintf("Some requests stay open beneath the %s of %s", kind, examined.nameOf(b.guard)),
			Detail:  fmt.Sprintf("With no %s, %s gets %s from %s, which stands ahead of the %[1]s of %[5]s.", kind, example, b.open.spec().Action, Title(open), Title(guard)),
		}
		if open.Route != "" {
			finding.Detail += fmt.Sprintf(" Give %s a guard too or, if it is meant for everyone, public = true.", open.Title())
		}
		findings = append(findings, finding)
	}
	return findings
}

// Yields tells of the requests that a route's new rules match and will not get, unless that is the normal case of a
// narrow route inside a broad one. It is nil if there are none.
func (l *Layout) Yields(route *Route) *model.Finding {
	var lines []string
	amongPlanned := true
	for _, w := range l.wantedRules {
		if w.route != route || w.rule.Settled || w.part.Role != routing.Main {
			continue
		}
		for _, relation := range l.table.Relations(w.rule) {
			other := relation.Other
			nested := w.rule.Match.Covers(other.Match) == routing.Yes || other.Match.MeetsOnlyAtCallback(w.rule.Match) || w.holdsWebPath(other.Match)
			// A route inside this one's hosts and paths is meant to have them, also where it answers 403.
			nested = nested || other.Role == routing.Denial && routing.Match{Hosts: w.rule.Match.Hosts, Paths: w.rule.Match.Paths}.Covers(other.Match) == routing.Yes
			if other.Route == route.Name || other.Role == routing.Exception || !other.StandsAhead(w.rule) || other.Route != "" && nested {
				continue
			}
			line := fmt.Sprintf("%s goes to %s.", relation.Example.Describe(l.Scope.Scheme), other)
			if relation.Verdict == routing.Maybe {
				line = fmt.Sprintf("Whether %s takes some of them depends on %s.", other, relation.DependsOn)
			} else if routing.NamesDecide(other, w.rule) {
				line += " The two are equally specific, so their names decide. To change that, give this route that one's conditions too."
			}
			lines, amongPlanned = append(lines, line), amongPlanned && other.Planned
		}
	}
	if lines == nil {
		return nil
	}
	return &model.Finding{Attribute: "path", Summary: route.Heading() + " leaves some of its requests to another rule", AmongPlanned: amongPlanned,
		Detail: "On " + l.Scope.Name + ":\n" + model.FirstLines(lines, 3)}
}
