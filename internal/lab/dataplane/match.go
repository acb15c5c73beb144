package dataplane

import (
	"cmp"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// Request is what a rule can see of a request.
type Request struct {
	// URL has the listener's scheme, and the host as the client gave it.
	URL    *url.URL
	Method string
	Header http.Header
	Source netip.Addr
}

func (r Request) meets(condition types.RuleCondition) bool {
	switch aws.ToString(condition.Field) {
	case "host-header":
		config := condition.HostHeaderConfig
		return matchesAny(config.Values, config.RegexValues, ignoreCase, strings.TrimSuffix(r.URL.Hostname(), "."))
	case "path-pattern":
		config := condition.PathPatternConfig
		withoutDots := new(url.URL).ResolveReference(r.URL).EscapedPath()
		return matchesAny(config.Values, config.RegexValues, keepCase, cmp.Or(withoutDots, "/"))
	case "http-header":
		config := condition.HttpHeaderConfig
		return slices.ContainsFunc(r.Header.Values(*config.HttpHeaderName), func(value string) bool {
			return matchesAny(config.Values, config.RegexValues, ignoreCase, value)
		})
	case "http-request-method":
		return slices.Contains(condition.HttpRequestMethodConfig.Values, r.Method)
	case "source-ip":
		return slices.ContainsFunc(condition.SourceIpConfig.Values, func(cidr string) bool { return netip.MustParsePrefix(cidr).Contains(r.Source) })
	case "query-string":
		return slices.ContainsFunc(condition.QueryStringConfig.Values, r.hasPair)
	default:
		return false
	}
}

func (r Request) hasPair(pair types.QueryStringKeyValuePair) bool {
	key := pattern{ignoreCase, cmp.Or(aws.ToString(pair.Key), "*"), queryToken}.compiled()
	value := pattern{ignoreCase, *pair.Value, queryToken}.compiled()
	for name, values := range r.URL.Query() {
		if key.MatchString(name) && slices.ContainsFunc(values, value.MatchString) {
			return true
		}
	}
	return false
}

const ignoreCase, keepCase = "(?is)", "(?s)"

func matchesAny(wildcards, regexes []string, flags, text string) bool {
	return slices.ContainsFunc(wildcards, func(wildcard string) bool { return pattern{flags, wildcard, plainToken}.compiled().MatchString(text) }) ||
		slices.ContainsFunc(regexes, func(regex string) bool { return pattern{flags: flags, text: regex}.compiled().MatchString(text) })
}

// A token is a wildcard or literal text. Only in a query does a backslash make a wildcard literal.
var (
	plainToken = regexp.MustCompile(`[*?]|[^*?]+`)
	queryToken = regexp.MustCompile(`(?s)\\[*?]|.`)
)

func asRegex(wildcard string, token *regexp.Regexp) string {
	return "^" + token.ReplaceAllStringFunc(wildcard, func(text string) string {
		switch text {
		case "*":
			return ".*"
		case "?":
			return "."
		case `\*`, `\?`:
			return text
		default:
			return regexp.QuoteMeta(text)
		}
	}) + "$"
}

// pattern is a text with wildcards, which token splits. With no token it is a regex.
type pattern struct {
	flags, text string
	token       *regexp.Regexp
}

var regexCache sync.Map

// compiled may panic only on a regex that the lab's AWS would have refused.
func (p pattern) compiled() *regexp.Regexp {
	cached, found := regexCache.Load(p)
	if !found {
		regex := p.text
		if p.token != nil {
			regex = asRegex(p.text, p.token)
		}
		cached, _ = regexCache.LoadOrStore(p, regexp.MustCompile(p.flags+regex))
	}
	return cached.(*regexp.Regexp)
}
