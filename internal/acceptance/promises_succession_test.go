package acceptance_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
	"github.com/appexposure/terraform-provider-appexposure/internal/lab/labtest"
	"github.com/appexposure/terraform-provider-appexposure/internal/ownership"
)

const renamedSuffix = "_renamed"

// renames holds promise 5 where the CLI begins the delete and the create together.
func (r *trial) renames() {
	r.ws.OneProviderPerRun = false // So that a hand-over cannot rest on what the plan has left in memory.
	original, renamed := r.config(firstVersion), r.configAs(renamedSuffix, firstVersion)
	r.ws.MustApply(original)
	r.ws.MustWrite(renamed)
	planned := r.plan("-json")
	for _, m := range r.members {
		if !strings.Contains(planned.Stdout, "from = "+m.Type+".") {
			r.t.Errorf("the plan of a rename shows no moved block for %s", m.label)
		}
	}

	// Each successor fails at its first write.
	var failed sync.Map
	end := r.site.Wire.Before(func(call lab.Call) lab.Fault {
		if !call.Write {
			return lab.Pass
		}
		if _, again := failed.LoadOrStore(r.owner(call), true); again {
			return lab.Pass
		}
		return lab.Forbidden
	})
	result := r.ws.MustFail(r.ws.Apply())
	end()
	r.want("after a rename whose successor failed", firstVersion)
	inState := strings.Fields(r.ws.Must(r.ws.Run("state", "list")).Stdout)
	for _, m := range r.members {
		if !slices.Contains(inState, m.address()) {
			r.t.Errorf("%s has left the state, though its successor failed:\n%s", m.label, result.Output)
		}
	}

	withoutGap(r.t, r.site, r.ws, func() { r.ws.MustApply(renamed) }, func() { r.ws.MustApply(original) }, r.missingAfter)
	r.want("after a rename that did both at once", firstVersion)
	r.planEmpty()
	r.destroy("after renames")
}

// renamesApart holds promise 5 where the create comes first.
func (r *trial) renamesApart() {
	gate := newDeleteGate(r.t, len(r.members))
	original, renamed := r.config(firstVersion), r.configAs(renamedSuffix, firstVersion)
	r.ws.MustApply(original + gate.before(r.forEach("%s")...))

	end := r.site.Wire.AfterWrite(func(write lab.Call) {
		if what := r.missingAfter(write); what != "" {
			r.t.Errorf("after %s, this was missing: %s", write, what)
		}
	})
	result := r.ws.MustFail(gate.apply(r.ws, renamed), "to its successor")
	for _, m := range r.members {
		r.wantError(result, m.renamed(), "apply again")
		if !result.Says(m.address() + ": Destruction complete") {
			r.t.Errorf("the delete of %s has not succeeded:\n%s", m.label, result.Output)
		}
	}
	r.want("after a rename that created first", firstVersion)
	r.ws.MustApply(renamed)
	end()
	r.want("after a second apply", firstVersion)
	r.planEmpty()
	r.destroy("after a rename that created first")
}

func (m *member) renamed() *member {
	return &member{subject: m.subject, label: m.label + renamedSuffix}
}

// createsAlone holds promise 5 where the provider sees no delete until the create has succeeded. The first version is applied.
func (r *trial) createsAlone() {
	r.ws.MustWrite(r.configAs(renamedSuffix, firstVersion))
	r.site.Wire.Reset()
	result := r.ws.MustFail(r.ws.Apply(r.forEach("-target=%s" + renamedSuffix)...))
	for _, m := range r.members {
		r.wantError(result, m.renamed(), refusalWords...)
	}
	r.wantNoWrites("a create alone")

	r.ws.MustWrite(r.config(func(m *member) (string, []string) {
		return m.First + "\nlifecycle { create_before_destroy = true }", nil
	}))
	r.wantAllRefused("create_before_destroy", r.ws.Apply(r.forEach("-replace=%s")...))
	r.ws.Must(adopting(r.ws, r.forEach("-replace=%s")...))
	r.want("after create_before_destroy", firstVersion)
	r.planEmpty()
	r.destroy("after create_before_destroy")
}

// copies holds the promise that a copy of a configuration, and a test of it, leave alone the first version, which is applied.
func (r *trial) copies() {
	r.site.Wire.Reset()
	copied := r.secondWorkspace()
	copied.MustWrite(r.config(firstVersion))
	r.wantAllRefused("a copy's apply", copied.Apply())
	copied.MustDestroy()
	r.wantNoWrites("a copy's destroy")

	ok(r, r.ws.WriteFile("empty.tftest.hcl", `run "empty" {}`))(r.t)
	r.wantAllRefused("a test", r.ws.Run("test", "-no-color"))
	r.want("after a copy and a test", firstVersion)
}

// changesOwner wants the provider's owner marked on everything, by updates in place.
func (r *trial) changesOwner() {
	ownedBy := func(owner string) string {
		return fmt.Sprintf("provider \"appexposure\" {\nowner = %q\n}\n", owner) + r.config(firstVersion)
	}
	const longest = "shop.eu-west_1.aaaaaaaaaaaaaaa.2"
	r.ws.MustApply(ownedBy("search"))
	for _, config := range []string{r.config(firstVersion), ownedBy(longest)} {
		r.ws.Must(r.ws.MustApply(config), fmt.Sprintf("Plan: 0 to add, %d to change, 0 to destroy", len(r.members)))
		r.want("after a change of owner", firstVersion)
		r.planEmpty()
	}

	// Labels are the exception: two owners may hold the same ones.
	all := r.members
	r.members = slices.DeleteFunc(slices.Clone(all), func(m *member) bool { return m.Type == "appexposure_cluster_secret_labels" })
	if len(r.members) > 0 {
		other := r.secondWorkspace()
		other.MustWrite(ownedBy("search"))
		r.site.Wire.Reset()
		r.wantAllRefused("another owner's recovery", adopting(other), fmt.Sprintf("owner %q", longest))
	}
	r.members = all

	ok(r, r.ws.LoseState())(r.t)
	r.ws.Must(adopting(r.ws), "Adopted")
	r.want("after the owner's recovery", firstVersion)
	r.destroy("after changes of owner")
}

func (r *trial) secondWorkspace() *labtest.Workspace {
	ws := r.site.Workspace()
	maps.Copy(ws.Env, r.ws.Env)
	return ws
}

// adopting applies as after a lost state.
func adopting(ws *labtest.Workspace, args ...string) lab.Result {
	ws.Env[ownership.AdoptVariable] = "1"
	defer delete(ws.Env, ownership.AdoptVariable)
	return ws.Apply(args...)
}

var refusalWords = []string{"belongs to another resource", "moved block", "import it with the ID", ownership.AdoptVariable + "=1"}

func (r *trial) wantAllRefused(what string, run lab.Result, texts ...string) {
	r.t.Helper()
	r.wantNoWrites(what)
	r.ws.MustFail(run)
	for _, m := range r.members {
		r.wantError(run, m, slices.Concat(refusalWords, texts)...)
	}
}

func (r *trial) wantNoWrites(what string) {
	r.t.Helper()
	if writes := r.site.Wire.Calls().Writes(); len(writes) > 0 {
		r.t.Fatalf("%s wrote: %v", what, writes)
	}
}

// missingAfter names what the member that has made a write lacks of its first version.
func (r *trial) missingAfter(write lab.Call) string {
	m := r.owner(write)
	if m == nil {
		return ""
	}
	ours := m.Ours()
	missing := slices.DeleteFunc(slices.Clone(m.WantFirst), func(thing string) bool { return slices.Contains(ours, thing) })
	if len(missing) == 0 {
		return ""
	}
	return m.label + "'s " + strings.Join(missing, ", ")
}
