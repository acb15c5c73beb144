package command_test

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/appexposure/terraform-provider-appexposure/internal/command/commandtest"
	"github.com/appexposure/terraform-provider-appexposure/internal/exposure/model"
)

const everyRule = "testdata/every_rule.json"

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestAuditReadsEveryKindOfRuleHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	text := read(t, everyRule)
	if got := kinds(commandtest.Report(t, text, "audit", "--rules=-")); got != "error open_beneath_login, error redirect_loop, error hidden" {
		t.Errorf("got the findings %s", got)
	}
	clean := commandtest.Run(t, text, "audit", "--rules=-")
	want(t, clean, 2, "a check for a token of https://id.example.com", "header X-Key", "a condition on client-region", "a teleport", "(never reached: hidden by 10)")

	var indented bytes.Buffer
	_ = json.Indent(&indented, []byte(text), "", "    ")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, saved := range map[string]string{
		"indented, on Windows": strings.ReplaceAll(indented.String(), "\n", "\r\n"), "with a BOM": "\uFEFF" + text, "by PowerShell": wide,
		"the bare list": text[strings.Index(text, "[") : strings.LastIndex(text, "]")+1],
	} {
		if got := commandtest.Run(t, "", "audit", "--rules", file(t, "rules.json", saved)); got != clean {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	for threshold, status := range map[string]int{"none": 0, "warning": 2, "near_quota": 0, "near_quota, hidden": 2, "hiden": 1} {
		want(t, commandtest.Run(t, text, "audit", "--rules=-", "--fail-on", threshold), status)
	}
}

func TestAWrongFileGetsItsCause(t *testing.T) {
	t.Parallel()
	text := read(t, everyRule)
	for saved, cause := range map[string]string{
		"": "has no rule", "RULES\tFalse\t1": "not whole JSON", text[:500]: "not whole JSON", `{"Listeners": []}`: `no list of "Rules"`, "null": "no list",
		"[{}]": "needs its RuleArn", "[null]": "needs its RuleArn", `[{"Priority": 1}]`: "Priority cannot be a JSON number", text + text: "repeats the rule",
		strings.Replace(text, "{", `{"NextToken": "x", `, 1): "only one page", strings.Replace(text, "10.0.0.0/8", "ten", 1): "no CIDR range",
		text[:strings.LastIndex(text, ",\n")] + "]}": "default rule is missing",
	} {
		want(t, commandtest.Run(t, saved, "audit", "--rules=-"), 1, cause, "aws elbv2 describe-rules")
	}
	route := func(after block) string {
		return planWith(resourceChange("appexposure_route", "web", block{"actions": []string{"create"}, "after": after}))
	}
	for plan, cause := range map[string]string{
		"": "it is empty", "PK\x03\x04": "it is a saved plan", "Terraform will perform": "not a plan's JSON", "{}": "no plan", "[]": "not a plan's JSON",
		text: "go after --rules", `[{"RuleArn": "arn"}]`: "go after --rules",
		`{"@level": "info"}\n{}`: "the log of", `{"format_version": "1.0", "values": {}}`: "shows state",
		`{"format_version": "2.0", "planned_values": {}}`: `format version "2.0"`, `{"format_version": "1.2", "planned_values": {}, "errored": true}`: "has failed",
		route(block{"hosts": "s3cret"}): "hosts: it has another type", route(block{"name": []string{}}): "name: it has another type",
		strings.ReplaceAll(planOf(rules{}, rules{"a": forward(1, "/", 0)}), "f2f7", "0000"): "has no rule of that listener",
	} {
		want(t, commandtest.Run(t, plan, "diff", "-", "--rules", everyRule), 1, cause)
	}
	want(t, commandtest.Run(t, "", "audit", "--rules", "no-such.json"), 1, "no such file")
	want(t, commandtest.Run(t, "", "audit", "--rules", everyRule, "--listener", "hub:443"), 1, "not both")
	want(t, commandtest.Run(t, "", "explain", "--rules", everyRule, "shop.example.com"), 1, "not a whole URL")
	want(t, commandtest.Run(t, "", "explain", "--rules", everyRule, "https://a.io", "-H", "s3cret"), 1, "'Name: value'")
}

func TestAnUpgradeToHTTPSIsNoLoop(t *testing.T) {
	t.Parallel()
	saved := `[{"RuleArn": "` + rulePrefix + `1", "Priority": "default", "Actions": [{"Type": "redirect", "RedirectConfig": {"Protocol": "HTTPS", "Port": "443", "StatusCode": "HTTP_301"}}]}]`
	want(t, commandtest.Run(t, saved, "audit", "--rules=-"), 0, "No findings.")
	want(t, commandtest.Run(t, saved, "explain", "--rules=-", "http://a.io/x"), 0, "sent on to: https://a.io/x")
}

func TestExplain(t *testing.T) {
	t.Parallel()
	explain := func(args ...string) commandtest.Result {
		result := commandtest.Run(t, "", append([]string{"explain", "--rules", everyRule}, args...)...)
		result.Out = regexp.MustCompile(` +`).ReplaceAllString(result.Out, " ")
		return result
	}
	want(t, explain("https://shop.example.com/api/orders", "-X", "post"), 0, "rule: rule 6", "arrives as: api.internal/orders", "canary gets 10%",
		"rule 5 needs header X-Key", "rule 10 matches too, and stands behind")
	want(t, explain("https://shop.example.com/api/orders", "-H", "x-key: s3cret"), 0, "rule: rule 5", "rule 6 needs method POST")
	want(t, explain("https://old.example.com/admin"), 0, "sent on to: https://shop.example.com/admin", "guard: a login at https://id.example.com")
	want(t, explain("https://wiki.example.com"), 0, "lets everyone through")
	want(t, explain("https://shop.example.com/?debug=1", "--source-ip", "10.1.1.1"), 0, "a fixed 200")
	want(t, explain("https://shop.example.com/?debug=1"), 0, "rule: rule 10", "hangs on a source address")
	want(t, explain("https://loop.example.com/"), 2, "error: redirect_loop")
}

func TestRuleTextStaysText(t *testing.T) {
	t.Parallel()
	const text = "/\x1b[31m\u009b\u202e\n::error::``` | \\| <img src=x> [a](b) @all `"
	before, after := rules{"a": forward(1, text, 0), "b": forward(2, text, 1)}, rules{"b": forward(2, text, 1)}
	for _, args := range [][]string{{"audit"}, {"diff", "-"}} {
		for _, format := range []string{"text", "markdown", "json"} {
			out := commandtest.Run(t, planOf(before, after), append(args, "--rules", rulesFile(t, before), "--format", format)...).Out
			if strings.ContainsAny(out, "\x1b\u009b\u202e") || format != "markdown" && strings.Contains(out, "\n::") || !strings.Contains(out, "[a](b)") {
				t.Errorf("%s as %s:\n%s", args[0], format, out)
			}
			if outside := outsideCode(out); format == "markdown" && strings.ContainsAny(outside, "<[@") {
				t.Errorf("%s has this outside code:\n%s", args[0], outside)
			}
		}
	}
	if got := commandtest.Report(t, "", "audit", "--rules", rulesFile(t, before)).Listeners[0].Rules[0].Match; got != "path "+strings.ReplaceAll(text, "\n", `\n`) {
		t.Errorf("the JSON has %q", got)
	}
}

// outsideCode splits a table's row at its bars first, as GitHub does. Then a run of backticks opens code, and an equal one closes it.
func outsideCode(markdown string) (outside string) {
	pieces := regexp.MustCompile("`+|\\\\\\||\\||\n|[^`|\n]")
	var open string
	for line := range strings.Lines(markdown) {
		for _, piece := range pieces.FindAllString(line, -1) {
			switch {
			case piece == open, piece == "|" && line[0] == '|':
				open = ""
			case open == "" && piece[0] == '`':
				open = piece
			case open == "":
				outside += piece
			}
		}
	}
	return outside
}

func TestEachKindHasAParagraphInTheManual(t *testing.T) {
	t.Parallel()
	var documented []model.Kind
	for _, heading := range regexp.MustCompile("(?m)^#### `(\\w+)`$").FindAllStringSubmatch(read(t, "../../templates/guides/reviewing.md.tmpl"), -1) {
		documented = append(documented, model.Kind(heading[1]))
	}
	if all := slices.Concat(model.ErrorKinds, model.WarningKinds); !slices.Equal(documented, all) {
		t.Errorf("the manual has %v, and the code %v", documented, all)
	}
}
