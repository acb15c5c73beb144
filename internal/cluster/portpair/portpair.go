// Package portpair gives a Service's pod port a second Service port, in place or on a companion Service.
package portpair

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/appexposure/terraform-provider-appexposure/internal/clients/kube"
)

// Pair is a second Service port to the target of an existing one.
type Pair struct {
	Namespace, Service string
	// Source is the existing port's name or number.
	Source      string
	Name        string
	Number      int32
	AppProtocol string
	// Companion names a Service of our own for both ports. Empty means that the port is added in place.
	Companion string
	Claim     string
	// FormerPlaces has the earlier values of Companion at which the pair still stands, because a route sent there.
	FormerPlaces []string

	// imported takes the port over on purpose from the pair that made it.
	imported bool
}

// Ports are the two ports on the Service that serves them.
type Ports struct {
	Service      string
	Source, Pair kube.ServicePort
}

// The reasons for which a Service cannot take a pair. Each is wrapped with the details.
var (
	ErrNeedsCompanion = errors.New("set companion_name to put both ports on a ClusterIP Service of their own")
	ErrNoCompanion    = errors.New("a companion Service would have no pods to send to; leave companion_name out")
	ErrClash          = errors.New("choose another name or number for the pair")
)

func (p Pair) manager() kube.Manager { return kube.Manager{Role: "port", Claim: p.Claim} }

func (p Pair) companionRef() kube.Ref { return kube.Service.Ref(p.Namespace, p.Companion) }

// Resolve works out the two ports for the Service as it is, or says why it cannot take the pair.
func (p Pair) Resolve(service *kube.LiveService) (Ports, error) {
	source, err := service.Port(p.Source)
	if err != nil {
		return Ports{}, err
	}
	if source.Protocol != "TCP" || service.Spec.Type == "ExternalName" {
		return Ports{}, fmt.Errorf("%s: port %s does not lead to a TCP port of pods, so it cannot carry gRPC", service.Ref, source)
	}
	ports := Ports{
		Service: cmp.Or(p.Companion, p.Service),
		Source:  source,
		Pair:    kube.ServicePort{Name: p.Name, Protocol: "TCP", Port: p.Number, TargetPort: source.TargetPort, AppProtocol: p.AppProtocol},
	}
	if p.Companion == "" {
		ports.Pair, err = p.placeBeside(service, source, ports.Pair)
		return ports, err
	}
	ports.Source.Name = cmp.Or(source.Name, "http")
	if len(service.Spec.Selector) == 0 {
		return ports, fmt.Errorf("%s has no selector, so %w", service.Ref, ErrNoCompanion)
	}
	if ports.Source.Name == p.Name || source.Port == p.Number {
		return ports, fmt.Errorf("%s: the companion also gets port %s; %w", service.Ref, ports.Source, ErrClash)
	}
	return ports, nil
}

// placeBeside returns the wanted port, or one of the owner's that already does its job.
func (p Pair) placeBeside(service *kube.LiveService, source, wanted kube.ServicePort) (kube.ServicePort, error) {
	var fitting, clashing []kube.ServicePort
	holding := false
	for _, port := range service.Spec.Ports {
		switch holder := p.holderOf(service, port); {
		case holder == thisPair, holder == anotherPair && port == wanted:
			holding = true
		case holder == serviceOwner && port != source && port.Protocol == "TCP" &&
			port.TargetPort == wanted.TargetPort && port.AppProtocol == wanted.AppProtocol:
			if port.Port == wanted.Port {
				return port, nil
			}
			fitting = append(fitting, port)
		case port.Name == wanted.Name, port.Port == wanted.Port && port.Protocol == "TCP":
			clashing = append(clashing, port)
		}
	}
	switch kind := service.Spec.Type; {
	// Use the owner's fitting port, unless we hold one already: routes point at ours, so we keep it while nothing clashes.
	case len(fitting) > 0 && (!holding || len(clashing) > 0):
		return fitting[0], nil
	case source.Name == "":
		return wanted, fmt.Errorf("%s: port %d has no name, and Kubernetes allows a second port only beside named ones; %w",
			service.Ref, source.Port, ErrNeedsCompanion)
	case kind == "NodePort" || kind == "LoadBalancer":
		return wanted, fmt.Errorf("%s is of type %s, so a second port would also open on every node; %w", service.Ref, kind, ErrNeedsCompanion)
	case len(clashing) > 0:
		others := slices.DeleteFunc(portManagers(service, clashing[0]), func(manager string) bool { return manager == p.manager().String() })
		return wanted, fmt.Errorf("%s already has port %s to target port %s, from field manager %q; %w", service.Ref,
			clashing[0], clashing[0].TargetPort.String(), strings.Join(others, ", "), ErrClash)
	}
	return wanted, nil
}

func (p Pair) companionSpec(service *kube.LiveService, ports Ports) kube.ServiceSpec {
	return kube.ServiceSpec{
		Type:                     "ClusterIP",
		Selector:                 service.Spec.Selector,
		Ports:                    []kube.ServicePort{ports.Source, ports.Pair},
		PublishNotReadyAddresses: service.Spec.PublishNotReadyAddresses,
	}
}
