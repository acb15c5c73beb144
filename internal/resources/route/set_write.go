package route

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/alb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/resources/common"
)

// Create saves no state if it fails, and takes its members back. The CLI would mark that state as tainted, and the next
// apply would begin by deleting members that serve requests.
func (r *routeSet) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var config, plan setModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	if resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...); resp.Diagnostics.HasError() {
		return
	}
	ctx, cancel := common.Within(ctx, plan.Timeouts.Create, routeTimeout)
	defer cancel()
	done := r.Gathering.Expect()
	leftovers := r.leftovers(ctx, &plan)
	done()
	if r.apply(ctx, &config, &plan, nil, leftovers, &resp.Diagnostics); !resp.Diagnostics.HasError() {
		setIdentity.Save(ctx, &plan, &resp.State, resp.Identity, &resp.Diagnostics)
	}
}

// leftovers are the half-made routes that a killed apply has left under a new set's name, and that the set does not
// want. A read that fails here is left for the planner to meet: only there does the delete of a renamed set learn of it.
func (r *routeSet) leftovers(ctx context.Context, plan *setModel) (leftovers []*model.Exposure) {
	live, _ := alb.Members(ctx, r.Clients, plan.ListenerARN.ValueString(), plan.Name.ValueString())
	planned, workspace := plan.members(), r.Clients.Workspace()
	for _, found := range live {
		switch serves := found.RuleARNs != nil; {
		case serves && (planned[found.Name] == nil || !workspace.Adopts): // They may be another workspace's, which is still at work.
			return nil
		case !serves && planned[found.Name] == nil && found.Team == workspace.Owner:
			leftovers = append(leftovers, found)
		}
	}
	return leftovers
}

// Update saves each member as it really is, whatever has failed.
func (r *routeSet) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var config, state, plan setModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	if resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...); resp.Diagnostics.HasError() {
		return
	}
	done := r.Gathering.Expect()
	ctx, cancel := common.Within(ctx, plan.Timeouts.Update, plan.updateTimeout(ctx, r.Shared, &state))
	defer cancel()
	strays, err := r.strays(ctx, &state, state.members())
	if done(); common.FailedStep(&resp.Diagnostics, "Cannot update route set "+plan.Name.String(), err) {
		return
	}
	if r.apply(ctx, &config, &plan, &state, strays, &resp.Diagnostics); resp.Diagnostics.HasError() {
		// What is left to do is found by the old name, on the old listener.
		plan.Name, plan.ListenerARN, plan.ID, plan.Drift = state.Name, state.ListenerARN, state.ID, state.Drift
	}
	setIdentity.Save(ctx, &plan, &resp.State, resp.Identity, &resp.Diagnostics)
}

func (r *routeSet) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state setModel
	if resp.Diagnostics.Append(req.State.Get(ctx, &state)...); resp.Diagnostics.HasError() {
		return
	}
	ctx, cancel := common.Within(ctx, state.Timeouts.Delete, routeTimeout)
	defer cancel()
	done := r.Gathering.Expect()
	strays, err := r.strays(ctx, &state, state.members())
	if done(); common.FailedStep(&resp.Diagnostics, "Cannot delete route set "+state.Name.String(), err) {
		return
	}
	nothing := state
	nothing.setMembers(nil)
	r.apply(ctx, nil, &nothing, &state, strays, &resp.Diagnostics)
}

// apply makes all the changes from a state, which is nil for a create, to a plan. It leaves the plan with each member as it then is.
func (r *routeSet) apply(ctx context.Context, config, plan, state *setModel, strays []*model.Exposure, diags *diag.Diagnostics) {
	plan.Claim = common.ClaimOrNew(plan.Claim)
	plan.setID()
	planned, outcome := plan.members(), state.members()
	for _, m := range planned {
		if m.Claim.IsUnknown() {
			m.Claim = plan.memberClaim()
		}
	}
	changes := changesOf(config.members(), plan, planned, state)
	ofMembers := len(changes)
	for _, stray := range strays {
		// A stray needs no delete if it has only groups, and a planned member has its name and its listener: that member
		// finds the groups by itself. If the stray has rules, the member takes them over from the delete.
		if planned[stray.Name] == nil || stray.RuleARNs != nil || stray.Scope != plan.ListenerARN.ValueString() {
			changes = append(changes, model.Change{Prior: stray})
		}
	}

	for i, result := range r.Edge.Apply(ctx, changes...) {
		change := changes[i]
		if result.Err == model.ErrRecalled { //nolint:errorlint // Wrapped, it tells of rules that have to stay.
			continue
		}
		name := cmp.Or(change.Want, change.Prior).Name
		about(name, diags, func(diags *diag.Diagnostics) {
			common.WarnOf(diags, result.Warnings)
			failed := common.FailedStep(diags, "Cannot change "+titleOf(r.Shared, name), result.Err)
			switch {
			case change.Want == nil && !failed && i < ofMembers:
				delete(outcome, name)
			case result.Live != nil && len(result.Live.RuleARNs) > 0:
				made := *planned[name]
				made.setObjects(result.Live)
				made.reportRemade(planned[name], diags)
				outcome[name] = &made
			}
		})
	}
	plan.setMembers(outcome)
}

// changesOf has a change for each member that differs between a state and a plan, in order of name.
func changesOf(configured map[string]*member, plan *setModel, planned map[string]*member, state *setModel) (changes []model.Change) {
	priors := state.members()
	for _, name := range slices.Sorted(maps.Keys(priors)) {
		if planned[name] == nil {
			changes = append(changes, model.Change{Prior: state.inState(name, priors[name])})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(planned)) {
		change := model.Change{Want: plan.wanted(name, planned[name], configured[name]), OfNewSet: state == nil}
		if prior := priors[name]; prior != nil {
			change.Prior = state.inState(name, prior)
			if plan.Name.Equal(state.Name) && planned[name].means(prior) {
				continue
			}
		}
		changes = append(changes, change)
	}
	return changes
}
