package acceptance_test

import (
	"testing"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
)

const (
	inFirstChecks = "Elb.InitialHealthChecking"
	shortTimeout  = `timeouts = { update = "20s" }`
)

func TestAMappingInItsFirstChecksGivesWayOnlyToAHealthyBackend(t *testing.T) {
	t.Parallel()
	backendPorts := map[string]int{"swap": 7443, "move": 6443, "targets": 6443}
	sideBySide(t, backendPorts, func(t *testing.T, change string, backendPort int) {
		site := labtest.New(t)
		from, ws := newSharedNLB(t, site), site.Workspace()
		to := from
		if change == "move" {
			to = newSharedNLB(t, site)
		}
		site.SetTargetHealth(from.Balancer, "10.0.1.10", 0, inFirstChecks)
		site.SetTargetHealth(to.Balancer, "10.0.1.11", 0, "Target.FailedHealthChecks")
		ws.MustApply(from.mapping("api", ports(443, 6443)+oneTarget))
		ws.MustWrite(to.mapping("api", ports(443, backendPort)+`targets = ["10.0.1.11"]; `+shortTimeout))
		ws.MustFail(ws.Apply(), "did not get healthy in time", "Target.FailedHealthChecks")
		_, group := from.at(443)
		targets, _ := from.targets(group)
		wantEqual(t, "the first target", targets[0], "10.0.1.10:6443")
	})
}
