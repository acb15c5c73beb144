package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
)

// apply is a server-side apply. With a uid it touches that very object; with none it may create one.
func (c *Client) apply(ctx context.Context, manifest Manifest, uid types.UID, manager string, force bool) (*Object, error) {
	body, err := manifest.encode(uid)
	if err != nil {
		return nil, err
	}
	return c.patch(ctx, manifest.Ref, types.ApplyPatchType, body, metav1.PatchOptions{FieldManager: manager, Force: &force})
}

// merge sends a JSON merge patch, in which null removes a field whoever holds it.
func (c *Client) merge(ctx context.Context, ref Ref, patch map[string]any) (*Object, error) {
	body, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	return c.patch(ctx, ref, types.MergePatchType, body, metav1.PatchOptions{FieldManager: OwnManager})
}

func (c *Client) patch(ctx context.Context, ref Ref, form types.PatchType, body []byte, options metav1.PatchOptions) (*Object, error) {
	options.FieldValidation = metav1.FieldValidationStrict
	return c.request(ctx, "patch", ref,
		func() (*metav1.PartialObjectMetadata, error) {
			return c.metadata.Resource(ref.Kind.resource()).Namespace(ref.Namespace).Patch(ctx, ref.Name, form, body, options)
		},
		func() (*unstructured.Unstructured, error) {
			return c.dynamic.Resource(ref.Kind.resource()).Namespace(ref.Namespace).Patch(ctx, ref.Name, form, body, options)
		})
}

// Put makes a whole object of our own, or makes it match. The caller has seen to it that the name is not someone else's.
func (c *Client) Put(ctx context.Context, manifest Manifest) error {
	manifest.Labels = labels.Merge(manifest.Labels, map[string]string{managedByLabel: managedByValue})
	object, err := c.apply(ctx, manifest, "", OwnManager, true)
	if err != nil {
		return err
	}
	return c.dropAdditions(ctx, object, manifest)
}

// Try has the cluster and its webhooks judge a Put, and stores nothing.
func (c *Client) Try(ctx context.Context, manifest Manifest) error {
	_, err := c.tryApply(ctx, manifest, "", OwnManager)
	return err
}

// tryApply returns the object as a forced apply would leave it, and stores nothing.
func (c *Client) tryApply(ctx context.Context, manifest Manifest, uid types.UID, manager string) (*Object, error) {
	body, err := manifest.encode(uid)
	if err != nil {
		return nil, err
	}
	options := metav1.PatchOptions{FieldManager: manager, Force: new(true), DryRun: []string{metav1.DryRunAll}}
	return c.patch(ctx, manifest.Ref, types.ApplyPatchType, body, options)
}

// BeginDelete removes this very object, not a later one of its name, as soon as its finalizers allow.
func (c *Client) BeginDelete(ctx context.Context, object *Object) error {
	ref := object.Ref
	if object.Terminating() {
		return nil
	}
	_, err := call(ctx, func() (struct{}, error) {
		options := metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &object.UID}}
		return struct{}{}, c.metadata.Resource(ref.Kind.resource()).Namespace(ref.Namespace).Delete(ctx, ref.Name, options)
	})
	if err != nil && !IsNotFound(explain("delete", ref, err)) {
		return explain("delete", ref, err)
	}
	return nil
}

// Delete is BeginDelete, and waits until the object is gone.
func (c *Client) Delete(ctx context.Context, object *Object) error {
	if err := c.BeginDelete(ctx, object); err != nil {
		return err
	}
	ref, finalizers := object.Ref, object.Finalizers
	pace := wait.Backoff{Duration: 50 * time.Millisecond, Factor: 1.5, Steps: 20, Cap: 3 * time.Second}
	err := pace.DelayFunc().Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		live, err := c.Find(ctx, ref)
		if err != nil || live == nil || live.UID != object.UID {
			return true, err
		}
		finalizers = live.Finalizers
		tflog.Info(ctx, "Waiting for finalizers", map[string]any{"object": ref.String(), "finalizers": finalizers})
		return false, nil
	})
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%s is still held by the finalizer %s; check that its controller is running, then try again: %w",
			ref, strings.Join(finalizers, ", "), ctx.Err())
	}
	return err
}
