package kube

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/appexposure/terraform-provider-appexposure/internal/gather"
)

// Bundle is the whole objects that one resource instance makes, in the order of their creation.
type Bundle struct {
	Parts []Manifest
	// Claim tells this instance from an earlier one that had the same names.
	Claim string
	// Intent identifies the configuration, so that an object is adopted only if this configuration made it. Leave it
	// empty to derive it from the parts; set it where they hold secrets or differ from run to run.
	Intent string
	// Claimed says that the objects bear Claim already, so an update refuses one that someone else has put in their
	// place. It is false after an import.
	Claimed bool
	// Exact also removes what others have added to a part's spec, which an apply leaves alone.
	Exact bool
	// Without names a top-level field to remove from each part, whoever has added it.
	Without string
	// Verify, if set, proves that the written objects work. Its error fails the write.
	Verify func(context.Context) error
}

// CreateBundle makes the objects, or takes over those that the ledger allows. It refuses any others before it writes,
// and on a failure puts back what it found.
func (c *Client) CreateBundle(ctx context.Context, bundle Bundle) error {
	_, err := gather.Retry(ctx, HeldBySibling, func() (struct{}, error) { return struct{}{}, c.createBundle(ctx, bundle) })
	return err
}

func (c *Client) createBundle(ctx context.Context, bundle Bundle) error {
	return c.withParts(ctx, bundle.refs(), func(live []*Object) error {
		intent, err := bundle.intent()
		if err != nil {
			return err
		}
		if err := c.mayTake(ctx, bundle, intent, live); err != nil {
			return err
		}
		if err := c.applyParts(ctx, bundle, intent); err != nil {
			return errors.Join(err, cleanUp(ctx, func(ctx context.Context) error { return c.putBack(ctx, bundle, live) }))
		}
		return nil
	})
}

// UpdateBundle makes the objects match, and makes again those that are gone.
func (c *Client) UpdateBundle(ctx context.Context, bundle Bundle) error {
	return c.withParts(ctx, bundle.refs(), func(live []*Object) error {
		intent, err := bundle.intent()
		if err != nil {
			return err
		}
		for _, object := range live {
			if bundle.Claimed && object != nil && object.Claim() != bundle.Claim {
				return taken(object)
			}
		}
		return c.applyParts(ctx, bundle, intent)
	})
}

// DeleteBundle removes the objects in reverse order, except those that another resource has claimed since. It first
// waits for the other changes under way, so that a renamed resource can claim the objects before they would go.
func (c *Client) DeleteBundle(ctx context.Context, claim string, refs ...Ref) error {
	fate, err := c.Ledger.Leave(ctx, claim)
	if err != nil {
		return err
	}
	return c.withParts(ctx, refs, func(live []*Object) error {
		for _, object := range slices.Backward(live) {
			// An import has no claim yet, and deletes what it finds. Otherwise an object without our claim is someone else's.
			if object == nil || claim != "" && object.Claim() != claim {
				continue
			}
			err := fate.Carry(ctx, func() error { return c.Delete(ctx, object) }, func() error { return c.releasePart(ctx, object) })
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *Client) applyParts(ctx context.Context, bundle Bundle, intent string) error {
	c.claimed.For(bundle.Claim).Store(true)
	for _, part := range bundle.Parts {
		part.Labels = labels.Merge(part.Labels, map[string]string{managedByLabel: managedByValue})
		part.Annotations = labels.Merge(part.Annotations, map[string]string{claimAnnotation: bundle.Claim, intentAnnotation: intent})
		if c.Ledger.Owner != "" {
			part.Annotations[ownerAnnotation] = c.Ledger.Owner
		}
		object, err := c.apply(ctx, part, "", OwnManager, true)
		if err == nil && object.Owner() != c.Ledger.Owner { // An apply removes only what an apply has set.
			object, err = c.annotate(ctx, object, map[string]*string{ownerAnnotation: nil})
		}
		if err == nil && bundle.Without != "" && object.content[bundle.Without] != nil {
			// While the field was there, a controller may have undone the apply.
			if _, err = c.merge(ctx, part.Ref, map[string]any{bundle.Without: nil}); err == nil {
				object, err = c.apply(ctx, part, "", OwnManager, true)
			}
		}
		if err == nil && bundle.Exact {
			err = c.dropAdditions(ctx, object, part)
		}
		if err != nil {
			return err
		}
	}
	if bundle.Verify != nil {
		return bundle.Verify(ctx)
	}
	return nil
}

// dropAdditions replaces the whole spec if any other writer holds a field of it.
func (c *Client) dropAdditions(ctx context.Context, object *Object, part Manifest) error {
	if !slices.ContainsFunc(object.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
		applied := entry.Manager == OwnManager && entry.Operation == metav1.ManagedFieldsOperationApply
		return !applied && !entryFields(entry).WithPrefix(FieldPath([]string{"spec"})[0]).Empty()
	}) {
		return nil
	}
	body, err := json.Marshal([]map[string]any{{"op": "replace", "path": "/spec", "value": part.Content["spec"]}})
	if err == nil {
		_, err = c.patch(ctx, part.Ref, types.JSONPatchType, body, metav1.PatchOptions{FieldManager: OwnManager})
	}
	return err
}

func (b Bundle) refs() []Ref {
	refs := make([]Ref, len(b.Parts))
	for i, part := range b.Parts {
		refs[i] = part.Ref
	}
	return refs
}

func (b Bundle) intent() (string, error) {
	digest := sha256.New()
	digest.Write([]byte(b.Intent))
	if b.Intent == "" {
		for _, part := range b.Parts {
			body, err := part.encode("")
			if err != nil {
				return "", err
			}
			digest.Write(body)
		}
	}
	return hex.EncodeToString(digest.Sum(nil)[:8]), nil
}

func taken(object *Object) error {
	owner := "someone else"
	if object.Claim() != "" {
		owner = "another resource of this provider"
	} else if len(object.ManagedFields) > 0 {
		owner = fmt.Sprintf("field manager %q", object.ManagedFields[0].Manager)
	}
	return &TakenError{Ref: object.Ref, Owner: owner, ours: object.Claim() != ""}
}
