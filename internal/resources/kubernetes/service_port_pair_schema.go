package kubernetes

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/clients/kube"
	"github.com/appexposure/terraform-provider-appexposure/internal/resources/common"
)

func (*servicePortPair) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	shortName := []validator.String{common.ValidString("Invalid name", kube.CheckShortName)}
	resp.Schema = schema.Schema{
		MarkdownDescription: "A second Service port to the pod port of an existing one, for an app whose web and " +
			"gRPC traffic share a port, as Argo CD's do. A Gateway picks the protocol by each Service port's `appProtocol`, so one port " +
			"cannot carry both. Route to the two with `appexposure_gateway_route`.\n\n" +
			"The port is added in place and survives the owner's `kubectl apply`. If the Service already has a port with that " +
			"`appProtocol` to the same target, that one is used, and destroy leaves it.",
		Attributes: map[string]schema.Attribute{
			"id":        schema.StringAttribute{Computed: true, MarkdownDescription: "`namespace/service/port`, and `/companion_name` if there is one."},
			"namespace": common.ObjectNamespace("The Service's namespace.", ""),
			"service":   common.ObjectName("The Service's name. It has to exist by apply."),
			"port":      common.ServicePort("The existing port, whose `targetPort` the pair copies and follows.", true),
			"pair": schema.SingleNestedAttribute{
				Required: true, MarkdownDescription: "The port to add.",
				Attributes: map[string]schema.Attribute{
					"port": common.PortNumber("Its number on the Service."),
					"name": schema.StringAttribute{
						Optional: true, Computed: true, Default: stringdefault.StaticString("h2c"), Validators: shortName,
						MarkdownDescription: "Its name. Defaults to `h2c`.",
					},
					"app_protocol": schema.StringAttribute{
						Optional: true, Computed: true, Default: stringdefault.StaticString(kube.H2C),
						Validators:          []validator.String{common.ValidString("Invalid appProtocol", kube.CheckAppProtocol)},
						MarkdownDescription: "Its `appProtocol`. Defaults to `" + kube.H2C + "`, which is HTTP/2 without TLS.",
					},
				},
			},
			"companion_name": schema.StringAttribute{
				Optional: true, Validators: shortName,
				MarkdownDescription: "Makes a `ClusterIP` Service of this name, with the same selector and both ports. The original is then never written to.",
			},
			"service_name": schema.StringAttribute{Computed: true, MarkdownDescription: "The Service that has both ports: `service`, or the companion."},
			"http_port":    schema.Int32Attribute{Computed: true, MarkdownDescription: "The number of the existing port."},
			"pair_port": schema.Int32Attribute{
				Computed: true, MarkdownDescription: "The number of the second port: `pair.port`, unless the Service already had a fitting one.",
			},
			"target_port": schema.StringAttribute{Computed: true, MarkdownDescription: "The pod port that both lead to, a number or a name."},
			"claim":       common.ClaimAttribute(),
			"drift":       common.DriftAttribute(),
		},
	}
}

func (*servicePortPair) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var service, companion types.String
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("service"), &service)...)
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("companion_name"), &companion)...)
	if companion.ValueString() != "" && companion.Equal(service) {
		resp.Diagnostics.AddAttributeError(path.Root("companion_name"), "The companion needs a name of its own",
			fmt.Sprintf("Choose one such as %q, or leave companion_name out to add the port in place.", service.ValueString()+"-pair"))
	}
}
