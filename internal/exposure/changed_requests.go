package exposure

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/order"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/plan"
)

// mostShifts bounds a plan's list of requests.
const mostShifts = 30

// changedRequests lists, for each listener, the requests that the resource's routes gain, give up or answer otherwise.
func (o *outlook) changedRequests() (remarks []Remark) {
	names, present := o.backendNames(), o.presentNames()
	groupName := func(arn string) string { return cmp.Or(names[awslb.GroupName(arn)], awslb.GroupName(arn)) }
	for _, scope := range slices.Sorted(maps.Keys(o.listeners)) {
		listener := o.listeners[scope]
		own := map[string]bool{}
		for _, c := range o.own {
			if route := listener.Routes[c.planned]; route != nil {
				own[route.Name] = true
			}
		}
		var lines []string
		for _, shift := range listener.ShiftsOf(func(route string) bool { return own[route] }) {
			if slices.ContainsFunc(o.own, func(c previewed) bool { return o.isNews(c, listener, shift) }) {
				shift.From.Route = cmp.Or(present[shift.From.Route], shift.From.Route)
				now, then := awslb.Contrast(shift.From.Action, shift.To.Action, groupName)
				lines = append(lines, fmt.Sprintf("%s\n    now:  %s, by %s\n    then: %s, by %s%s",
					shift.Example.Describe(listener.Scope.Scheme), now, shift.From.By(), then, shift.To.By(), o.doubtOf(shift)))
			}
		}
		if lines == nil {
			continue
		}
		who := o.own[0].subject().Heading()
		if o.resource.Set != "" {
			who = fmt.Sprintf("Route set %q", o.resource.Set)
		}
		remarks = append(remarks, Remark{Finding: &model.Finding{
			Summary: who + " changes the answer to some requests", Detail: "On " + listener.Scope.Name + ", by example:\n" + model.FirstLines(lines, mostShifts),
		}})
	}
	return remarks
}

// presentNames has the name under which each planned route is live, which differs in a rename.
func (o *outlook) presentNames() map[string]string {
	names := map[string]string{}
	for _, c := range slices.Backward(slices.Concat(o.own, o.others)) {
		if heir := o.heirOf(c); c.Prior != nil && heir.Want != nil {
			names[heir.Want.Name] = c.Prior.Name
		}
	}
	return names
}

// doubtOf qualifies the heir of a deleted route's requests. A destroy may plan that route only later.
func (o *outlook) doubtOf(shift order.Shift) string {
	deletes := !slices.ContainsFunc(o.own, func(c previewed) bool { return c.Want != nil })
	if deletes && shift.To.Route != "" && !slices.ContainsFunc(o.others, func(c previewed) bool { return c.subject().Name == shift.To.Route }) {
		return ", if that stays"
	}
	return ""
}

// isNews reports whether a shift is a change's, and worth telling. A new route by itself says nothing of the requests that nobody had.
func (o *outlook) isNews(c previewed, listener *plan.Outlook, shift order.Shift) bool {
	route := listener.Routes[c.planned]
	if route == nil || shift.From.Route != route.Name && shift.To.Route != route.Name {
		return false
	}
	nobodys := shift.From.Rule == listener.Listing.Default && shift.From.Action.Fixed != nil
	return o.resource.Set != "" || len(route.Rules) > 0 || !nobodys
}

// backendNames maps the name of each planned route's group to its Service. It includes the groups that are still to be made.
func (o *outlook) backendNames() map[string]string {
	all := slices.Clone(o.resource.Unchanged)
	for _, c := range slices.Concat(o.own, o.others) {
		all = append(append(all, sides(c.Change)...), c.planned.Result.Live)
	}
	names := map[string]string{"": "a target group that is not known yet"}
	for _, e := range all {
		for i := 0; e != nil && i < len(e.Backends); i++ {
			switch one := e.Backends[i]; {
			case one.Foreign:
				names[e.GroupName(one, 0)] = names[""]
			case one.GroupARN != "":
				names[awslb.GroupName(one.GroupARN)] = one.Service.String()
			default:
				names[e.GroupName(one, 0)] = one.Service.String()
			}
		}
	}
	return names
}
