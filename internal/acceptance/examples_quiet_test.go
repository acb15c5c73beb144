package acceptance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
)

var planSummary = regexp.MustCompile(`(?m)^(Plan: |No changes\.|Changes to Outputs:)`)

// quietAtFirst wants no warning in a workspace's first plan or apply.
func quietAtFirst(t *testing.T, ws *labtest.Workspace) *labtest.Workspace {
	ws.Watch = func(result lab.Result) {
		if planSummary.MatchString(result.Output) {
			ws.Watch = nil
			wantNoWarning(t, result)
		}
	}
	return ws
}

// The examples of the reference are planned together, each as a module with a balancer of its own. The others are held
// to the same by the tests that apply them.
func TestTheReferenceExamplesPlansWarnOfNothingButChangedRequests(t *testing.T) {
	t.Parallel()
	site := labtest.NewLab(t) // The examples' names are fixed.
	ok(site.Lab.SeedHub(t.Context(), "cloudfront-alb"))(t)
	ok(site, site.Lab.CreateNamespace(t.Context(), "iot"))(t)
	for backend, port := range map[string]int32{"shop/orders": 9090, "shop/web": 80, "argocd/argocd-server": 80, "iot/broker": 1883} {
		namespace, name, _ := strings.Cut(backend, "/")
		ok(site.Lab.CreateService(t.Context(), namespace, name, slices.Compact([]int32{port, 80})...))(t)
	}
	for backend, port := range map[string]string{"shop/api": "http", "argocd/argocd-server": "http", "iot/broker": "mqtt"} {
		namespace, name, _ := strings.Cut(backend, "/")
		rename := fmt.Appendf(nil, `[{"op": "replace", "path": "/spec/ports/0/name", "value": %q}]`, port)
		ok(site.Clientset.CoreV1().Services(namespace).Patch(t.Context(), name, "application/json-patch+json", rename, metav1.PatchOptions{}))(t)
	}
	nlb, cloud := site.NLB(), site.Azure()
	ws, calls := azureWorkspace(site, cloud), ""
	for _, file := range ok(filepath.Glob(examples + "/*/appexposure_*/*source.tf"))(t) {
		name, text, arguments := filepath.Base(filepath.Dir(file)), string(ok(os.ReadFile(file))(t)), ""
		if name == "appexposure_probe" { // It would call its made-up addresses.
			continue
		}
		if albName := regexp.MustCompile(`\w+-ingress`); albName.MatchString(text) {
			alb := sharedALBAt(t, site, labtest.HTTPS)
			if text = albName.ReplaceAllString(text, alb.Name); name == "appexposure_route_table" { // Its check asks for this route.
				site.Workspace().MustApply(alb.route("api", onShopHost, at("/api"), noService, "fixed_response = { status = 200 }"))
			}
		}
		if strings.Contains(text, `variable "staging_token"`) {
			arguments = `staging_token = "s3cret"`
		}
		text = regexp.MustCompile(`arn:[^"]*:loadbalancer/net/[^"]*`).ReplaceAllString(text, nlb.ARN)
		text = regexp.MustCompile(`/subscriptions/[^"]*`).ReplaceAllString(text, cloud.BalancerID)
		ok(ws, ws.WriteFile(name+"/main.tf", text+lab.RequiredProviders))(t)
		calls += fmt.Sprintf("module %q {\nsource = \"./%[1]s\"\n%s\n}\n", name, arguments)
	}
	ws.MustWrite(calls)
	ws.Must(ws.Run("get"))
	wantNoWarning(t, ws.Must(ws.Plan(), "module.appexposure_route_set.", "module.appexposure_edge."))
}
