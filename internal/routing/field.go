package routing

import (
	"encoding/binary"
	"slices"
	"strings"
)

// field is a part of a request that conditions match as text.
type field struct {
	// any is a wildcard pattern for every value that the field can have.
	any string
	// alphabet has the characters of those values, the most readable first.
	alphabet string
	example  string
	foldCase bool
	// hasPort marks the host, which a regular expression may see with a port after it.
	hasPort bool
}

const (
	lowerCase = "xabcdefghijklmnopqrstuvwyz0123456789.-_"
	symbols   = "/~$\"'@:+&!%()*,;<=>[\\]^`{|}"
)

var (
	hostField   = &field{any: "?*", alphabet: lowerCase, example: "example.com", foldCase: true, hasPort: true}
	pathField   = &field{any: "/*", alphabet: lowerCase + "ABCDEFGHIJKLMNOPQRSTUVWXYZ" + symbols, example: "/"}
	headerField = &field{any: "*", alphabet: lowerCase + symbols + " #?", example: "x", foldCase: true}
)

// find looks for a value that meets every wanted condition and no pattern of unwanted.
func (f *field) find(wanted [][]Pattern, unwanted []Pattern) (string, Verdict) {
	withRegex := hasRegex(unwanted) || slices.ContainsFunc(wanted, hasRegex)
	if !withRegex {
		if value, found := f.guess(narrow, wanted, unwanted); found {
			return value, Yes
		}
	}
	question := make([]byte, 0, 256)
	for _, condition := range wanted {
		question = appendCondition(question, condition)
	}
	found := searches.get(searched{f, string(appendCondition(question, unwanted))}, func() searchResult {
		value, verdict := f.findAs(narrow, wanted, unwanted)
		if verdict == Yes || !withRegex {
			return searchResult{value, verdict}
		}
		portless := each(wanted, func(condition []Pattern) []Pattern { return each(condition, f.withoutPort) })
		value, verdict = f.findAs(broad, portless, unwanted)
		return searchResult{value, min(verdict, Maybe)}
	})
	return found.text, found.verdict
}

func hasRegex(condition []Pattern) bool { return slices.ContainsFunc(condition, isRegex) }

// appendCondition gives each length, so that no two lists of conditions come out alike.
func appendCondition(text []byte, condition []Pattern) []byte {
	text = binary.AppendUvarint(text, uint64(len(condition)))
	for _, p := range condition {
		text = append(binary.AppendUvarint(append(text, bit(p.Regex)), uint64(len(p.Text))), p.Text...)
	}
	return text
}

// guess tries the conditions' own values. They make the most telling examples, and nearly always one of them fits.
func (f *field) guess(as reading, wanted [][]Pattern, unwanted []Pattern) (string, bool) {
	fits := func(value string) bool {
		for _, condition := range wanted {
			if len(condition) > 0 && !f.meets(value, condition, as) {
				return false
			}
		}
		return globMatches(f.any, value) && !f.meets(value, unwanted, !as)
	}
	if fits(f.example) {
		return f.example, true
	}
	for _, condition := range wanted {
		for _, pattern := range condition {
			if value := f.sample(pattern); fits(value) {
				return value, true
			}
		}
	}
	if value := fillWildcards(f.any); fits(value) {
		return value, true
	}
	values := f.splices(wanted)
	if i := slices.IndexFunc(values, fits); i >= 0 {
		return values[i], true
	}
	return "", false
}

// splices join a regular expression's sample to either end of a wildcard pattern, as "api." to "x.svc1.example.com"
// for api.*.com. A search through an expression with long repeats would take milliseconds, and often give up.
func (f *field) splices(wanted [][]Pattern) (values []string) {
	if !slices.ContainsFunc(wanted, hasRegex) {
		return nil
	}
	patterns := slices.Concat(wanted...)
	for _, glob := range patterns {
		first, last := strings.IndexByte(glob.Text, '*'), strings.LastIndexByte(glob.Text, '*')
		for _, regex := range patterns {
			if regex.Regex && !glob.Regex && first >= 0 {
				values = append(values, join(fillWildcards(glob.Text[:first]), f.sample(regex)), join(f.sample(regex), fillWildcards(glob.Text[last+1:])))
			}
		}
	}
	return values
}

// join writes a separator once where both parts have it, since no real request is for "api..example.com".
func join(front, back string) string {
	for _, separator := range []string{".", "/"} {
		if strings.HasSuffix(front, separator) {
			back = strings.TrimPrefix(back, separator)
		}
	}
	return front + back
}

// findAs reads the wanted patterns one way and the unwanted the other, so that narrow finds only what is sure and
// broad all that is possible.
func (f *field) findAs(as reading, wanted [][]Pattern, unwanted []Pattern) (string, Verdict) {
	if value, found := f.guess(as, wanted, unwanted); found {
		return value, Yes
	}
	var accept []string
	for _, condition := range append(slices.Clone(wanted), Globs(f.any)) {
		switch {
		case len(condition) == 0:
		case subset(condition, unwanted) && !hasRegex(condition):
			return "", No
		case !slices.ContainsFunc(condition, func(p Pattern) bool { return !p.literal() }):
			return "", No // All of its values were among the guesses.
		default:
			accept = append(accept, f.expression(condition, as))
		}
	}
	return search(f.alphabet, accept, f.expression(unwanted, !as))
}

// searches are kept, since placing a rule asks the same of the same pairs again and again.
var searches memo[searched, searchResult]

type searched struct {
	field    *field
	question string
}

type searchResult struct {
	text    string
	verdict Verdict
}

func (f *field) sample(p Pattern) string {
	if p.Regex {
		return f.study(p).sample
	}
	return fillWildcards(p.Text)
}

func (f *field) meets(value string, condition []Pattern, as reading) bool {
	return slices.ContainsFunc(condition, func(p Pattern) bool { return f.matches(p, value, as) })
}

// judge says whether a request's value meets a condition.
func (f *field) judge(value string, condition []Pattern) Verdict {
	if f.foldCase {
		value = strings.ToLower(value)
	}
	switch {
	case len(condition) == 0 || f.meets(value, condition, narrow):
		return Yes
	case f.meets(value, condition, broad):
		return Maybe
	default:
		return No
	}
}

// covers says whether every value that meets the inner conditions meets the outer one.
func (f *field) covers(outer []Pattern, inner ...[]Pattern) Verdict {
	// However a regular expression is read, it is read the same way in both.
	if len(outer) == 0 || slices.ContainsFunc(inner, func(c []Pattern) bool { return len(c) > 0 && subset(c, outer) }) {
		return Yes
	}
	_, escapes := f.find(inner, outer)
	return Yes - escapes
}

func (f *field) expression(condition []Pattern, as reading) string {
	alternatives := []string{`[^\s\S]`}
	for _, pattern := range condition {
		alternatives = append(alternatives, f.patternExpression(pattern, as))
	}
	return strings.Join(alternatives, "|")
}

var wildcardFiller = strings.NewReplacer("*", "x", "?", "x")

func fillWildcards(glob string) string { return wildcardFiller.Replace(glob) }
