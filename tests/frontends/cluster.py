"""A two-node Ray cluster, in a network namespace that has only loopback. For tests and benchmarks."""

import fcntl
import os
import socket
import struct
import subprocess
import sys
from contextlib import contextmanager

QUIET = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


def isolated(*arguments, **options):
    """Ray probes outside addresses. The namespaces also end every process with the first."""
    unshare = [
        "unshare",
        *["--map-root-user"] * bool(os.geteuid()),
        "--net",
        "--pid",
        "--fork",
        "--mount-proc",
    ]
    return subprocess.run(
        [*unshare, sys.executable, *map(str, arguments)],
        env=os.environ | QUIET,
        text=True,
        **options,
    )


@contextmanager
def two_nodes():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run this through `isolated`"
    with socket.socket() as handle:
        fcntl.ioctl(handle, 0x8914, struct.pack("16sH22x", b"lo", 0x41))  # Brings loopback up.
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    node = {
        "num_cpus": 1,
        "node_ip_address": "127.0.0.1",
        "include_dashboard": False,
        "object_store_memory": 10**8,
    }
    try:
        cluster.add_node(**node)
        yield cluster, cluster.add_node(**node)
    finally:
        cluster.shutdown()
