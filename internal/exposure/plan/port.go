package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
)

// admitPort is admitOn for an NLB, whose listeners have no order: a mapping needs only its port.
func (p *Planner) admitPort(c *Change) {
	if c.want == nil {
		p.letIn(c)
		return
	}
	if !p.awaitPort(c.home) {
		return
	}
	if !c.gate.known {
		p.openGate(c, nil)
	}
	if !p.judgeDonors(c) {
		return
	}
	g, port, backend := &c.gate, c.want.Port, c.want.Backends[0]
	bound := backend.Service != nil
	switch {
	case len(c.home.rules) > 0 && !shareClients(c.home.rules[0].Frontend.Protocol, port.Frontend.Protocol):
		g.protects = false // One listener cannot forward to both kinds of group, and no client of the one could go on with the other.
	case !bound && len(port.Targets) == 0 && (port.Targets != nil || len(c.home.serving()) == 0):
		g.protects = false // No target will come during this apply.
	}
	switch refusal := model.CannotWarm(c.want, c.former); {
	case g.protects && refusal != nil:
		p.fail(c, refusal)
	case g.protects && !bound && port.Targets == nil && len(c.carried()) == 0:
		p.fail(c, &model.Finding{Attribute: "target_type", Summary: "Nothing would register targets in the new group", Detail: "The present targets " +
			"are of another type and cannot be carried over, so the new group would never get healthy. List its first ones in targets for this apply."})
	default:
		p.letIn(c)
	}
}

// shareClients reports whether a client of one listener protocol could go on with the other.
func shareClients(a, b string) bool {
	return a != "UDP" && b != "UDP" || awslb.TakesUDP(a) && awslb.TakesUDP(b)
}

// awaitPort reports whether the wanted port is free, in a recent listing and among the changes that have been let in.
func (p *Planner) awaitPort(at *site) bool {
	c, s := at.change, p.scope(at.Scope)
	if step := p.stale(at.Scope); step != nil {
		return p.do(c, step, nil)
	}
	port := c.want.Port.Frontend.Port
	if holder := at.listing.At(int(port)); holder != nil && !at.has(holder) && !p.isGone(holder) {
		return p.block(c, s.PortTaken(holder, p.tags(holder.ARN)))
	}
	if !c.admitted && slices.ContainsFunc(p.sitesOn(at.Scope), func(other *site) bool {
		return other.stays() && other.change.admitted && !other.change.ended && other.change.want.Port.Frontend.Port == port
	}) {
		return p.block(c, &model.Finding{Attribute: "frontend_port", Summary: fmt.Sprintf("Port %d is in use", port), MayPass: true,
			Detail: fmt.Sprintf("On %s, another mapping of this apply is taking that port. Give each a port of its own.", s.Name)})
	}
	return p.block(c, nil)
}

// warmPort adds the new group to the listener with no weight, since an NLB has no other rule that could refer to it.
// A new listener has no traffic to keep from the group, so it is made first and waited for afterwards.
func (p *Planner) warmPort(c *Change) bool {
	if len(c.home.rules) == 0 {
		return true
	}
	listener, groupARN := c.home.rules[0], c.want.Backends[0].GroupARN
	if listener.Action.Forward.Has(groupARN) {
		return p.awaitZones(c, groupARN) && p.awaitHealth(c)
	}
	spec := listener.RuleSpec
	spec.Action.Forward = maps.Clone(spec.Action.Forward)
	spec.Action.Forward[groupARN] = 0
	return p.writePort(c.home, ModifyRule{listener, spec}, nil)
}

// awaitZones holds a group that is ready back while it has no healthy target in a zone that the listener serves now.
func (p *Planner) awaitZones(c *Change, groupARN string) bool {
	var served []string
	for _, arn := range c.home.serving() {
		served = append(served, c.gate.looks[arn].health.Zones(awslb.Healthy)...)
	}
	coming := c.gate.looks[groupARN].health
	missed := coming.Unserved(slices.Compact(slices.Sorted(slices.Values(served))))
	if !p.scope(c.want.Scope).Zonal || !coming.Ready() || len(missed) == 0 {
		return true
	}
	c.gate.waiting = func() *model.Finding { return p.zonesMissed(c, missed) }
	return p.watch(c, groupARN, "Waiting for a healthy target in "+strings.Join(missed, " and "), func(look) bool { return false })
}

func (p *Planner) zonesMissed(c *Change, zones []string) *model.Finding {
	return &model.Finding{Attribute: "health_check", Summary: fmt.Sprintf("%q has no healthy new target in %s", c.want.Name, strings.Join(zones, " and ")),
		Detail: fmt.Sprintf("Cross-zone load balancing is off on %s, so connections that arrive there would fail, and the old targets still serve. "+
			"Run a healthy target there, turn cross-zone load balancing on or, to give up a zone, first remove its old targets.", p.scope(c.want.Scope).Name)}
}

// coolPort undoes warmPort.
func (p *Planner) coolPort(at *site) bool {
	for _, listener := range at.rules {
		spec := listener.RuleSpec
		spec.Action.Forward = maps.Clone(spec.Action.Forward)
		maps.DeleteFunc(spec.Action.Forward, func(_ string, weight int32) bool { return weight == 0 })
		if left := len(spec.Action.Forward); left > 0 && left < len(listener.Action.Forward) {
			return p.do(at.change, ModifyRule{listener, spec}, nil)
		}
	}
	return true
}

// switchPort gives an NLB the wanted listener, or removes the one that a mapping leaves.
func (p *Planner) switchPort(at *site) bool {
	c := at.change
	if !at.stays() {
		return len(at.rules) == 0 || p.writePort(at, DeleteRule{at.rules[0].ARN}, at.rules[0])
	}
	spec := awslb.RuleSpec{Frontend: c.want.Port.Frontend, Action: c.action()}
	switch {
	case len(at.rules) > 1:
		return p.writePort(at, DeleteRule{at.rules[1].ARN}, at.rules[1])
	case len(at.rules) == 1 && at.rules[0].Frontend == spec.Frontend && at.rules[0].Action.Equal(spec.Action):
		return true
	case !p.awaitPort(at):
		return false
	case len(at.rules) == 0:
		return p.writePort(at, CreateRule{at.Scope, int(spec.Frontend.Port), spec, c.want.Tags.With(c.ruleMarks())}, nil)
	}
	return p.writePort(at, ModifyRule{at.rules[0], spec}, at.rules[0])
}

// writePort writes a listener. switches is the one whose traffic that changes, if any.
func (p *Planner) writePort(at *site, step Step, switches *awslb.Rule) bool {
	c := at.change
	p.do(c, step, func(Outcome) {
		if _, creates := step.(CreateRule); creates || switches != nil {
			at.committed = true
		}
		if switches != nil {
			at.noteWrite(switches.ARN)
		}
		p.refuseRepeats(at, step)
	})
	task := p.turn.Tasks[len(p.turn.Tasks)-1]
	record := task.record
	task.record = func(outcome Outcome) {
		p.noteFailedWrite(at, outcome)
		record(outcome)
	}
	return false
}

// targetChange is what a group with no binding gains and loses.
type targetChange struct {
	// before is the group as it was found.
	before               awslb.Health
	registered, complete bool
}

// fill registers the targets of a group that has no binding.
func (p *Planner) fill(c *Change, backend *model.Backend, done *progress) bool {
	change, arn := &done.targets, backend.GroupARN
	switch {
	case change.complete || c.want.Port == nil:
		return true
	case c.want.Port.Targets != nil:
		return p.setTargets(c, arn, done)
	case c.home.group(arn).inState || slices.Contains(c.home.serving(), arn) || len(c.carried()) == 0:
		return true
	}
	return p.do(c, RegisterTargets{arn, c.carried()}, func(Outcome) { change.complete = true })
}

// carried are the machines that get the traffic now, at the wanted port. An Auto Scaling group learns of a new group only after this apply.
func (c *Change) carried() []awslb.Target {
	var ids []string
	wanted := c.want.Backends[0].Group
	for _, arn := range c.home.serving() {
		health := c.gate.looks[arn].health
		for _, target := range health.Registered() {
			// One instance that is not running would make AWS refuse the whole registration.
			if id, err := awslb.ParseTargetID(target.ID); err == nil && id.Fits(wanted) && health[target].State != awslb.Stopped {
				ids = append(ids, id.ID)
			}
		}
	}
	return atPort(slices.Compact(slices.Sorted(slices.Values(ids))), wanted.Port)
}

func atPort(ids []string, port int32) (targets []awslb.Target) {
	for _, id := range ids {
		targets = append(targets, awslb.Target{ID: id, Port: port})
	}
	return targets
}

// setTargets registers before it deregisters, and lets a target that may be serving go only once the newcomers have been
// judged. With no healthy target an NLB sends to all of them, so that includes one which fails its check.
func (p *Planner) setTargets(c *Change, groupARN string, done *progress) bool {
	change := &done.targets
	if change.before == nil && !done.made {
		return p.do(c, ReadHealth{GroupARN: groupARN}, func(outcome Outcome) { change.before = outcome.Health })
	}
	wanted, registered := atPort(c.want.Port.Targets, c.want.Backends[0].Group.Port), change.before.Registered()
	missing := slices.DeleteFunc(slices.Clone(wanted), func(t awslb.Target) bool { return slices.Contains(registered, t) })
	surplus := slices.DeleteFunc(registered, func(t awslb.Target) bool { return slices.Contains(wanted, t) })
	if len(missing) > 0 && !change.registered {
		return p.do(c, RegisterTargets{groupARN, missing}, func(Outcome) { change.registered = true })
	}
	if len(surplus) == 0 {
		return true
	}
	if leaving := change.before.Only(surplus); len(wanted) > 0 && leaving.Count(awslb.Healthy, awslb.Initial, awslb.Unhealthy, awslb.Answering) > 0 {
		// A zone in which the list has no target at all is given up on purpose.
		missed := func(coming awslb.Health) []string {
			listed := coming.Zones(awslb.Healthy, awslb.Initial, awslb.Unhealthy, awslb.Answering)
			return slices.DeleteFunc(coming.Unserved(leaving.Zones(awslb.Healthy)), func(zone string) bool {
				return !p.scope(c.want.Scope).Zonal || !slices.Contains(listed, zone)
			})
		}
		c.gate.waiting = func() *model.Finding {
			if coming := c.gate.looks[groupARN].health.Only(wanted); coming.Ready() {
				return p.zonesMissed(c, missed(coming))
			}
			return &model.Finding{Attribute: "targets", Summary: fmt.Sprintf("The new targets of %q did not get healthy in time", c.want.Name), Detail: fmt.Sprintf(
				"The old targets stay registered and still serve. AWS says of target group %s: %s. Check the health check and the targets' "+
					"security group, or raise timeouts.", awslb.GroupName(groupARN), c.gate.looks[groupARN].health)}
		}
		if !p.watch(c, groupARN, "Waiting for the new targets", func(seen look) bool {
			coming := seen.health.Only(wanted)
			return coming.Ready() && len(missed(coming)) == 0 ||
				!leaving.MayBeHealthy() && (coming.Count(awslb.Healthy) > 0 || coming.Count(awslb.Initial) == 0)
		}) {
			return false
		}
	}
	return p.do(c, DeregisterTargets{groupARN, surplus}, func(Outcome) { change.complete, c.gate.waiting = true, nil })
}
