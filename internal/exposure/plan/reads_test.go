package plan_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/plan"
)

// In each row, one round of reads takes longer than a listing stays fresh.
func TestChangesAreDecidedHoweverSlowlyTheBalancerIsRead(t *testing.T) {
	for count, delay := range map[int]time.Duration{2: 11 * time.Second, 7: 2 * time.Second, 45: 250 * time.Millisecond} {
		t.Run(fmt.Sprint(count, " listeners at ", delay), func(t *testing.T) {
			scopes := slices.Clone(listeners)
			for i := len(scopes); i < count; i++ {
				scopes = append(scopes, fmt.Sprint(listeners[0], i))
			}
			s := &scene{workspace: newWorkspaceOn(1, scopes), t: t}
			s.stall = func(step plan.Step) bool {
				switch step.(type) {
				case plan.ListRules, plan.ReadTags, plan.ListGroups, plan.ReadHealth:
					s.now = s.now.Add(delay)
				}
				return false
			}
			web, port := app("web", "a.x.io"), mapping("port", 443)
			s.change(config{"web": web, "port": port})
			s.change(config{"web": web.to("web-2"), "port": port.to("port-2")})
			s.change(config{"web": web.moved(), "squat": app("squat", "b.x.io").pinned(s.rule("web").rule.Priority)})

			begun := s.now
			s.wantRefusal(s.try(config{"web": s.applied["web"], "squat": s.applied["squat"], "twin": app("twin", "b.x.io")}), "twin", "duplicates")
			if took := s.now.Sub(begun); took >= timeout {
				t.Errorf("the refusal took %s", took)
			}
			s.change(config{})
		})
	}
}
