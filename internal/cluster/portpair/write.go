package portpair

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/appexposure/terraform-provider-appexposure/internal/clients/kube"
	"github.com/appexposure/terraform-provider-appexposure/internal/gather"
)

// Create makes the pair, or takes over the same pair if the ledger allows that.
func Create(ctx context.Context, c *kube.Client, pair Pair) (Ports, error) {
	return write(ctx, c, pair, c.CreateBundle)
}

// Update makes the pair match the Service as it is now. One that moves to another Service is made there first. It returns
// the pair's new FormerPlaces.
func Update(ctx context.Context, c *kube.Client, prior, pair Pair) (_ Ports, formerPlaces []string, err error) {
	prior, err = takeImported(ctx, c, prior, pair.Claim)
	if err != nil {
		return Ports{}, nil, err
	}
	if prior.Claim == "" && prior.Companion != pair.Companion { // An imported companion may have to stay, and then needs the claim.
		prior.Claim = pair.Claim
		if _, err := write(ctx, c, prior, c.UpdateBundle); err != nil {
			return Ports{}, nil, err
		}
	}
	places := append(slices.Clone(prior.FormerPlaces), prior.Companion)
	writeBundle := c.CreateBundle
	if slices.Contains(places, pair.Companion) {
		writeBundle = func(ctx context.Context, companion kube.Bundle) error {
			companion.Claimed = prior.Claim != ""
			return c.UpdateBundle(ctx, companion)
		}
	}
	ports, err := write(ctx, c, pair, writeBundle)
	if err != nil {
		return ports, nil, err
	}
	formerPlaces, err = leaveFormerPlaces(ctx, c, prior.at(pair.Companion), places)
	return ports, formerPlaces, err
}

// takeImported takes an imported port from the pair that made it, whose manager would otherwise keep it alive.
func takeImported(ctx context.Context, c *kube.Client, pair Pair, claim string) (Pair, error) {
	if pair.Claim != "" || pair.Companion != "" {
		return pair, nil
	}
	pair.Claim, pair.imported = claim, true
	_, err := Create(ctx, c, pair)
	return pair, err
}

func write(ctx context.Context, c *kube.Client, pair Pair, writeBundle func(context.Context, kube.Bundle) error) (Ports, error) {
	var service *kube.LiveService
	clashesWithPair := func(err error) bool {
		return errors.Is(err, ErrClash) && slices.ContainsFunc(service.Spec.Ports, func(port kube.ServicePort) bool {
			return pair.holderOf(service, port) == anotherPair
		})
	}
	ports, err := gather.Retry(ctx, clashesWithPair, func() (ports Ports, err error) {
		if service, err = c.GetService(ctx, pair.Namespace, pair.Service); err != nil {
			return ports, err
		}
		ports, err = pair.Resolve(service)
		if errors.Is(err, ErrClash) && slices.ContainsFunc(service.Spec.Ports, func(port kube.ServicePort) bool {
			return port.Port == pair.Number && pair.holderOf(service, port) == anotherPair
		}) {
			c.Ledger.StandBack(ctx) // The other pair has other settings, so it has to go first.
		}
		return ports, err
	})
	if err != nil {
		return ports, err
	}
	if pair.Companion != "" {
		return ports, writeCompanion(ctx, c, pair, service, ports, writeBundle)
	}
	return ports, writeInPlace(ctx, c, pair, service, ports)
}

func writeCompanion(
	ctx context.Context, c *kube.Client, pair Pair, service *kube.LiveService, ports Ports, writeBundle func(context.Context, kube.Bundle) error,
) error {
	live, err := c.FindService(ctx, pair.Namespace, pair.Companion)
	if err != nil {
		return err
	}
	former, err := pair.formerPorts(ctx, c, live, ports)
	if err != nil {
		return err
	}
	spec := pair.companionSpec(service, ports)
	spec.Ports = append(spec.Ports, former...)
	return writeBundle(ctx, kube.Bundle{
		Parts: []kube.Manifest{{Ref: pair.companionRef(), Content: map[string]any{"spec": spec}}},
		Claim: pair.Claim,
		// The intent leaves out what is copied from the Service, which may change between a crash and the next apply.
		Intent: fmt.Sprintf("%q", []string{pair.Service, pair.Source, pair.Name, fmt.Sprint(pair.Number), pair.AppProtocol}),
	})
}

func writeInPlace(ctx context.Context, c *kube.Client, pair Pair, service *kube.LiveService, ports Ports) error {
	held, err := pair.formerPorts(ctx, c, service, ports)
	if err != nil {
		return err
	}
	if err := leaveOwnersPorts(ctx, c, pair, service); err != nil {
		return err
	}
	usesOwnersPort := slices.Contains(service.Spec.Ports, ports.Pair) && pair.holderOf(service, ports.Pair) == serviceOwner
	if !usesOwnersPort {
		held = slices.Concat([]kube.ServicePort{ports.Pair}, held, pair.inheritedPorts(service, ports.Pair))
	}
	if len(held) == 0 {
		_, err = c.Release(ctx, service.Ref, pair.manager())
		return err
	}
	_, err = c.Claim(ctx, kube.Slice{
		Manifest: kube.Manifest{Ref: service.Ref, Content: map[string]any{"spec": kube.ServiceSpec{Ports: held}}},
		Manager:  pair.manager(),
		Imported: pair.imported,
		// Force undoes an edit to our own port. A new port is not forced, so that another writer's conflicts with it.
		Force: pair.holderOf(service, ports.Pair) == thisPair,
	})
	return err
}

// Delete removes the pair's ports and companions, unless another instance has claimed them since.
func Delete(ctx context.Context, c *kube.Client, pair Pair) error {
	for _, place := range append([]string{pair.Companion}, pair.FormerPlaces...) {
		if err := remove(ctx, c, pair.at(place)); err != nil {
			return err
		}
	}
	return nil
}

func remove(ctx context.Context, c *kube.Client, pair Pair) error {
	if pair.Companion != "" {
		return c.DeleteBundle(ctx, pair.Claim, pair.companionRef())
	}
	pair, err := takeImported(ctx, c, pair, "imported")
	if err != nil {
		return err
	}
	service, err := c.FindService(ctx, pair.Namespace, pair.Service)
	if err != nil || service == nil {
		return err
	}
	if err = leaveOwnersPorts(ctx, c, pair, service); err == nil {
		_, err = c.Release(ctx, service.Ref, pair.manager())
	}
	return err
}

// leaveOwnersPorts lets go of the ports that the Service's owner has made its own. An apply without them would
// otherwise remove them.
func leaveOwnersPorts(ctx context.Context, c *kube.Client, pair Pair, service *kube.LiveService) error {
	manager, taken := pair.manager().String(), fieldpath.NewSet()
	for _, port := range service.Spec.Ports {
		if slices.Contains(portManagers(service, port), manager) && pair.holderOf(service, port) == serviceOwner {
			taken.Insert(portPath(port))
		}
	}
	if taken.Empty() {
		return nil
	}
	held := service.FieldsOf(manager)
	_, err := c.Disown(ctx, service.Object, []string{manager}, held.Difference(held.RecursiveDifference(taken)))
	return err
}
