package dynamic

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

	"github.com/appexposure/terraform-provider-appexposure/internal/resources/common"
)

// Read gives a written object the shape's types and defaults. It passes over whatever Check refuses, and takes
// attributes that only state can have. reveal, unless it is nil, replaces each text of a sensitive attribute.
func (s *Shape) Read(written attr.Value, reveal func(string) string) types.Object {
	r := reader{withDefaults: true, reveal: reveal}
	return r.read(s, written, path.Empty()).(types.Object)
}

// reader converts as the CLI would for a typed attribute. No error repeats a text, since it may be a secret.
type reader struct {
	// diags is nil if nobody asks what is wrong.
	diags        *diag.Diagnostics
	withDefaults bool
	reveal       func(string) string
	inSensitive  bool
}

// refuse returns unknown in place of the value, so that no other check reports it again.
func (r reader) refuse(s *Shape, at path.Path, summary, fault string) attr.Value {
	if r.diags != nil {
		r.diags.AddAttributeError(at, summary, cmp.Or(at.String(), "It")+" "+fault)
	}
	return s.unknown
}

func (r reader) absent(s *Shape) attr.Value {
	if r.withDefaults {
		return s.fallback
	}
	return s.null
}

func (r reader) read(s *Shape, written attr.Value, at path.Path) attr.Value {
	written = Bare(written)
	switch {
	case written.IsNull():
		return r.absent(s)
	case written.IsUnknown():
		return s.unknown
	}
	r.inSensitive = r.inSensitive || s.attribute != nil && s.attribute.IsSensitive()
	switch kind := s.kind.(type) {
	case valueType:
		return Wrap(written)
	case types.ObjectType:
		return r.readObject(s, kind, written, at)
	case types.MapType:
		return r.readMap(s, written, at)
	case types.ListType:
		return r.readList(s, written, at)
	case basetypes.StringType:
		return r.readText(s, written, at)
	case basetypes.BoolType:
		return r.readBool(s, written, at)
	default:
		return r.readNumber(s, written, at)
	}
}

func (r reader) refuseType(s *Shape, written attr.Value, at path.Path, wanted string) attr.Value {
	given := "a list"
	switch written := written.(type) {
	case types.String:
		if given = "text"; written.ValueString() == "" {
			given = "empty text"
		}
	case types.Bool:
		given = "true or false"
	case types.Number:
		given = "a number"
	case types.Object, types.Map:
		given = "an object"
	}
	return r.refuse(s, at, "Wrong type of value", fmt.Sprintf("has to be %s, and is %s.", wanted, given))
}

func (r reader) readObject(s *Shape, kind types.ObjectType, written attr.Value, at path.Path) attr.Value {
	entries, has := Entries(written)
	if !has {
		return r.refuseType(s, written, at, "an object of keys and values")
	}
	fields := make(map[string]attr.Value, len(s.fields))
	for name, field := range s.fields {
		if entry, given := entries[name]; given {
			fields[name] = r.read(field, entry, at.AtName(name))
		} else {
			fields[name] = r.absent(field)
		}
	}
	if r.diags != nil {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if field := s.fields[key]; field == nil || !IsSettable(field.attribute) {
				r.diags.AddAttributeError(at.AtName(key), "Unknown key", fmt.Sprintf(
					"%s has no key %q. %s", cmp.Or(at.String(), "It"), key, s.hintFor(key)))
			}
		}
	}
	return types.ObjectValueMust(kind.AttrTypes, fields)
}

// hintFor also names the objects one level down that have an unknown key, since YAML that lacks an indent puts it here.
func (s *Shape) hintFor(key string) string {
	hint := fmt.Sprintf("The nearest known key is %q.", Nearest(key, s.keys()))
	homes := slices.DeleteFunc(s.keys(), func(name string) bool {
		return !slices.Contains(shapeOfAttribute(DefinitionOf(s.fields[name].attribute)).keys(), key)
	})
	if len(homes) > 0 {
		hint = fmt.Sprintf("That key belongs inside %s. %s", strings.Join(homes, " or "), hint)
	}
	return hint
}

// keys are those that a configuration may have, in order.
func (s *Shape) keys() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.fields)), func(key string) bool { return !IsSettable(s.fields[key].attribute) })
}

// Nearest returns the known key that is most like a given one. There has to be one.
func Nearest(key string, known []string) string {
	likeness := func(other string) float64 { return levenshtein.Match(strings.ToLower(key), other, nil) }
	return slices.MaxFunc(known, func(a, b string) int { return cmp.Compare(likeness(a), likeness(b)) })
}

func (r reader) readMap(s *Shape, written attr.Value, at path.Path) attr.Value {
	entries, has := Entries(written)
	if !has {
		return r.refuseType(s, written, at, "a map of keys to values")
	}
	for key, entry := range entries {
		entries[key] = r.read(s.element, entry, at.AtMapKey(key))
	}
	return types.MapValueMust(s.element.kind, entries)
}

func (r reader) readList(s *Shape, written attr.Value, at path.Path) attr.Value {
	list, is := written.(interface{ Elements() []attr.Value })
	if !is {
		return r.refuseType(s, written, at, "a list in [ ], even of one value")
	}
	if _, isSet := written.(types.Set); isSet && !common.Known(context.Background(), written) {
		return s.unknown // Its length and its order are still open.
	}
	elements := list.Elements()
	for i, element := range elements {
		elements[i] = r.read(s.element, element, at.AtListIndex(i))
	}
	return types.ListValueMust(s.element.kind, elements)
}

// readText refuses true, false and a fraction, since YAML makes them of yes, no, on, off and 1.10, and what was typed is
// then lost. It takes them as the values of a map, such as tags, where HCL is commonly written so.
func (r reader) readText(s *Shape, written attr.Value, at path.Path) attr.Value {
	step, _ := at.Steps().LastStep()
	_, inMap := step.(path.PathStepElementKeyString)
	switch written := written.(type) {
	case types.String:
		if r.inSensitive && r.reveal != nil {
			return types.StringValue(r.reveal(written.ValueString()))
		}
		return written
	case types.Bool:
		if !inMap {
			return r.refuse(s, at, "Wrong type of value", "has to be text, and is true or false, as YAML also reads yes, no, on and off. "+
				"Put the word in quotes, or leave the key out.")
		}
		return types.StringValue(written.String())
	case types.Number:
		if !inMap && !written.ValueBigFloat().IsInt() {
			return r.refuse(s, at, "Wrong type of value", "has to be text, and is a fraction, in which 1.10 and 1.1 are the same. Put it in quotes.")
		}
		return types.StringValue(written.ValueBigFloat().Text('f', -1))
	}
	return r.refuseType(s, written, at, "text")
}

func (r reader) readBool(s *Shape, written attr.Value, at path.Path) attr.Value {
	if text, is := written.(types.String); is {
		if value, known := map[string]bool{"true": true, "1": true, "false": false, "0": false}[text.ValueString()]; known {
			return types.BoolValue(value)
		}
	}
	if _, is := written.(types.Bool); !is {
		return r.refuseType(s, written, at, "true or false, with no quotes")
	}
	return written
}

func (r reader) readNumber(s *Shape, written attr.Value, at path.Path) attr.Value {
	ctx := context.Background()
	if written.Type(ctx).Equal(s.kind) {
		return written
	}
	var number *big.Float
	switch written := written.(type) {
	case types.Number:
		number = written.ValueBigFloat()
	case types.String:
		number, _, _ = big.ParseFloat(strings.TrimSpace(written.ValueString()), 10, 512, big.ToNearestEven) // The CLI's own precision.
	}
	if number == nil || number.IsInf() {
		return r.refuseType(s, written, at, "a number")
	}
	raw, _ := types.NumberValue(number).ToTerraformValue(ctx) // A known number always converts.
	value, unfit := s.kind.ValueFromTerraform(ctx, raw)
	if unfit != nil {
		return r.refuse(s, at, "Invalid number", "cannot be this number: "+WhyUnfit(number))
	}
	return value
}

// WhyUnfit is a sentence about a number that an attribute for whole numbers cannot hold.
func WhyUnfit(number *big.Float) string {
	if number.IsInt() {
		return number.Text('g', 20) + " is far out of range."
	}
	return number.Text('g', 10) + " is not a whole number. If it is computed, round it with floor() or ceil()."
}
