package exposure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/apply"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/plan"
	"github.com/appexposure/terraform-provider-appexposure/internal/gather"
	"github.com/appexposure/terraform-provider-appexposure/internal/ownership"
)

// applyShows is how long it takes at most for the CLI to begin a change that it has just planned for the second time.
const applyShows = 2 * time.Second

// Review has the planner go through a resource's changes without a write, and says what it meets. A plan cannot know all
// that the same run will remove, so a refusal is only a warning unless it is sure. The error says that it could not look.
//
// It says nothing in the second plan that the CLI makes during an apply. The apply itself then refuses what is unsafe.
func (p *Plans) Review(ctx context.Context, r *Planned) (remarks []Remark, err error) {
	if p.edge.applying.Load() {
		return nil, nil
	}
	for _, change := range r.Changes {
		for _, side := range sides(change) {
			side.Team = p.edge.world.clients.Workspace().Owner // For messages.
		}
	}
	replaces := p.note(r)
	// A route that is planned a moment later may be taking over what this one gives up, or removing an obstacle.
	if slices.ContainsFunc(r.Changes, func(change model.Change) bool { return change.Want == nil }) {
		p.awaitCompany(ctx, gather.Quiet)
	}
	outlook, err := p.preview(ctx, r)
	if err == nil && outlook.hasObstacle() {
		p.awaitCompany(ctx, gather.Quiet)
		outlook, err = p.preview(ctx, r)
	}
	for _, change := range r.Changes {
		refusal := change.DropsGuard()
		// Conditions that are not known yet look like none, so the apply judges whether one of a guard's is dropped.
		if refusal != nil && (!r.Vague[change.Want.Name] || change.Want.Route.Guard() < change.Prior.Route.Guard()) {
			remarks = append(remarks, Remark{refusal, change.Want.Name, true})
		}
	}
	if remarks == nil && err == nil {
		remarks = p.remarksOn(outlook, replaces)
	}
	if refusal := p.refuseApart(r, outlook); refusal != nil {
		p.awaitCompany(ctx, applyShows)
		remarks = append(remarks, Remark{Finding: refusal, Fatal: true})
	}
	if p.edge.applying.Load() {
		return nil, nil
	}
	return remarks, err
}

// outlook is a preview of some resources, for the sake of one.
type outlook struct {
	listeners map[string]*plan.Outlook
	// own are that resource's changes, and others those of the rest.
	own, others []previewed
	resource    *Planned
	resources   []*Planned
}

type previewed struct {
	model.Change
	planned *plan.Change
	// position is that of its resource in the plan's order.
	position int
}

func (c previewed) subject() *model.Exposure { return cmp.Or(c.Want, c.Prior) }

func (p *Plans) preview(ctx context.Context, r *Planned) (*outlook, error) {
	resources, promised := p.company(r)
	var requests [][]model.Change
	for _, resource := range resources {
		requests = append(requests, resource.known())
	}
	o := &outlook{resource: r, resources: resources}
	if len(r.known()) == 0 {
		return o, nil
	}
	planner := plan.NewPreview(p.edge.world.clients.Workspace(), promised)
	for position, changes := range apply.Preview(ctx, preview{p.edge.world}, planner, requests...) {
		for i, change := range changes {
			one := previewed{requests[position][i], change, position}
			if _, refused := errors.AsType[*model.Finding](change.Result.Err); change.Result.Err != nil && !refused {
				return nil, change.Result.Err
			} else if resources[position] == r {
				o.own = append(o.own, one)
			} else {
				o.others = append(o.others, one)
			}
		}
	}
	o.listeners = planner.Outlooks()
	return o, nil
}

func (o *outlook) hasObstacle() bool {
	return slices.ContainsFunc(o.own, func(c previewed) bool {
		return slices.ContainsFunc(o.findingsOn(c), func(finding *model.Finding) bool { return !finding.AmongPlanned })
	})
}

// findingsOn has a change's refusal or, without one, what it may not intend.
func (o *outlook) findingsOn(c previewed) (findings []*model.Finding) {
	if refusal, refused := errors.AsType[*model.Finding](c.planned.Result.Err); refused {
		if refusal == model.ErrRecalled || c.planned.Successor() != nil { // The refusal that counts is another change's.
			return nil
		}
		return []*model.Finding{refusal}
	}
	if c.Want == nil || o.listeners[c.Want.Scope] == nil {
		return nil
	}
	listener := o.listeners[c.Want.Scope]
	route := listener.Routes[c.planned]
	if route == nil {
		return nil
	}
	findings = listener.Findings(route)
	if yields := listener.Yields(route); yields != nil && findings == nil {
		findings = append(findings, yields)
	}
	return findings
}

func (p *Plans) remarksOn(o *outlook, replaces bool) (remarks []Remark) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range o.own {
		for _, warning := range c.planned.Foreseen {
			if !replaces {
				remarks = append(remarks, Remark{Finding: warning, Route: c.subject().Name})
			}
		}
		for _, finding := range o.findingsOn(c) {
			if replaces && finding.Kind != model.OpensGuard {
				continue
			}
			remark := p.weigh(o, c, finding)
			if remark.Fatal {
				p.once(finding.Summary) // No later route has to say it again.
			}
			remarks = append(remarks, remark)
		}
		if listener := o.listeners[c.subject().Scope]; replaces && c.Want == nil && listener != nil && listener.Routes[c.planned] != nil {
			if refusal := listener.CannotReturn(listener.Routes[c.planned], p.edge.world.clients.Workspace().Owner); refusal != nil {
				remarks = append(remarks, Remark{refusal, c.Prior.Name, true})
			}
		}
	}
	// What was in doubt for an earlier route may be sure now that this one is planned. And this one may be the open route
	// that gets the requests which an earlier one gives up.
	for _, c := range o.others {
		inDoubt := slices.ContainsFunc(p.doubts, func(d *doubt) bool { return d.about == c.subject().Owner })
		if !inDoubt && c.planned.Result.Err == nil {
			continue
		}
		for _, finding := range o.findingsOn(c) {
			if !inDoubt && finding.Kind != model.OpensGuard {
				continue
			}
			if remark := p.weigh(o, c, finding); remark.Fatal && p.once(finding.Summary) {
				remarks = append(remarks, Remark{Finding: remark.Finding, Fatal: true})
			}
		}
	}
	if replaces {
		return remarks
	}
	return slices.Concat(remarks, p.handOvers(o), o.changedRequests())
}

// weigh makes a finding an error if it holds whatever else the run does. A conflict with a live route is not sure until
// the run has planned to keep that route. Another tool's rule may be on its way out too, which only strict rules out.
func (p *Plans) weigh(o *outlook, c previewed, finding *model.Finding) Remark {
	pending := &doubt{Finding: finding, about: c.subject().Owner}
	counts := finding.Kind == model.OpensGuard || finding.Rivals != nil && (p.Strict || finding.Kind.AlwaysFails())
	for _, rule := range finding.Rivals {
		planned := slices.ContainsFunc(slices.Concat(o.own, o.others), func(other previewed) bool { return other.subject().Name == rule.Route })
		switch {
		case rule.Route == "":
			counts = counts && p.Strict && c.Want != nil
		case rule.Owner != "" && rule.Owner != p.edge.world.clients.Workspace().Owner: // This run cannot change it.
		case !planned:
			pending.rivals = append(pending.rivals, p.placeOf(rule.Route, c))
		}
	}
	if counts && p.allKept(pending.rivals) {
		return Remark{p.asError(finding), c.subject().Name, true}
	}
	if counts {
		p.doubts = append(p.doubts, pending)
	}
	warning := *finding
	if c.planned.Result.Err != nil {
		warning.Detail += "\n\nApply will refuse this, unless the same run removes the cause."
	}
	return Remark{Finding: &warning, Route: c.subject().Name}
}

// placeOf guesses on which of a change's listeners a rival is. In a move it can be either.
func (p *Plans) placeOf(name string, c previewed) model.Owner {
	if c.Prior != nil && p.kept[model.Owner{Scope: c.Prior.Scope, Name: name}] != nil {
		return model.Owner{Scope: c.Prior.Scope, Name: name}
	}
	return model.Owner{Scope: c.subject().Scope, Name: name}
}

// heirOf is the create that takes over a delete's route. For any other change it is that change.
func (o *outlook) heirOf(c previewed) previewed {
	if successor := c.planned.Successor(); successor != nil {
		for _, other := range slices.Concat(o.own, o.others) {
			if other.planned == successor {
				return other
			}
		}
	}
	return c
}

// handOvers tells of the routes that pass from one resource to another.
func (p *Plans) handOvers(o *outlook) (remarks []Remark) {
	for _, leaving := range slices.Concat(o.own, o.others) {
		heir := o.heirOf(leaving)
		if heir.position == leaving.position || o.resources[heir.position] != o.resource && o.resources[leaving.position] != o.resource {
			continue
		}
		what, from, to := leaving.Prior.Title(), leaving.Prior.Set, heir.Want.Set
		summary, detail := ownership.Renamed(what, "appexposure_route")
		if from != "" && to != "" {
			what = fmt.Sprintf("routes of set %q", from)
			summary, detail = ownership.Renamed(what, "appexposure_route_set")
		} else if from != "" || to != "" {
			// No moved block leads into a set, or out of one.
			detail = "That leaves no gap if the CLI begins the two together. With more than ten changes, apply with a -parallelism above their number, " +
				"and set the provider's parallelism to match."
		}
		if p.once(what) {
			remarks = append(remarks, Remark{Finding: &model.Finding{Summary: summary, Detail: detail}})
		}
	}
	return remarks
}
