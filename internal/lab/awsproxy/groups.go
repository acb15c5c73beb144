package awsproxy

import (
	"cmp"
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab/ec2query"
)

type group struct {
	types.TargetGroup
	attributes map[string]string
	targets    []target
	// users are the ARNs of the rules that name the group.
	users     []string
	usedSince time.Time
}

func (g *group) isLambda() bool { return g.TargetType == types.TargetTypeEnumLambda }

func (g *group) version() string { return cmp.Or(aws.ToString(g.ProtocolVersion), "HTTP1") }

func (c *call) createTargetGroup(in *elbv2.CreateTargetGroupInput) (*elbv2.CreateTargetGroupOutput, error) {
	settings := types.TargetGroup{
		TargetGroupName: in.Name, VpcId: in.VpcId, Port: in.Port, Protocol: in.Protocol, ProtocolVersion: in.ProtocolVersion,
		TargetType: cmp.Or(in.TargetType, types.TargetTypeEnumInstance), IpAddressType: cmp.Or(in.IpAddressType, "ipv4"),
		HealthCheckEnabled: in.HealthCheckEnabled, HealthCheckProtocol: in.HealthCheckProtocol,
		HealthCheckPort: in.HealthCheckPort, HealthCheckPath: in.HealthCheckPath, Matcher: in.Matcher,
		HealthCheckIntervalSeconds: in.HealthCheckIntervalSeconds, HealthCheckTimeoutSeconds: in.HealthCheckTimeoutSeconds,
		HealthyThresholdCount: in.HealthyThresholdCount, UnhealthyThresholdCount: in.UnhealthyThresholdCount,
	}
	tags, err := withTags(nil, in.Tags)
	if err := cmp.Or(err, checkGroupName(aws.ToString(in.Name)), c.checkDestination(settings), settleGroup(&settings)); err != nil {
		return nil, err
	}
	if existing, err := c.groupNamed(in.Name); err == nil {
		settings.TargetGroupArn, settings.LoadBalancerArns = existing.TargetGroupArn, existing.LoadBalancerArns
		if !reflect.DeepEqual(settings, existing.TargetGroup) {
			return nil, refusal("DuplicateTargetGroupName", "A target group with the same name '%s' exists, but with different settings", *in.Name)
		}
		return &elbv2.CreateTargetGroupOutput{TargetGroups: []types.TargetGroup{settings}}, nil
	}

	settings.TargetGroupArn = new(fmt.Sprintf("arn:aws:elasticloadbalancing:%s:%s:targetgroup/%s/%s", c.region, Account, *in.Name, randomID()))
	g := group{TargetGroup: settings}
	g.attributes = g.initialAttributes()
	c.commit(func() {
		c.putGroup(g)
		c.tags.put(c.view, *settings.TargetGroupArn, &tags)
	})
	return &elbv2.CreateTargetGroupOutput{TargetGroups: []types.TargetGroup{settings}}, nil
}

var validGroupName = regexp.MustCompile(`^[A-Za-z0-9]+(-[A-Za-z0-9]+)*$`)

func checkGroupName(name string) error {
	if len(name) > 32 || !validGroupName.MatchString(name) || strings.HasPrefix(name, "internal-") {
		return invalid("Target group name '%s' must be at most 32 letters, digits and single hyphens between them, and cannot begin with 'internal-'", name)
	}
	return nil
}

// checkDestination wants a protocol, a port and a VPC of any group but a function's.
func (c *call) checkDestination(g types.TargetGroup) error {
	switch port := aws.ToInt32(g.Port); {
	case g.TargetType == types.TargetTypeEnumLambda:
		return nil
	case !slices.Contains(g.Protocol.Values(), g.Protocol), port < 1 || port > 65535, aws.ToString(g.VpcId) == "":
		return invalid("A protocol, a port from 1 to 65535 and a VPC ID must be specified")
	}
	inVPC := func(b *types.LoadBalancer) bool { return aws.ToString(b.VpcId) == *g.VpcId }
	if len(c.balancers.where(c.view, inVPC)) > 0 {
		return nil
	}
	ec2 := ec2query.Client{Endpoint: c.endpoint, Region: c.region, Credentials: c.moto.Options().Credentials}
	if _, err := ec2.Call(c.ctx, url.Values{"Action": {"DescribeVpcs"}, "VpcId.1": {*g.VpcId}}); err != nil {
		return invalid("The VPC ID '%s' is not found: %v", *g.VpcId, err)
	}
	return nil
}

func (c *call) modifyTargetGroup(in *elbv2.ModifyTargetGroupInput) (*elbv2.ModifyTargetGroupOutput, error) {
	old, err := c.group(in.TargetGroupArn)
	if err != nil {
		return nil, err
	}
	g := *old
	if in.HealthCheckProtocol == types.ProtocolEnumTcp {
		g.HealthCheckPath, g.Matcher = nil, nil
	}
	g.HealthCheckEnabled = cmp.Or(in.HealthCheckEnabled, g.HealthCheckEnabled)
	g.HealthCheckProtocol = cmp.Or(in.HealthCheckProtocol, g.HealthCheckProtocol)
	g.HealthCheckPort = cmp.Or(in.HealthCheckPort, g.HealthCheckPort)
	g.HealthCheckPath = cmp.Or(in.HealthCheckPath, g.HealthCheckPath)
	g.HealthCheckIntervalSeconds = cmp.Or(in.HealthCheckIntervalSeconds, g.HealthCheckIntervalSeconds)
	g.HealthCheckTimeoutSeconds = cmp.Or(in.HealthCheckTimeoutSeconds, g.HealthCheckTimeoutSeconds)
	g.HealthyThresholdCount = cmp.Or(in.HealthyThresholdCount, g.HealthyThresholdCount)
	g.UnhealthyThresholdCount = cmp.Or(in.UnhealthyThresholdCount, g.UnhealthyThresholdCount)
	g.Matcher = cmp.Or(in.Matcher, g.Matcher)
	if err := settleGroup(&g.TargetGroup); err != nil {
		return nil, err
	}
	c.commit(func() { c.putGroup(g) })
	return &elbv2.ModifyTargetGroupOutput{TargetGroups: []types.TargetGroup{g.TargetGroup}}, nil
}

func (c *call) deleteTargetGroup(in *elbv2.DeleteTargetGroupInput) (*elbv2.DeleteTargetGroupOutput, error) {
	arn := aws.ToString(in.TargetGroupArn)
	g := c.groups.get(c.view, arn)
	if g == nil {
		return &elbv2.DeleteTargetGroupOutput{}, nil
	}
	// A group stays in use for as long as a lagging read would show it so.
	lately := cmp.Or(c.groups.get(view{c.region, c.at.Add(-c.ReadLag)}, arn), g)
	if len(g.users)+len(lately.users) > 0 {
		return nil, refusal("ResourceInUse", "Target group '%s' is currently in use by a listener or a rule", arn)
	}
	c.commit(func() { c.groups.put(c.view, arn, nil) })
	return &elbv2.DeleteTargetGroupOutput{}, nil
}

func (c *call) describeTargetGroups(in *elbv2.DescribeTargetGroupsInput) (*elbv2.DescribeTargetGroupsOutput, error) {
	var found []*group
	var err error
	switch byARN, byName := len(in.TargetGroupArns) > 0, len(in.Names) > 0; {
	case byARN && byName, (byARN || byName) && in.LoadBalancerArn != nil:
		err = invalid("Only one of target group names, target group ARNs and a load balancer ARN can be specified")
	case byARN:
		found, err = each(in.TargetGroupArns, c.group)
	case byName:
		found, err = each(in.Names, c.groupNamed)
	case in.LoadBalancerArn != nil:
		_, err = c.balancer(in.LoadBalancerArn)
		found = c.groups.where(c.view, func(g *group) bool { return slices.Contains(g.LoadBalancerArns, *in.LoadBalancerArn) })
	default:
		return c.describeEveryGroup(in)
	}
	if err != nil {
		return nil, err
	}
	found, next, err := page(found, in.Marker, in.PageSize)
	groups := convert(found, func(g *group) types.TargetGroup { return g.TargetGroup })
	return &elbv2.DescribeTargetGroupsOutput{TargetGroups: groups, NextMarker: next}, err
}

// describeEveryGroup pages by ARN and not by position, so that it skips no group when other tests delete theirs between
// two pages.
func (c *call) describeEveryGroup(in *elbv2.DescribeTargetGroupsInput) (*elbv2.DescribeTargetGroupsOutput, error) {
	rest := c.groups.where(c.view, func(g *group) bool { return *g.TargetGroupArn >= aws.ToString(in.Marker) })
	slices.SortFunc(rest, func(a, b *group) int { return cmp.Compare(*a.TargetGroupArn, *b.TargetGroupArn) })
	found, next, err := page(rest, nil, in.PageSize)
	if next != nil {
		next = rest[len(found)].TargetGroupArn
	}
	groups := convert(found, func(g *group) types.TargetGroup { return g.TargetGroup })
	return &elbv2.DescribeTargetGroupsOutput{TargetGroups: groups, NextMarker: next}, err
}

func (c *call) groupNamed(name *string) (*group, error) {
	named := c.groups.where(c.view, func(g *group) bool { return *g.TargetGroupName == aws.ToString(name) })
	return orNotFound(first(named), "TargetGroupNotFound", "target groups")
}

func (c *call) putGroup(g group) { c.groups.put(c.view, *g.TargetGroupArn, &g) }

func speaksHTTP(protocol types.ProtocolEnum) bool {
	return protocol == types.ProtocolEnumHttp || protocol == types.ProtocolEnumHttps
}
