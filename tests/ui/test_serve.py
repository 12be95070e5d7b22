import socket
from types import SimpleNamespace

import psutil
import pytest

from bpnn.ui.serve import greeting, room_hosts

ROOM, LAN, ALONE = "198.51.100.7", "255.255.255.0", "255.255.255.255"
LOOPBACK = ("lo", "00:00:00:00:00:00", "127.0.0.1", "255.0.0.0")
REAL = [  # name, MAC, address and mask
    ("Wi-Fi", "A4-C3-F0-11-22-33", ROOM, LAN),
    ("WLAN", "DA-A1-19-11-22-33", ROOM, LAN),  # a random MAC, for privacy
    ("Ethernet 3", "3C-52-82-11-22-33", ROOM, LAN),
    ("以太网", "3C-52-82-11-22-33", ROOM, LAN),
    ("en0", "f0:18:98:11:22:33", ROOM, LAN),
]
VIRTUAL = [  # each address sorts before the room's
    ("vEthernet (WSL)", "00-15-5D-11-22-33", "172.20.16.1", "255.255.240.0"),
    ("VMware Network Adapter VMnet8", "00-50-56-C0-00-08", "192.168.88.1", LAN),
    ("NordLynx", None, "10.5.0.2", "255.255.0.0"),
    ("Tailscale", None, "100.101.1.2", ALONE),
    ("office", None, "10.0.0.2", LAN),  # WireGuard takes its file's name
    ("Local Area Connection* 10", "A6-C3-F0-11-22-33", "192.168.137.1", LAN),
    ("LAN-Verbindung* 2", "A6-C3-F0-11-22-33", "192.168.137.9", LAN),
    ("Ethernet 2", "0A-00-27-00-00-0C", "192.168.56.1", LAN),  # VirtualBox
    ("Ethernet 2", "00-05-9A-3C-7A-00", "10.9.8.7", LAN),  # Cisco
    ("Ethernet 2", "00-FF-11-22-33-44", "10.8.0.6", "255.255.255.252"),  # TAP
    ("Ethernet 2", "54-11-22-33-44-55", "10.9.8.7", ALONE),  # a VPN of unknown make
    ("Ethernet 2", "54-11-22-33-44-55", "192.168.99.1", LAN),  # a host-only network of unknown make
    ("ZeroTier One [8056c2e21c000001]", "9E-11-22-33-44-55", "10.147.17.5", LAN),
    ("docker0", "7e:11:22:33:44:55", "172.17.0.1", "255.255.0.0"),
    ("utun4", None, "10.9.8.7", LAN),
]


@pytest.fixture
def plug_in(monkeypatch):
    def plug(*adapters, down=()):
        entries = {}
        for name, mac, address, mask in adapters:
            entries[name] = [SimpleNamespace(family=socket.AF_INET, address=address, netmask=mask)]
            if mac:
                entries[name].append(SimpleNamespace(family=psutil.AF_LINK, address=mac, netmask=None))
        stats = {name: SimpleNamespace(isup=name not in down) for name in entries}
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
        monkeypatch.setattr(psutil, "net_if_stats", lambda: stats)

    return plug


@pytest.mark.parametrize("virtual", VIRTUAL, ids=str)
def test_a_real_adapter_goes_before_a_virtual_one(plug_in, virtual):
    for real in REAL:
        plug_in(LOOPBACK, virtual, real)
        assert room_hosts("0.0.0.0") == [ROOM, virtual[2]], real


@pytest.mark.parametrize(
    "real",
    [
        ("vEthernet (External)", "3C-52-82-11-22-33", ROOM, LAN),  # Hyper-V has taken over the real card
        ("Ethernet", "08-00-27-11-22-33", ROOM, LAN),  # inside a virtual machine
    ],
)
def test_a_real_adapter_that_looks_a_little_virtual_still_goes_first(plug_in, real):
    plug_in(*VIRTUAL[:5], real)
    assert room_hosts("0.0.0.0")[0] == ROOM


def test_wi_fi_goes_before_a_vpn_that_gives_no_sign(plug_in):
    plug_in(("Ethernet 2", "54-11-22-33-44-55", "10.9.8.7", LAN), REAL[0])
    assert room_hosts("0.0.0.0")[0] == ROOM


def test_adapters_on_no_network_are_left_out(plug_in):
    plug_in(LOOPBACK, REAL[0], ("Ethernet", "3C-52-82-11-22-33", "169.254.3.4", "255.255.0.0"), down=["Wi-Fi"])
    assert "on no network" in greeting("0.0.0.0", 8501)


def test_serving_a_room_prints_the_students_address(plug_in):
    plug_in(LOOPBACK, VIRTUAL[0], REAL[0])
    assert greeting("0.0.0.0", 8501).splitlines()[1] == f"Students open http://{ROOM}:8501"
    assert "--host 0.0.0.0" in greeting("127.0.0.1", 8501)
