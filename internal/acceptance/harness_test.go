package acceptance_test

import (
	"crypto/x509"
	"errors"
	"log"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/azure"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
	"github.com/appexposure/terraform-provider-appexposure/internal/provider"
)

func TestMain(m *testing.M) {
	if err := trustAzure(); err != nil {
		log.Fatal(err)
	}
	labtest.Main(m)
}

// trustAzure lets a provider inside this process reach the stand-in for Azure. Go keeps the roots once it has read them.
func trustAzure() error {
	folder, err := os.MkdirTemp("", "trust")
	if err != nil {
		return err
	}
	own := os.Getenv("SSL_CERT_FILE")
	if err = azure.Trust(folder); err == nil {
		_, err = x509.SystemCertPool()
	}
	return errors.Join(err, os.Setenv("SSL_CERT_FILE", own), os.RemoveAll(folder))
}

// acceptance runs terraform-plugin-testing's steps against a site. Each step is followed by a plan that must be empty.
func acceptance(t *testing.T, site *labtest.Site, destroyed func(), steps ...resource.TestStep) {
	t.Helper()
	watchPermissions(t, site)
	for i := range steps {
		if steps[i].Config != "" && !strings.Contains(steps[i].Config, `provider "appexposure"`) {
			steps[i].Config = site.ProviderBlock() + steps[i].Config
		}
	}
	resource.Test(t, resource.TestCase{
		ProtoV6ProviderFactories: map[string]func() (tfprotov6.ProviderServer, error){
			"appexposure": func() (tfprotov6.ProviderServer, error) { //nolint:unparam // The signature is the library's.
				return provider.NewServer("test"), nil
			},
		},
		Steps:        steps,
		CheckDestroy: live(destroyed),
	})
}

// sideBySide runs a subtest for each case, all at once. Subtests that call t.Parallel queue behind every other test, so
// ones that mostly wait would end the suite beside idle cores.
func sideBySide[T any](t *testing.T, cases map[string]T, test func(t *testing.T, name string, value T)) {
	var running sync.WaitGroup
	for name, value := range cases {
		running.Go(func() { t.Run(name, func(t *testing.T) { test(t, name, value) }) })
	}
	running.Wait()
}

// startFirst replaces t.Parallel in a test that takes 15 seconds or more. It starts the subtests at once, where in the
// queue they might come last, and end the suite beside idle cores.
func startFirst(t *testing.T, runSubtests func()) {
	if lab.RealControllerPath() != "" { // The tests that disrupt it need it to themselves at first.
		t.Parallel()
		runSubtests()
		return
	}
	var running sync.WaitGroup
	running.Go(runSubtests)
	t.Parallel()
	running.Wait()
}

// runFirst is startFirst for a test that has no subtests of its own.
func runFirst(t *testing.T, test func(*testing.T)) { startFirst(t, func() { t.Run("first", test) }) }

// live makes a step's check of a function that looks at the servers and fails the test itself.
func live(check func()) resource.TestCheckFunc {
	return func(*terraform.State) error {
		check()
		return nil
	}
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// ok returns the value of a call that has to succeed: ok(client.Get(…))(t).
func ok[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// interruptAfter applies a configuration, and presses Ctrl-C once a call has been made.
func interruptAfter(site *labtest.Site, ws *labtest.Workspace, config, action string, texts ...string) {
	ws.MustWrite(config)
	site.Wire.Reset()
	apply := ws.StartApply()
	site.Eventually(action+" has been called", func() bool { return len(site.Wire.Calls().Named(action)) > 0 })
	apply.Interrupt()
	ws.MustFail(apply.Wait(), texts...)
}

// killAtWrite applies, and kills the CLI and the provider once the n-th write has taken effect, if there are that many.
func killAtWrite(site *labtest.Site, ws *labtest.Workspace, n int) (write lab.Call, killed bool) {
	process, last := make(chan *lab.Process, 1), make(chan lab.Call, 1)
	defer site.Wire.AfterWrite(func(call lab.Call) {
		if n--; n == 0 {
			last <- call
			(<-process).Kill()
		}
	})()
	running := ws.StartApply()
	process <- running
	result := running.Wait()
	select {
	case write = <-last:
		return write, true
	default:
		ws.Must(result)
		return write, false
	}
}

const longDelay = `switch_delay = "5m"`
