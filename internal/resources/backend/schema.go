// Package backend is appexposure_backend: a target group and its binding, with no rule.
package backend

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/resources/common"
	"github.com/appexposure/terraform-provider-appexposure/internal/resources/route"
)

const backendTimeout = 15 * time.Minute

type backendModel struct {
	common.AWSTags
	common.Owned
	route.ServiceSettings
	Name        types.String   `tfsdk:"name"`
	ListenerARN types.String   `tfsdk:"listener_arn"`
	ARN         types.String   `tfsdk:"arn"`
	Timeouts    timeouts.Value `tfsdk:"timeouts"`
}

func (*loneBackend) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := common.WithAWSTags("the target group", route.ServiceAttributes())
	attributes["name"] = schema.StringAttribute{
		Required: true, Validators: []validator.String{common.ValidString("Invalid name", model.CheckName)},
		MarkdownDescription: "How the backend is found again after a crash. A route, or a backend in another cluster, may have the same name.",
	}
	attributes["listener_arn"] = schema.StringAttribute{
		Required: true, Validators: []validator.String{common.ValidString("Invalid listener ARN", common.Parses(awslb.ParseALBListener))},
		MarkdownDescription: "The ALB listener whose routes will forward to it. It gives the group its VPC, and is not changed.",
	}
	attributes["service"] = common.ServiceAttribute(true)
	attributes["protocol"] = common.Choice("What the Service speaks. `http2` and `grpc` need an HTTPS listener.", "http1", "http2", "grpc")
	attributes["id"] = common.StableString("The target group's ARN.")
	attributes["arn"] = common.StableString("The same, for a route's `target_group_arn`.")
	attributes["binding_name"] = common.StableString("The TargetGroupBinding, in the Service's namespace.")
	attributes["claim"], attributes["drift"] = common.ClaimAttribute(), common.DriftAttribute()
	attributes["timeouts"] = common.TimeoutsAttribute(ctx, backendTimeout)
	resp.Schema = schema.Schema{
		MarkdownDescription: "A target group and its TargetGroupBinding, with no rule. It is how a second cluster joins a route, " +
			"as in a [cluster upgrade](../guides/backends.md#upgrading-a-cluster).\n\n" +
			"A change of `name`, `listener_arn`, `service`, `protocol`, `backend_tls`, `target_type`, `ip_address_type`, `binding_api` " +
			"or cluster replaces it. Give it `create_before_destroy`: while a rule forwards to the group, a delete fails and removes nothing.",
		Attributes: attributes,
	}
}

func (m *backendModel) exposure() *model.Exposure {
	return &model.Exposure{
		Owner: model.Owner{Scope: m.ListenerARN.ValueString(), Name: m.Name.ValueString()}, Claim: model.Claim(m.Claim.ValueString()),
		Backends: []model.Backend{m.SoleBackend(m.ID.ValueString())}, Tags: common.GoMap(m.TagsAll),
		WaitForDrain: m.WaitForDrain.ValueBool(), SwitchDelay: m.Delay(),
	}
}

func (m *backendModel) setObjects(live *model.Exposure) {
	own := live.Backends[0]
	m.ID, m.ARN, m.Claim = types.StringValue(own.GroupARN), types.StringValue(own.GroupARN), common.StringOrNull(string(live.Claim))
	m.SetBinding(own.Service, own.Binding)
}
