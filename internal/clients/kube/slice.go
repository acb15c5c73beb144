package kube

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// Manager is the field manager of one resource instance. An apply removes whatever its manager set before, so no
// two instances may share one.
type Manager struct {
	// Role is the same for every instance of a resource type, such as "labels".
	Role  string
	Claim string
}

func (m Manager) String() string { return m.prefix() + m.Claim }

func (m Manager) prefix() string { return OwnManager + "-" + m.Role + "-" }

// ParseManager undoes String. It reports false for any other field manager.
func ParseManager(name string) (Manager, bool) {
	rest, ours := strings.CutPrefix(withoutOwner(name), OwnManager+"-")
	role, claim, claimed := strings.Cut(rest, "-")
	return Manager{Role: role, Claim: claim}, ours && claimed
}

// SharesRole reports whether a manager is this one, or that of another instance of the same resource type.
func (m Manager) SharesRole(manager string) bool { return strings.HasPrefix(manager, m.prefix()) }

// Slice is some fields of an object that others write to as well.
type Slice struct {
	Manifest
	Manager Manager
	// Force takes fields that another manager holds at another value.
	Force bool
	// Shared lets another owner's resource hold the very same fields beside this one.
	Shared bool
	// Imported takes over on purpose from a manager with the very same fields.
	Imported bool
	// Unsteady has the fields whose values may differ between two runs of one configuration.
	Unsteady []fieldpath.Path
}

// Hold makes the slice's fields the ones that its manager holds. It never creates the object.
func (c *Client) Hold(ctx context.Context, slice Slice) (*Object, error) {
	return c.holding(ctx, slice, false)
}

// Claim is Hold for a resource that may be new. It takes over from its Predecessors, and from the managers in from.
func (c *Client) Claim(ctx context.Context, slice Slice, from ...string) (*Object, error) {
	return c.holding(ctx, slice, true, from...)
}

func (c *Client) holding(ctx context.Context, slice Slice, mayBeNew bool, from ...string) (*Object, error) {
	return c.HandOver(ctx, slice, func(live *Object, slice Slice) (*Object, error) {
		if live == nil {
			return nil, &NotFoundError{Ref: slice.Ref}
		}
		predecessors, err := c.predecessors(ctx, live, slice, mayBeNew && !live.HeldBy(slice.Manager.String()))
		if err != nil {
			return nil, err
		}
		object, err := c.ApplySlice(ctx, slice, live.UID, func(contested Conflict) bool { return slices.Contains(predecessors, contested.Manager) })
		if err != nil {
			return nil, err
		}
		for _, manager := range from {
			predecessors = append(predecessors, withoutOwner(manager))
		}
		return c.Succeed(ctx, object, predecessors, slice.Manager)
	})
}

// ApplySlice does the server-side apply, inside a HandOver or a Leave. It forces a conflict only if mayTake allows it, or
// if the field's holder is giving it up in this apply. With no uid it may create the object.
func (c *Client) ApplySlice(ctx context.Context, slice Slice, uid types.UID, mayTake func(Conflict) bool) (*Object, error) {
	object, err := c.apply(ctx, slice.Manifest, uid, c.markedName(slice.Manager), slice.Force)
	if conflict, is := errors.AsType[*ConflictError](err); is {
		conflict.Conflicts = slices.DeleteFunc(conflict.Conflicts, func(contested Conflict) bool {
			return c.cedes(contested, slice.Manifest) || mayTake(contested)
		})
		if len(conflict.Conflicts) == 0 {
			return c.apply(ctx, slice.Manifest, uid, c.markedName(slice.Manager), true)
		}
	}
	return object, err
}

// IsTwin reports whether a manager of the same role holds exactly the slice's labels and annotations.
func (s Slice) IsTwin(live *Object, manager string) bool {
	holdsExactly := func(section string, keys map[string]string) bool {
		return slices.Equal(slices.Sorted(slices.Values(live.HeldKeys(manager, "metadata", section))), slices.Sorted(maps.Keys(keys)))
	}
	return s.Manager.SharesRole(manager) && holdsExactly("labels", s.Labels) && holdsExactly("annotations", s.Annotations)
}

// Release gives up a manager's fields; those that nobody else holds go. It returns nil if the object is gone.
func (c *Client) Release(ctx context.Context, ref Ref, manager Manager) (*Object, error) {
	return c.Leave(ctx, ref, manager, func(live *Object) (*Object, error) { return c.ApplyNothing(ctx, live, manager) })
}

// ApplyNothing applies an empty manifest, which gives up all the manager's fields. Call it inside Leave.
func (c *Client) ApplyNothing(ctx context.Context, live *Object, manager Manager) (*Object, error) {
	if !live.HeldBy(manager.String()) {
		return live, nil
	}
	return c.apply(ctx, Manifest{Ref: live.Ref}, live.UID, withOwner(manager.String(), live.OwnerOf(manager.String())), false)
}
