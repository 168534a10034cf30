"""The environment variables that keep DDS on loopback, and make room for images and clouds.

A Fast DDS profile of the user's own always wins over ours. Other middleware ignores the profiles.
"""

import os
from pathlib import Path

RANGE, PROFILE = "ROS_AUTOMATIC_DISCOVERY_RANGE", "FASTRTPS_DEFAULT_PROFILES_FILE"
_PROFILES = Path(__file__).with_name("fastdds")
_LOOPBACK = str(_PROFILES / "loopback.xml")


def loopback_environment() -> dict[str, str]:
    """For nodes that neither seek nor accept peers on other machines, whatever the shell has set."""
    # A ROS install sets the range to SUBNET by itself, so the variable is no sign of what the user wants.
    no_peers = {"ROS_STATIC_PEERS": "", "ROS_DISCOVERY_SERVER": ""}
    return {RANGE: "LOCALHOST", PROFILE: os.environ.get(PROFILE) or _LOOPBACK, **no_peers}


def make_room_for_large_messages() -> None:
    """For a process that may publish them, and its children. Call it before its first node."""
    roomy = {"": "roomy.xml", _LOOPBACK: "loopback_roomy.xml"}
    if name := roomy.get(os.environ.get(PROFILE, "")):
        os.environ[PROFILE] = str(_PROFILES / name)
