package acceptance_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
)

// keepsPromises tests resources against all the promises, in so many trials at once. It calls each row once for each trial.
func keepsPromises(t *testing.T, atOnce int, rows subjectRows) {
	t.Helper()
	// The longest come first.
	trials := []struct {
		name string
		run  func(*trial)
	}{
		{"survives a crash in an update, without state", crash{from: firstVersion, to: secondVersion}.atEachWrite},
		{"survives a crash in an update", crash{from: firstVersion, to: secondVersion, keepsState: true}.atEachWrite},
		{"survives a crash in a delete, without state", crash{from: firstVersion, to: firstVersion, destroys: true}.atEachWrite},
		{"survives a crash in a create", crash{to: firstVersion}.atEachWrite},
		{"sees and mends drift", (*trial).drift},
		{"is safe from outages, a copy, a test and a create that sees no delete", (*trial).standsFirm},
		{"is marked with its owner", (*trial).changesOwner},
		{"survives a rename that creates first", (*trial).renamesApart},
		{"survives a rename", (*trial).renames},
		{"survives a crash in a delete", crash{from: firstVersion, to: firstVersion, destroys: true, keepsState: true}.atEachWrite},
		{"owns only its slice, converges and keeps secrets", (*trial).lifecycle},
		{"takes nothing by accident", (*trial).ownership},
	}
	var running errgroup.Group
	running.SetLimit(atOnce)
	for _, one := range trials {
		running.Go(func() error {
			t.Run(one.name, func(t *testing.T) { one.run(newTrial(t, rows)) })
			return nil
		})
	}
	_ = running.Wait()
}

// standsFirm takes one world through the trials that must not write to it, and last through one that replaces it.
func (r *trial) standsFirm() {
	r.plansEarly()
	r.ws.MustApply(r.config(firstVersion))
	r.outages()
	r.copies()
	r.planEmpty()
	r.createsAlone()
}

// lifecycle holds promises 1, 2 and 9.
func (r *trial) lifecycle() {
	log := filepath.Join(r.t.TempDir(), "trace.log")
	r.ws.Env["TF_LOG_PROVIDER"], r.ws.Env["TF_LOG_PATH"] = "trace", log
	var output strings.Builder
	for _, v := range []version{firstVersion, secondVersion} {
		r.ws.MustWrite(r.config(v))
		r.site.Wire.Reset()
		output.WriteString(r.plan("-out=saved").Output)
		r.wantReadsOnly("a plan")
		output.WriteString(r.ws.Must(r.ws.Run("show", "-json", "saved")).Stdout)
		output.WriteString(r.ws.Must(r.ws.Apply("saved")).Output + r.ws.MustState())
		r.want("after an apply", v)

		r.site.Wire.Reset()
		output.WriteString(r.planEmpty().Output)
		r.wantReadsOnly("an empty plan")
	}
	r.destroy("after an update")

	trace := string(ok(os.ReadFile(log))(r.t))
	if !strings.Contains(trace, "ApplyResourceChange") {
		r.t.Fatal("the provider's trace log is missing")
	}
	seen, secrets := output.String()+trace, []string{r.site.Wire.KubeToken, lab.SecretAccessKey}
	for _, m := range r.members {
		secrets = append(secrets, m.Secrets...)
	}
	for _, secret := range secrets {
		for _, form := range []string{secret, base64.StdEncoding.EncodeToString([]byte(secret))} {
			if before, _, leaked := strings.Cut(seen, form); leaked {
				r.t.Errorf("a secret reached the plan, state, output or log, after: %s", before[max(0, len(before)-200):])
			}
		}
	}
}

// drift holds promise 3. In round n each member has its n-th drift, if it has so many.
func (r *trial) drift() {
	r.ws.MustApply(r.config(firstVersion))
	for n := 0; slices.ContainsFunc(r.members, func(m *member) bool { return n < len(m.Drifts) }); n++ {
		changes := map[*member]outsideChange{}
		for _, m := range r.members {
			if n < len(m.Drifts) {
				changes[m] = m.Drifts[n]
				m.Drifts[n].Make()
			}
		}
		planned := r.plan("-out=saved")
		for m, change := range changes {
			if !planned.Says("# "+m.address()+" will be") && !planned.Says("# "+m.address()+" must be replaced") {
				r.t.Errorf("%s, %s: the plan has no change", m.label, change.Name)
			}
		}
		r.site.Wire.Reset()
		r.ws.Must(r.ws.Apply("saved"))
		for _, write := range r.site.Wire.Calls().Writes() {
			if m := r.owner(write); m != nil && !slices.Contains(changes[m].Mends, write.Action) {
				r.t.Errorf("%s, %s: mending it also did %s", m.label, changes[m].Name, write)
			}
		}
		r.want(fmt.Sprintf("after mending Drifts[%d]", n), firstVersion)
		r.planEmpty()
	}
	r.destroy("after drift")
}

// wholeBlock matches an error that quotes the first line of a resource.
var wholeBlock = regexp.MustCompile(`\n +\d+: resource "`)

// ownership holds promise 6, and the wording of 10.
func (r *trial) ownership() {
	leave := map[*member]func(){}
	for _, m := range r.members {
		leave[m] = m.Squat()
		m.others = m.Others()
	}
	r.ws.MustWrite(r.config(firstVersion))
	refused := r.ws.MustFail(r.ws.Apply())
	r.ws.MustDestroy()
	for _, m := range r.members {
		r.wantError(refused, m, m.Refusal...)
		if errors := m.errorsIn(refused).Output; wholeBlock.MatchString(errors) {
			r.t.Errorf("the error of %s points at no attribute:\n%s", m.label, errors)
		}
		wantEqual(r.t, "after a refusal and a destroy, everything beside "+m.label, m.Others(), m.others)
		leave[m]()
	}
}

const unknownProvider = `
resource "terraform_data" "later" { input = "later" }
provider "appexposure" {
  aws        = { region = terraform_data.later.output }
  kubernetes = { host = terraform_data.later.output }
  azure      = { tenant_id = terraform_data.later.output }
}
`

func (r *trial) planWithUnknownSettings() lab.Result {
	r.ws.MustWrite(unknownProvider + r.config(firstVersion))
	r.site.Wire.Reset()
	result := r.plan()
	if calls := r.site.Wire.Calls(); len(calls) > 0 {
		r.t.Fatalf("with unknown settings, the plan fell back to the environment: %v", calls)
	}
	return result
}

// plansEarly holds promise 7, before the first apply.
func (r *trial) plansEarly() {
	r.planWithUnknownSettings()
	r.ws.MustWrite(r.config(earlyVersion))
	r.ws.Must(r.plan(), fmt.Sprintf("Plan: %d to add", len(r.members)))
}

// outages holds promises 7 and 8, and the naming of a permission in 10, once the first version is applied.
func (r *trial) outages() {
	r.ws.Must(r.planWithUnknownSettings(), "Plan: 1 to add, 0 to change, 0 to destroy")

	r.ws.MustWrite(r.config(firstVersion))
	for _, fault := range []lab.Fault{lab.Unauthorized, lab.Forbidden, lab.ServerError} {
		end := r.site.Wire.Before(func(lab.Call) lab.Fault { return fault })
		result := r.ws.MustFail(r.ws.Apply("-refresh-only"))
		end()
		for _, m := range r.members {
			if fault == lab.Forbidden {
				r.wantError(result, m, m.Permission)
			} else {
				r.wantError(result, m)
			}
		}
	}
}
