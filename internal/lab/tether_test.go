package lab_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/appexposure/terraform-provider-appexposure/internal/lab"
)

func TestCommandsDieWithTheirParent(t *testing.T) {
	if os.Getenv("BE_THE_PARENT") != "" {
		child := lab.Command(context.Background(), "sleep", "600")
		child.Stdout = os.Stdout
		ok(t, child.Start())
		time.Sleep(time.Second)
		ok(t, syscall.Kill(os.Getpid(), syscall.SIGKILL))
	}
	t.Parallel()
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env, parent.WaitDelay = append(os.Environ(), "BE_THE_PARENT=1"), time.Minute
	began := time.Now()
	// The output ends only when the child has closed it, too.
	_, err := parent.Output()
	want(t, "how the parent ended", fmt.Sprint(err), "signal: killed")
	want(t, "the child ended by itself", time.Since(began) < parent.WaitDelay, true)
}

// A sleep that fails would leave the tether's loop with no pause.
func TestTheTetherTakesNoSleepFromACommandsPath(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	syscall.ForkLock.RLock() // A fork while the script is open for writing would make it "text file busy".
	err := os.WriteFile(filepath.Join(folder, "sleep"), []byte("#!/bin/sh\n: >called; exit 1\n"), 0o700)
	syscall.ForkLock.RUnlock()
	ok(t, err)

	cmd := lab.Command(t.Context(), "/bin/sh", "-c", "command -p sleep 1")
	cmd.Dir, cmd.Env = folder, []string{"PATH=" + folder}
	ok(t, cmd.Run())
	_, err = os.Stat(filepath.Join(folder, "called"))
	want(t, "the sleep on PATH was never called", errors.Is(err, fs.ErrNotExist), true)
}
