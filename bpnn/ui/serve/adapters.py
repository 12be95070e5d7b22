"""Telling this computer's Wi-Fi and Ethernet from its VPNs and virtual adapters, without sending anything.

No sign is sure alone. Windows translates names and calls many a VPN "Ethernet 2", and in a virtual machine the real
adapter has a virtual maker. So the signs are added up, and no address is left out.
"""

import re
import socket
from typing import NamedTuple

import psutil

_VIRTUAL_NAME = re.compile(
    r"^(docker|br-|bridge|cni|lx[cd]br|podman|veth|virbr|vboxnet|u?tun|tap|ppp|ipsec|wg|zt)"
    r"|vmnet|vmware|virtual|vpn|wireguard|nordlynx|tailscale|zerotier|hamachi|bluetooth"
    r"|\* ?\d+$",  # Windows's hotspot, in any language: "Local Area Connection* 10"
    re.IGNORECASE,
)
_WIRELESS_NAME = re.compile(r"^wl|wi-?fi", re.IGNORECASE)
_VIRTUAL_MAKERS = {
    "00:15:5d": "Hyper-V and WSL",
    "00:50:56": "VMware",
    "00:0c:29": "VMware",
    "08:00:27": "VirtualBox",
    "0a:00:27": "VirtualBox",
    "00:1c:42": "Parallels",
    "52:54:00": "QEMU",
    "02:42": "Docker",
    "00:ff": "TAP, as in OpenVPN",
    "00:05:9a": "Cisco AnyConnect",
    "00:09:0f": "FortiClient",
    "02:50:41": "GlobalProtect",
    "7a:79": "Hamachi",
}


class _Adapter(NamedTuple):
    name: str
    mac: str  # empty or zeros if it has none
    address: str
    mask: str | None


def network_addresses() -> list[str]:
    """This computer's IPv4 addresses, with the likeliest to be on the room's network first."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    adapters = []
    for name, entries in psutil.net_if_addrs().items():
        mac = next((entry.address for entry in entries if entry.family == psutil.AF_LINK), "")
        adapters += [
            _Adapter(name, mac.lower().replace("-", ":"), entry.address, entry.netmask)
            for entry in entries
            if name in up and entry.family == socket.AF_INET and not entry.address.startswith(("127.", "169.254."))
        ]
    return [adapter.address for adapter in sorted(adapters, key=_doubt)]


def _doubt(adapter: _Adapter) -> tuple[int, bool, str]:
    """Of two that look equally real, Wi-Fi goes first: the students are on it, and no VPN takes its name."""
    signs = [
        (2, not adapter.mac.strip("0:")),  # a tunnel
        (1, adapter.mac.startswith(tuple(_VIRTUAL_MAKERS))),
        (1, _VIRTUAL_NAME.search(adapter.name)),
        (1, adapter.mask == "255.255.255.255"),  # a network of one
        (1, adapter.address.endswith(".1")),  # this computer is the network's router, so it probably made it
    ]
    return sum(weight for weight, shown in signs if shown), not _WIRELESS_NAME.search(adapter.name), adapter.address
