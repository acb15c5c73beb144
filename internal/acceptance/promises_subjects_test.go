package acceptance_test

import (
	"flag"
	"maps"
	"regexp"
	"testing"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab/azure"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
)

// subjectRows are by the labels of their blocks.
type subjectRows map[string]func(*testing.T, *labtest.Site) subject

var subjects = subjectRows{
	"adopted_secret":    adoptedClusterSecretSubject,
	"azure_mapping":     azureMappingSubject,
	"backend":           backendSubject,
	"companion_pair":    portPairCompanionSubject,
	"controller_access": controllerAccessSubject,
	"credentials":       credentialsSecretSubject,
	"gates_alone":       gatesAloneSubject,
	"gateway_route":     gatewayRouteSubject,
	"graceful_pods":     gracefulPodsSubject,
	"in_place_pair":     portPairInPlaceSubject,
	"ingress_class":     ingressClassSubject,
	"labels":            labelsSubject,
	"nlb_mapping":       nlbMappingSubject,
	"own_secret":        ownClusterSecretSubject,
	"route":             routeSubject,
	"route_set":         routeSetSubject,
	"sidecar":           podSidecarSubject,
}

var subjectsFlag = flag.String("subjects", "", "hold only the subjects whose labels match this regular expression to the promises")

func TestEveryResourceKeepsThePromises(t *testing.T) {
	rows, chosen := maps.Clone(subjects), ok(regexp.Compile(*subjectsFlag))(t)
	maps.DeleteFunc(rows, func(label string, _ func(*testing.T, *labtest.Site) subject) bool { return !chosen.MatchString(label) })
	t.Run("can reach Azure", func(t *testing.T) {
		defer func() {
			if t.Skipped() {
				delete(rows, "azure_mapping")
			}
		}()
		azure.NeedTrust(t)
	})
	// These trials seldom wait, so more of them at once would starve the other tests.
	startFirst(t, func() { keepsPromises(t, 4, rows) })
}

// subject is one resource's row in the suite of the promises, which DESIGN.md lists.
// Its functions look at the servers past the wire.
type subject struct {
	Type string
	// First and Second are the attributes of two versions, the second an update of the first.
	First, Second string
	// Early is the attributes of a version that refers to things that do not exist yet.
	Early string
	// Env adds to the CLI's environment.
	Env map[string]string
	// Marks tell its writes from those of other subjects: each write has to name one of them, or the site's namespace.
	Marks []string

	// Ours describes each live thing that the resource owns, without values that differ from run to run.
	// After an apply it has to return WantFirst or WantSecond, in any order, and after a destroy nothing.
	Ours                  func() []string
	WantFirst, WantSecond []string
	// Others describes all that the resource shares its objects with.
	Others func() string

	// Drifts each change one part of the first version from outside.
	Drifts []outsideChange
	// Squat has someone else take what the first version wants. The apply has to fail and say each of Refusal.
	Squat   func() (leave func())
	Refusal []string

	// Secrets are values on the servers that must stay there. The wire's own credentials are added.
	Secrets []string
	// Permission is part of the error when every call of a refresh is forbidden.
	Permission string
}

type outsideChange struct {
	Name string
	Make func()
	// Mends lists every action that the next apply may write with.
	Mends []string
}
