"""python benchmarks/scaling.py speed|cluster|silence: the long checks of the Ray engine in docs/scaling.md."""

import argparse
import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
from night.campaign import PATIENCE, SCENE, Campaign, has_namespaces, in_namespaces, wait_until

from closecall.engines.ray.cluster import PRIVATE
from closecall.ros.janitor import is_alive

ROOT = Path(__file__).resolve().parents[1]
ON_LOOPBACK = PRIVATE | {"RAY_AUTH_TOKEN": os.urandom(16).hex()}
# All traffic for other hosts goes to this interface. IPv6 is off, since the kernel itself would speak it.
DUMMY = """
[ ! -d /proc/sys/net/ipv6 ] || echo 1 > /proc/sys/net/ipv6/conf/default/disable_ipv6
ip link add outside type dummy 2>/dev/null || { ip link add outside type veth peer name far; ip link set far up; }
ip address add 192.0.2.1/24 dev outside
ip link set outside up multicast on arp off
ip route add default dev outside
"""
# A packet of our own to a spare address on the interface, which shows that the counter counts.
PROBE = "import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b'probe', ('192.0.2.2', 9))"


def speed(folder, each, workers, runs_each=15):
    """Runs a second once every worker is at work, and over the whole campaign, in which they join one by one."""
    engine = {"name": "ray", "workers": workers, "each": each, "timeout": 60}
    campaign = Campaign(folder / f"{each}{workers}", engine=engine, pause=1, budget={"runs": 10_000}).start()
    wait_until(lambda: len({process for _, process in campaign.journal}) == workers)
    starts, began = len(campaign.journal), time.monotonic()
    campaign.await_starts(starts + workers * runs_each)
    steady = workers * runs_each / (time.monotonic() - began)
    campaign.process.terminate()
    summary = campaign.finish(3).summary
    assert not summary["errors"]
    return steady, summary["runs"] / summary["wall_seconds"]


@contextmanager
def _node(port, cpus, scratch):
    """A node with CPUs sees an empty folder where the others have their files."""
    hiding = [
        "unshare",
        "-m",
        *["-r"] * bool(os.geteuid()),
        "sh",
        "-c",
        'mount -t tmpfs tmpfs "$TMPDIR"; exec "$@"',
        "sh",
    ]
    command = [sys.executable, SCENE.with_name("ray_node.py"), str(port), str(cpus), scratch / "ray"]
    environment = {**os.environ, **ON_LOOPBACK, "TMPDIR": str(scratch)}
    process = psutil.Popen([*hiding * bool(cpus), *command], stdout=subprocess.PIPE, env=environment)
    try:
        assert b"ready\n" in iter(process.stdout.readline, b"")
        yield process
    finally:
        _pull_the_plug(process)
        process.communicate()


def _pull_the_plug(node):
    with suppress(psutil.NoSuchProcess):
        for process in [node, *node.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def cluster(runs, workers_each):
    """Whether a campaign that loses one of two machines gives the local engine's results, with every bag."""
    with ExitStack() as stack, socket.socket() as probe:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        _, _, doomed = (stack.enter_context(_node(port, cpus, scratch)) for cpus in (0, workers_each, workers_each))
        shutil.copy(SCENE, scratch / "neighbour.py")
        (scratch / "mine.py").write_text("from neighbour import Watched\n")
        settings = {"scene": f"{scratch}/mine.py:Watched", "method": "nsga2", "budget": {"runs": runs}}
        whole = Campaign(scratch / "whole", engine="local", **settings).run()
        engine = {"name": "ray", "address": f"127.0.0.1:{port}", "workers": 2 * workers_each, "each": "ros"}
        spread = Campaign(scratch / "spread", engine=engine, pause=0.3, **settings).start(env=ON_LOOPBACK)
        wait_until(lambda: len(spread.stored) >= runs // 3 or not is_alive(spread.process))
        _pull_the_plug(doomed)
        spread.finish()
        return {
            "a worker was lost": "It starts again" in spread.printed,
            "same results": spread.results == whole.results,
            "every bag": not spread.failures_without_bags,
        }


def packets_sent(*command):
    """On the only interface that leads out of a new network namespace."""
    script = f"{shlex.join(map(str, command))} >&2; cat /proc/net/dev"
    words = ["timeout", "-s", "KILL", str(PATIENCE), *in_namespaces(DUMMY), "sh", "-ec", script]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return next(int(line.split()[10]) for line in done.stdout.splitlines() if "outside:" in line)


def silence(folder, engine, runs=100):
    """Packets that the default campaign sends out. The caller's own ROS settings ask for the whole subnet."""
    run = [sys.executable, "-m", "closecall", "run", ROOT / "config/pedestrian.yaml", "--out", folder / engine]
    options = "--set", f"engine={engine}", "--set", f"budget.runs={runs}"
    return packets_sent("env", "ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET", *run, *options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["speed", "cluster", "silence"])
    check = parser.parse_args().check
    if check != "speed" and not has_namespaces(DUMMY):
        sys.exit("this check needs unshare, ip, and leave to make user namespaces")
    with tempfile.TemporaryDirectory() as temporary:
        if check == "speed":
            for name in "local", "ros":
                (one, one_whole), (eight, eight_whole) = (speed(Path(temporary), name, count) for count in (1, 8))
                print(
                    f"{name}: {one:.2f} and {eight:.2f} runs/s, {eight / one:.2f} times;",
                    f"with the start, {eight_whole / one_whole:.2f} times; load {os.getloadavg()[0]:.1f}",
                )
        elif check == "cluster":
            print(cluster(60, 2))
        else:
            print("probe:", packets_sent(sys.executable, "-c", PROBE))
            for name in "local", "ros", "ray":
                print(f"{name}:", silence(Path(temporary), name), flush=True)
