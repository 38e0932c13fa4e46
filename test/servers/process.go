// Package servers starts real MySQL, Redis and nginx on loopback ports, for the tests and the benchmark.
package servers

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"sync"
	"time"
)

// Process is a program that we started, and only we stop.
type Process struct {
	Addr string

	program   string
	args, env []string
	ready     func() error
	cmd       *exec.Cmd
	exited    chan struct{}

	mu     sync.Mutex
	output bytes.Buffer
}

// Start runs a program, and returns when ready first succeeds.
func Start(addr string, ready func() error, env []string, program string, args ...string) (*Process, error) {
	p := &Process{Addr: addr, program: program, args: args, env: env, ready: ready}
	return p, p.Restart()
}

// Restart kills the program, if it runs, and starts it as before.
func (p *Process) Restart() error {
	p.Kill()
	cmd, exited := exec.Command(p.program, p.args...), make(chan struct{})
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr, cmd.WaitDelay = append(os.Environ(), p.env...), p, p, dieWithParent(), time.Second
	if err := cmd.Start(); err != nil {
		return err
	}
	p.mu.Lock()
	p.cmd, p.exited = cmd, exited
	p.mu.Unlock()
	go func() { _ = cmd.Wait(); close(exited) }()

	for giveUp := time.Now().Add(2 * time.Minute); p.ready() != nil; {
		select {
		case <-exited:
			return fmt.Errorf("%s exited: %s", p.program, p.Output())
		case <-time.After(10 * time.Millisecond):
		}
		if time.Now().After(giveUp) {
			p.Kill()
			return fmt.Errorf("%s is not ready: %w: %s", p.program, p.ready(), p.Output())
		}
	}
	return nil
}

func (p *Process) running() (*exec.Cmd, chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.cmd, p.exited
}

// Signal sends a signal.
func (p *Process) Signal(signal os.Signal) {
	cmd, _ := p.running()
	_ = cmd.Process.Signal(signal) // it may have exited
}

// Stop sends a signal, waits for the program to end, and returns its exit code.
func (p *Process) Stop(signal os.Signal) int {
	cmd, exited := p.running()
	if cmd == nil {
		return 0
	}
	p.Signal(signal)
	<-exited
	return cmd.ProcessState.ExitCode()
}

// Kill ends the program at once.
func (p *Process) Kill() { p.Stop(os.Kill) }

// PID is the process's id.
func (p *Process) PID() int {
	cmd, _ := p.running()
	return cmd.Process.Pid
}

// Write collects the program's output.
func (p *Process) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(text)
}

// Output is all that the program has printed.
func (p *Process) Output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

var handedOut sync.Map

// FreeAddr returns a loopback address that nothing listens on. Its port, and Cluster's bus
// port 10000 above it, are below those that the system gives to outgoing connections.
func FreeAddr() string {
	for {
		port := 11000 + rand.IntN(10000)
		addr := fmt.Sprintf("127.0.0.1:%d", port)
		if _, taken := handedOut.LoadOrStore(port, true); !taken && errors.Join(tryListen(port), tryListen(port+10000)) == nil {
			return addr
		}
	}
}

func tryListen(port int) error {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return err
	}
	return listener.Close()
}

// Accepts is a readiness check: something listens on addr.
func Accepts(addr string) func() error {
	return func() error {
		conn, err := net.Dial("tcp", addr)
		if err != nil {
			return err
		}
		return conn.Close()
	}
}

// Port is the port of an address.
func Port(addr string) string {
	_, port, _ := net.SplitHostPort(addr)
	return port
}
