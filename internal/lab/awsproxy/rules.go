package awsproxy

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// defaultPriority puts a listener's default rule last.
const defaultPriority = maxPriority + 1

type rule struct {
	arn, listenerARN, balancerARN string

	priority   int32
	conditions []types.RuleCondition
	actions    []types.Action
	transforms []types.RuleTransform
}

func (r *rule) described() types.Rule {
	described := types.Rule{
		RuleArn: &r.arn, Priority: new(strconv.Itoa(int(r.priority))), IsDefault: new(r.priority == defaultPriority),
		Conditions: r.conditions, Actions: withoutSecret(r.actions), Transforms: orKeep(r.transforms, []types.RuleTransform{}),
	}
	if *described.IsDefault {
		described.Priority = new("default")
	}
	return described
}

func (c *call) createRule(in *elbv2.CreateRuleInput) (*elbv2.CreateRuleOutput, error) {
	listener, err := c.listener(in.ListenerArn)
	if err != nil {
		return nil, err
	}
	r := &rule{
		listenerARN: *in.ListenerArn, balancerARN: *listener.LoadBalancerArn,
		priority: aws.ToInt32(in.Priority), transforms: in.Transforms,
	}
	tags, tagsErr := withTags(nil, in.Tags)
	var conditionsErr, actionsErr error
	r.conditions, conditionsErr = settleConditions(in.Conditions)
	r.actions, actionsErr = c.settleActions(listener, "", in.Actions)
	if err := cmp.Or(tagsErr, conditionsErr, actionsErr, checkTransforms(in.Transforms), c.checkPriorities(r)); err != nil {
		return nil, err
	}
	counted := c.rules.where(c.view, func(other *rule) bool {
		return other.balancerARN == r.balancerARN && other.priority != defaultPriority
	})
	if len(counted) >= c.RuleQuota {
		return nil, refusal("TooManyRules", "The maximum number of rules per load balancer has been reached")
	}

	r.arn = ruleARN(r.listenerARN, randomID())
	c.commit(func() {
		c.putRule(r.arn, r)
		c.tags.put(c.view, r.arn, &tags)
	})
	return &elbv2.CreateRuleOutput{Rules: []types.Rule{r.described()}}, nil
}

func (c *call) modifyRule(in *elbv2.ModifyRuleInput) (*elbv2.ModifyRuleOutput, error) {
	r, err := c.editableRule(in.RuleArn)
	if err != nil {
		return nil, err
	}
	switch reset := aws.ToBool(in.ResetTransforms); {
	case reset && in.Transforms != nil:
		return nil, invalid("You cannot specify both Transforms and ResetTransforms")
	case reset:
		r.transforms = nil
	case len(in.Transforms) > 0:
		r.transforms = in.Transforms
	case len(in.Conditions)+len(in.Actions) == 0:
		return nil, invalid("Either conditions, actions or transforms must be specified")
	}
	var conditionsErr, actionsErr error
	if len(in.Conditions) > 0 {
		r.conditions, conditionsErr = settleConditions(in.Conditions)
	}
	if len(in.Actions) > 0 {
		r.actions, actionsErr = c.settleActions(c.listeners.get(c.view, r.listenerARN), r.arn, in.Actions)
	}
	if err := cmp.Or(conditionsErr, actionsErr, checkTransforms(r.transforms)); err != nil {
		return nil, err
	}
	c.commit(func() { c.putRule(r.arn, r) })
	return &elbv2.ModifyRuleOutput{Rules: []types.Rule{r.described()}}, nil
}

func (c *call) deleteRule(in *elbv2.DeleteRuleInput) (*elbv2.DeleteRuleOutput, error) {
	if _, err := c.editableRule(in.RuleArn); err != nil {
		return nil, err
	}
	c.commit(func() { c.putRule(*in.RuleArn, nil) })
	return &elbv2.DeleteRuleOutput{}, nil
}

func (c *call) setRulePriorities(in *elbv2.SetRulePrioritiesInput) (*elbv2.SetRulePrioritiesOutput, error) {
	if len(in.RulePriorities) == 0 {
		return nil, invalid("A rule priority must be specified")
	}
	var moved []*rule
	for _, pair := range in.RulePriorities {
		r, err := c.editableRule(pair.RuleArn)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(moved, func(other *rule) bool { return other.arn == r.arn }) {
			return nil, invalid("Rule '%s' is listed more than once", r.arn)
		}
		r.priority = aws.ToInt32(pair.Priority)
		moved = append(moved, r)
	}
	if err := c.checkPriorities(moved...); err != nil {
		return nil, err
	}
	c.commit(func() {
		for _, r := range moved {
			c.rules.put(c.view, r.arn, r)
			c.edited[r.balancerARN] = true
		}
	})
	return &elbv2.SetRulePrioritiesOutput{Rules: convert(moved, (*rule).described)}, nil
}

func (c *call) describeRules(in *elbv2.DescribeRulesInput) (*elbv2.DescribeRulesOutput, error) {
	var found []*rule
	var err error
	switch {
	case (in.ListenerArn == nil) == (len(in.RuleArns) == 0):
		err = invalid("You must specify either listener rule ARNs or a listener ARN")
	case in.ListenerArn == nil:
		found, err = each(in.RuleArns, c.rule)
	default:
		_, err = c.listener(in.ListenerArn)
		found = c.rulesOf(*in.ListenerArn)
	}
	if err != nil {
		return nil, err
	}
	found, next, err := page(found, in.Marker, in.PageSize)
	return &elbv2.DescribeRulesOutput{Rules: convert(found, (*rule).described), NextMarker: next}, err
}

// editableRule returns a copy of a rule that is not a default one.
func (c *call) editableRule(arn *string) (*rule, error) {
	r, err := c.rule(arn)
	if err != nil {
		return nil, err
	}
	if r.priority == defaultPriority {
		return nil, refusal("OperationNotPermitted", "Default rule '%s' cannot be changed or deleted", r.arn)
	}
	return new(*r), nil
}

// checkPriorities judges the order that would result from writing these rules.
func (c *call) checkPriorities(written ...*rule) error {
	type place struct {
		listenerARN string
		priority    int32
	}
	wanted, leaving := map[place]bool{}, map[string]bool{}
	for _, r := range written {
		if r.priority < 1 || r.priority > maxPriority {
			return invalid("Priority '%d' must be from 1 to %d", r.priority, maxPriority)
		}
		if wanted[place{r.listenerARN, r.priority}] {
			return refusal("PriorityInUse", "Priority '%d' was provided multiple times", r.priority)
		}
		wanted[place{r.listenerARN, r.priority}], leaving[r.arn] = true, true
	}
	holders := c.rules.where(c.view, func(r *rule) bool { return wanted[place{r.listenerARN, r.priority}] && !leaving[r.arn] })
	if len(holders) > 0 {
		return refusal("PriorityInUse", "Priority '%d' is currently in use", holders[0].priority)
	}
	return nil
}

// rulesOf returns a listener's rules in order of priority.
func (c *call) rulesOf(listenerARN string) []*rule {
	rules := c.rules.where(c.view, func(r *rule) bool { return r.listenerARN == listenerARN })
	slices.SortFunc(rules, func(a, b *rule) int { return cmp.Compare(a.priority, b.priority) })
	return rules
}

// putRule stores or deletes a rule, and brings the groups that it names or named up to date.
func (c *call) putRule(arn string, r *rule) {
	var touched []string
	for _, version := range []*rule{c.rules.get(c.view, arn), r} {
		if version != nil {
			touched = append(touched, groupsOf(version.actions)...)
			c.edited[version.balancerARN] = true
		}
	}
	c.rules.put(c.view, arn, r)
	for _, groupARN := range touched {
		g := *c.groups.get(c.view, groupARN)
		g.users = slices.DeleteFunc(slices.Clone(g.users), func(user string) bool { return user == arn })
		if r != nil && slices.Contains(groupsOf(r.actions), groupARN) {
			if g.LoadBalancerArns == nil {
				g.usedSince = c.at
			}
			g.users, g.LoadBalancerArns = append(g.users, arn), []string{r.balancerARN}
		} else if len(g.users) == 0 {
			g.LoadBalancerArns = nil
		}
		c.groups.put(c.view, groupARN, &g)
	}
}
