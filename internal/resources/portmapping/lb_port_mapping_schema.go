package portmapping

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/int32validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/resources/common"
)

const (
	mappingTimeout   = 20 * time.Minute
	nlbSwitchDelay   = 3 * time.Minute
	nlbSSLPolicy     = "ELBSecurityPolicy-TLS13-1-2-2021-06"
	nlbTargetsAtMost = 1000
)

var azureTypes = map[string]attr.Type{"backend_pool": types.StringType, "frontend_ip_configuration": types.StringType, "disable_outbound_snat": types.BoolType}

func optionalText(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{Optional: true, MarkdownDescription: description, Validators: validators}
}

func (*lbPortMapping) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Serves a backend port on a frontend port of a load balancer that others share. Either port can change without the other. " +
			"On an AWS Network Load Balancer it is a listener, a target group, and its targets or a TargetGroupBinding. " +
			"On an Azure Load Balancer it is a rule and its probe. Every change is made in place.\n\n" +
			"-> Firewalls have to let the balancer reach the **backend** port: on Azure, the network security group must open it, " +
			"and not the frontend port.",
		Attributes: common.WithAWSTags("the listener and the target group, on AWS", map[string]schema.Attribute{
			"name": schema.StringAttribute{
				Required: true, Validators: []validator.String{common.ValidString("Invalid name", model.CheckName)},
				MarkdownDescription: "Unique on the balancer, and on Azure the rule's name. It is how the mapping is found again " +
					"after a crash, with `APPEXPOSURE_ADOPT=1`, and it can change in place.",
			},
			"load_balancer_id": schema.StringAttribute{
				Required: true, Validators: []validator.String{common.ValidString("Invalid load balancer", checkBalancerID)},
				MarkdownDescription: "An NLB's ARN, or an Azure Load Balancer's resource ID. An NLB that the Load Balancer Controller " +
					"manages is refused. A change builds the new mapping before it removes the old.",
			},
			"frontend_port": common.PortNumber("The port that clients connect to."),
			"backend_port": common.PortNumber("The port that the backends listen on. It is never derived from the frontend port. " +
				"Beside `service`, give the Service port's `targetPort`."),
			"protocol": common.Choice("What clients speak. Two are for AWS alone: `tls` ends at the balancer and goes on as TCP, "+
				"and `tcp_udp` takes both on one port, as DNS does.", "tcp", "udp", "tls", "tcp_udp"),
			"health_check": mappingHealthAttribute(),
			"timeouts":     common.TimeoutsAttribute(ctx, mappingTimeout),

			"azure": schema.SingleNestedAttribute{
				Optional: true, MarkdownDescription: "Where the rule goes on an Azure Load Balancer. Required there.",
				Attributes: map[string]schema.Attribute{
					"backend_pool": schema.StringAttribute{
						Required: true, Validators: []validator.String{stringvalidator.LengthAtLeast(1)},
						MarkdownDescription: "The name of one of the balancer's backend pools.",
					},
					"frontend_ip_configuration": optionalText("The name of one of its frontends. Needed only if it has several.", stringvalidator.LengthAtLeast(1)),
					"disable_outbound_snat": schema.BoolAttribute{
						Optional: true, MarkdownDescription: "Keep the pool from reaching the internet through this rule's frontend. Left out, an existing rule keeps its setting, " +
							"and a new rule gets `true` if all the balancer's rules have that or an outbound rule uses the frontend.",
					},
				},
			},

			"targets": schema.ListAttribute{
				Optional: true, ElementType: types.StringType,
				Validators: append(common.ValidElements("Invalid target", common.Parses(awslb.ParseTargetID)), listvalidator.SizeAtMost(nlbTargetsAtMost)),
				MarkdownDescription: "AWS: all of the group's targets, either IP addresses in the balancer's VPC or instance IDs. " +
					"Left out, targets that others register are left alone.",
			},
			"service": common.ServiceAttribute(false),
			"target_type": optionalText("AWS: `ip` or `instance`. It follows `targets`, and is `ip` for a `service`. With neither it is required, "+
				"and something else registers the targets, such as an Auto Scaling group.", stringvalidator.OneOf("ip", "instance")),
			"ip_address_type": optionalText("AWS: the family of the targets' addresses, `ipv4` or `ipv6`. It follows `targets`, and else defaults to `ipv4`.",
				stringvalidator.OneOf("ipv4", "ipv6")),
			"certificate_arn":            optionalText("AWS: the certificate for `tls`.", common.ValidString("Invalid certificate", awslb.CheckCertificateARN)),
			"ssl_policy":                 optionalText("AWS: the security policy for `tls`. Defaults to `"+nlbSSLPolicy+"`.", stringvalidator.LengthAtLeast(1)),
			"binding_api":                common.BindingAPIAttribute(),
			"binding_role_arn":           optionalText("AWS: the role that the controller assumes, for a balancer in another account than its own.", common.ValidRoleARN()),
			"allow_from_security_groups": common.SecurityGroupsAttribute(),
			"deregistration_delay":       common.Seconds("AWS: how long a target that leaves may finish its connections. AWS's default is `5m`.", 0, time.Hour),
			"preserve_client_ip": schema.BoolAttribute{
				Optional: true, MarkdownDescription: "AWS: have the targets see the client's address. That is AWS's default for instances and for UDP. " +
					"Turn it off where the targets also call the balancer, as the machines of a Kubernetes control plane do.",
			},
			"proxy_protocol": schema.BoolAttribute{Optional: true, MarkdownDescription: "AWS: begin each connection with a PROXY protocol v2 header."},
			"wait_for_drain": common.WaitForDrainAttribute("AWS: remove"),
			"switch_delay": optionalText("AWS: how long an old backend outlives a switch, while the change reaches the data plane. Defaults to `"+
				common.ShortDuration(nlbSwitchDelay)+"`.", common.ValidDuration(0, time.Hour)),

			"id":               common.StableString("On AWS the ARN of the listener, and on Azure the ID of the rule."),
			"listener_arn":     common.StableString("The listener, on AWS."),
			"target_group_arn": common.StableString("The target group, on AWS. A change of backend makes a new one; a change of frontend does not."),
			"binding_name":     common.StableString("The TargetGroupBinding of a `service`, in its namespace."),
			"claim":            common.ClaimAttribute(),
			"drift":            common.DriftAttribute(),
		}),
	}
}

// mappingHealthAttribute has the same members as a route's.
func mappingHealthAttribute() schema.Attribute {
	count := func(description string, least int32) schema.Attribute {
		return schema.Int32Attribute{Optional: true, MarkdownDescription: description, Validators: []validator.Int32{int32validator.Between(least, 10)}}
	}
	return schema.SingleNestedAttribute{
		Optional: true,
		MarkdownDescription: "How the balancer checks each backend. By default it opens a TCP connection to the backend port. " +
			"Neither cloud checks over UDP, so a `udp` mapping needs a `port` that answers TCP.",
		Attributes: map[string]schema.Attribute{
			"protocol": optionalText("`tcp` (the default), `http` or `https`.", stringvalidator.OneOf("tcp", "http", "https")),
			"path":     optionalText("The path of an `http` or `https` check. Defaults to `/`.", common.ValidString("Invalid health check path", common.CheckHealthPath)),
			"port":     optionalText("The port to check. Left out, it follows `backend_port`.", common.ValidString("Invalid health check port", common.CheckHealthPort)),
			"interval": common.Seconds("The time between checks, from `5s` to `5m`. Defaults to `10s`.", 5*time.Second, 5*time.Minute),
			"unhealthy_threshold": count("Bad checks in a row that make a backend unhealthy, at least 2 on AWS. "+
				"On Azure as many good ones bring it back. Defaults to `3`.", 1),
			"healthy_threshold": count("AWS: good checks in a row that make a target healthy again. Defaults to `2`.", 2),
			"timeout":           common.Seconds("AWS: how long to wait for an answer, at most the interval. Defaults to `5s`.", 2*time.Second, 2*time.Minute),
			"success_codes": optionalText("AWS: codes such as `200`, `200,204` or `200-299,404`. Defaults to `200-399`. Azure takes 200 alone.",
				common.ValidCodesForm()),
		},
	}
}
