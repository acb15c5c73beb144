package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// groupLag is how long AWS's reads may miss a new target group.
const groupLag = time.Minute

// EnsureBinding creates a binding, or patches what differs. It never replaces a live one, whose controller has filled
// in fields that cannot change.
func (c *Client) EnsureBinding(ctx context.Context, want Binding) error {
	object, err := c.Find(ctx, want.Ref)
	if err != nil {
		return err
	}
	live, err := decodeBinding(object)
	if err != nil {
		return err
	}
	if want.portName, err = c.portNameFor(ctx, want, live); err != nil {
		return err
	}
	marked := live != nil && object.Labels[managedByLabel] == managedByValue

	switch {
	case live == nil:
	case live.GroupARN != want.GroupARN && !marked:
		return taken(object)
	case live.GroupARN != want.GroupARN || live.Terminating:
		if err := c.removeBinding(ctx, object); err != nil {
			return err
		}
	case marked && live.Targets(want.Service, want.Port) && live.portName == want.portName &&
		live.RoleARN == want.RoleARN && live.AllowsExactly(want.SecurityGroups):
		return nil
	default:
		return c.patchBinding(ctx, want, live)
	}
	return c.createBinding(ctx, want)
}

func (c *Client) patchBinding(ctx context.Context, want Binding, live *Binding) error {
	spec := map[string]any{"serviceRef": want.spec().ServiceRef}
	if !live.AllowsExactly(want.SecurityGroups) {
		spec["networking"] = want.spec().Networking
	}
	if live.RoleARN != want.RoleARN {
		spec["iamRoleArnToAssume"] = nullIfEmpty(want.RoleARN)
	}
	_, err := c.merge(ctx, want.Ref, map[string]any{"spec": spec, "metadata": map[string]any{
		"labels":      map[string]string{managedByLabel: managedByValue},
		"annotations": map[string]*string{portAnnotation: nullIfEmpty(want.portNote())},
	}})
	return err
}

// nullIfEmpty has a merge patch remove a field that is to have no value.
func nullIfEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// createBinding waits for the controller's webhook, which looks the group up in AWS and denies a binding while the
// group is too new to be seen. AWS's code reaches us only as part of that denial's text.
func (c *Client) createBinding(ctx context.Context, want Binding) error {
	manifest := Manifest{Ref: want.Ref, Labels: map[string]string{managedByLabel: managedByValue}, Content: map[string]any{"spec": want.spec()}}
	if note := want.portNote(); note != "" {
		manifest.Annotations = map[string]string{portAnnotation: note}
	}
	var last, denial error
	gaveUp := wait.PollUntilContextTimeout(ctx, time.Second, groupLag, true, func(context.Context) (bool, error) {
		_, last = c.apply(ctx, manifest, "", OwnManager, false)
		if last != nil && strings.Contains(last.Error(), "TargetGroupNotFound") {
			denial = last
			return false, nil
		}
		return last == nil || !errors.Is(last, ctx.Err()), nil
	})
	if gaveUp == nil || denial == nil {
		return cmp.Or(last, gaveUp)
	}
	advice := "If the balancer is in another account than the controller, set binding_role_arn to a role in the balancer's account " +
		"that the controller may assume"
	if want.RoleARN != "" {
		advice = fmt.Sprintf("Check that binding_role_arn, %s, is a role in the balancer's account", want.RoleARN)
	}
	return fmt.Errorf("no pod can be registered, because the controller cannot find the target group %s. %s. "+
		"The controller also has to run in the balancer's Region. The cluster said: %w", want.GroupARN, advice, denial)
}

// DeleteBinding removes a binding, and waits until its controller has let go. Given a groupARN, it leaves a binding to
// any other group alone.
func (c *Client) DeleteBinding(ctx context.Context, ref Ref, groupARN string) error {
	object, err := c.Find(ctx, ref)
	if err != nil || object == nil {
		return err
	}
	live, err := decodeBinding(object)
	if err != nil || (groupARN != "" && live.GroupARN != groupARN) {
		return err
	}
	return c.removeBinding(ctx, object)
}

// removeBinding is Delete, but after a time-out its error has what the controller has reported.
func (c *Client) removeBinding(ctx context.Context, object *Object) error {
	err := c.Delete(ctx, object)
	if err == nil || !errors.Is(err, ctx.Err()) {
		return err
	}
	report := c.BindingReport(ctx, object.Ref)
	if report == "" {
		return err
	}
	return fmt.Errorf("%s is still held by the finalizer %s (%w). The cause can lie with another binding: one whose security group "+
		"does not exist blocks the clean-up of all. Mend what the controller names, then try again.\n\n%s",
		object.Ref, strings.Join(object.Finalizers, ", "), ctx.Err(), report)
}
