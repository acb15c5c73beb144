package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

// Main is the body of a command that needs a lab, and a folder for its files. It removes both afterwards,
// also on Ctrl-C, which ends the context.
func Main(use func(ctx context.Context, l *Lab, dir string) error) {
	ctx, stop := UntilInterrupted()
	err := with(ctx, use)
	if err != nil && ctx.Err() != nil {
		err = errors.New("interrupted; the lab's servers and files are gone")
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// UntilInterrupted returns a context that Ctrl-C ends. Until stop is called, no such signal ends the process.
func UntilInterrupted() (ctx context.Context, stop func()) {
	// Catch SIGPIPE, so that a closed output does not kill the command before it has cleaned up. It must not end ctx,
	// since a write to any closed socket raises it too.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

func with(ctx context.Context, use func(context.Context, *Lab, string) error) (err error) {
	dir, err := os.MkdirTemp("", "lab-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	fmt.Fprintln(os.Stderr, "Starting etcd, kube-apiserver and moto on loopback ...")
	l, err := Start()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.Stop()) }()
	return use(ctx, l, dir)
}
