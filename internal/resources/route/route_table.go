package route

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/resources/common"
	"github.com/appexposure/terraform-provider-appexposure/internal/routetable"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// NewRouteTable returns data.appexposure_route_table.
func NewRouteTable() datasource.DataSource { return &routeTable{} }

type routeTable struct{ common.DataSourceBase }

type routeTableModel struct {
	ListenerARN   string                  `tfsdk:"listener_arn"`
	Requests      map[string]requestModel `tfsdk:"requests"`
	CheckTargets  types.Bool              `tfsdk:"check_targets"`
	CheckBalancer types.Bool              `tfsdk:"check_balancer"`
	Findings      []findingModel          `tfsdk:"findings"`
	Rules         []tableRuleModel        `tfsdk:"rules"`
	Matches       map[string]matchModel   `tfsdk:"matches"`
	Text          types.String            `tfsdk:"text"`
	Mermaid       types.String            `tfsdk:"mermaid"`
}

type requestModel struct {
	URL      string       `tfsdk:"url"`
	Method   types.String `tfsdk:"method"`
	Headers  types.Map    `tfsdk:"headers"`
	SourceIP types.String `tfsdk:"source_ip"`
}

// answeringRule is what a rule's row and a request's match have in common.
type answeringRule struct {
	Priority       types.Int32         `tfsdk:"priority"`
	RuleARN        string              `tfsdk:"rule_arn"`
	Route          types.String        `tfsdk:"route"`
	Owner          types.String        `tfsdk:"owner"`
	Action         string              `tfsdk:"action"`
	TargetGroupARN types.String        `tfsdk:"target_group_arn"`
	Backends       []tableBackendModel `tfsdk:"backends"`
}

type tableBackendModel struct {
	TargetGroupARN string       `tfsdk:"target_group_arn"`
	Service        types.String `tfsdk:"service"`
	Share          float64      `tfsdk:"share"`
	HealthyTargets types.Int64  `tfsdk:"healthy_targets"`
}

type findingModel struct {
	Kind     string       `tfsdk:"kind"`
	Message  string       `tfsdk:"message"`
	Priority types.Int32  `tfsdk:"priority"`
	RuleARN  types.String `tfsdk:"rule_arn"`
	Route    types.String `tfsdk:"route"`
	Owner    types.String `tfsdk:"owner"`
}

type tableRuleModel struct {
	answeringRule
	Match      string       `tfsdk:"match"`
	ShadowedBy types.String `tfsdk:"shadowed_by"`
}

type matchModel struct {
	answeringRule
	BackendPath types.String `tfsdk:"backend_path"`
	Certain     bool         `tfsdk:"certain"`
}

func (*routeTable) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "appexposure_route_table"
}

func (*routeTable) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	aboutRule := func(more map[string]schema.Attribute) schema.NestedAttributeObject {
		maps.Copy(more, map[string]schema.Attribute{
			"priority": schema.Int32Attribute{Computed: true, MarkdownDescription: "The rule's priority, or null for the listener's default."},
			"rule_arn": computedText("The rule's ARN."),
			"route":    computedText("The route's name, or null for a rule that is not this provider's."),
			"owner":    computedText("The route's [owner](../guides/teams.md), or null if it has none."),
		})
		return schema.NestedAttributeObject{Attributes: more}
	}
	rule := func(more map[string]schema.Attribute) schema.NestedAttributeObject {
		maps.Copy(more, map[string]schema.Attribute{
			"action":           computedText("What the rule does, in words."),
			"target_group_arn": computedText("The group that gets the requests, or null if there is none or several."),
			"backends": schema.ListNestedAttribute{
				Computed: true, MarkdownDescription: "The groups that the rule forwards to.",
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"target_group_arn": computedText("The group."),
					"service":          computedText("Its Service as `namespace/name:port`, or null if the provider's cluster shows none."),
					"share":            schema.Float64Attribute{Computed: true, MarkdownDescription: "Its part of the rule's requests, from 0 to 1."},
					"healthy_targets":  schema.Int64Attribute{Computed: true, MarkdownDescription: "How many targets are healthy. Null without `check_targets`."},
				}},
			},
		})
		return aboutRule(more)
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "A listener's live rules in order, whoever owns them, what is wrong with them, and the rule that answers each of some requests. " +
			"It works on any ALB's listener, with no route of this provider on it.\n\n" +
			"Backends go by their Services' names where the provider's cluster lets it read their TargetGroupBindings, and else by their target groups'. " +
			"It never shows a rule's header values. Give it `depends_on` with the routes that the same apply changes.",
		Attributes: map[string]schema.Attribute{
			"listener_arn": schema.StringAttribute{
				Required: true, MarkdownDescription: "The ALB's listener.",
				Validators: []validator.String{common.ValidString("Invalid listener ARN", common.Parses(awslb.ParseALBListener))},
			},
			"requests": schema.MapNestedAttribute{
				Optional: true, MarkdownDescription: "Requests to follow, under names of your choice.",
				Validators: []validator.Map{mapvalidator.NoNullValues()},
				NestedObject: schema.NestedAttributeObject{Validators: common.RequiredMembers("url"), Attributes: map[string]schema.Attribute{
					"url": schema.StringAttribute{
						Optional: true, MarkdownDescription: "Required. The whole URL.",
						Validators: []validator.String{common.ValidString("Invalid URL", common.Parses(routing.ParseURL))},
					},
					"method": schema.StringAttribute{Optional: true, MarkdownDescription: "Left out, `GET` is assumed."},
					"headers": schema.MapAttribute{
						Optional: true, Sensitive: true, ElementType: types.StringType,
						MarkdownDescription: "All of its headers; `{}` says that it has none, and a null value that it lacks that one. Left out, none is assumed.",
					},
					"source_ip": schema.StringAttribute{
						Optional: true, MarkdownDescription: "The client's address. Left out, one that no rule lists is assumed.",
						Validators: []validator.String{common.ValidString("Invalid address", checkAddress)},
					},
				}},
			},
			"check_targets": schema.BoolAttribute{
				Optional: true, MarkdownDescription: "Also read the targets' health, which costs a call for each target group. Defaults to `false`.",
			},
			"check_balancer": schema.BoolAttribute{
				Optional: true, MarkdownDescription: "Also look for `near_quota`, `uncovered_host` and `leftover`, which reads the balancer's other listeners, " +
					"its certificates and the Region's target groups. Defaults to `false`.",
			},
			"findings": schema.ListNestedAttribute{
				Computed: true, MarkdownDescription: "What the rules' owners may not intend, in the order of the rules.",
				NestedObject: aboutRule(map[string]schema.Attribute{
					"kind":    computedText("One of the [kinds of finding](../guides/reviewing.md#findings). `no_healthy_target` and `unsafe_pod_roll` take `check_targets`."),
					"message": computedText("The finding in words, with an example."),
				}),
			},
			"rules": schema.ListNestedAttribute{
				Computed: true, MarkdownDescription: "Every rule in order, with the listener's default last.",
				NestedObject: rule(map[string]schema.Attribute{
					"match":       computedText("What the rule matches, in words."),
					"shadowed_by": computedText("If no request can reach the rule, the ARN of a rule ahead that takes them. Else null."),
				}),
			},
			"matches": schema.MapNestedAttribute{
				Computed: true, MarkdownDescription: "The rule that answers each of `requests`.",
				NestedObject: rule(map[string]schema.Attribute{
					"backend_path": computedText("The path that the backend sees, or null if the rule forwards nowhere."),
					"certain": schema.BoolAttribute{
						Computed: true, MarkdownDescription: "False where the answer hangs on something that was assumed, or on a split between groups.",
					},
				}),
			},
			"text":    computedText("The table and its findings, to print."),
			"mermaid": computedText("The table as a Mermaid flowchart."),
		},
	}
}

func computedText(description string) schema.Attribute {
	return schema.StringAttribute{Computed: true, MarkdownDescription: description}
}

func checkAddress(text string) error {
	if _, err := netip.ParseAddr(text); err != nil {
		return fmt.Errorf(`%q is not one IP address, such as "203.0.113.7"`, text)
	}
	return nil
}

func (d *routeTable) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var m routeTableModel
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("listener_arn"), &m.ListenerARN)...)
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("requests"), &m.Requests)...)
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("check_targets"), &m.CheckTargets)...)
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("check_balancer"), &m.CheckBalancer)...)
	if resp.Diagnostics.HasError() {
		return
	}
	table, err := routetable.Read(ctx, d.Clients, m.ListenerARN)
	if err == nil {
		err = table.ReadBackends(ctx, d.Clients, m.CheckTargets.ValueBool())
	}
	if err == nil && m.CheckBalancer.ValueBool() {
		var unchecked []string
		unchecked, err = table.CheckBalancer(ctx, d.Clients)
		for _, why := range unchecked {
			resp.Diagnostics.AddAttributeWarning(path.Root("check_balancer"), "A check could not be made", why)
		}
	}
	if _, missing := errors.AsType[*model.Finding](err); missing {
		err = fmt.Errorf("%w%s", err, stillToCome)
	}
	if common.FailedStep(&resp.Diagnostics, "Cannot read the listener's rules", err) {
		return
	}

	for _, row := range table.Rows {
		rule := tableRuleModel{answeringRule: answering(row), Match: row.Match.String()}
		if row.ShadowedBy != nil {
			rule.ShadowedBy = types.StringValue(row.ShadowedBy[0].ID)
		}
		m.Rules = append(m.Rules, rule)
	}
	m.Matches = map[string]matchModel{}
	for name, request := range m.Requests {
		answer := table.Answer(request.request())
		m.Matches[name] = matchModel{answering(answer.Row), common.StringOrNull(answer.BackendPath), answer.Certain}
	}
	findings := table.Findings()
	m.Findings = make([]findingModel, len(findings))
	for i, finding := range findings {
		row := finding.Row
		m.Findings[i] = findingModel{
			string(finding.Kind), finding.Message, priorityOf(row), common.StringOrNull(row.ID), common.StringOrNull(row.Route), common.StringOrNull(row.Owner),
		}
	}
	m.Text, m.Mermaid = types.StringValue(table.Text(findings)), types.StringValue(table.Mermaid())
	resp.Diagnostics.Append(resp.State.Set(ctx, &m)...)
}

func answering(row routetable.Row) answeringRule {
	rule := answeringRule{RuleARN: row.ID, Route: common.StringOrNull(row.Route), Action: row.Does(), TargetGroupARN: common.StringOrNull(row.GroupARN())}
	rule.Owner = common.StringOrNull(row.Owner)
	rule.Backends = make([]tableBackendModel, len(row.Backends))
	for i, backend := range row.Backends {
		rule.Backends[i] = tableBackendModel{TargetGroupARN: backend.ARN, Service: common.StringOrNull(backend.Service), Share: backend.Share}
		if backend.Health != nil {
			rule.Backends[i].HealthyTargets = types.Int64Value(int64(backend.Health.Count(awslb.Healthy)))
		}
	}
	rule.Priority = priorityOf(row)
	return rule
}

func priorityOf(row routetable.Row) types.Int32 {
	if row.Priority == 0 {
		return types.Int32Null()
	}
	return types.Int32Value(int32(row.Priority))
}

// request drops parse errors, which the schema has reported.
func (m requestModel) request() routing.Request {
	request, _ := routing.ParseURL(m.URL)
	request.Source, _ = netip.ParseAddr(m.SourceIP.ValueString())
	request.Method = strings.ToUpper(m.Method.ValueString())
	if !m.Headers.IsNull() {
		request.Headers = map[string]string{}
		for name, value := range common.GoMap(m.Headers) {
			if !m.Headers.Elements()[name].IsNull() {
				request.Headers[strings.ToLower(name)] = value
			}
		}
	}
	return request
}
