"""What can be checked without installing anything. `make test-pi` does the rest."""

import configparser
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.deploy.fake_root import NOBODY
from tools.deploy import wheels

CHECKOUT = Path(__file__).parents[2]
DEPLOY = CHECKOUT / "deploy"


def need(program):
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {program}")
    return program


def install(*options):
    """Never as root, so that not even a broken dry run could change this computer."""
    need("dpkg")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        for name in ("deploy", "requirements", "controller", "vision", "firmware"):
            shutil.copytree(CHECKOUT / name, Path(folder, name))
        shutil.copy(CHECKOUT / "pyproject.toml", folder)
        command = [f"{folder}/deploy/install.sh", *options]
        return subprocess.run(command, capture_output=True, text=True, cwd="/", env={}, **NOBODY)


@pytest.mark.process
def test_the_scripts_pass_shellcheck():
    scripts = [path for path in DEPLOY.iterdir() if path.read_bytes().startswith(b"#!")]
    assert len(scripts) == 3
    subprocess.run([need("shellcheck"), *scripts], check=True)


@pytest.mark.skipif(not (CHECKOUT / ".git").exists(), reason="needs a git checkout")
@pytest.mark.process
def test_a_checkout_on_windows_has_the_same_bytes():
    def checked_out(name, autocrlf):
        git = [need("git"), "-c", f"core.autocrlf={autocrlf}", "cat-file", "--filters", f":{name}"]
        return subprocess.check_output(git, cwd=CHECKOUT)

    for name in (*(f"deploy/{path.name}" for path in DEPLOY.iterdir()), "firmware/main.py"):
        assert checked_out(name, "true") == checked_out(name, "false"), name


@pytest.mark.process
def test_systemd_finds_no_fault_in_the_unit(tmp_path):
    unit = tmp_path / "sharkboard.service"
    unit.write_text(re.sub(r"/opt/sharkboard/\S+", "/bin/true", (DEPLOY / unit.name).read_text()))
    done = subprocess.run([need("systemd-analyze"), "verify", unit], capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


def test_the_unit_ends_a_frozen_daemon_and_hides_no_device():
    unit = dict(re.findall(r"(?m)^(\w+)=(.*)", (DEPLOY / "sharkboard.service").read_text()))
    assert (unit["Type"], unit["WatchdogSignal"], unit["KillMode"]) == ("notify", "SIGKILL", "mixed")
    assert set(unit["SupplementaryGroups"].split()) == {"gpio", "spi", "video", "dialout", "audio"}
    assert not unit.keys() & {"PrivateDevices", "ProtectClock", "DeviceAllow", "DevicePolicy", "ProcSubset"}


@pytest.mark.skipif(Path("/opt/sharkboard").exists(), reason="Sharkboard is installed here")
@pytest.mark.process
def test_a_dry_run_needs_no_rights_and_lists_every_step():
    done = install("--dry-run")
    assert (done.returncode, done.stderr) == (0, "")
    steps = (
        "useradd",
        "--require-hashes",
        "write /etc/systemd/system/sharkboard.service",
        "sharkboard doctor",
    )
    assert re.search(".*".join(steps), done.stdout, re.DOTALL)


def wifi_power_saving(files):
    """As NetworkManager.conf(5) has it: the last file wins, and within one the plain [connection] is last."""
    for name in sorted((name for name in files if name.endswith(".conf")), reverse=True):
        config = configparser.ConfigParser()
        config.read_string(files[name])
        for section in sorted(config.sections(), key="connection".__eq__):
            keys = config[section]
            matches = keys.get("match-device", "*") in ("*", "type:wifi")
            if section.startswith("connection") and matches and "wifi.powersave" in keys:
                return {"2": "off", "3": "on"}.get(keys["wifi.powersave"], "left on")
    return "left on"


@pytest.mark.skipif(Path("/opt/sharkboard").exists(), reason="Sharkboard is installed here")
@pytest.mark.parametrize(
    "there", [{}, {"default-wifi-powersave-on.conf": "[connection]\nwifi.powersave = 3"}]
)
@pytest.mark.process
def test_wifi_power_saving_is_turned_off(there):
    written = re.findall(r"write /etc/NetworkManager/conf\.d/(\S+)", install("--dry-run").stdout)
    assert wifi_power_saving(there | {name: (DEPLOY / name).read_text() for name in written}) == "off"


@pytest.mark.parametrize(
    ("options", "cure"),
    [([], "sudo"), (["--uninstall"], "sudo"), (["--purge"], "--uninstall"), (["--dryrun"], "--help")],
)
@pytest.mark.process
def test_a_wrong_call_gets_one_line(options, cure):
    done = install(*options)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cure in done.stderr


def test_the_pi_gets_the_versions_that_are_tested():
    pi, runtime = (
        set(re.findall(r"(?m)^\S+==\S+", (CHECKOUT / f"requirements/{name}.lock").read_text()))
        for name in ("pi", "runtime")
    )
    assert runtime < pi


@pytest.mark.parametrize(("python", "name"), [("3.11", "lgpio"), ("3.13", "adafruit-lgpio")])
def test_each_python_gets_a_real_lgpio(python, name):
    assert [line.split("==")[0] for line in wheels.locked(python) if "lgpio==0.2." in line] == [name]


@pytest.mark.parametrize(
    ("system", "machine", "python", "has_piper"),
    [
        ("linux", "aarch64", "3.13", True),
        ("darwin", "arm64", "3.14", True),
        ("darwin", "x86_64", "3.13", False),
        ("linux", "x86_64", "3.15", False),
    ],
)
def test_onnx_runtime_is_asked_for_only_where_it_can_be_installed(system, machine, python, has_piper):
    computer = {"sys_platform": system, "platform_machine": machine, "python_full_version": f"{python}.0"}
    pins = re.findall(r"(?m)^(\w.*) \\$", (CHECKOUT / "requirements/runtime.lock").read_text())
    names = {one.name for one in map(Requirement, pins) if not one.marker or one.marker.evaluate(computer)}
    assert ("onnxruntime" in names) == ("piper-tts" in names) == has_piper


@pytest.mark.skipif(not os.environ.get("CI"), reason="downloads 140 MB: python -m tools.deploy.wheels")
@pytest.mark.parametrize("python", wheels.GLIBC)
@pytest.mark.slow
def test_the_locked_wheels_suit_a_pi_and_the_licence(python):
    assert wheels.check(python) == []
