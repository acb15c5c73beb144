package route

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/ownership"
	"github.com/appexposure/terraform-provider-appexposure/internal/resources/common"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// teamAttributes are those that say how a route shares requests with other owners' routes.
func teamAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"delegate": schema.MapAttribute{
			Optional: true, ElementType: stringListType,
			Validators: []validator.Map{mapvalidator.NoNullValues(), mapvalidator.ValueListsAre(listvalidator.NoNullValues())},
			MarkdownDescription: "Path prefixes that other owners' routes may take from this one, as in `{ \"/search\" = [\"search\"] }`. " +
				fmt.Sprintf("A key may begin with a host, and `*` is any owner. Keys and owners may take %d characters together. ", model.MaxDelegationSize) +
				"See [Sharing a listener](../guides/teams.md).",
		},
		"override": schema.BoolAttribute{
			Optional: true,
			MarkdownDescription: "Lets this route cover others, whoever owns them, as an incident page does. It needs a pin, " +
				"and opens no guard: that still takes `public`.",
		},
	}
}

// titleOf names one of this workspace's routes in a message.
func titleOf(s *common.Shared, name string) string {
	return routing.Title(name, s.Clients.Workspace().Owner)
}

// delegations ignores parse errors, which validation has reported. Keys that mean the same are joined.
func (m *member) delegations() (delegations []routing.Delegation) {
	byKey := map[string]routing.Delegation{}
	for key, owners := range goLists(m.Delegate) {
		if d, err := routing.ParseDelegation(key); err == nil && len(owners) > 0 {
			d.Owners = slices.Compact(slices.Sorted(slices.Values(append(owners, byKey[d.Key()].Owners...))))
			byKey[d.Key()] = d
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		delegations = append(delegations, byKey[key])
	}
	return delegations
}

func (m *member) importTeams(live *model.Route) {
	if live.Override {
		m.Override = types.BoolValue(true)
	}
	owners := values{}
	for _, d := range live.Delegations {
		owners[d.Key()] = common.StringList(d.Owners)
	}
	if len(owners) > 0 {
		m.Delegate = types.MapValueMust(stringListType, owners)
	}
}

func (m *member) validateTeams(ctx context.Context, diags *diag.Diagnostics) {
	if m.Override.ValueBool() && m.Priority.IsNull() {
		diags.AddAttributeError(path.Root("override"), "An override needs a pin",
			"Set priority, or ingress.order, to a number below those of the routes that it is to cover.")
	}
	if !common.Known(ctx, m.Delegate) {
		return
	}
	const invalid = "Invalid delegation"
	for key, owners := range goLists(m.Delegate) {
		at := path.Root("delegate").AtMapKey(key)
		d, err := routing.ParseDelegation(key)
		if !common.FailedAt(diags, at, invalid, err) && m.requestsKnown(ctx) && d.Match().Overlap(m.requests().Match()).Verdict == routing.No {
			diags.AddAttributeError(at, invalid, fmt.Sprintf("The route takes no request for %q, so it has none to delegate.", key))
		}
		for _, owner := range owners {
			if owner != routing.Anyone {
				common.FailedAt(diags, at, invalid, ownership.CheckOwner(owner))
			}
		}
	}
	common.FailedAt(diags, path.Root("delegate"), "The delegation is too large", model.CheckDelegations(m.delegations()))
}
