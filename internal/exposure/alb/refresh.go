package alb

import (
	"context"
	"reflect"
	"slices"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/clients"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/locate"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/order"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// Refresh compares a route with its rules and its backends, and its place with the rules around it.
func Refresh(ctx context.Context, c *clients.Clients, inState *model.Exposure) (*model.Refreshed, error) {
	r, found, err := locate.Refresh(ctx, c, inState)
	if err != nil {
		return nil, err
	}
	l, err := open(ctx, c, r.Scope)
	if err != nil {
		return nil, err
	}
	if r.Adopted {
		r.Warn(&model.Finding{
			Attribute: "name", Summary: "Another resource has adopted " + r.Title(),
			Detail: "Its rule on " + l.arn.BalancerName + " now carries another claim, so this resource lets go of it. " +
				"After a rename that is as it should be. If two configurations name this route, remove it from one.",
		})
	}
	if r.Gone || r.RulesMissing {
		r.Drift = slices.Insert(r.Drift, 0, "the rule is missing")
		return r, nil
	}

	ofBackends := r.Drift
	r.Drift = nil
	rules := slices.DeleteFunc(slices.Clone(found.Main), func(rule *awslb.Rule) bool {
		return model.PlacementOf(found.Tags.Of(rule.ARN)) == model.Temporary
	})
	if len(rules) == 0 {
		rules = found.Main
	}
	compareRequests(r, rules)
	unfinished := slices.ContainsFunc(found.Rules, func(rule *awslb.Rule) bool { return inState.Unfinished(found.Tags.Of(rule.ARN)) })
	compareActions(r, rules, unfinished)
	comparePin(r, found)
	compareIngress(r, found, rules[0])
	for _, rule := range found.Rules {
		compareMarks(r, inState, found.Tags.Of(rule.ARN))
		if len(found.Main) > 1 && slices.Contains(found.Main, rule) && !inState.HasRule(rule) && r.Scope == inState.Scope {
			r.Drifted(model.Unfinished)
		}
	}
	for _, line := range ofBackends {
		r.Drifted("%s", line)
	}
	// A page keeps its backends checked where there is room, so such a rule may be there or not.
	if slices.ContainsFunc(found.Warming, func(rule *awslb.Rule) bool {
		return !r.IsPage() || !slices.ContainsFunc(rule.Action.Forward.Groups(), r.HasGroup)
	}) {
		r.Drifted("a change of backend was left unfinished")
	}
	return r, l.comparePlace(ctx, r, found, rules)
}

// compareRequests copies changed conditions into the route where its attributes can express them, and reports drift
// otherwise.
func compareRequests(r *model.Refreshed, rules []*awslb.Rule) {
	matches, rewrite, inState := model.Matches(rules), rules[0].Action.Rewrite, r.Route.Requests
	packed := inState.Pack()
	if routing.SameRequests(matches, packed) && rewrite == r.Action().Rewrite {
		if len(matches) > len(packed) && repeatsRequests(matches) {
			r.Drifted(model.Unfinished)
		}
		return
	}
	live, err := requestsOf(matches, inState.Callback)
	ownRewrite := r.Route.Action.Rewrite
	strips := ownRewrite.Regex == "" && rules[0].Action.Redirect == nil && stripsPrefix(live, rewrite)
	live.StripPrefix = strips || inState.StripPrefix && rules[0].Action.Redirect != nil // Under a redirect no rule shows it.
	if err == nil && live.GRPC == inState.GRPC && (rewrite == ownRewrite || strips) {
		r.Route.Requests = live
	} else {
		r.Drifted("the rule's conditions or rewrite were changed by hand: %s", matches[0])
	}
}

// repeatsRequests reports whether one of a route's rules matches nothing that the others do not. A killed apply can
// leave such a copy.
func repeatsRequests(matches []routing.Match) bool {
	for i := range matches {
		if routing.SameRequests(slices.Delete(slices.Clone(matches), i, i+1), matches) {
			return true
		}
	}
	return false
}

// compareActions copies live groups and weights into the route, and changes to its redirect or its fixed response. Any
// other difference is drift, and so are the groups that an unfinished change has left.
func compareActions(r *model.Refreshed, rules []*awslb.Rule, unfinished bool) {
	takenIn := false
	switch live, inState := rules[0].Action, &r.Route.Action; {
	case live.Redirect != nil && inState.Redirect != nil, live.Fixed != nil && inState.Fixed != nil:
		inState.Redirect, inState.Fixed = live.Redirect, live.Fixed
	case !r.Forwards(), r.Action().Forward.Has(""):
	case slices.Equal(live.Forward.Groups(), r.Action().Forward.Groups()), !unfinished && r.IsOthersChoice(live.Forward):
		r.TakeIn(live.Forward)
		takenIn = true
	}
	wanted := r.Action()
	if takenIn {
		wanted.Forward = rules[0].Action.Forward // It lacks the backends that have left the rule.
	}
	for _, rule := range rules {
		live := rule.Action
		if live.Rewrite != rules[0].Action.Rewrite {
			r.Drifted("the rule's conditions or rewrite were changed by hand: %s", rule.Match)
		}
		if live.HostRewrite != wanted.HostRewrite && wanted.HostRewrite.Regex == "" {
			r.Drifted("the rule rewrites the host")
		} else if live.HostRewrite != wanted.HostRewrite {
			r.Drifted("the rule's rewrite of the host was changed by hand")
		}
		live.Rewrite, live.HostRewrite = wanted.Rewrite, wanted.HostRewrite
		switch {
		case wanted.Forward.Has(""), live.Equal(wanted): // A missing group has been reported.
		case live.String() != wanted.String():
			r.Drifted("the rule answers with %s", live)
		case live.Stickiness != wanted.Stickiness:
			r.Drifted("the rule's stickiness between backends was changed by hand")
		default:
			r.Drifted("the settings of the rule's login or answer were changed by hand")
		}
	}
}

func comparePin(r *model.Refreshed, found *locate.Found) {
	var priorities []int
	for _, rule := range found.Rules {
		// An Ingress's exception has an order of its own.
		if marks := found.Tags.Of(rule.ARN); model.PlacementOf(marks) != model.Temporary && (rule.Ingress == "" || model.RoleOf(marks) == routing.Main) {
			priorities = append(priorities, rule.Priority)
		}
	}
	if r.Route.Priority == 0 || priorities == nil {
		return
	}
	if first := slices.Min(priorities); slices.Max(priorities)-first == r.Pin(len(priorities)-1, routing.Main)-r.Pin(0, routing.Main) {
		r.Route.Priority = first
	} else {
		r.Drifted("the rules do not have the numbers from %d on", r.Route.Priority)
	}
}

// comparePlace lays the route out as it is. Any write that this takes is drift.
func (l *listener) comparePlace(ctx context.Context, r *model.Refreshed, found *locate.Found, rules []*awslb.Rule) error {
	route := &order.Route{
		Name: r.Name, Rules: found.Rules, ID: rules[0].ARN, Want: r.Exposure, Prior: r.Exposure, Public: r.Route.Public,
		Matches: model.Matches(rules), Action: rules[0].Action, Ingress: model.MainIngress(rules[0].Ingress),
	}
	// Most routes have nothing to tell, which the rules around them show. Only the rest take the whole listener into
	// account, and only a warning takes the call for its name.
	whole := order.Listener{Scope: model.Scope{ARN: l.scope}, Listing: found.Listing, Tags: found.Tags}
	for live := whole.Around(route); ; live = whole {
		layout, err := l.layOut(ctx, live, route)
		if err != nil {
			return err
		}
		drift, warnings := layout.Misplaced(route)
		for _, finding := range layout.Findings(route) {
			// Where the marks cannot tell that a route is public, its own refresh can.
			isOpen := finding.Rule.Route == r.Name || finding.Rule.Route != "" && !model.MayHidePublic(found.Tags.Of(finding.Rule.ID))
			if finding.Kind == model.Hidden || finding.Kind == model.OpenBeneathLogin && isOpen {
				warnings = append(warnings, finding)
			}
		}
		if live.Listing != whole.Listing && (!layout.IsLive() || len(drift)+len(warnings) > 0) {
			continue
		}
		if whole.Scope.Name == "" && len(warnings) > 0 {
			if whole.Scope, err = l.place(ctx); err != nil {
				return err
			}
			continue
		}
		for _, warning := range warnings {
			r.Warn(warning)
		}
		for _, line := range drift {
			if line != order.WrongRules || len(r.Drift) == 0 && r.Claim != "" { // Other drift has said it better.
				r.Drifted("%s", line)
			}
		}
		return nil
	}
}

// compareMarks requires only the marks that 0.1.0 wrote too, so that upgrading the provider shows no drift.
func compareMarks(r *model.Refreshed, inState *model.Exposure, marks awslb.Tags) {
	placement := model.PlacementOf(marks)
	marked := marks[model.NameTag] == r.Name && marks[model.SetTag] == r.Set && r.Claim.Covers(model.ClaimOf(marks))
	if says := marks[model.SaysTag]; says != "" || r.Route.Otherwise != "" || r.Route.Override {
		marked = marked && says == string(r.Route.Says())
	}
	marked = marked && reflect.DeepEqual(model.DelegationsOf(marks), r.Route.Delegations)
	switch {
	case marks[model.ReplacesTag] != "":
		r.Drifted("the route on the previous listener is still to be removed")
	case inState.Unfinished(marks):
		r.Drifted(model.Unfinished)
	case r.Claim != "" && (!marked || placement == "" || placement.IsAutomatic() != (r.Route.Priority == 0)):
		r.Drifted("the rule lacks this provider's tags")
	}
}
