package awsproxy

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

const (
	maxRuleValues    = 5
	maxRuleWildcards = 6
	maxValueLength   = 128
)

var validValue = map[string]*regexp.Regexp{
	"host-header":         regexp.MustCompile(`^[A-Za-z0-9*?_.-]*\.[A-Za-z*?]+$`),
	"path-pattern":        regexp.MustCompile(`^[A-Za-z0-9_.$/~"'@:+&*?-]+$`),
	"http-request-method": regexp.MustCompile(`^[A-Z_-]{1,40}$`),
}

var validHeaderName = regexp.MustCompile("^[A-Za-z0-9!#$%&'+.^_`|~-]{1,40}$")

// settleConditions checks a rule's conditions, and returns them in the form in which AWS describes them.
func settleConditions(given []types.RuleCondition) ([]types.RuleCondition, error) {
	if len(given) == 0 {
		return nil, invalid("A condition must be specified")
	}
	settled := make([]types.RuleCondition, len(given))
	seen := map[string]bool{}
	var total, wildcards int
	for i, condition := range given {
		field := aws.ToString(condition.Field)
		if seen[field] && field != "http-header" && field != "query-string" {
			return nil, invalid("A rule can only have one '%s' condition", field)
		}
		seen[field] = true
		if err := checkForm(condition); err != nil {
			return nil, err
		}
		values, regexes := valuesOf(condition)
		if err := checkValues(field, values, regexes); err != nil {
			return nil, err
		}
		total += len(values) + len(regexes)
		for _, value := range values {
			if field == "query-string" {
				value = escape.ReplaceAllString(value, "")
			}
			wildcards += strings.Count(value, "*") + strings.Count(value, "?")
		}
		settled[i] = condition
		settled[i].Values = []string{}
		switch field {
		case "host-header":
			settled[i].Values, settled[i].RegexValues = values, regexes
			settled[i].HostHeaderConfig = &types.HostHeaderConditionConfig{Values: values, RegexValues: regexes}
		case "path-pattern":
			settled[i].Values, settled[i].RegexValues = values, regexes
			settled[i].PathPatternConfig = &types.PathPatternConditionConfig{Values: values, RegexValues: regexes}
		case "http-header":
			settled[i].RegexValues = regexes
		}
	}
	if total > maxRuleValues {
		return nil, invalid("A rule can only have '%d' condition values and regex values", maxRuleValues)
	}
	if wildcards > maxRuleWildcards {
		return nil, invalid("A rule can only have '%d' wildcards", maxRuleWildcards)
	}
	return settled, nil
}

// checkForm wants a condition's values in one place, which suits its field.
func checkForm(c types.RuleCondition) error {
	field := aws.ToString(c.Field)
	configs := map[string]bool{
		"host-header": c.HostHeaderConfig != nil, "path-pattern": c.PathPatternConfig != nil, "http-header": c.HttpHeaderConfig != nil,
		"http-request-method": c.HttpRequestMethodConfig != nil, "source-ip": c.SourceIpConfig != nil, "query-string": c.QueryStringConfig != nil,
	}
	for other, given := range configs {
		if given && other != field {
			return invalid("A condition of type '%s' cannot have the configuration of '%s'", field, other)
		}
	}
	switch {
	case configs[field] && len(c.Values)+len(c.RegexValues) > 0:
		return invalid("You cannot provide both Values and a Config for a condition of type '%s'", field)
	case !configs[field] && field != "host-header" && field != "path-pattern":
		return invalid("A condition of type '%s' must have a configuration of that type", field)
	case field == "http-header":
		if name := aws.ToString(c.HttpHeaderConfig.HttpHeaderName); !validHeaderName.MatchString(name) || strings.EqualFold(name, "host") {
			return invalid("'%s' is not a valid header name for a condition", name)
		}
	case field == "query-string":
		for _, pair := range c.QueryStringConfig.Values {
			if key, value := aws.ToString(pair.Key), aws.ToString(pair.Value); value == "" || max(len(key), len(value)) > maxValueLength {
				return invalid("A query pair must have a value, and its key and value can only have %d characters each", maxValueLength)
			}
		}
	}
	return nil
}

func valuesOf(c types.RuleCondition) (values, regexes []string) {
	switch {
	case c.HostHeaderConfig != nil:
		return c.HostHeaderConfig.Values, c.HostHeaderConfig.RegexValues
	case c.PathPatternConfig != nil:
		return c.PathPatternConfig.Values, c.PathPatternConfig.RegexValues
	case c.HttpHeaderConfig != nil:
		return c.HttpHeaderConfig.Values, c.HttpHeaderConfig.RegexValues
	case c.HttpRequestMethodConfig != nil:
		return c.HttpRequestMethodConfig.Values, nil
	case c.SourceIpConfig != nil:
		return c.SourceIpConfig.Values, nil
	case c.QueryStringConfig != nil:
		return convert(c.QueryStringConfig.Values, func(pair types.QueryStringKeyValuePair) string {
			return aws.ToString(pair.Key) + aws.ToString(pair.Value)
		}), nil
	default:
		return c.Values, c.RegexValues
	}
}

func checkValues(field string, values, regexes []string) error {
	if (len(values) == 0) == (len(regexes) == 0) {
		return invalid("A '%s' condition must have either values or regex values", field)
	}
	badLength := func(value string) bool { return value == "" || len(value) > maxValueLength }
	if field != "query-string" && slices.ContainsFunc(slices.Concat(values, regexes), badLength) {
		return invalid("A '%s' value must have from 1 to %d characters", field, maxValueLength)
	}
	for _, regex := range regexes {
		if err := checkRegex(regex); err != nil {
			return err
		}
	}
	for _, value := range values {
		if form := validValue[field]; form != nil && !form.MatchString(value) {
			return invalid("Condition value '%s' is not valid for '%s'", value, field)
		}
		if _, err := netip.ParsePrefix(value); field == "source-ip" && (err != nil || value == "255.255.255.255/32") {
			return invalid("The specified value '%s' is not a valid CIDR block", value)
		}
	}
	return nil
}
