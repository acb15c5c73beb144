package route

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/alb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/resources/common"
	"github.com/appexposure/terraform-provider-appexposure/internal/resources/dynamic"
)

// NewRouteSet returns appexposure_route_set.
func NewRouteSet() resource.Resource { return &routeSet{} }

type routeSet struct{ common.ResourceBase }

type setModel struct {
	common.Owned
	Name          types.String   `tfsdk:"name"`
	ListenerARN   types.String   `tfsdk:"listener_arn"`
	Routes        types.Dynamic  `tfsdk:"routes"`
	Expect        dynamic.Value  `tfsdk:"expect"`
	Members       types.Map      `tfsdk:"members"`
	ClientSecrets types.Map      `tfsdk:"client_secrets_wo"`
	HiddenValues  types.Map      `tfsdk:"hidden_values"`
	Timeouts      timeouts.Value `tfsdk:"timeouts"`
}

var setIdentity = common.Identity{"id"}

func (*routeSet) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "appexposure_route_set"
	resp.ResourceBehavior.MutableIdentity = true // A new name or listener is an update.
}

func (*routeSet) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = setIdentity.Schema()
}

func (*routeSet) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Version: schemaVersion,
		MarkdownDescription: "Routes that change as one. However many change, and at any `-parallelism`, each request gets its old or its new " +
			"answer throughout, and the plan lists the requests whose answer changes.",
		Attributes: common.WithOwned("<listener_arn>/<name>", map[string]schema.Attribute{
			"name":         requiredText("Unique among the sets on the listener. It can change in place.", common.ValidString("Invalid name", model.CheckName)),
			"listener_arn": listenerAttribute(),
			"routes": schema.DynamicAttribute{
				Required: true, MarkdownDescription: "The routes by their names, which are unique on the listener. Each has the attributes of " +
					"[`appexposure_route`](route.md) but `name`, `listener_arn`, `ingress`, `timeouts` and `login.oidc.client_secret_wo`. " +
					"An unknown key is an error at any depth, and null means left out. A plan hides a header's value only if it is `sensitive()`.",
			},
			"expect": expectAttribute(),
			"client_secrets_wo": schema.MapAttribute{
				Optional: true, WriteOnly: true, Sensitive: true, ElementType: types.StringType,
				Validators: []validator.Map{mapvalidator.ValueStringsAre(stringvalidator.LengthAtLeast(1))},
				MarkdownDescription: "The client secret of each route that has `login.oidc`, by the route's name. It reaches no plan and no state. " +
					"To have a new one written, change the route's `login.oidc.client_secret_wo_version`.",
			},
			"members": schema.MapAttribute{
				Computed: true, ElementType: filledInType(),
				MarkdownDescription: "What each route has made, by its name, as in `members[\"api\"].rule_arn`. " +
					"The attributes are those of [`appexposure_route`](route.md), with the endpoints of `login.oidc` as set or as discovered.",
			},
			"hidden_values": schema.MapAttribute{
				Computed: true, Sensitive: true, ElementType: types.StringType,
				MarkdownDescription: "Header values that came from an import, a refresh or an earlier release's state. " +
					"`routes` has a placeholder for each, so that no plan shows it.",
			},
			"timeouts": common.TimeoutsAttribute(ctx, routeTimeout),
		}),
	}
}

func (s *setModel) setID() {
	s.ID = types.StringValue(s.ListenerARN.ValueString() + "/" + s.Name.ValueString())
}

func (s *setModel) owner(name string) model.Owner {
	return model.Owner{Scope: s.ListenerARN.ValueString(), Name: name}
}

// inState is a member as state has it. After a move that failed halfway, the members are not all on the set's listener.
func (s *setModel) inState(name string, m *member) *model.Exposure {
	e := m.exposure(model.Owner{Scope: cmp.Or(awslb.ScopeOf(m.ID.ValueString()), s.ListenerARN.ValueString()), Name: name})
	e.Set = s.Name.ValueString()
	return e
}

// wanted is a planned member.
func (s *setModel) wanted(name string, m, config *member) *model.Exposure {
	e := m.wanted(s.owner(name), config)
	e.Set = s.Name.ValueString()
	return e
}

// memberClaim makes a claim that begins with the set's own. The set can then tell what its own killed apply has left
// from the members of a set that has replaced it.
func (s *setModel) memberClaim() types.String {
	return types.StringValue(s.Claim.ValueString() + common.ClaimOrNew(types.StringNull()).ValueString())
}

// strays finds the set's live members that state lacks, as after a killed apply.
func (r *routeSet) strays(ctx context.Context, state *setModel, members map[string]*member) ([]*model.Exposure, error) {
	listeners := []string{state.ListenerARN.ValueString()}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		listeners = append(listeners, cmp.Or(awslb.ScopeOf(members[name].ID.ValueString()), listeners[0]))
	}
	live, err := alb.MembersAnywhere(ctx, r.Clients, listeners, state.Name.ValueString())
	live = slices.DeleteFunc(live, func(found *model.Exposure) bool {
		anothers := found.Claim != "" && !strings.HasPrefix(string(found.Claim), state.Claim.ValueString())
		return anothers || members[found.Name] != nil || slices.ContainsFunc(slices.Collect(maps.Values(members)), func(m *member) bool {
			return model.Claim(m.Claim.ValueString()).Covers(found.Claim)
		})
	})
	for _, stray := range live {
		if stray.SwitchDelay = routeSwitchDelay; len(members) > 0 {
			stray.SwitchDelay = longestSwitchDelay(members)
		}
	}
	return live, err
}

func longestSwitchDelay(members map[string]*member) (longest time.Duration) {
	for _, m := range members {
		longest = max(longest, m.Delay())
	}
	return longest
}

// about runs report, which words its diagnostics for a lone route, and adds them at the member's key in routes. The CLI
// can point at a map's element and no deeper, so the text names the attribute.
func about(name string, diags *diag.Diagnostics, report func(*diag.Diagnostics)) {
	var own diag.Diagnostics
	report(&own)
	for _, one := range own {
		at, detail := path.Root("routes").AtMapKey(name), fmt.Sprintf("In route %q: %s", name, one.Detail())
		if placed, has := one.(diag.DiagnosticWithPath); has && placed.Path().Equal(path.Root("listener_arn")) {
			at, detail = placed.Path(), one.Detail()
		} else if has && !placed.Path().Equal(path.Empty()) {
			detail = fmt.Sprintf("In route %q, at %s: %s", name, placed.Path(), one.Detail())
		}
		if one.Severity() == diag.SeverityError {
			diags.AddAttributeError(at, one.Summary(), detail)
		} else {
			diags.AddAttributeWarning(at, one.Summary(), detail)
		}
	}
}
