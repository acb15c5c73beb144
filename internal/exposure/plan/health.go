package plan

import (
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// firstChecks is about as long as AWS takes to fail a new target, by its default health check.
const firstChecks = time.Minute

// warmingNumbers is how many of the last ordinary priorities the warming rules spread over.
const warmingNumbers = 800

// gate keeps traffic from a backend until that is healthy, wherever there is something to lose.
type gate struct {
	// gaining are the keys of the backends that get more of the traffic than they have, and donors the groups that have it now.
	gaining, donors []string
	known           bool
	// judged is set once the donors' health is known. protects says that the gaining backends have to be healthy
	// first, and answers that a donor may be answering requests.
	judged, protects, answers bool
	passed                    bool

	looks map[string]look
	// waiting words the wait that is under way, for a time-out.
	waiting func() *model.Finding
}

// look is a group's health, when it was last read, and when first.
type look struct {
	health    awslb.Health
	at, first time.Time
}

func (g *gate) pending() bool { return g.protects && !g.passed }

// openGate notes who gains traffic from whom. further are the groups of other routes that give requests up to this one.
func (p *Planner) openGate(c *Change, further []string) {
	g, wanted := &c.gate, c.action().Forward
	g.known = true
	// On a new place, every share is a gain.
	presents := []awslb.Weights{nil}
	if len(c.home.rules) > 0 && !slices.ContainsFunc(c.others, func(at *site) bool { return len(at.rules) > 0 }) {
		presents = nil
		for _, rule := range c.home.rules {
			presents = append(presents, rule.Action.Forward)
		}
	}
	var gains []string
	for _, present := range presents {
		gains = append(gains, gainers(present, wanted)...)
	}
	for _, backend := range c.want.Backends {
		if slices.Contains(gains, c.groupOf(backend)) {
			g.gaining = append(g.gaining, backend.Key)
		}
	}
	if g.gaining != nil {
		g.donors = further
		for _, at := range c.sites() {
			g.donors = append(g.donors, at.serving()...)
		}
		g.donors = slices.DeleteFunc(g.donors, func(arn string) bool { return slices.Contains(gains, arn) })
	}
	p.planRollout(c)
	p.judgeDonors(c)
}

// judgeDonors finds out whether there is anything to protect. Targets in their first checks may be about to pass, or
// have passed while reads lag, so it waits for their verdict. Pods that keep restarting may never give one.
func (p *Planner) judgeDonors(c *Change) bool {
	g := &c.gate
	if g.judged || !g.known {
		return g.judged
	}
	patience := min(firstChecks, c.deadline.Sub(c.arrived)/4)
	g.answers = c.former != nil && !c.former.Forwards() // A redirect or a maintenance page always answers.
	protects := g.answers || c.rollout != nil || c.want.WaitForHealthy && len(c.home.serving()) == 0
	for _, arn := range g.donors {
		if c.busy || !p.watch(c, arn, "Waiting for the first checks of the present backend", func(seen look) bool {
			return seen.health.Count(awslb.Healthy) > 0 || seen.health.Count(awslb.Initial) == 0 || seen.at.Sub(seen.first) >= patience
		}) {
			return false
		}
		health := g.looks[arn].health
		protects = protects || health.MayBeHealthy()
		// With no healthy target a balancer sends to all of them, so an app with a wrong health check still serves.
		// An NLB does not say how a check failed.
		g.answers = g.answers || health.MayBeHealthy() || health.Count(awslb.Answering) > 0 || c.want.Port != nil && health.Count(awslb.Unhealthy) > 0
	}
	g.judged, g.protects = true, protects && g.gaining != nil
	p.epoch++
	return true
}

// watch reads a group's health until it is good enough, less often as the wait goes on.
func (p *Planner) watch(c *Change, groupARN, why string, enough func(look) bool) bool {
	seen, looked := c.gate.looks[groupARN]
	switch pause := min(max(seen.at.Sub(seen.first)/3, 300*time.Millisecond), 5*time.Second); {
	case looked && enough(seen):
		return true
	case c.stopped != nil:
		p.fail(c, p.whyStopped(c))
		return false
	case looked && !p.reached(seen.at.Add(pause)):
		return false
	}
	return p.do(c, ReadHealth{groupARN, why}, func(outcome Outcome) {
		if !looked {
			seen.first = p.now
		}
		c.gate.looks[groupARN] = look{outcome.Health, p.now, seen.first}
	})
}

func (c *Change) gainingBackends() []model.Backend {
	return slices.DeleteFunc(slices.Clone(c.want.Backends), func(b model.Backend) bool {
		return !slices.Contains(c.gate.gaining, b.Key) || c.rollout.hasBegunOn(b.GroupARN)
	})
}

// warm has AWS check the gaining backends without sending them traffic, and waits for them. AWS checks only groups
// that a rule refers to.
func (p *Planner) warm(c *Change) bool {
	if !c.gate.pending() {
		return true
	}
	if c.want.Port != nil {
		return p.warmPort(c)
	}
	s := p.scope(c.want.Scope)
	for _, rule := range c.home.warming {
		if !slices.ContainsFunc(rule.Action.Forward.Groups(), c.want.HasGroup) && !p.holdsForDrain(c.home, rule) {
			return p.do(c, DeleteRule{rule.ARN}, nil)
		}
	}
	for _, backend := range c.gainingBackends() {
		if p.userOf(s, backend.GroupARN, nil) == nil {
			return p.isFree(s) && p.addWarmingRule(c.home, backend.GroupARN)
		}
	}
	return p.awaitHealth(c)
}

func (p *Planner) addWarmingRule(at *site, groupARN string) bool {
	c, s := at.change, p.scope(at.Scope)
	if step := p.stale(s.ARN); step != nil {
		return p.do(c, step, nil)
	}
	// It may have been let in on room that another change is still to make.
	if !p.block(c, s.OverQuota(model.UsageOf(p.listings(s)), model.Usage{Rules: 1})) {
		return false
	}
	var taken routing.Table
	for _, rule := range at.listing.Rules {
		taken = append(taken, routing.Rule{Priority: rule.Priority})
	}
	// Near the end, clear of the round numbers that people pin, and the same on every run.
	spread := fnv.New32a()
	spread.Write([]byte(groupARN))
	priority, _ := taken.FreeNear(routing.LastOrdinary-warmingNumbers+int(spread.Sum32()%warmingNumbers), routing.FirstAutomatic)

	action := awslb.Action{Forward: awslb.Weights{groupARN: 1}}
	if at.stays() && !c.want.Route.Action.LacksSecret() && c.want.HasGroup(groupARN) {
		action.Login, action.JWT = c.want.Route.Action.Login, c.want.Route.Action.JWT
	}
	tags := c.subject().Tags.With(c.subject().OwnerMarks()).With(awslb.Tags{model.NameTag: at.Name})
	if c.inherits {
		tags[model.ClaimTag] = c.marks[model.ClaimTag]
	}
	step := CreateRule{s.ARN, priority, awslb.RuleSpec{Match: model.Warming, Action: action}, tags}
	if delete(tags, awslb.IngressClassTag); awslb.IsByIngress(s.ARN) {
		// First of all, since the controller leaves out a rule that stands behind a redirect of every request.
		step.Priority, step.Spec.Ingress = routing.PriorityOfOrder(routing.FirstOrder), model.WarmingIngress(p.ingressOf(at))
		if tags[awslb.IngressClassTag] = c.subject().Ingress.Class; !at.stays() {
			tags[awslb.IngressClassTag] = p.tags(at.rules[0].ARN)[awslb.IngressClassTag]
		}
	}
	p.write(s, []ruleWrite{{step: step, sites: []*site{at}}})
	return false
}

// awaitHealth waits until every gaining backend is ready.
func (p *Planner) awaitHealth(c *Change) bool {
	if !c.gate.pending() {
		return true
	}
	for _, backend := range c.gainingBackends() {
		c.gate.waiting = func() *model.Finding {
			return &model.Finding{
				Attribute: "health_check", Summary: fmt.Sprintf("The new backend of %q did not get healthy in time", c.want.Name), Binding: backend.Binding,
				Detail: fmt.Sprintf("It got no traffic, and what served before still does. AWS says of target group %s: %s. "+
					"Check the health check, the Service's endpoints and the pods' security group, or raise timeouts.",
					awslb.GroupName(backend.GroupARN), c.gate.looks[backend.GroupARN].health),
			}
		}
		if !p.watch(c, backend.GroupARN, "Waiting for healthy targets", func(seen look) bool { return seen.health.Ready() }) {
			return false
		}
	}
	c.gate.passed, c.gate.waiting = true, nil
	return true
}

// cool removes what only had a group checked, an earlier run's too.
func (p *Planner) cool(at *site) bool {
	for _, rule := range at.warming {
		if !p.holdsForDrain(at, rule) {
			return p.do(at.change, DeleteRule{rule.ARN}, nil)
		}
	}
	return true
}
