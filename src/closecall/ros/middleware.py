"""The environment variables that keep the middleware on loopback, and make room for images and clouds.

A Fast DDS profile of the user's own replaces ours. `listeners.py` checks what the settings have really achieved.
`python -m closecall.ros.middleware` prints the variables for a stack that the user starts.
"""

import argparse
import os
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path

RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
# Fast DDS 3 renamed the variable and an element, and drops a whole profile that has one unknown element.
# So each major version has its own folder of profiles.
PROFILE_VARIABLES = {"2": "FASTRTPS_DEFAULT_PROFILES_FILE", "3": "FASTDDS_DEFAULT_PROFILES_FILE"}
PROFILES = Path(__file__).with_name("fastdds")
_PEER_VARIABLES = ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", "ROS2_EASY_MODE", "FASTDDS_ENVIRONMENT_FILE")
_ZENOH_LOOPBACK = (
    'listen/endpoints=["tcp/127.0.0.1:0"];connect/endpoints=["tcp/localhost:7447"];scouting/multicast/enabled=false'
)
# Cyclone DDS usually asks for a buffer of 1 MB, and in the range LOCALHOST it finds only 32 processes.
_CYCLONE_ROOM = (
    '<CycloneDDS><Domain><Internal><SocketReceiveBufferSize max="16MiB"/></Internal>'
    "<Discovery><MaxAutoParticipantIndex>100</MaxAutoParticipantIndex></Discovery></Domain></CycloneDDS>"
)


def ament_prefixes() -> list[str]:
    """Where ROS packages are found: the sourced workspaces, then this environment, which may hold the wheels."""
    sourced = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    return list(dict.fromkeys([*sourced, sys.prefix]))


def manifest_of(package: str) -> bytes:
    """The package.xml of an installed ROS package; empty if there is none."""
    manifests = (Path(prefix, "share", package, "package.xml") for prefix in ament_prefixes())
    return next((manifest.read_bytes() for manifest in manifests if manifest.is_file()), b"")


def loopback_environment() -> dict[str, str]:
    """For nodes that neither seek nor accept peers on other machines, whatever the shell has set."""
    zenoh = ";".join(filter(None, [os.environ.get("ZENOH_CONFIG_OVERRIDE"), _ZENOH_LOOPBACK]))  # the last word counts
    return {
        RANGE: "LOCALHOST",  # a ROS install sets SUBNET by itself, so the variable is no sign of what the user wants
        **dict.fromkeys(_PEER_VARIABLES, ""),
        **_our_profile("loopback.xml"),
        "ZENOH_CONFIG_OVERRIDE": zenoh,
    }


def roomy_fast_dds(environment: Mapping[str, str]) -> dict[str, str]:
    """What a process with this environment needs more, to publish images and clouds on Fast DDS."""
    on_loopback = Path(environment.get(PROFILE_VARIABLES["3"], "")).name.startswith("loopback")
    return _our_profile("loopback_roomy.xml" if on_loopback else "roomy.xml")


def roomy_stack(environment: Mapping[str, str]) -> dict[str, str]:
    """The same for a stack, whose middleware we do not know. Cyclone reads the user's settings last, so they win."""
    cyclone = ",".join(filter(None, [_CYCLONE_ROOM, environment.get("CYCLONEDDS_URI")]))
    return {**roomy_fast_dds(environment), "CYCLONEDDS_URI": cyclone}


def make_room_for_large_messages() -> None:
    """For a process that may publish them, and its children. Call it before its first node."""
    os.environ.update(roomy_fast_dds(os.environ))


def own_profile(environment: Mapping[str, str]) -> str:
    """The user's setting that replaces our profile, as VARIABLE=FILE, if there is one."""
    # Under ROS, Fast DDS 3 reads the older variable too.
    for variable in PROFILE_VARIABLES.values() if _has_fast_dds_3() else [PROFILE_VARIABLES["2"]]:
        if (file := environment.get(variable)) and not Path(file).is_relative_to(PROFILES):
            return f"{variable}={file}"
    return ""


def _our_profile(name: str) -> dict[str, str]:
    """Beside Fast DDS 2 a stack may bring its own ROS with version 3, so that gets its profile too."""
    if own_profile(os.environ):
        return {}
    versions = ["3"] if _has_fast_dds_3() else ["2", "3"]
    return {PROFILE_VARIABLES[version]: str(PROFILES / version / name) for version in versions}


def _has_fast_dds_3() -> bool:
    """Until version 3, its package was named fastrtps."""
    return b">fastdds<" in manifest_of("rmw_fastrtps_cpp")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Print the shell commands that set a stack's middleware up.")
    parser.add_argument("--discovery", choices=["localhost", "environment"], default="localhost")
    variables = loopback_environment() if parser.parse_args().discovery == "localhost" else {}
    for name, value in (variables | roomy_stack(os.environ | variables)).items():
        print(f"export {name}={shlex.quote(value)}")
