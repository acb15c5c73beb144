package acceptance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
)

func TestHubExampleSwitchesModeByOneVariable(t *testing.T) {
	t.Parallel()
	site := labtest.NewLab(t) // The example's names are fixed.
	alb := ok(site.Lab.SeedHub(t.Context(), "tls"))(t)
	ws := site.Workspace()
	for _, file := range ok(filepath.Glob("../../examples/hub/*.tf"))(t) {
		ok(ws, ws.WriteFile(filepath.Base(file), string(ok(os.ReadFile(file))(t))))(t)
	}
	for _, route := range []string{"storefront", "api", "backstage"} {
		ok(ws, ws.WriteFile(route+"_override.tf", hubBlock("route", route, `switch_delay = "0s"`)))(t)
	}
	secret := newPart(t, site, "v1", "Secret", "secrets", lab.HubNamespace, lab.HubSecret)
	params, _ := classParts(t, site, "elbv2.k8s.aws/v1beta1", "platform")
	seeded := secret.get().GetLabels()

	for i, mode := range []struct {
		name, scheme string
		answers      map[string]string
	}{
		{"cloudfront-alb", `"internal"`, map[string]string{
			"hub.example.com/apiary":         "storefront:80 /apiary",
			"hub.example.com/api/orders":     "api:8080 /orders",
			"hub.example.com/backstage/docs": "backstage:7007 /backstage/docs",
		}},
		{"tls", `"internet-facing"`, map[string]string{
			"shop.hub.example.com/backstage":        "storefront:80 /backstage",
			"shop.hub.example.com/api/orders":       "api:8080 /orders",
			"portal.hub.example.com/backstage/docs": "backstage:7007 /backstage/docs",
			"hub.example.com/api/orders":            "no app",
		}},
	} {
		ws.Env["TF_VAR_exposure_mode"] = mode.name
		// The first is what the demo shows. The second moves live requests, of which a plan may warn.
		if apply := ws.Must(ws.Apply(), "old-portal"); i == 0 && apply.Says("Warning") {
			t.Errorf("the first apply warns:\n%s", apply.Output)
		}
		if plan := ws.MustPlanEmpty(); plan.Says("Warning") {
			t.Errorf("in mode %s the second plan warns:\n%s", mode.name, plan.Output)
		}
		for url, want := range mode.answers {
			got := "no app"
			if answer := site.Resolve(alb.ListenerARN, "https://"+url); answer.GroupARN != "" {
				got = fmt.Sprint(answer.Backend, " ", answer.Path)
			}
			wantEqual(t, mode.name+": "+url, got, want)
		}
		wantEqual(t, "the redirect", site.Resolve(alb.ListenerARN, "https://portal.hub.example.com/portal").Status, "301")
		wantEqual(t, "the class's scheme", params.field("spec.scheme"), mode.scheme)
		wantEqual(t, "the number of labels", len(secret.get().GetLabels()), len(seeded)+3)
	}

	ws.MustDestroy()
	seeded[secretType] = "cluster"
	wantEqual(t, "the labels after the destroy", secret.get().GetLabels(), seeded)
	wantEqual(t, "the rules after the destroy", len(site.Rules(alb.ListenerARN)), 0)
}
