package lab

import (
	"errors"
	"fmt"
	"os"
)

// StartSecondCluster starts the lab's one other API server, with a controller of its own, beside the same AWS. The result is
// a view of this lab in which only the cluster differs. Its pods answer as "web@green:80", where this lab's say "web:80".
// Like an older cluster, it runs no mutating admission policy.
func (l *Lab) StartSecondCluster() (_ *Lab, stop func() error, err error) {
	added := *l
	if added.Cluster, err = startCluster(map[string]string{"feature-gates": ""}); err != nil {
		return nil, nil, err
	}
	added.number, added.podSuffix = 1, "@green"
	stop = func() error {
		added.stopControllers()
		return added.stopServers()
	}
	if err := added.startControllers(); err != nil {
		return nil, nil, errors.Join(err, stop())
	}
	return &added, stop, nil
}

// NodeID is the instance ID of the cluster's one node. As a target it answers as "<ID>:<nodePort>".
func (c *Cluster) NodeID() string { return fmt.Sprintf("i-0000000000001ab%02x", c.number) }

// startControllers starts the stand-in, and the real controller if there is one. The stand-in then keeps to Auto Mode.
func (l *Lab) startControllers() (err error) {
	l.Controller, l.RealController = nil, nil
	if l.ControllerWire, err = l.NewWire(); err != nil {
		return err
	}
	if l.Controller, err = startController(l); err != nil || RealControllerPath() == "" {
		return err
	}
	// The real controller compares a condition's values in order. With shuffled lists it takes a rule for another one, and
	// drops it for a moment when an Ingress is added ahead. The check value-order asks AWS, and LAB_SEED shows the worse answer.
	l.ControllerWire.SetOrderSeed(os.Getenv("LAB_SEED"))
	l.RealController, err = startRealController(l)
	return err
}

func (l *Lab) stopControllers() {
	if l.RealController != nil {
		l.RealController.stop()
	}
	if l.Controller != nil {
		l.Controller.stop()
	}
	if l.ControllerWire != nil {
		l.ControllerWire.Close()
	}
}
