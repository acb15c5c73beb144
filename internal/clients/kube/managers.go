package kube

import (
	"bytes"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// ownerSeparator stands between a slice's manager and its owner, on the live object alone. Everywhere else a manager goes
// by its name without the owner, which stays the same when that changes. It is a stored format.
const ownerSeparator = "@"

func withOwner(manager, owner string) string {
	return strings.TrimSuffix(manager+ownerSeparator+owner, ownerSeparator)
}

func withoutOwner(manager string) string {
	if strings.HasPrefix(manager, OwnManager+"-") {
		manager, _, _ = strings.Cut(manager, ownerSeparator)
	}
	return manager
}

// OwnerOf is the owner that a slice's manager is marked with, or "".
func (o *Object) OwnerOf(manager string) string {
	for _, entry := range o.ManagedFields {
		if owner, marked := strings.CutPrefix(entry.Manager, manager+ownerSeparator); marked {
			return owner
		}
	}
	return ""
}

// Managers lists the object's field managers.
func (o *Object) Managers() []string {
	var managers []string
	for _, entry := range o.ManagedFields {
		managers = append(managers, withoutOwner(entry.Manager))
	}
	return slices.Compact(slices.Sorted(slices.Values(managers)))
}

// Holders lists the field managers of one field, such as ("metadata", "labels", "team").
func (o *Object) Holders(field ...string) []string {
	path := FieldPath(field)
	var managers []string
	for _, entry := range o.ManagedFields {
		if entryFields(entry).Has(path) && !slices.Contains(managers, withoutOwner(entry.Manager)) {
			managers = append(managers, withoutOwner(entry.Manager))
		}
	}
	return managers
}

// HeldKeys lists the keys that a manager holds in one map, such as ("metadata", "labels") or ("data").
func (o *Object) HeldKeys(manager string, field ...string) []string {
	fields := o.FieldsOf(manager)
	for _, element := range FieldPath(field) {
		fields = fields.WithPrefix(element)
	}
	var keys []string
	for member := range fields.Members.All() {
		if member.FieldName != nil {
			keys = append(keys, *member.FieldName)
		}
	}
	return keys
}

// HeldBy reports whether the manager holds any field of the object.
func (o *Object) HeldBy(manager string) bool { return !o.FieldsOf(manager).Empty() }

// Untracked reports whether a live object has no managers at all, as after a restore from a backup that dropped them.
func (o *Object) Untracked() bool { return o.UID != "" && len(o.ManagedFields) == 0 }

// FieldsOf is all that a manager holds.
func (o *Object) FieldsOf(manager string) *fieldpath.Set {
	fields := fieldpath.NewSet()
	for _, entry := range o.ManagedFields {
		if withoutOwner(entry.Manager) == withoutOwner(manager) {
			fields = fields.Union(entryFields(entry))
		}
	}
	return fields
}

func entryFields(entry metav1.ManagedFieldsEntry) *fieldpath.Set {
	fields := fieldpath.NewSet()
	if entry.FieldsV1 != nil {
		// The server wrote this, and itself treats an entry that it cannot parse as holding nothing.
		_ = fields.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes()))
	}
	return fields
}

// FieldPath is the path of a field, given the names that lead to it.
func FieldPath(names []string) fieldpath.Path {
	path := make(fieldpath.Path, len(names))
	for i := range names {
		path[i] = fieldpath.PathElement{FieldName: &names[i]}
	}
	return path
}
