package lab

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// tether is the start of a shell script that kills its own process group once its parent is gone. A test that times out
// or is killed runs no clean-up, and only Linux can signal a child when its parent dies.
// `command -p` finds sleep whatever PATH a test has set; without sleep the loop would spin.
const tether = `(while kill -0 $PPID && kill -0 $$; do command -p sleep 3; done; kill -9 -$$) </dev/null >/dev/null 2>&1 &
`

// Command prepares a program that runs in a process group of its own, which dies with this process.
// Ending ctx kills the whole group.
func Command(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", tether + `exec "$0" "$@"`, path}, args...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

// tetheredScript writes a script that runs a program as Command would, for envtest to start.
// With one thread, the server spends no CPU on idle threads that spin while the tests need the cores.
func tetheredScript(dir, name string) (string, error) {
	path, err := Program(name)
	if err != nil {
		return "", err
	}
	script := filepath.Join(dir, name)
	// A fork while the script is open for writing would make it "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return script, os.WriteFile(script, []byte("#!/bin/sh\n"+tether+"GOMAXPROCS=1 exec "+ShellQuote(path)+` "$@"`+"\n"), 0o700)
}

// ShellQuote makes a text one word of a shell command.
func ShellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
