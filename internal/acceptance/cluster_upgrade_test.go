package acceptance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/load"
	"github.com/appexposure/terraform-provider-appexposure/internal/ownership"
)

// ownAddress gives a site's cluster a further address, which takes no connections once it is switched off.
func ownAddress(t *testing.T, site *labtest.Site) (kubeconfig string, switchOff func()) {
	t.Helper()
	wire := ok(site.Lab.NewWire())(t)
	switchOff = sync.OnceFunc(wire.Close)
	t.Cleanup(switchOff)
	kubeconfig = filepath.Join(t.TempDir(), "kubeconfig")
	ok(kubeconfig, os.WriteFile(kubeconfig, ok(os.ReadFile(wire.Kubeconfig))(t), 0o600))(t)
	return kubeconfig, switchOff
}

func TestWithControllerAClusterUpgradeLosesNoRequest(t *testing.T) {
	runFirst(t, func(t *testing.T) {
		alb := newSharedALB(t)
		green := alb.SecondCluster()
		alb.Service("web", 80)
		green.Service("web", 80)
		blueConfig, switchBlueOff := ownAddress(t, alb.Site)
		ws, traffic := exampleWorkspace(t, alb.Site, "guides/cluster-upgrade"), alb.Serve(alb.Balancer, watchedPlane)
		delete(ws.Env, "KUBE_CONFIG_PATH")
		var override strings.Builder
		fmt.Fprintf(&override, `
		data "appexposure_edge" "hub" { load_balancer = { name = %q } }
		locals { %s }
		resource "appexposure_route" "shop" { rollout = { steps = [10, 50], pause = "1s", max_error_rate = 0.02 } }
		`, alb.Name, alb.service("web", "80"))
		for alias, kubeconfig := range map[string]string{"blue": blueConfig, "green": green.Wire.Kubeconfig} {
			fmt.Fprintf(&override, `
			provider "appexposure" {
			  alias      = %[1]q
			  kubernetes = { config_path = %[2]q }
			}
			resource "appexposure_backend" %[1]q {
			  deregistration_delay = "1s"
			  %[3]s
			}
			`, alias, kubeconfig, outlastingLag)
		}
		ok(ws, ws.WriteFile("lab_override.tf", override.String()))(t)
		apply := func(weights string) func() {
			return func() {
				ws.Env["TF_VAR_weights"] = weights
				ws.Must(ws.Apply())
			}
		}
		const inBlue, inGreen = "web:80", "web@green:80"

		apply("{ blue = 100 }")()
		shifting(t, traffic, apply("{ blue = 100, green = 0 }"), answeredBy(shopURL, inBlue))
		preview := load.Request{URL: shopURL, Headers: map[string]string{"X-Cluster": "green"}, Want: []string{inGreen}}
		traffic.Await(preview)
		tally := traffic.LosingNothing(func() {
			shifting(t, traffic, apply("{ blue = 0, green = 100 }"), answeredBy(shopURL, inBlue, inGreen))
			shifting(t, traffic, apply("{ blue = 100, green = 0 }"), answeredBy(shopURL, inGreen, inBlue))
			shifting(t, traffic, apply("{ blue = 0, green = 100 }"), answeredBy(shopURL, inBlue, inGreen))
			shifting(t, traffic, apply("{ green = 100 }"), answeredBy(shopURL, inGreen))
		}, preview)
		t.Log(tally)
		alb.wantObjects(2, 1, 0)
		wantEqual(t, "green's bindings", len(green.Bindings()), 1)

		switchBlueOff()
		if result := ws.MustPlanEmpty(); result.Says("Warning") {
			t.Error(result.Output)
		}
	})
}

func TestWithControllerAProviderThatIsPointedAtAnotherCluster(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t)
	nlb, green := newSharedNLB(t, alb.Site), alb.SecondCluster()
	green.Service("web", 80)
	green.Service("old", 80)
	config := alb.route("web", outlastingLag) + alb.route("old", at("/old"), outlastingLag) +
		nlb.mapping("db", ports(5432, 80)+outlastingLag+"; "+fmt.Sprintf(`service = { namespace = %q, name = "web", port = 80 }`, alb.Namespace))
	ws, web, tcp := alb.Workspace(), alb.Serve(alb.Balancer, laggingPlane), alb.Serve(nlb.Balancer, laggingPlane)
	ws.MustApply(config)
	web.Await(answeredBy(shopURL+"/old", "old:80"))
	// A group of 0.1.0 has no mark.
	ok(alb.ELB.RemoveTags(t.Context(), &elbv2.RemoveTagsInput{ResourceArns: []string{*alb.group("old").TargetGroupArn}, TagKeys: []string{"appexposure:cluster"}}))(t)
	ws.Env["KUBE_CONFIG_PATH"], _ = ownAddress(t, alb.Site)
	ws.MustPlanEmpty()

	copied := alb.Workspace()
	copied.Env["KUBE_CONFIG_PATH"] = green.Wire.Kubeconfig
	copied.Env[ownership.AdoptVariable] = "1"
	alb.refusing(copied, config, `Another cluster serves route "web"`, `Another cluster serves route "old"`, `Another cluster serves port mapping "db"`)

	ws.Env["KUBE_CONFIG_PATH"] = green.Wire.Kubeconfig
	left := alb.Bindings()
	ws.Must(ws.Plan("-out=saved"), "is left behind in the other cluster", left[0].Name, left[1].Name, left[2].Name)
	shifting(t, tcp, func() {
		shifting(t, web, func() { ws.Must(ws.Apply("saved"), "A binding is left in the former cluster") },
			answeredBy(shopURL, "web:80", "web@green:80"), answeredBy(shopURL+"/old", "old:80", "old@green:80"))
	}, answeredBy(nlbURL, "web:80", "web@green:80"))
	alb.wantObjects(2, 2, 3)
	ws.MustPlanEmpty()
}

func TestAClusterThatIsDownDoesNotHoldTrafficBack(t *testing.T) {
	runFirst(t, func(t *testing.T) {
		alb := newSharedALB(t)
		ws, elsewhere := alb.Workspace(), alb.InstanceGroup(alb.Balancer, "i-0e15e0")
		kubeconfig, switchOff := ownAddress(t, alb.Site)
		ws.Env["KUBE_CONFIG_PATH"] = kubeconfig
		ws.MustApply(alb.route("web") + alb.backend("8080", ""))
		switchOff()
		ws.Must(ws.MustPlanEmpty(), "The cluster cannot be reached")

		left := alb.Bindings()
		moved := ws.MustApply(alb.route("web", "service = null", fmt.Sprintf("backends = { other = { target_group_arn = %q } }", elsewhere)))
		for _, binding := range left {
			ws.Must(moved, "kubectl delete targetgroupbinding -n "+alb.Namespace+" "+binding.Name)
		}
		wantEqual(t, "the group that answers", alb.Resolve(alb.ListenerARN, shopURL).GroupARN, elsewhere)
		alb.wantObjects(1, 1, 2)
	})
}

func TestAGroupWithNoClusterMarkGetsOneAtTheNextWrite(t *testing.T) {
	t.Parallel()
	const tag = "appexposure:cluster"
	alb := newSharedALB(t)
	ws := alb.Workspace()
	ws.MustApply(alb.route("web"))
	group := *alb.group("web").TargetGroupArn
	mark := alb.Tags(group)[tag]
	if mark == "" {
		t.Fatal("a new group has no mark")
	}
	ok(alb.ELB.RemoveTags(t.Context(), &elbv2.RemoveTagsInput{ResourceArns: []string{group}, TagKeys: []string{tag}}))(t)
	ws.MustPlanEmpty()
	ws.MustApply(alb.route("web", at("/shop")))
	wantEqual(t, "the mark", alb.Tags(group)[tag], mark)
}
