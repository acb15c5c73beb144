package route

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/clients"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/alb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/resources/common"
)

// NewRoute returns appexposure_route.
func NewRoute() resource.Resource { return &route{} }

type route struct{ common.ResourceBase }

type routeModel struct {
	member
	Name        types.String   `tfsdk:"name"`
	ListenerARN types.String   `tfsdk:"listener_arn"`
	Ingress     types.Object   `tfsdk:"ingress"`
	Timeouts    timeouts.Value `tfsdk:"timeouts"`
}

func (m *routeModel) owner() model.Owner {
	owner := model.Owner{Scope: m.ListenerARN.ValueString(), Name: m.Name.ValueString()}
	if !m.Ingress.IsNull() {
		owner.Scope = awslb.IngressScope(owner.Scope)
	}
	return owner
}

func (m *routeModel) route(ctx context.Context) *model.Exposure {
	return m.withIngress(ctx, m.exposure(m.owner()))
}

// unread reports whether state holds only the rule's ARN, as it does between an import or a move and the next refresh.
func (m *routeModel) unread() bool { return m.ListenerARN.IsNull() }

// setPlace sets the attributes outside the member: name, listener_arn and ingress. Call it once the member has its live
// values.
func (m *routeModel) setPlace(ctx context.Context, live *model.Exposure) {
	m.Name, m.ListenerARN = types.StringValue(live.Name), types.StringValue(awslb.ListenerOf(live.Scope))
	m.setIngress(ctx, live)
}

func (*route) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := memberAttributes()
	attributes["name"] = requiredText("Unique on the listener. It is how the route is found again after a crash, and it can change in place.",
		common.ValidString("Invalid name", model.CheckName))
	attributes["listener_arn"], attributes["timeouts"] = listenerAttribute(), common.TimeoutsAttribute(ctx, routeTimeout)
	attributes["ingress"], attributes["wait_for_healthy"] = ingressAttribute(), routeHealthWaitAttribute()
	resp.Schema = schema.Schema{
		Version: schemaVersion,
		MarkdownDescription: "Some requests to an ALB listener that others share, and what answers them: Services, anyone's target groups, " +
			"a redirect or a fixed response, with or without a login. A route makes the rules, target groups and TargetGroupBindings that this takes. " +
			"Routes keep themselves in order, and every change is made in place with no request lost. " +
			"The guides on [routing](../guides/routing.md) and on [changes](../guides/changes.md) explain how.",
		Attributes: attributes,
	}
}

func listenerAttribute() schema.Attribute {
	return requiredText("An ALB's listener. One that the Load Balancer Controller manages takes only an `appexposure_route` with `ingress`. "+
		"After a change, a route stays on the old listener until it is up on the new.",
		common.ValidString("Invalid listener ARN", common.Parses(awslb.ParseALBListener)))
}

// routeIdentity is the rule's ARN, or the Ingress's namespace and name. Unlike rule_arn, id keeps it while the rule is missing.
var routeIdentity = common.Identity{"id"}

func (*route) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "appexposure_route"
	resp.ResourceBehavior.MutableIdentity = true // A move to another listener is an update.
}

func (*route) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = routeIdentity.Schema()
}

func (r *route) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	config := decode[routeModel](ctx, req.Config.Schema.Type(), req.Config.Raw, &resp.Diagnostics)
	plan := decode[routeModel](ctx, req.Plan.Schema.Type(), req.Plan.Raw, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	ctx, cancel := common.Within(ctx, plan.Timeouts.Create, routeTimeout)
	defer cancel()
	result := r.apply(ctx, config, plan, nil, &resp.Diagnostics)
	if result.Live != nil {
		routeIdentity.Save(ctx, encode(resp.State.Schema.Type(), plan), &resp.State, resp.Identity, &resp.Diagnostics)
	}
	common.FailedStep(&resp.Diagnostics, "Cannot create "+titleOf(r.Shared, plan.Name.ValueString()), result.Err)
}

// apply makes the change and, if there is something to save, fills in the plan's computed attributes. prior is nil for a
// create.
func (r *route) apply(ctx context.Context, config, plan *routeModel, prior *model.Exposure, diags *diag.Diagnostics) model.Result {
	plan.Claim = common.ClaimOrNew(plan.Claim)
	result := r.Edge.Apply(ctx, model.Change{Prior: prior, Want: plan.withIngress(ctx, plan.wanted(plan.owner(), &config.member))})[0]
	if common.WarnOf(diags, result.Warnings); result.Live != nil {
		plan.setObjects(result.Live)
		plan.setIngress(ctx, result.Live)
	}
	return result
}

func (r *route) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	routeIdentity.Record(ctx, req.State, resp.Identity, &resp.Diagnostics)
	state := decode[routeModel](ctx, req.State.Schema.Type(), req.State.Raw, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	if state.unread() {
		r.completeImport(ctx, state, resp)
		return
	}
	stored := *state
	live, err := alb.Refresh(ctx, r.Clients, state.route(ctx))
	if errors.Is(err, clients.ErrUnknownSettings) || common.FailedStep(&resp.Diagnostics, "Cannot read "+titleOf(r.Shared, state.Name.ValueString()), err) {
		return
	}
	if common.WarnOf(&resp.Diagnostics, live.Warnings); live.Gone {
		resp.State.RemoveResource(ctx)
		return
	}
	state.refresh(r.Shared, live)
	if state.setPlace(ctx, live.Exposure); !sameModel(state, &stored) {
		routeIdentity.Save(ctx, state, &resp.State, resp.Identity, &resp.Diagnostics)
	}
}

// completeImport reads all of a route of which an import or a move has given only the rule's ARN.
func (r *route) completeImport(ctx context.Context, m *routeModel, resp *resource.ReadResponse) {
	diags := &resp.Diagnostics
	live, err := alb.Import(ctx, r.Clients, m.ID.ValueString())
	switch {
	case failedImport(diags, "Cannot take the rule in", err):
	case live == nil:
		resp.State.RemoveResource(ctx)
	default:
		m.member = *imported(r.Shared, live)
		m.setPlace(ctx, live.Exposure)
		common.WarnOf(diags, live.Warnings)
		routeIdentity.Save(ctx, m, &resp.State, resp.Identity, diags)
	}
}

func failedImport(diags *diag.Diagnostics, summary string, err error) bool {
	if errors.Is(err, clients.ErrUnknownSettings) {
		diags.AddError(summary+" yet", common.Sentence(err.Error())+" Apply what they come from first.")
		return true
	}
	return common.FailedStep(diags, summary, err)
}

func (r *route) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	config := decode[routeModel](ctx, req.Config.Schema.Type(), req.Config.Raw, &resp.Diagnostics)
	state := decode[routeModel](ctx, req.State.Schema.Type(), req.State.Raw, &resp.Diagnostics)
	plan := decode[routeModel](ctx, req.Plan.Schema.Type(), req.Plan.Raw, &resp.Diagnostics)
	if resp.Diagnostics.HasError() || state.needsRefresh(&resp.Diagnostics) {
		return
	}
	ctx, cancel := common.Within(ctx, plan.Timeouts.Update, plan.updateTimeout(ctx, r.Shared, plan.owner(), &state.member))
	defer cancel()
	planned := plan.member
	result := r.apply(ctx, config, plan, state.route(ctx), &resp.Diagnostics)
	if result.Live != nil {
		routeIdentity.Save(ctx, encode(resp.State.Schema.Type(), plan), &resp.State, resp.Identity, &resp.Diagnostics)
	}
	common.FailedStep(&resp.Diagnostics, "Cannot update "+titleOf(r.Shared, plan.Name.ValueString()), result.Err)
	plan.reportRemade(&planned, &resp.Diagnostics)
}

func (r *route) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state := decode[routeModel](ctx, req.State.Schema.Type(), req.State.Raw, &resp.Diagnostics)
	if resp.Diagnostics.HasError() || state.needsRefresh(&resp.Diagnostics) {
		return
	}
	ctx, cancel := common.Within(ctx, state.Timeouts.Delete, routeTimeout)
	defer cancel()
	result := r.Edge.Apply(ctx, model.Change{Prior: state.route(ctx)})[0]
	common.WarnOf(&resp.Diagnostics, result.Warnings)
	common.FailedStep(&resp.Diagnostics, "Cannot delete "+titleOf(r.Shared, state.Name.ValueString()), result.Err)
}

// needsRefresh refuses a state that a moved block made under -refresh=false. It has only the rule's ARN, and lacks the
// group and the binding.
func (m *routeModel) needsRefresh(diags *diag.Diagnostics) bool {
	if m.unread() {
		diags.AddError("The moved rule has not been read yet", "Plan again without -refresh=false.")
	}
	return m.unread()
}

func (*route) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	routeIdentity.ImportState(ctx, req, resp)
	var id types.String
	resp.Diagnostics.Append(resp.State.GetAttribute(ctx, path.Root("id"), &id)...)
	common.Failed(&resp.Diagnostics, "Invalid import ID", checkImportID(id.ValueString()))
}

func (*route) MoveState(context.Context) []resource.StateMover {
	return []resource.StateMover{{StateMover: moveListenerRule}}
}

// moveListenerRule keeps only the ARN. A mover has no clients, and the refresh that follows reads the rest.
func moveListenerRule(ctx context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
	// OpenTofu sends a wrong source provider, so the type's name has to do.
	if req.SourceTypeName != "aws_lb_listener_rule" && req.SourceTypeName != "aws_alb_listener_rule" {
		return
	}
	var source struct {
		ARN string `json:"arn"`
	}
	if common.Failed(&resp.Diagnostics, "Cannot read the state of "+req.SourceTypeName, json.Unmarshal(req.SourceRawState.JSON, &source)) {
		return
	}
	resp.Diagnostics.Append(resp.TargetState.SetAttribute(ctx, path.Root("id"), source.ARN)...)
	routeIdentity.Record(ctx, resp.TargetState, resp.TargetIdentity, &resp.Diagnostics)
}
