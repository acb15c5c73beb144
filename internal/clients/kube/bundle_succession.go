package kube

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/ownership"
	"github.com/appexposure/terraform-provider-appexposure/internal/succession"
)

// mayTake judges the parts that a create has found. They serve once the last is there.
func (c *Client) mayTake(ctx context.Context, bundle Bundle, intent string, live []*Object) error {
	var holder *Object
	for _, object := range live {
		switch {
		case object == nil, object.Claim() == bundle.Claim:
		case object.Claim() == "":
			return taken(object)
		case c.claimed.For(object.Claim()).Load():
			return fmt.Errorf("%s is written by another resource of this apply, and one object cannot belong to two. "+
				"Remove one of the two resources, or give it another name", object.Ref)
		default:
			holder = object // The last part speaks for all, as it is the first to be released.
		}
	}
	if holder == nil {
		return nil
	}
	// One part with our intent shows that this configuration made them all. After a crash in the middle of an update,
	// the others still have the previous intent.
	same := slices.ContainsFunc(live, func(o *Object) bool { return o != nil && o.Annotations[intentAnnotation] == intent })
	return c.Ledger.Take(ctx, succession.Found{Claim: holder.Claim(), Owner: holder.Owner(), HalfMade: live[len(live)-1] == nil, OtherSettings: !same})
}

// putBack undoes a failed create: it deletes the parts that are new, and gives the others back to their holder.
func (c *Client) putBack(ctx context.Context, bundle Bundle, before []*Object) error {
	for i, part := range slices.Backward(bundle.Parts) {
		object, err := c.Find(ctx, part.Ref)
		switch {
		case err != nil, object == nil, object.Claim() != bundle.Claim:
		case before[i] == nil:
			err = c.Delete(ctx, object)
		case part.Ref.Kind == Secret: // Its data was never read.
			err = c.releasePart(ctx, object)
		default:
			_, err = c.apply(ctx, before[i].asManifest(part), object.UID, OwnManager, true)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// asManifest is the object's own values for what a part sets.
func (o *Object) asManifest(part Manifest) Manifest {
	manifest := Manifest{Ref: o.Ref, Labels: map[string]string{}, Annotations: map[string]string{}, Content: map[string]any{}}
	for _, key := range o.BundledKeys("metadata", "labels") {
		manifest.Labels[key] = o.Labels[key]
	}
	for _, key := range o.BundledKeys("metadata", "annotations") {
		manifest.Annotations[key] = o.Annotations[key]
	}
	for field := range part.Content {
		manifest.Content[field] = o.content[field]
	}
	return manifest
}

// releasePart leaves an object to the next create of this owner.
func (c *Client) releasePart(ctx context.Context, object *Object) error {
	marks := map[string]*string{claimAnnotation: new(succession.ReleasedClaim), ownerAnnotation: nil}
	if c.Ledger.Owner != "" {
		marks[ownerAnnotation] = &c.Ledger.Owner
	}
	_, err := c.annotate(ctx, object, marks)
	return err
}

// annotate sets annotations, and removes those that are nil.
func (c *Client) annotate(ctx context.Context, object *Object, annotations map[string]*string) (*Object, error) {
	return c.merge(ctx, object.Ref, map[string]any{"metadata": map[string]any{"uid": object.UID, "annotations": annotations}})
}

// cleanUp runs after a failed create. That may be a time-out or Ctrl-C, so it has a deadline of its own.
func cleanUp(ctx context.Context, undo func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer cancel()
	if err := undo(ctx); err != nil {
		return fmt.Errorf("cleaning up failed too, so the next apply may need %s=1 for what is left: %w", ownership.AdoptVariable, err)
	}
	return nil
}
