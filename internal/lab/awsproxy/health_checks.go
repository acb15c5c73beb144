package awsproxy

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// settleGroup fills in a group's defaults, and checks its health check.
func settleGroup(g *types.TargetGroup) error {
	if g.TargetType == types.TargetTypeEnumLambda {
		return settleLambdaGroup(g)
	}
	path, matcher, protocol, timeout := "/", types.Matcher{HttpCode: new("200-399")}, types.ProtocolEnumTcp, int32(10)
	if speaksHTTP(g.Protocol) {
		g.ProtocolVersion = cmp.Or(g.ProtocolVersion, new("HTTP1"))
		matcher.HttpCode, protocol, timeout = new("200"), types.ProtocolEnumHttp, 5
	} else if g.ProtocolVersion != nil {
		return invalid("A protocol version cannot be specified for %s target groups", g.Protocol)
	}
	if aws.ToString(g.ProtocolVersion) == "GRPC" {
		path, matcher = "/AWS.ALB/healthcheck", types.Matcher{GrpcCode: new("12")}
	}
	g.HealthCheckEnabled = cmp.Or(g.HealthCheckEnabled, new(true))
	g.HealthCheckProtocol = cmp.Or(g.HealthCheckProtocol, protocol)
	g.HealthCheckPort = cmp.Or(g.HealthCheckPort, new("traffic-port"))
	g.HealthCheckIntervalSeconds = cmp.Or(g.HealthCheckIntervalSeconds, new(int32(30)))
	g.HealthCheckTimeoutSeconds = cmp.Or(g.HealthCheckTimeoutSeconds, &timeout)
	g.HealthyThresholdCount = cmp.Or(g.HealthyThresholdCount, new(int32(5)))
	g.UnhealthyThresholdCount = cmp.Or(g.UnhealthyThresholdCount, new(int32(2)))
	if speaksHTTP(g.HealthCheckProtocol) {
		g.HealthCheckPath, g.Matcher = cmp.Or(g.HealthCheckPath, &path), cmp.Or(g.Matcher, &matcher)
	}
	return checkHealthCheck(g)
}

func settleLambdaGroup(g *types.TargetGroup) error {
	if g.Port != nil || g.Protocol != "" || g.ProtocolVersion != nil || g.VpcId != nil || g.HealthCheckPort != nil || g.HealthCheckProtocol != "" {
		return invalid("A port, a protocol or a VPC cannot be specified for target groups with target type 'lambda'")
	}
	g.HealthCheckEnabled = cmp.Or(g.HealthCheckEnabled, new(false))
	g.HealthCheckIntervalSeconds = cmp.Or(g.HealthCheckIntervalSeconds, new(int32(35)))
	g.HealthCheckTimeoutSeconds = cmp.Or(g.HealthCheckTimeoutSeconds, new(int32(30)))
	g.HealthyThresholdCount = cmp.Or(g.HealthyThresholdCount, new(int32(5)))
	g.UnhealthyThresholdCount = cmp.Or(g.UnhealthyThresholdCount, new(int32(2)))
	g.HealthCheckPath, g.Matcher = cmp.Or(g.HealthCheckPath, new("/")), cmp.Or(g.Matcher, &types.Matcher{HttpCode: new("200")})
	return checkHealthCheck(g)
}

var validCodes = regexp.MustCompile(`^\d+(-\d+)?(,\d+(-\d+)?)*$`)

func checkHealthCheck(g *types.TargetGroup) error {
	outside := func(value *int32, least, most int32) bool { return *value < least || *value > most }
	interval, timeout := g.HealthCheckIntervalSeconds, g.HealthCheckTimeoutSeconds
	grpc := aws.ToString(g.ProtocolVersion) == "GRPC"
	lambda := g.TargetType == types.TargetTypeEnumLambda
	switch {
	case !*g.HealthCheckEnabled && !lambda:
		return invalid("Health checks must be enabled for target groups with target type '%s'", g.TargetType)
	case outside(interval, 5, 300), outside(timeout, 2, 120), outside(g.HealthyThresholdCount, 2, 10), outside(g.UnhealthyThresholdCount, 2, 10):
		return invalid("A health check's interval must be from 5 to 300, its timeout from 2 to 120 and its thresholds from 2 to 10")
	case *timeout > *interval, *timeout == *interval && speaksHTTP(g.Protocol):
		return invalid("Health check timeout '%d' must be smaller than the interval '%d'", *timeout, *interval)
	case !speaksHTTP(g.HealthCheckProtocol) && !lambda:
		if g.HealthCheckProtocol != types.ProtocolEnumTcp || speaksHTTP(g.Protocol) || g.HealthCheckPath != nil || g.Matcher != nil {
			return invalid("Health check protocol '%s' is not supported with these settings", g.HealthCheckProtocol)
		}
	case !strings.HasPrefix(*g.HealthCheckPath, "/"):
		return invalid("Health check path '%s' must begin with a '/' character", *g.HealthCheckPath)
	case grpc != (g.Matcher.GrpcCode != nil), grpc == (g.Matcher.HttpCode != nil):
		return invalid("A health check matcher must have GrpcCode on a GRPC target group, and HttpCode on any other")
	case !validCodes.MatchString(*cmp.Or(g.Matcher.GrpcCode, g.Matcher.HttpCode)):
		return invalid("A health check matcher must be a list of codes and ranges, such as 200,300-399")
	}
	return nil
}
