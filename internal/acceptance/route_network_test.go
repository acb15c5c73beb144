package acceptance_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
)

// throughNestedRoutes creates, swaps and destroys nested routes, and wants exactly one of everything at each stage.
func throughNestedRoutes(alb *sharedALB, count int, settle func()) {
	alb.t.Helper()
	ws := alb.Workspace()
	for _, port := range []string{"80", "8080"} {
		config, want := "", map[string]string{}
		for i := range count {
			name, path := fmt.Sprintf("r%d", i), strings.Repeat("/n", i+1)
			config += alb.route(name, at(path), alb.service(name, port))
			want[path+"/x"] = name + ":" + port
		}
		ws.MustApply(config)
		alb.wantTraffic(want)
		alb.wantObjects(count, count, count)
		settle()
		ws.MustPlanEmpty()
	}
	ws.MustDestroy()
	alb.wantObjects(0, 0, 0)
}

func TestRoutesComeThroughAWSsThrottling(t *testing.T) {
	runFirst(t, func(t *testing.T) {
		alb := newSharedALB(t)
		alb.Wire.SetThrottle(lab.NewThrottle())
		// A busy machine never uses the allowance up, so some calls are throttled whatever the pace.
		var attempts atomic.Int32
		alb.Wire.Before(func(call lab.Call) lab.Fault {
			if call.Action == "CreateRule" && attempts.Add(1) <= 4 {
				return lab.Throttled
			}
			return lab.Pass
		})
		throughNestedRoutes(alb, 6, func() {})
	})
}

func TestRoutesComeThroughServerErrors(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t)
	var mu sync.Mutex
	dice, failedLast := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	alb.Wire.Before(func(call lab.Call) lab.Fault {
		mu.Lock()
		defer mu.Unlock()
		key := call.String() + string(call.Body)
		if failedLast[key] = !failedLast[key] && dice.IntN(3) == 0; failedLast[key] {
			return lab.ServerError
		}
		return lab.Pass
	})
	throughNestedRoutes(alb, 3, func() {})
}

func TestRoutesComeThroughTheLossOfEveryWritesFirstReply(t *testing.T) {
	lags := map[string]time.Duration{"with current reads": 0, "with lagging reads": 1500 * time.Millisecond}
	startFirst(t, func() {
		sideBySide(t, lags, func(t *testing.T, _ string, lag time.Duration) {
			alb := newSharedALB(t)
			alb.Wire.SetReadLag(lag)
			var seen sync.Map
			alb.Wire.After(func(call lab.Call) lab.Fault {
				if _, repeated := seen.LoadOrStore(call.String()+string(call.Body), true); call.Write && !repeated {
					return lab.Drop
				}
				return lab.Pass
			})
			throughNestedRoutes(alb, 3, func() { time.Sleep(lag) })
		})
	})
}

func TestRunsThatFollowEachOtherFasterThanReadsCatchUp(t *testing.T) {
	runFirst(t, func(t *testing.T) {
		alb := newSharedALB(t)
		alb.Wire.SetReadLag(5 * time.Second)
		ws := alb.Workspace()
		ws.MustWrite(alb.route("web"))
		killAtWrite(alb.Site, ws, 3)
		ok(0, ws.LoseState())(t)
		// Reads may still hide the rule. The apply then finds it only beside its own, which it takes back.
		if hasty := applyAdopting(ws); hasty.Err != nil {
			ws.MustFail(hasty, "just after a kill, apply again")
			alb.wantTraffic(map[string]string{"/": "web:80"})
			time.Sleep(5 * time.Second)
			ws.Must(applyAdopting(ws))
		}
		alb.wantObjects(1, 1, 1)

		time.Sleep(5 * time.Second)
		ws.MustDestroy()
		ws.Must(ws.Apply())
		alb.wantObjects(1, 1, 1)
		alb.wantTraffic(map[string]string{"/": "web:80"})
	})
}

func TestABindingWaitsUntilTheControllersWebhookSeesItsGroup(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t)
	var denials atomic.Int32
	alb.Wire.Before(func(call lab.Call) lab.Fault {
		if call.Write && call.Resource == "targetgroupbindings" && denials.Add(1) <= 2 {
			return lab.Fault{Status: 403, Message: `admission webhook "mtargetgroupbinding.elbv2.k8s.aws" denied the request: ` +
				"unable to get target group IP address type: TargetGroupNotFound: One or more target groups not found"}
		}
		return lab.Pass
	})
	alb.Workspace().MustApply(alb.route("web"))
	alb.wantTraffic(map[string]string{"/": "web:80"})
}

func TestADestroyFindsObjectsThatReadsDoNotShowYet(t *testing.T) {
	t.Parallel()
	alb := newSharedALB(t)
	ws := alb.Workspace()
	ws.MustApply(alb.route("web"))
	alb.Wire.SetReadLag(time.Hour)
	ws.MustDestroy()
	alb.wantObjects(0, 0, 0)
}
