package portpair

import (
	"context"
	"fmt"
	"slices"

	"github.com/appexposure/terraform-provider-appexposure/internal/clients/kube"
	"github.com/appexposure/terraform-provider-appexposure/internal/cluster/gateway"
)

// A route refers to its pair, so the CLI updates it only after the pair. A port that the pair gives up therefore stays
// for as long as a route sends to it, and goes at a later update or with the pair.

// formerPrefix begins the name of such a port, since its successor may need the name that it had.
const formerPrefix = "former-"

// formerPorts lists the ports that have to stay beside the wanted ones, on the Service that serves the pair. That is nil
// for a companion that does not exist yet.
func (p Pair) formerPorts(ctx context.Context, c *kube.Client, serving *kube.LiveService, wanted Ports) ([]kube.ServicePort, error) {
	if serving == nil {
		return nil, nil
	}
	ports := slices.DeleteFunc(p.portsHeld(serving), func(port kube.ServicePort) bool {
		return port.Port == wanted.Pair.Port || p.Companion != "" && port.Port == wanted.Source.Port
	})
	ports, err := stillRouted(ctx, c, serving.Ref, ports)
	for i, port := range ports {
		ports[i].Name = fmt.Sprint(formerPrefix, port.Port)
	}
	return ports, err
}

// portsHeld lists what the pair has put on the Service that serves it.
func (p Pair) portsHeld(serving *kube.LiveService) []kube.ServicePort {
	return slices.DeleteFunc(slices.Clone(serving.Spec.Ports), func(port kube.ServicePort) bool {
		if p.Companion != "" {
			return !slices.Contains(portManagers(serving, port), kube.OwnManager)
		}
		return p.holderOf(serving, port) != thisPair
	})
}

// inheritedPorts lists the former ports of another pair that has the wanted port. A new pair asks for those too,
// because it is known as that one's successor, or as its copy, by asking for the very same fields.
func (p Pair) inheritedPorts(service *kube.LiveService, wanted kube.ServicePort) []kube.ServicePort {
	if p.holderOf(service, wanted) != anotherPair {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(service.Spec.Ports), func(port kube.ServicePort) bool {
		return port.Port == wanted.Port || !slices.Equal(portManagers(service, port), portManagers(service, wanted))
	})
}

// stillRouted narrows ports to those that a route sends to. To someone who may not list routes, that could be any.
func stillRouted(ctx context.Context, c *kube.Client, service kube.Ref, ports []kube.ServicePort) ([]kube.ServicePort, error) {
	if len(ports) == 0 {
		return nil, nil
	}
	routed, err := gateway.RoutedPorts(ctx, c, service)
	if kube.Refused(err) {
		return ports, nil
	}
	return slices.DeleteFunc(ports, func(port kube.ServicePort) bool { return !slices.Contains(routed, port.Port) }), err
}

// leaveFormerPlaces removes the pair from those of its former places that no route sends to, and returns the rest.
func leaveFormerPlaces(ctx context.Context, c *kube.Client, pair Pair, places []string) (kept []string, err error) {
	for _, place := range places {
		if place == pair.Companion {
			continue
		}
		former := pair.at(place)
		_, serving, err := FindServices(ctx, c, former)
		if err != nil {
			return nil, err
		}
		if serving == nil {
			continue
		}
		routed, err := stillRouted(ctx, c, serving.Ref, former.portsHeld(serving))
		if err != nil {
			return nil, err
		}
		if len(routed) > 0 {
			kept = append(kept, place)
		} else if err := remove(ctx, c, former); err != nil {
			return nil, err
		}
	}
	return kept, nil
}

// at is the pair on another companion or, given "", in place.
func (p Pair) at(place string) Pair {
	p.Companion = place
	return p
}
