package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/order"
)

// room is where a change puts the groups that AWS is to check or drain while they get no traffic.
type room int

const (
	// spareRules gives each a warming rule, which leaves the route's own rules alone until the switch.
	spareRules room = iota
	// ownRules is for a full balancer. They stand in the route's own rules at weight 0, and under a page in none.
	ownRules
)

// squeezeIn is reserve for changes that do without their warming rules if there is no room for those.
func (p *Planner) squeezeIn(d *decision, routes order.Set) *model.Finding {
	refusal := p.reserve(d, routes)
	if refusal == nil || !refusal.LacksRules {
		return refusal
	}
	var squeezed []*Change
	for _, at := range d.sites {
		if !routes[d.routeOf[at]] || !at.applies() || !at.stays() || p.backendRoom(at).Rules == 0 {
			continue
		}
		if why := p.whySpares(at.change); why == "" {
			at.change.room, squeezed = ownRules, append(squeezed, at.change)
		} else {
			refusal.Detail += fmt.Sprintf(" %s cannot do without a spare rule, since %s.", at.change.subject().Heading(), why)
		}
	}
	if squeezed == nil {
		return refusal
	}
	refusal = p.reserve(d, routes)
	for _, c := range squeezed {
		if refusal != nil {
			c.room = spareRules
		} else if warning := p.pageWithoutSpares(c); warning != nil {
			c.Foreseen, c.Result.Warnings = append(c.Foreseen, warning), append(c.Result.Warnings, warning)
		}
	}
	return refusal
}

// squeezeInWithoutGates is the last resort: gates that may close for switch_delay are no reason to refuse a swap.
func (p *Planner) squeezeInWithoutGates(d *decision, routes order.Set, refusal *model.Finding) *model.Finding {
	forgone := map[*Change][]string{}
	for _, at := range d.sites {
		if c := at.change; routes[d.routeOf[at]] && at.applies() && c.gated != nil {
			forgone[c], c.gated = c.gated, nil
		}
	}
	if len(forgone) == 0 {
		return refusal
	}
	refusal = p.squeezeIn(d, routes)
	for c, gated := range forgone {
		if refusal != nil {
			c.gated = gated
		}
	}
	return refusal
}

// whySpares says why a change's groups cannot stand in its own rules, and what else would do. It is "" if they can.
func (p *Planner) whySpares(c *Change) string {
	home, drains := c.home, len(p.draining(c.home)) > 0
	switch {
	case drains && (c.want.Action().Stickiness != 0 || targetStickiness(c.want)+targetStickiness(c.former) != 0 || !c.want.Forwards()):
		return "its old backend cannot drain in the route's own rule. Or leave wait_for_drain out for this apply"
	case !c.want.Forwards():
		return ""
	case home.showsPage() && c.former.IsPage() && c.health.takesServed():
		return "it takes requests that another route serves, and under its page nothing could have the backend checked first. " +
			"Or take the page off in an apply of its own"
	case home.showsPage() && c.former.IsPage():
		return ""
	case len(home.Main) == 0 || home.showsPage():
		return "no rule of its own could have the backend checked before it gets requests"
	}
	specs, attributes := map[string]awslb.GroupSpec{}, []awslb.Attributes{}
	for arn := range home.Main[0].Action.Forward {
		if group := p.seen.Group(arn); group != nil {
			specs[arn] = group.GroupSpec
		}
	}
	for _, backend := range c.want.Backends {
		specs[c.groupOf(backend)], attributes = backend.Group, append(attributes, backend.Attributes)
		if group := p.seen.Group(backend.GroupARN); group != nil {
			specs[group.ARN] = group.GroupSpec
		}
	}
	for i := 0; c.former != nil && i < len(c.former.Backends); i++ {
		attributes = append(attributes, c.former.Backends[i].Attributes)
	}
	kinds := map[string]bool{}
	for _, spec := range specs {
		kinds[cmp.Or(spec.Version, "HTTP1")+cmp.Or(spec.IPType, "ipv4")] = true
	}
	switch {
	case len(specs) > model.MaxGroups:
		return fmt.Sprintf("its old and new backends are %d together, and a rule holds %d. Or change fewer at a time", len(specs), model.MaxGroups)
	case len(kinds) > 1:
		return "backends of two protocols or IP families cannot share a rule"
	case slices.ContainsFunc(attributes, model.HasAppCookie):
		return "a backend that keeps clients by the app's cookie cannot share a rule"
	}
	return ""
}

// pageWithoutSpares tells what it costs to put a page up or take it down on a full balancer. It is nil for any other change.
func (p *Planner) pageWithoutSpares(c *Change) *model.Finding {
	balancer := p.scope(c.want.Scope).Balancer
	switch {
	case c.want.IsPage():
		return &model.Finding{Attribute: "fixed_response", Summary: fmt.Sprintf("The pods behind %s will not be checked", c.want.Title()), Detail: fmt.Sprintf(
			"%s has no room for a rule that keeps them checked under the page. A new pod with a readiness gate gets ready only once the page "+
				"is off, and the page comes off with no wait for health. To avoid that, free %d of the balancer's rules first.", balancer, len(p.uncovered(c)))}
	case c.home.showsPage():
		return &model.Finding{Attribute: "service", Summary: fmt.Sprintf("The page of %s comes off with no wait for health", c.want.Title()), Detail: fmt.Sprintf(
			"%s has no room for a rule that would have the backend checked first. Requests may fail until its targets have passed their first checks.", balancer)}
	}
	return nil
}

// attachAtNoWeight has AWS check a group through the route's own rules. Each gets it, so that they still answer alike:
// the writes that the change was admitted with may pass a request from one to another.
func (c *Change) attachAtNoWeight(groupARN string) *wait {
	i := slices.IndexFunc(c.home.Main, func(rule *awslb.Rule) bool { return len(rule.Action.Forward) > 0 && !rule.Action.Forward.Has(groupARN) })
	if i < 0 {
		return nil
	}
	rule := c.home.Main[i]
	spec := rule.RuleSpec
	spec.Action.Forward = maps.Clone(spec.Action.Forward)
	spec.Action.Forward[groupARN] = 0
	spec.Action.Stickiness = cmp.Or(spec.Action.Stickiness, targetStickiness(c.want), targetStickiness(c.former))
	return do(ModifyRule{rule, spec})
}

// drainsInOwnRules reports whether a group that is to go stays in the route's rules, at weight 0, until it has drained.
func (c *Change) drainsInOwnRules(group *ownedGroup) bool {
	return c.room == ownRules && c.home.drains(group) && model.RefersTo(c.home.Main, group.ARN) && !model.RefersTo(c.home.Warming, group.ARN)
}

// detachIdle takes the groups out of the route's rules that stood there only to be checked or drained.
func (c *Change) detachIdle() *wait {
	if c.room != ownRules || !c.at.stays() {
		return nil
	}
	kept := c.action()
	if c.failure != nil && !c.serves() && c.former != nil {
		kept = c.former.Action()
	}
	for _, rule := range c.home.Main {
		spec := rule.RuleSpec
		spec.Action.Forward, spec.Action.Stickiness = maps.Clone(spec.Action.Forward), kept.Stickiness
		maps.DeleteFunc(spec.Action.Forward, func(arn string, weight int32) bool { return weight == 0 && !kept.Forward.Has(arn) })
		if len(spec.Action.Forward) < len(rule.Action.Forward) {
			spec.Action.Forward = spec.Action.Forward.Normal()
			return do(ModifyRule{rule, spec})
		}
	}
	return nil
}

// onlyIdles reports whether a rule has a group for no other reason than that AWS is to check or drain it.
func (c *Change) onlyIdles(groupARN string) func(*awslb.Rule) bool {
	return func(rule *awslb.Rule) bool {
		return model.IsWarming(rule) || c.room == ownRules && c.at.Has(rule) && rule.Action.Forward[groupARN] == 0
	}
}
