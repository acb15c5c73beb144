package dataplane

import (
	"cmp"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// Listener is a listener with its rules in order of priority, the default one last.
type Listener struct {
	Port     int32
	Protocol types.ProtocolEnum
	Rules    []types.Rule
}

// Decision is what a listener does with a request.
type Decision struct {
	Rule types.Rule
	// Login is the action that the request has to pass first, if there is one.
	Login *types.Action

	// Status is that of a fixed response or a redirect, and 0 for a forward.
	Status                      int
	Location, ContentType, Body string

	// Shares are all the groups of a forward, those with no weight too.
	Shares []Share
	// StickySeconds is how long a client stays with one group.
	StickySeconds int
	// Host, and Path with its query, are what a target sees.
	Host, Path string
}

// Share is the part of a rule's requests that a group gets, from 0 to 1.
type Share struct {
	GroupARN string
	Part     float64
}

// Decide tries the rules one after another.
func (l Listener) Decide(r Request) Decision {
	first := slices.IndexFunc(l.Rules, func(rule types.Rule) bool {
		return !slices.ContainsFunc(rule.Conditions, func(c types.RuleCondition) bool { return !r.meets(c) })
	})
	d := Decision{Rule: l.Rules[first], Host: r.URL.Hostname(), Path: r.URL.RequestURI()}
	for _, transform := range d.Rule.Transforms {
		if config := transform.UrlRewriteConfig; config != nil {
			d.Path = rewriteURL(d.Path, config.Rewrites[0])
		} else {
			d.Host = rewrite(d.Host, transform.HostHeaderRewriteConfig.Rewrites[0])
		}
	}
	for _, action := range d.Rule.Actions {
		switch action.Type {
		case types.ActionTypeEnumForward:
			d.Shares = sharesOf(d.Rule)
			if stickiness := action.ForwardConfig.TargetGroupStickinessConfig; aws.ToBool(stickiness.Enabled) {
				d.StickySeconds = int(aws.ToInt32(stickiness.DurationSeconds))
			}
		case types.ActionTypeEnumRedirect:
			d.Status, _ = strconv.Atoi(strings.TrimPrefix(string(action.RedirectConfig.StatusCode), "HTTP_"))
			d.Location = l.location(action.RedirectConfig, d.Host, d.Path)
		case types.ActionTypeEnumFixedResponse:
			config := action.FixedResponseConfig
			d.Status, _ = strconv.Atoi(*config.StatusCode)
			d.ContentType, d.Body = cmp.Or(aws.ToString(config.ContentType), "text/plain"), aws.ToString(config.MessageBody)
		default:
			d.Login = &action
		}
	}
	if l.Port != 80 && l.Port != 443 {
		d.Host = net.JoinHostPort(d.Host, cmp.Or(r.URL.Port(), strconv.Itoa(int(l.Port))))
	}
	return d
}

func sharesOf(rule types.Rule) []Share {
	i := slices.IndexFunc(rule.Actions, func(action types.Action) bool { return action.ForwardConfig != nil })
	if i < 0 {
		return nil
	}
	groups := rule.Actions[i].ForwardConfig.TargetGroups
	if len(groups) == 1 { // A lone group's weight carries no meaning.
		return []Share{{*groups[0].TargetGroupArn, 1}}
	}
	var total float64
	for _, group := range groups {
		total += float64(*group.Weight)
	}
	var shares []Share
	for _, group := range groups {
		shares = append(shares, Share{*group.TargetGroupArn, float64(*group.Weight) / total})
	}
	return shares
}

var groupReference = regexp.MustCompile(`\$(\d)`)

func rewrite(text string, config types.RewriteConfig) string {
	// Go would read $1x as a group named "1x".
	return pattern{text: *config.Regex}.compiled().ReplaceAllString(text, groupReference.ReplaceAllString(*config.Replace, "$${$1}"))
}

var escape = regexp.MustCompile(`%[[:xdigit:]]{2}`)

// rewriteURL also decodes escapes in the path of a URL that it matches. A user of AWS has reported that of %3A, and the lab
// takes it to hold for every character that a segment of a path may have bare.
func rewriteURL(pathAndQuery string, config types.RewriteConfig) string {
	if !(pattern{text: *config.Regex}).compiled().MatchString(pathAndQuery) {
		return pathAndQuery
	}
	rewritten := rewrite(pathAndQuery, config)
	path, _, _ := strings.Cut(rewritten, "?")
	return escape.ReplaceAllStringFunc(path, func(escaped string) string {
		character, _ := url.PathUnescape(escaped)
		if url.PathEscape(character) == character || strings.ContainsAny(character, "!'()*,;") {
			return character
		}
		return escaped
	}) + rewritten[len(path):]
}

// location spells the port out, as an ALB does.
func (l Listener) location(to *types.RedirectActionConfig, host, pathAndQuery string) string {
	path, query, _ := strings.Cut(pathAndQuery, "?")
	fill := strings.NewReplacer(
		"#{protocol}", strings.ToLower(string(l.Protocol)), "#{host}", host, "#{port}", strconv.Itoa(int(l.Port)),
		"#{path}", strings.TrimPrefix(path, "/"), "#{query}", query,
	).Replace
	location := strings.ToLower(fill(*to.Protocol)) + "://" + fill(*to.Host+":"+*to.Port+*to.Path)
	if query := fill(*to.Query); query != "" {
		location += "?" + query
	}
	return location
}
