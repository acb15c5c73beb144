package order_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/order"
)

// randomApps are in no order, so many stand wrong.
func randomApps(random *rand.Rand) (apps []*model.Exposure) {
	hosts, paths := []string{"a.io", "b.io", "x.a.io", "*.a.io"}, []string{"/", "/api", "/api/v2", "/shop"}
	edits := []func(*model.Route){
		func(*model.Route) {}, func(*model.Route) {}, withLogin, exactly,
		func(r *model.Route) { r.Public = true },
		func(r *model.Route) { r.Requests.Methods = []string{"GET"} },
		func(r *model.Route) { r.Requests.Hosts = append(r.Requests.Hosts, "c.io") },
		func(r *model.Route) { r.Requests.Path, r.ExceptPaths = "/", []string{"/api"} },
	}
	for i := range 2 + random.IntN(5) {
		apps = append(apps, app(fmt.Sprint("app", i), hosts[random.IntN(len(hosts))], paths[random.IntN(len(paths))], edits[random.IntN(len(edits))]))
	}
	return apps
}

func TestARouteThatStandsRightAmongTheRulesAroundItDoesSoOnTheWholeListener(t *testing.T) {
	standsRight := func(l listener, route *order.Route) bool {
		layout := l.lay(t, route)
		drift, warnings := layout.Misplaced(route)
		return layout.IsLive() && len(drift)+len(slices.Concat(warnings, layout.Findings(route))) == 0
	}
	random, narrowed := rand.New(rand.NewPCG(1, 1)), map[bool]int{}
	for round := range 600 {
		apps := randomApps(random)
		whole := listenerWith(apps...)
		for _, e := range apps {
			route := whole.change(e.Name, e)
			near := listener{Listener: whole.Around(route)}
			if len(near.Listing.Rules) == len(whole.Listing.Rules) {
				continue
			}
			right := standsRight(near, route)
			narrowed[right]++
			if right && !standsRight(whole, route) {
				t.Errorf("round %d: only the whole listener shows what is wrong with %s", round, e.Name)
			}
		}
	}
	if narrowed[true] < 100 || narrowed[false] < 100 {
		t.Errorf("%d routes stood right among fewer rules and %d did not, want 100 of each", narrowed[true], narrowed[false])
	}
}
