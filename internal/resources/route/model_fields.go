package route

import (
	"context"
	"iter"
	"maps"
	"reflect"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/appexposure/terraform-provider-appexposure/internal/resources/common"
)

// The framework's Get and As convert each field several times, and compile a regex for it. That is too slow for what
// every plan does with every route. All fields of this package's models are the framework's own values, so these
// functions only have to copy them.

// decode is Get. It returns nil for a null value.
func decode[M any](ctx context.Context, kind attr.Type, raw tftypes.Value, diags *diag.Diagnostics) *M {
	if raw.IsNull() {
		return nil
	}
	object, err := kind.ValueFromTerraform(ctx, raw)
	if common.Failed(diags, "Cannot decode the resource", err) {
		return nil
	}
	return modelOf[M](object.(types.Object))
}

// encode is a model in the form that Set takes as it is.
func encode[M any](kind attr.Type, model *M) types.Object {
	return types.ObjectValueMust(kind.(types.ObjectType).AttrTypes, attributesOf(model))
}

// modelOf is empty for an object that is null or unknown.
func modelOf[M any](object types.Object) *M {
	model, attributes := new(M), object.Attributes()
	for name, field := range fieldsOf(model) {
		if value, has := attributes[name]; has {
			field.Set(reflect.ValueOf(value))
		}
	}
	return model
}

func attributesOf[M any](model *M) values {
	attributes := make(values, len(taggedFields[M]()))
	for name, field := range fieldsOf(model) {
		attributes[name] = field.Interface().(attr.Value)
	}
	return attributes
}

func sameModel[M any](a, b *M) bool {
	return maps.EqualFunc(attributesOf(a), attributesOf(b), attr.Value.Equal)
}

// knownFields remembers taggedFields for each type of model.
var knownFields sync.Map

// taggedFields has the index of each of a model's fields, by the name of its attribute.
func taggedFields[M any]() map[string][]int {
	kind := reflect.TypeFor[M]()
	if fields, known := knownFields.Load(kind); known {
		return fields.(map[string][]int)
	}
	fields := map[string][]int{}
	for _, field := range reflect.VisibleFields(kind) {
		if name := field.Tag.Get("tfsdk"); name != "" {
			fields[name] = field.Index
		}
	}
	knownFields.Store(kind, fields)
	return fields
}

// fieldsOf yields a model's fields by the names of their attributes.
func fieldsOf[M any](model *M) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		for name, index := range taggedFields[M]() {
			if !yield(name, reflect.ValueOf(model).Elem().FieldByIndex(index)) {
				return
			}
		}
	}
}
