package main

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/child"
	"github.com/tilecheck/tilecheck/internal/testkit"
)

// slurmConf is a one-node cluster whose partition starts stopped, so that jobs queue up.
const slurmConf = `ClusterName=tilecheck
SlurmctldHost=$HOST(127.0.0.1)
SlurmctldPort=$CONTROLLER_PORT
SlurmdPort=$NODE_PORT
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=$USER
SlurmdUser=$USER
AuthType=auth/munge
AuthInfo=socket=$DIR/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
StateSaveLocation=$DIR/state
SlurmdSpoolDir=$DIR/spool
SlurmctldPidFile=$DIR/slurmctld.pid
SlurmdPidFile=$DIR/slurmd.pid
NodeName=$HOST NodeAddr=127.0.0.1 CPUs=4
PartitionName=test Nodes=$HOST Default=YES State=DOWN
`

// slurmCluster is a private Slurm, in the foreground, in a temporary folder.
type slurmCluster struct {
	t   *testing.T
	dir string
}

func startSlurm(t *testing.T) slurmCluster {
	if testing.Short() {
		t.Skip("Slurm takes some seconds to schedule")
	}
	for _, program := range []string{"munged", "slurmctld", "slurmd", "sbatch"} {
		testkit.Need(t, program)
	}
	// A socket's path is limited to about a hundred bytes, which t.TempDir may pass.
	c := slurmCluster{t, testkit.Must(os.MkdirTemp("", "slurm"))}
	t.Cleanup(func() { os.RemoveAll(c.dir) })
	ports := freeLoopbackPorts(2)
	values := map[string]string{
		"HOST": loopbackHostName(t), "DIR": c.dir, "USER": testkit.Must(user.Current()).Username,
		"CONTROLLER_PORT": ports[0], "NODE_PORT": ports[1],
	}
	for name, text := range map[string]string{
		"slurm.conf": os.Expand(slurmConf, func(name string) string { return values[name] }),
		"munge.key":  rand.Text() + rand.Text(),
	} {
		if err := os.WriteFile(filepath.Join(c.dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Chmod(c.dir, 0o755); err != nil { // munged wants its socket within everyone's reach
		t.Fatal(err)
	}
	c.daemon("munged", "--foreground", "--socket="+c.dir+"/munge.socket", "--key-file="+c.dir+"/munge.key",
		"--pid-file="+c.dir+"/munge.pid", "--seed-file="+c.dir+"/munge.seed")
	c.await(".", "munge", "--no-input", "--socket="+c.dir+"/munge.socket")
	c.daemon("slurmctld", "-D")
	c.daemon("slurmd", "-D")
	c.await("idle", "sinfo", "--noheader", "--format=%T")
	return c
}

// loopbackHostName returns this machine's name. With NoInAddrAny, Slurm listens on that name's address.
func loopbackHostName(t *testing.T) string {
	name := testkit.Must(os.Hostname())
	if address, err := net.ResolveIPAddr("ip4", name); err != nil || !address.IP.Equal(net.IPv4(127, 0, 0, 1)) {
		stop := t.Skipf
		if os.Getenv("TILECHECK_CI") != "" {
			stop = t.Fatalf
		}
		stop("the host name %s is not 127.0.0.1, so Slurm would not listen there alone", name)
	}
	short, _, _ := strings.Cut(name, ".")
	return short
}

func freeLoopbackPorts(count int) (ports []string) {
	for range count {
		listener := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
		defer listener.Close()
		ports = append(ports, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

// command has a bare environment, so that no setting leads it to another cluster.
func (c slurmCluster) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = c.dir, []string{"PATH=" + os.Getenv("PATH"), "SLURM_CONF=" + c.dir + "/slurm.conf"}
	return cmd
}

func (c slurmCluster) daemon(args ...string) {
	process := testkit.Must(child.Start(c.t.Context(), c.command(args...)))
	c.t.Cleanup(func() {
		process.Stop()
		if c.t.Failed() {
			c.t.Logf("%s said:\n%s", args[0], process.Stderr())
		}
	})
}

func (c slurmCluster) run(args ...string) string {
	c.t.Helper()
	output, err := c.command(args...).CombinedOutput()
	if err != nil {
		c.t.Fatalf("%v: %v\n%s", args, err, output)
	}
	return string(output)
}

// await runs a command until it succeeds with output that matches, and returns the match.
func (c slurmCluster) await(pattern string, args ...string) string {
	c.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(200 * time.Millisecond) {
		output, err := c.command(args...).CombinedOutput()
		if match := regexp.MustCompile(pattern).Find(output); err == nil && match != nil {
			return string(match)
		}
		if time.Now().After(deadline) {
			c.t.Fatalf("%v never gives %q: %v\n%s", args, pattern, err, output)
		}
	}
}

func TestSlurmSweepPassesOnlyOnceEveryTaskHasRun(t *testing.T) {
	t.Parallel()
	c := startSlurm(t)
	verify := []string{"verify", "--law", "tile/reshape,claim/logarithmic-depth"}
	submit := func(tasks string) (sweep, merge string) {
		script := testkit.Path("examples", "slurm", "submit.sh")
		jobs := strings.Fields(c.run(append([]string{"env", "TASKS=" + tasks, script, "out", "3"}, verify...)...))
		return jobs[1], jobs[3]
	}
	outcome := func(merge string) (exit, log string) {
		ended := c.await(`(?s)JobState=(COMPLETED|FAILED).*? ExitCode=\d+`, "scontrol", "show", "job", merge)
		return ended[strings.LastIndex(ended, "=")+1:], c.run("cat", "out/merge-"+merge+".log")
	}

	sweep, merge := submit("")
	c.run("scancel", sweep+"_1")
	c.run("scontrol", "update", "PartitionName=test", "State=UP")
	if exit, log := outcome(merge); exit != "3" || !strings.Contains(log, "shard 1 is missing: run --shard 1/3 again") {
		t.Fatalf("with a task cancelled, the merge exits %s with:\n%s", exit, log)
	}

	_, merge = submit("1")
	if exit, log := outcome(merge); exit != "0" {
		t.Fatalf("with that task run again, the merge exits %s with:\n%s", exit, log)
	}
	if whole, _, _ := tilecheck(t, "", append(verify, "--format", "json")...); c.run("cat", "out/report.json") != whole {
		t.Errorf("the merged report is not that of one run:\n%s", whole)
	}
}
