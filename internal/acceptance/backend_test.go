package acceptance_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
)

func (a *sharedALB) backendAttributes(port, more string) string {
	return fmt.Sprintf("name = \"web\"\nlistener_arn = %q\nswitch_delay = \"0s\"\n%s\n%s", a.ListenerARN, a.service("web", port), more)
}

func (a *sharedALB) backend(port, more string) string {
	return fmt.Sprintf("resource \"appexposure_backend\" \"web\" {\n%s\n}\n", a.backendAttributes(port, more))
}

func backendSubject(t *testing.T, site *labtest.Site) subject {
	alb, ctx := sharedALBAt(t, site), t.Context()
	alb.attributes("web")
	foreign := alb.Group(alb.Balancer)
	rule := alb.Rule(alb.ListenerARN, 10, lab.Forward(foreign), lab.Paths("/*"))
	groups := func() []elbtypes.TargetGroup {
		return slices.DeleteFunc(alb.Groups(alb.Balancer), func(g elbtypes.TargetGroup) bool { return *g.TargetGroupArn == foreign })
	}
	bindings := func(ofForeign bool) []lab.Binding {
		return slices.DeleteFunc(alb.Bindings(), func(b lab.Binding) bool { return (b.Spec.TargetGroupARN == foreign) != ofForeign })
	}
	const patch, remove = "patch targetgroupbindings", "delete targetgroupbindings"
	return subject{
		Type:       "appexposure_backend",
		Marks:      []string{alb.Name, alb.VPC},
		First:      alb.backendAttributes("80", `tags = { team = "shop" }`),
		Second:     alb.backendAttributes("80", "tags = { team = \"web\" }\nhealth_check = { path = \"/ready\" }\nwait_for_drain = true"),
		Early:      fmt.Sprintf("name = \"web\"\nlistener_arn = %q\nservice = { namespace = \"to-come\", name = \"to-come\", port = \"http\" }", alb.ListenerARN),
		WantFirst:  []string{"group checking / team=shop", "binding"},
		WantSecond: []string{"group checking /ready team=web", "binding"},
		Ours: func() (things []string) {
			for _, group := range groups() {
				things = append(things, fmt.Sprintf("group checking %s team=%s", *group.HealthCheckPath, alb.Tags(*group.TargetGroupArn)["team"]))
			}
			return append(things, slices.Repeat([]string{"binding"}, len(bindings(false)))...)
		},
		Others: func() string {
			return fmt.Sprint(len(alb.Rules(alb.ListenerARN)), alb.Tags(foreign), alb.Tags(rule), len(bindings(true)))
		},
		Drifts: []outsideChange{
			{"another health check", func() {
				ok(alb.ELB.ModifyTargetGroup(ctx, &elbv2.ModifyTargetGroupInput{TargetGroupArn: groups()[0].TargetGroupArn, HealthCheckPath: new("/x")}))(t)
			}, []string{"ModifyTargetGroup"}},
			{"removed tags", func() {
				ok(alb.ELB.RemoveTags(ctx, &elbv2.RemoveTagsInput{ResourceArns: []string{*groups()[0].TargetGroupArn}, TagKeys: []string{"team", "appexposure:format"}}))(t)
			}, []string{"AddTags"}},
			{"a deleted binding", func() { ok(0, alb.bindingClient().Delete(ctx, alb.Bindings()[0].Name, metav1.DeleteOptions{}))(t) }, []string{patch}},
			{"a deleted group", func() {
				ok(alb.ELB.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: groups()[0].TargetGroupArn}))(t)
			}, []string{"DeleteTargetGroup", "CreateTargetGroup", remove, patch}},
		},
		Squat: func() func() {
			// The binding's name is a digest, so a first life of the backend has to tell it.
			ws := site.Workspace()
			ws.MustApply(alb.backend("80", ""))
			name := alb.Bindings()[0].Name
			ws.MustDestroy()
			alb.peerBinding(name, peerRoute{Name: "web", GroupARN: foreign})
			return func() {
				ok(0, alb.bindingClient().Delete(ctx, name, metav1.DeleteOptions{}))(t)
				alb.Eventually("the binding is gone", func() bool { return len(alb.Bindings()) == 0 })
			}
		},
		Refusal:    []string{"already exists and belongs to", "choose another, or remove that binding"},
		Permission: "IAM permission elasticloadbalancing:DescribeTargetGroups",
	}
}

func TestAnImportedBackendIsReplacedOnlyBesideItsSuccessor(t *testing.T) {
	runFirst(t, func(t *testing.T) {
		alb := newSharedALB(t)
		peer := alb.peerRoute(peerRoute{Name: "web", Priority: 10})
		ws, traffic := alb.Workspace(), alb.Serve(alb.Balancer, laggingPlane)
		const asItIs = `health_check = { path = "/healthz", success_codes = "200", healthy_threshold = 3 }` + "\n"
		// The route has the backend's name, and must leave its group alone.
		route := alb.route("web", `hosts = ["www.example.com"]`, "service = null", "backends = { web = { target_group_arn = appexposure_backend.web.arn } }")

		ws.MustApply(alb.backend("80", asItIs) + route + fmt.Sprintf("import {\nto = appexposure_backend.web\nid = %q\n}\n", peer.GroupARN))
		wantEqual(t, "the route's group", alb.Resolve(alb.ListenerARN, "http://www.example.com/").GroupARN, peer.GroupARN)
		alb.wantObjects(2, 1, 1)
		ok(alb.ELB.DeleteRule(t.Context(), &elbv2.DeleteRuleInput{RuleArn: &peer.RuleARN}))(t)

		shifting(t, traffic, func() {
			alb.refusing(ws, alb.backend("8080", asItIs)+route, `A rule still forwards to backend "web"`, "create_before_destroy")
			// The delete goes by the delay in state.
			lasting := func(port string) string {
				return strings.Replace(alb.backend(port, asItIs+"lifecycle { create_before_destroy = true }"), `switch_delay = "0s"`, outlastingLag, 1)
			}
			ws.MustApply(lasting("80") + route)
			ws.MustApply(lasting("8080") + route)
		}, answeredBy("http://www.example.com/", "web:80", "web:8080"))
		alb.wantObjects(1, 1, 1)
	})
}
