package awsproxy

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// settleActions checks the actions of a rule, and returns them with what AWS would fill in.
// The ARN of a new rule is empty.
func (c *call) settleActions(listener *types.Listener, ruleARN string, given []types.Action) ([]types.Action, error) {
	if err := checkSequence(given); err != nil {
		return nil, err
	}
	actions := slices.Clone(given)
	for i := range actions {
		if err := c.settleAction(listener, ruleARN, &actions[i]); err != nil {
			return nil, err
		}
	}
	return actions, c.checkGroups(listener, ruleARN, actions)
}

// checkSequence wants one action that answers, and at most one login ahead of it.
func checkSequence(given []types.Action) error {
	actions := slices.SortedFunc(slices.Values(given), func(a, b types.Action) int {
		return cmp.Compare(aws.ToInt32(a.Order), aws.ToInt32(b.Order))
	})
	badOrder := func(a types.Action) bool {
		return a.Order == nil && len(actions) > 1 || a.Order != nil && (*a.Order < 1 || *a.Order > maxPriority)
	}
	switch {
	case len(actions) == 0:
		return invalid("An action must be specified")
	case slices.ContainsFunc(actions, badOrder), len(actions) > 1 && *actions[0].Order == *actions[1].Order:
		return invalid("Each of several actions must have an order of its own, from 1 to %d", maxPriority)
	case len(actions) > 2, isLogin(actions[len(actions)-1]), len(actions) == 2 && !isLogin(actions[0]):
		return invalidAction("A rule must end in one forward, redirect or fixed-response action, with at most one authentication ahead of it")
	}
	return nil
}

func (c *call) settleAction(listener *types.Listener, ruleARN string, action *types.Action) error {
	for kind, configured := range map[types.ActionTypeEnum]bool{
		types.ActionTypeEnumForward:             action.ForwardConfig != nil || action.TargetGroupArn != nil,
		types.ActionTypeEnumRedirect:            action.RedirectConfig != nil,
		types.ActionTypeEnumFixedResponse:       action.FixedResponseConfig != nil,
		types.ActionTypeEnumAuthenticateOidc:    action.AuthenticateOidcConfig != nil,
		types.ActionTypeEnumAuthenticateCognito: action.AuthenticateCognitoConfig != nil,
		types.ActionTypeEnumJwtValidation:       action.JwtValidationConfig != nil,
	} {
		if configured != (kind == action.Type) {
			return invalid("An action of type '%s' must have the configuration of that type, and no other", action.Type)
		}
	}
	if isLogin(*action) && listener.Protocol != types.ProtocolEnumHttps {
		return invalidAction("Actions of type '%s' are supported only on HTTPS listeners", action.Type)
	}
	if action.Type != types.ActionTypeEnumForward && !speaksHTTP(listener.Protocol) {
		return invalidAction("The action type '%s' is not valid with network load balancers", action.Type)
	}
	switch action.Type {
	case types.ActionTypeEnumForward:
		return settleForward(listener, action)
	case types.ActionTypeEnumRedirect:
		return settleRedirect(listener, action)
	case types.ActionTypeEnumFixedResponse:
		return checkFixedResponse(action.FixedResponseConfig)
	case types.ActionTypeEnumAuthenticateOidc:
		return settleOIDC(action, c.rules.get(c.view, ruleARN).clientSecret())
	case types.ActionTypeEnumAuthenticateCognito:
		return settleCognito(action)
	case types.ActionTypeEnumJwtValidation:
		return checkJWT(action.JwtValidationConfig)
	default:
		return invalid("'%s' is not a type of action", action.Type)
	}
}

func invalidAction(format string, args ...any) error {
	return refusal("InvalidLoadBalancerAction", format, args...)
}
