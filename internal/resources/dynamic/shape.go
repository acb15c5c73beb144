// Package dynamic holds a dynamic value to a definition in the framework's own attributes.
//
// The CLI drops an unknown key of a nested attribute before a provider sees it, and a dynamic value keeps every key. In
// return the framework does nothing for such a value, so this package converts it, fills in its defaults, runs its
// validators and writes its documentation.
package dynamic

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/defaults"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Shape is a definition, with what each use of it would otherwise have to work out again.
type Shape struct {
	// attribute is nil for an element of a list or a map of plain values.
	attribute schema.Attribute
	kind      attr.Type
	// fallback is the default, or null.
	null, unknown, fallback attr.Value
	// fields are an object's, and element is a list's or a map's.
	fields  map[string]*Shape
	element *Shape
}

// ShapeOf is the shape of an object with these attributes.
func ShapeOf(attributes map[string]schema.Attribute) *Shape {
	return shapeOfAttribute(schema.SingleNestedAttribute{Attributes: attributes})
}

func shapeOfAttribute(attribute schema.Attribute) *Shape {
	s := shapeOfType(attribute.GetType())
	s.attribute = attribute
	if fallback := DefaultOf(attribute); fallback != nil {
		s.fallback = fallback
	}
	elementOf := func(object schema.NestedAttributeObject) *Shape {
		return shapeOfAttribute(schema.SingleNestedAttribute{Attributes: object.Attributes, Validators: object.Validators})
	}
	switch attribute := attribute.(type) {
	case schema.SingleNestedAttribute:
		s.fields = map[string]*Shape{}
		for name, field := range attribute.Attributes {
			s.fields[name] = shapeOfAttribute(field)
		}
	case schema.MapNestedAttribute:
		s.element = elementOf(attribute.NestedObject)
	case schema.ListNestedAttribute:
		s.element = elementOf(attribute.NestedObject)
	}
	return s
}

func shapeOfType(kind attr.Type) *Shape {
	ctx, s := context.Background(), &Shape{kind: kind}
	// Every type has a null and an unknown.
	s.null, _ = kind.ValueFromTerraform(ctx, tftypes.NewValue(kind.TerraformType(ctx), nil))
	s.unknown, _ = kind.ValueFromTerraform(ctx, tftypes.NewValue(kind.TerraformType(ctx), tftypes.UnknownValue))
	s.fallback = s.null
	if collection, is := kind.(attr.TypeWithElementType); is {
		s.element = shapeOfType(collection.ElementType())
	}
	return s
}

// DefaultOf is nil for an attribute with no default. It knows the kinds that routes have, and a test fails when one gains another.
func DefaultOf(attribute schema.Attribute) attr.Value {
	ctx := context.Background()
	if a, is := attribute.(schema.StringAttribute); is && a.Default != nil {
		var resp defaults.StringResponse
		a.Default.DefaultString(ctx, defaults.StringRequest{}, &resp)
		return resp.PlanValue
	}
	if a, is := attribute.(schema.BoolAttribute); is && a.Default != nil {
		var resp defaults.BoolResponse
		a.Default.DefaultBool(ctx, defaults.BoolRequest{}, &resp)
		return resp.PlanValue
	}
	if a, is := attribute.(schema.Int32Attribute); is && a.Default != nil {
		var resp defaults.Int32Response
		a.Default.DefaultInt32(ctx, defaults.Int32Request{}, &resp)
		return resp.PlanValue
	}
	if a, is := attribute.(schema.ListAttribute); is && a.Default != nil {
		var resp defaults.ListResponse
		a.Default.DefaultList(ctx, defaults.ListRequest{}, &resp)
		return resp.PlanValue
	}
	if a, is := attribute.(schema.DynamicAttribute); is && a.Default != nil {
		return Value{} // See Attribute.
	}
	return nil
}

// IsSettable reports whether a configuration may have an attribute.
func IsSettable(attribute schema.Attribute) bool {
	return attribute.IsOptional() || attribute.IsRequired()
}

// IsFilledIn reports whether the provider gives an attribute its value, always or where the configuration has none.
func IsFilledIn(attribute schema.Attribute) bool {
	return attribute.IsComputed() && (!attribute.IsOptional() || DefaultOf(attribute) == nil)
}

// DefinitionOf returns the attribute that a dynamic one is held to. Any other attribute is its own definition.
func DefinitionOf(attribute schema.Attribute) schema.Attribute {
	if checked, is := attribute.(interface{ DynamicValidators() []validator.Dynamic }); is {
		for _, check := range checked.DynamicValidators() {
			if held, is := check.(heldTo); is {
				return held.definition
			}
		}
	}
	return attribute
}

// Bare takes a value out of its dynamic wrapper, if it has one. It makes null of nil.
func Bare(value attr.Value) attr.Value {
	if value == nil {
		return types.DynamicNull()
	}
	if wrapped, is := value.(interface{ UnderlyingValue() attr.Value }); is && wrapped.UnderlyingValue() != nil {
		return Bare(wrapped.UnderlyingValue())
	}
	return value
}

// Entries returns those of an object or a map, in a map that the caller may change. It is empty for any other value.
func Entries(value attr.Value) (entries map[string]attr.Value, has bool) {
	switch value := Bare(value).(type) {
	case types.Object:
		return value.Attributes(), true
	case types.Map:
		return value.Elements(), true
	}
	return map[string]attr.Value{}, false
}
