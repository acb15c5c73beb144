package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/owner"
)

// progress is how far one wanted backend has been built.
type progress struct {
	// made is set for a group that this run has made, and exists for any that a write has reached.
	made, exists, configured, bound bool
	// sticksLater is set while its stickiness has to wait for the rules.
	sticksLater bool
	// These are for a group with no binding. found is its targets before the change.
	found                    awslb.Health
	registered, deregistered bool
}

// progressOf is that of the wanted backend with a group. For any other object it is one that nothing reads.
func (c *Change) progressOf(groupARN string) *progress {
	for i := 0; c.want != nil && i < len(c.want.Backends); i++ {
		if backend := c.want.Backends[i]; backend.GroupARN == groupARN && c.built[backend.Key] != nil {
			return c.built[backend.Key]
		}
	}
	return &progress{}
}

// build makes each wanted backend, or brings the one that exists up to date. None gets traffic from this.
func (p *Planner) build(c *Change) *wait {
	for i := range c.want.Backends {
		if backend := &c.want.Backends[i]; !backend.Foreign {
			if next := p.buildBackend(c, backend); next != nil {
				return next
			}
		}
	}
	return nil
}

func (p *Planner) buildBackend(c *Change, backend *model.Backend) *wait {
	done := c.built[backend.Key]
	switch {
	case backend.GroupARN == "" || p.seen.Group(backend.GroupARN) == nil:
		return p.createGroup(c, backend)
	case !done.configured:
		return p.configureGroup(c, backend, done)
	case backend.Service == nil:
		return p.fill(c, backend, done)
	case !done.bound:
		return do(Bind{*backend})
	}
	return nil
}

func (p *Planner) configureGroup(c *Change, backend *model.Backend, done *progress) *wait {
	marks, group := c.want.GroupMarks(*backend).With(c.linkBack()), c.home.group(backend.GroupARN)
	step := ConfigureGroup{Backend: *backend}
	if !done.made {
		// A leftover may be gone by now: reads lag, and Auto Mode deletes a group with its binding. A write finds out.
		if !done.exists && !group.InState && !model.RefersTo(c.home.Rules, group.ARN) {
			return do(AddTags{group.ARN, marks})
		}
		if next := p.retag(c, group.ARN, marks); next != nil {
			return next
		}
		step.Group = p.seen.Group(group.ARN)
	}
	if former := c.former.BackendLike(*backend); former != nil {
		step.Former = former.Attributes
	}
	done.sticksLater = rulesForbidStickiness(c.home.Rules, backend)
	if done.sticksLater {
		step.Backend.Attributes, step.Former = withoutStickiness(backend.Attributes), withoutStickiness(step.Former)
	}
	return do(step)
}

// rulesForbidStickiness reports whether AWS would refuse a group's stickiness because of a rule that shares requests between it and others.
func rulesForbidStickiness(rules []*awslb.Rule, backend *model.Backend) bool {
	return model.IsSticky(backend.Attributes) && slices.ContainsFunc(rules, func(rule *awslb.Rule) bool {
		action := rule.Action
		return len(action.Forward) > 1 && action.Forward.Has(backend.GroupARN) && (action.Stickiness == 0 || model.HasAppCookie(backend.Attributes))
	})
}

func withoutStickiness(attributes awslb.Attributes) awslb.Attributes {
	rest := maps.Clone(attributes)
	maps.DeleteFunc(rest, func(key, _ string) bool { return strings.HasPrefix(key, "stickiness.") })
	return rest
}

// stick turns on the stickiness that had to wait for the rules.
func (p *Planner) stick(c *Change) *wait {
	for _, backend := range c.want.Backends {
		if c.built[backend.Key].sticksLater {
			return do(ConfigureGroup{Backend: backend})
		}
	}
	return nil
}

// createGroup looks for a free name, since AWS would hand out the group that has it, whoever owns that.
func (p *Planner) createGroup(c *Change, backend *model.Backend) *wait {
	groups := slices.Collect(maps.Values(p.seen.Groups[awslb.RegionOf(c.want.Scope)]))
	var name string
	for attempt := 0; name == "" || slices.ContainsFunc(groups, func(g *awslb.Group) bool { return g != nil && g.Name == name }); attempt++ {
		name = c.want.GroupOwner().GroupName(*backend, attempt)
	}
	backend.GroupARN, backend.Binding = "", model.BindingRef{}
	if service := backend.Service; service != nil {
		backend.Binding = model.BindingRef{API: service.BindingAPI, Namespace: service.Namespace, Name: name}
	}
	step := CreateGroup{Scope: c.want.Scope, Name: name, Backend: *backend, Tags: c.want.Tags.With(c.want.GroupMarks(*backend)).With(c.linkBack())}
	step.Backend.Group.VPC = p.scope(c.want.Scope).VPC
	return do(step)
}

func (c *Change) noteGroup(made model.Backend, arn string) {
	backend := &c.want.Backends[slices.IndexFunc(c.want.Backends, func(b model.Backend) bool { return b.Key == made.Key })]
	backend.GroupARN, c.built[backend.Key] = arn, &progress{made: true, exists: true}
	if c.home.group(arn) == nil {
		c.home.groups = append(c.home.groups, &ownedGroup{Group: owner.Group{ARN: arn, Binding: backend.Binding, Identity: backend.Identity()}})
	}
}

// groupOf is a wanted backend's group or, while it has none, a name that no group has.
func (c *Change) groupOf(backend model.Backend) string {
	if backend.GroupARN == "" {
		return ":targetgroup/" + c.want.GroupName(backend, 0)
	}
	return backend.GroupARN
}

// action is what the change's rules are to do next.
func (c *Change) action() awslb.Action { return c.rollout.actionNow(c, c.finalAction()) }

// finalAction is what they are to do once a rollout has passed all its stops.
func (c *Change) finalAction() awslb.Action {
	want := c.want.Clone()
	for i, backend := range want.Backends {
		want.Backends[i].GroupARN = c.groupOf(backend)
	}
	action := want.Action()
	// Groups and weights that the plan does not change may be another tool's to set.
	if c.prior != nil && c.rollout == nil && len(c.home.Main) > 0 && len(action.Forward) > 0 && maps.Equal(c.prior.Action().Forward, action.Forward) && c.keepsWeights() {
		live := c.home.Main[0].Action.Forward
		isLeftOver := func(arn string) bool { return c.home.group(arn) != nil && !c.want.HasGroup(arn) }
		byOthers := c.want.Route != nil && !c.home.cutShort && c.want.IsOthersChoice(live) && !slices.ContainsFunc(live.Groups(), isLeftOver)
		if slices.Equal(live.Groups(), action.Forward.Groups()) || byOthers {
			action.Forward = live
		}
	}
	for _, group := range c.home.groups {
		if c.drainsInOwnRules(group) && c.want.Forwards() {
			action.Forward = maps.Clone(action.Forward)
			action.Forward[group.ARN] = 0
		}
	}
	return action
}
