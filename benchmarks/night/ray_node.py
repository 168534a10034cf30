"""python ray_node.py PORT CPUS FOLDER: one node of a Ray cluster on loopback. The head is the one without CPUs."""

import signal
import sys
from pathlib import Path

from ray._private.node import Node
from ray._private.parameter import RayParams

from closecall.engines.ray.cluster import OBJECT_STORE_BYTES, without_api_server

port, cpus, folder = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
Path(folder).mkdir(parents=True, exist_ok=True)
place = {"gcs_address": f"127.0.0.1:{port}"} if cpus else {"gcs_server_port": port}
parameters = RayParams(
    num_cpus=cpus,
    resources={"TPU": 0},
    temp_dir=folder,
    include_dashboard=False,
    include_log_monitor=False,
    object_store_memory=OBJECT_STORE_BYTES,
    **place,
)
with without_api_server():
    node = Node(parameters, head=not cpus)
print("ready", flush=True)
signal.pause()
