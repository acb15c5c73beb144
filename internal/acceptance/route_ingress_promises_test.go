//go:build controller

package acceptance_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
)

func TestWithRealControllerARouteByIngressKeepsThePromises(t *testing.T) {
	t.Parallel()
	keepsPromises(t, 6, subjectRows{"route": func(t *testing.T, site *labtest.Site) subject {
		const originSecret = "canary-foreign-header-value"
		alb := controllersALBAt(t, site)
		alb.neighbour("guard", "/web/admin", -500, "actions.guard", fixedAction("403"), "conditions.guard",
			fmt.Sprintf(`[{"field": "http-header", "httpHeaderConfig": {"httpHeaderName": "X-Origin", "values": [%q]}}]`, originSecret))
		alb.Eventually("the guard has its rule", func() bool { return alb.hasRuleFor("/web/admin") })
		own := func() part { return alb.ingress(alb.ingresses(true)[0].Name) }
		edit := func(patch string, shows func() bool) func() {
			return func() {
				own().edit(patch)()
				alb.Eventually("the controller has carried out the edit", shows)
			}
		}
		answers := func(want string) func() bool {
			return func() bool { return outcome(alb.Resolve(alb.ListenerARN, shopURL+"/web")) == want }
		}
		const patch, annotate = "patch ingresses", `{"metadata": {"annotations": {"alb.ingress.kubernetes.io/%s": %q}}}`
		return subject{
			Type:  "appexposure_route",
			First: alb.attributes("web", alb.byIngress(), at("/web"), `tags = { team = "shop" }`),
			Second: alb.attributes("web", alb.byIngress(), at("/web/v2"), alb.service("web", "8080"),
				`health_check = { path = "/ready" }`, `tags = { team = "web" }`),
			Early:      alb.attributes("web", `ingress = { class = "to-come" }`, `service = { namespace = "to-come", name = "to-come", port = "http" }`),
			WantFirst:  []string{"Ingress", "/web to web:80", "group checking / team=shop", "binding"},
			WantSecond: []string{"Ingress", "/web/v2 to web:8080", "group checking /ready team=web", "binding"},
			Ours: func() (things []string) {
				for _, path := range []string{"/web", "/web/v2"} {
					if alb.hasRuleFor(path) && alb.ingress("squatter").get() == nil {
						things = append(things, path+" to "+outcome(alb.Resolve(alb.ListenerARN, shopURL+path)))
					}
				}
				for _, group := range alb.ownGroups() {
					things = append(things, fmt.Sprintf("group checking %s team=%s", *group.HealthCheckPath, alb.Tags(*group.TargetGroupArn)["team"]))
				}
				return slices.Concat(things, slices.Repeat([]string{"Ingress"}, len(alb.ingresses(true))), slices.Repeat([]string{"binding"}, len(alb.ownBindings())))
			},
			Others: func() string {
				others := []string{fmt.Sprint(alb.Tags(alb.ARN), alb.Tags(alb.ListenerARN)), *alb.ruleFor("/*").RuleArn, *alb.ruleFor("/web/admin").RuleArn}
				for _, ingress := range alb.ingresses(false) {
					others = append(others, fmt.Sprint(ingress.Name, ingress.Generation, ingress.Annotations))
				}
				return strings.Join(others, "\n")
			},
			Drifts: []outsideChange{
				{"another action", edit(fmt.Sprintf(annotate, "actions.rule-1", fixedAction("503")), answers("503")), []string{patch}},
				{"a wrong order", edit(fmt.Sprintf(annotate, "group.order", "-900"), func() bool { return *alb.ruleFor("/web").Priority == "1" }), []string{patch}},
				{"a rule that was changed on the listener", func() {
					ok(alb.ELB.ModifyRule(t.Context(), &elbv2.ModifyRuleInput{RuleArn: alb.ruleFor("/web").RuleArn, Actions: lab.FixedResponse("503")}))(t)
				}, []string{patch}},
				{"stickiness that was turned on there", func() {
					rule := alb.ruleFor("/web")
					rule.Actions[0].ForwardConfig.TargetGroupStickinessConfig = &elbtypes.TargetGroupStickinessConfig{Enabled: new(true), DurationSeconds: new(int32(60))}
					ok(alb.ELB.ModifyRule(t.Context(), &elbv2.ModifyRuleInput{RuleArn: rule.RuleArn, Actions: rule.Actions}))(t)
				}, []string{patch}},
				{"a backend of someone's own", edit(`{"spec": {"rules": [{"http": {"paths": [{"path": "/web", "pathType": "Prefix",
					"backend": {"service": {"name": "missing", "port": {"number": 80}}}}]}}]}}`, answers("503")), []string{patch}},
				// The neighbour's /* serves the requests meanwhile, so the backend is checked first, by an Ingress that goes again.
				{"a deleted Ingress", func() { alb.remove(own()) }, []string{patch, "delete ingresses"}},
			},
			Squat: func() func() {
				squatter := alb.block("squatter", "/web", -20, "401")
				return func() { alb.remove(squatter) }
			},
			Refusal: []string{
				`Route "web" would never receive a request`, "Ingress " + alb.Namespace + "/squatter (order -20)", "with a fixed 401", "ingress.order below -20",
			},
			Secrets:    []string{originSecret},
			Permission: "IAM permission elasticloadbalancing:Describe",
		}
	}})
}
