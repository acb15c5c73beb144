package order

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/appexposure/terraform-provider-appexposure/internal/awslb"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
	"github.com/appexposure/terraform-provider-appexposure/internal/routing"
)

// This file words the refusals of guards.go. Each shows a line that makes the apply go through.

func (l *Layout) opening(summary, detail string, example routing.Request, rivals ...routing.Rule) *model.Finding {
	described := example.Describe(l.Scope.Scheme)
	return &model.Finding{
		Kind: model.OpensGuard, Attribute: "public", MayPass: true, Summary: summary, Rivals: rivals, Example: described,
		Detail: fmt.Sprintf("On %s, %s %s", l.Scope.Name, described, detail),
	}
}

// rivalsOf leaves out the rules of the route that is refused.
func (l *Layout) rivalsOf(blamed *Route, entries ...*entry) routing.Table {
	rivals := routing.Table{}
	for _, e := range entries {
		if e.route != blamed {
			rivals = append(rivals, l.ruleOf(e))
		}
	}
	return rivals
}

// Title names a route with its owner.
func (r *Route) Title() string {
	if r.Want != nil {
		return routing.Title(r.Name, r.Want.Team)
	}
	return routing.Title(r.Name, r.Team)
}

// Heading is Title for the start of a sentence.
func (r *Route) Heading() string { return "R" + r.Title()[1:] }

func (l *Layout) nameOf(e *entry) string {
	switch rule := l.ruleOf(e); {
	case e == &l.fallback:
		return "the default rule"
	case rule.Route == "":
		return rule.String()
	default:
		return rule.Title()
	}
}

func (l *Layout) guardName(e *entry) string {
	switch t := l.treatmentOf(e); {
	case t.role == routing.Exception:
		return "exception"
	case t.demands() == model.Open:
		return fmt.Sprint("fixed ", e.spec().Action.Fixed.Status)
	default:
		return t.demands().String()
	}
}

// exceptionFor is the line that keeps a guard's requests from an open route, with the exceptions that it has already. It is "" if there is none.
func exceptionFor(guard, open routing.Match, has model.Route) string {
	values, hosts := open.ExceptionsFor(guard)
	attribute := "except_paths"
	if hosts != nil {
		attribute, values = "except_hosts", hosts
	}
	if values == nil {
		return ""
	}
	values = append(values, map[string][]string{"except_paths": has.ExceptPaths, "except_hosts": has.ExceptHosts}[attribute]...)
	slices.Sort(values)
	return fmt.Sprintf("%s = %s", attribute, strings.ReplaceAll(fmt.Sprintf("%q", slices.Compact(values)), `" "`, `", "`))
}

// exceptionsOf has those of an entry's route. For one that does not change, only its rules can tell them.
func (l *Layout) exceptionsOf(e *entry) (has model.Route) {
	if e.route != nil && e.route.stays() {
		return *e.route.Want.Route
	}
	mayBeOne := func(rule *awslb.Rule) bool { return rule.Action.Equal(model.Forbidden) }
	if !l.treatmentOf(e).ours || !slices.ContainsFunc(l.Listing.Rules, mayBeOne) || !l.readAll() {
		return has
	}
	rules := l.rulesNamed(l.marks(e.live)[model.NameTag])
	for _, exception := range rules {
		if l.roleOf(exception) != routing.Exception {
			continue
		}
		// An exception has its main rule's paths, or else its hosts.
		keepsHosts := func(main *awslb.Rule) bool {
			return l.roleOf(main) == routing.Main && (len(exception.Match.Hosts) == 0 || slices.Contains(main.Match.Hosts, exception.Match.Hosts[0]))
		}
		if slices.ContainsFunc(rules, keepsHosts) {
			has.ExceptPaths = append(has.ExceptPaths, exception.Match.Prefixes()...)
		} else {
			has.ExceptHosts = append(has.ExceptHosts, routing.Texts(exception.Match.Hosts)...)
		}
	}
	return has
}

// waysOut offers an exception on the open route where there can be one, and public on the routes that may say it.
func (l *Layout) waysOut(guard routing.Match, open *entry, public ...string) string {
	var text string
	if line := exceptionFor(guard, open.spec().Match, l.exceptionsOf(open)); line != "" && l.treatmentOf(open).ours {
		text = fmt.Sprintf("\nTo keep those requests from the backend, give %s this:\n\n  %s\n", l.nameOf(open), line)
	}
	if l.treatmentOf(open).ours {
		public = append(public, l.nameOf(open))
	}
	if open.live != nil && model.MayHidePublic(l.marks(open.live)) {
		text += fmt.Sprintf("\nIf %s is public already, update it once, as with a new tag: an earlier release has not marked that.", l.nameOf(open))
	}
	return fmt.Sprintf("%s\nIf they are meant for everyone, give %s this:\n\n  public = true", text, strings.Join(public, " or "))
}

func (l *Layout) lostGuardRefusal(blamed *Route, class int, old, final *entry) *model.Finding {
	guard := l.guardName(old)
	summary := fmt.Sprintf("Changing %s would open requests that meet the %s of %s", blamed.Title(), guard, l.nameOf(old))
	detail := fmt.Sprintf("meets that guard now, and would reach the same backend without it, through %s.", l.nameOf(final))
	switch {
	case old.route == final.route && old.route != nil:
		summary = fmt.Sprintf("%s would lose its %s", blamed.Heading(), guard)
		detail += "\nKeep it or, if those requests are meant for everyone, add this:\n\n  public = true"
	case old.route == blamed && !blamed.stays():
		summary = fmt.Sprintf("Removing %s from %s would open requests that meet its %s", blamed.Title(), l.Scope.Name, guard)
		detail += l.waysOut(old.spec().Match, final, l.nameOf(old)) + "\n\nApply that line first, with this route still there. Then it can go, in any order."
	case old.route == blamed:
		detail += l.waysOut(old.spec().Match, final, l.nameOf(old))
	default:
		detail += l.waysOut(old.spec().Match, final)
	}
	return l.opening(summary, detail, l.example(class), l.rivalsOf(blamed, old, final)...)
}

func (l *Layout) bypassRefusal(blamed *Route, b bypass) *model.Finding {
	open, guard := l.nameOf(b.open), l.guardName(b.guard)
	summary := fmt.Sprintf("R%s would let requests past the %s of %s", open[1:], guard, l.nameOf(b.guard))
	detail := fmt.Sprintf("would go to %s, which stands ahead and has no such guard. Give it one too.", open)
	if blamed != b.open.route && blamed != b.guard.route {
		summary = fmt.Sprintf("Once %s gives them up, r%s", blamed.Title(), summary[1:])
	}
	return l.opening(summary, detail+l.waysOut(b.guard.spec().Match, b.open), l.exampleOf(b.class, b.open, b.guard), l.rivalsOf(blamed, b.open, b.guard)...)
}

func (l *Layout) unguardedHostRefusal(class int, e echo) *model.Finding {
	final := l.final[class]
	summary := e.route.Heading() + " would open a guarded path on a further host"
	detail := fmt.Sprintf("would reach the backend with no guard, though %s guards that path where this route is now. "+
		"Give that route the host first, in an apply of its own or in one appexposure_route_set with this one.", e.guard)
	refusal := l.opening(summary, detail+l.waysOut(e.Match, final), l.exampleOf(class, final, final), e.guard)
	// Where the guard's change is known already, to wait could only let it leave its old place.
	refusal.MayPass = !slices.ContainsFunc(l.routes, func(route *Route) bool { return route.Name == e.guard.Route && route.stays() })
	return refusal
}

func (l *Layout) strippedPrefixRefusal(class int, e echo) *model.Finding {
	final := l.final[class]
	detail := fmt.Sprintf("would reach the backend with no guard and without its prefix, as a path that %s guards.", e.guard)
	refusal := l.opening(e.route.Heading()+" would open a guarded path under its prefix", detail+l.waysOut(e.Match, final), l.exampleOf(class, final, final), e.guard)
	refusal.MayPass = false
	return refusal
}

func (l *Layout) unclearRefusal(b bypass) *model.Finding {
	route := l.nameOf(b.guard)
	example := l.exampleOf(b.class, b.guard, b.open)
	example = routing.Request{Host: example.Host, Path: example.Path, Method: example.Method, Query: example.Query}
	refusal := l.opening(fmt.Sprintf("The conditions of %s would keep nobody out", route), fmt.Sprintf(
		"reaches the same backend through %s if it fails them. Say on %s what is meant:\n\n"+
			"  otherwise = \"deny\"  # 403 for everyone else\n  otherwise = \"next\"  # they go on to the next route", l.nameOf(b.open), route),
		example, l.rivalsOf(cmp.Or(b.guard.route, b.open.route), b.guard, b.open)...)
	refusal.Attribute = "otherwise"
	return refusal
}
