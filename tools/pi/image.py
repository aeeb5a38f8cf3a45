"""Builds the emulated Pi's SD card: arm64 Debian, with Sharkboard put on it by its own installer.

The root folder is kept between runs, and the installer upgrades it to the working tree each time. It runs in
a chroot under user-mode emulation, which is several times quicker. The booted Pi has no network.
"""

import lzma
import os
import shutil
import ssl
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
GUEST_FILES = Path(__file__).with_name("guest")
SUITE = "trixie"
BASE_PACKAGES = "systemd-sysv,dbus,udev,kmod,ca-certificates,passwd"
TEST_PACKAGES = ("micropython", "v4l-utils")
# Without the random number generator, the boot spends half of its time on gathering entropy.
BOOT_MODULES = ("bcm2835-rng", "bcm2835", "sdhci-iproc", "mmc_block", "crc32c_generic", "ext4")
SOURCE = "/home/parent/sharkboard"
# Compiling every module takes long under emulation. The installer's own import compiles most of those in use.
INSTALL = f"PIP_COMPILE=0 SUDO_USER=parent {SOURCE}/deploy/install.sh --no-voice"
SETTINGS = "/etc/sharkboard/settings.toml"
BOOT_CONFIG, BOOT_TEXT = "/boot/firmware/config.txt", "dtparam=audio=on\n\n[cm5]\ndtoverlay=dwc2\n"
# Vision is too slow under emulation, so the daemon gets no camera.
WIRED = '[motor]\nkind = "gpio"\n[camera]\nsource = "none"\n[web]\nlisten = "127.0.0.1:8080"\n'


def run(*command: str | Path, stdin: bytes = b"", cwd: Path | None = None) -> bytes:
    done = subprocess.run(command, input=stdin, cwd=cwd, capture_output=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{(done.stdout + done.stderr).decode(errors='replace')}")
    return done.stdout


@dataclass(frozen=True)
class Image:
    folder: Path

    @property
    def root(self) -> Path:
        return self.folder / "root"

    @property
    def boot(self) -> Path:
        """Holds the kernel, initramfs and device tree that QEMU loads."""
        return self.folder / "boot"

    @property
    def card(self) -> Path:
        return self.folder / "card.img"

    def path(self, inside: str) -> Path:
        return self.root / inside.lstrip("/")

    def write(self, inside: str, text: str) -> None:
        self.path(inside).parent.mkdir(parents=True, exist_ok=True)
        self.path(inside).write_text(text)

    def chroot(self, script: str) -> str:
        """The mounts and processes are private, and end with the script."""
        enter = 'mount --rbind /dev "$0/dev" && mount -t proc proc "$0/proc" && exec chroot "$0" "$@"'
        private = ["unshare", "--mount", "--pid", "--fork", "--kill-child", "sh", "-c", enter, str(self.root)]
        variables = [
            "PATH=/usr/local/bin:/usr/sbin:/usr/bin",
            "LANG=C.UTF-8",
            "DEBIAN_FRONTEND=noninteractive",
            "QEMU_CPU=cortex-a53",
            "PIP_CERT=/etc/host-certificates.pem",
        ]
        return run(*private, "env", "-i", *variables, "sh", "-ec", f"exec 2>&1; {script}").decode()


def build(folder: Path) -> Image:
    image = Image(folder)
    for name, stage in (("debian", _bootstrap), ("kernel", _add_kernel), ("installed", _install_first)):
        if not (done := folder / f"{name}.done").exists():
            print(f"Building the image in {folder}: {name}", flush=True)
            stage(image)
            done.touch()
    print("Installing the working tree", flush=True)
    _copy_files(image)
    image.write(SETTINGS, WIRED)
    image.chroot(INSTALL)
    image.card.unlink(missing_ok=True)
    run("mke2fs", "-q", "-t", "ext4", "-E", "lazy_itable_init=0", "-d", image.root, image.card, "4G")
    return image


def _bootstrap(image: Image) -> None:
    shutil.rmtree(image.root, ignore_errors=True)
    image.folder.mkdir(parents=True, exist_ok=True)
    options = ["--arch=arm64", "--variant=apt", f"--include={BASE_PACKAGES}"]
    run("env", "QEMU_CPU=cortex-a53", "mmdebstrap", *options, SUITE, image.root)


def _download_packages(image: Image, folder: Path) -> None:
    settings = {
        "Dir": image.root,
        "Dir::State::status": image.path("/var/lib/dpkg/status"),
        "Dir::Cache::archives": folder,
        "APT::Architecture": "arm64",
        "APT::Architectures": "arm64",
        "APT::Sandbox::User": "root",
    }
    options = [f"-o{name}={value}" for name, value in settings.items()]
    run("apt-get", *options, "update")
    run("apt-get", *options, "install", "--yes", "--download-only", "--no-install-recommends", *TEST_PACKAGES)
    for package in folder.glob("*.deb"):
        run("dpkg-deb", "--extract", package, image.root)
        package.unlink()
    kernel = run("apt-cache", *options, "depends", "linux-image-arm64").decode().split()[2]
    run("apt-get", *options, "download", "busybox-static", kernel, cwd=folder)


def _add_kernel(image: Image) -> None:
    """It and the test's own programs are unpacked from outside: Debian's scripts are slow under emulation."""
    image.boot.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=image.folder) as name:
        unpacked = Path(name)
        _download_packages(image, unpacked)
        for package in unpacked.glob("*.deb"):
            run("dpkg-deb", "--extract", package, unpacked)
        (modules,) = (unpacked / "usr/lib/modules").iterdir()
        shutil.copytree(modules, image.path("/usr/lib/modules") / modules.name, True, dirs_exist_ok=True)
        shutil.copy(unpacked / "usr/bin/busybox", image.path("/usr/local/bin"))
        shutil.copy(unpacked / f"boot/vmlinuz-{modules.name}", image.boot / "kernel")
        shutil.copy(next(unpacked.rglob("bcm2837-rpi-3-b.dtb")), image.boot / "pi.dtb")
    run("depmod", "--basedir", image.root, modules.name)
    _edit_device_tree(image.boot / "pi.dtb")
    _make_initramfs(image, modules.name)


def _edit_device_tree(tree: Path) -> None:
    # QEMU has no Bluetooth chip, and its driver would take the serial port.
    run("fdtput", "--remove", tree, "/soc/serial@7e201000/bluetooth")
    # A Pi's firmware adds the board's revision, and gpiozero opens no pin without it.
    run("fdtput", "--auto-path", "--type=x", tree, "/system", "linux,revision", "a22082")
    # As `dtparam=spi=on` does. Debian's spidev binds only to chips that it lists, such as this one.
    spi = "/soc/spi@7e204000"
    run("fdtput", "--type=s", tree, spi, "status", "okay")
    run("fdtput", "--auto-path", "--type=s", tree, f"{spi}/spidev@0", "compatible", "rohm,dh2228fv")
    run("fdtput", "--type=i", tree, f"{spi}/spidev@0", "reg", "0")


def _make_initramfs(image: Image, version: str) -> None:
    lookup = ["modprobe", "--dirname", str(image.root), "--set-version", version, "--show-depends", "--all"]
    lines = dict.fromkeys(run(*lookup, *BOOT_MODULES).decode().splitlines())
    files = {"busybox": image.path("/usr/local/bin/busybox").read_bytes()}
    files["init"] = (GUEST_FILES / "init").read_bytes()
    for order, line in enumerate(line for line in lines if line.startswith("insmod")):
        files[f"{order:02}.ko"] = lzma.decompress(Path(line.split()[1]).read_bytes())
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
            Path(folder, name).chmod(0o755)
        archive = run("cpio", "--create", "--format=newc", stdin="\n".join(files).encode(), cwd=Path(folder))
    (image.boot / "initramfs").write_bytes(archive)


def _install_first(image: Image) -> None:
    image.write("/usr/sbin/policy-rc.d", "#!/bin/sh\nexit 101\n")  # No service starts in the chroot.
    image.path("/usr/sbin/policy-rc.d").chmod(0o755)
    image.write("/etc/dpkg/dpkg.cfg.d/no-sync", "force-unsafe-io\n")
    image.chroot("id parent || useradd --create-home parent")
    image.write("/etc/hostname", "sharkboard\n")
    image.write(BOOT_CONFIG, BOOT_TEXT)
    # The installer keeps settings that are there, and its closing check then skips vision.
    image.write(SETTINGS, WIRED)
    _copy_files(image)
    image.chroot(f"{INSTALL}; chown -R sharkboard: /etc/sharkboard")


def _copy_files(image: Image) -> None:
    shutil.rmtree(image.path(SOURCE), ignore_errors=True)
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT)
    for name in map(os.fsdecode, listed.split(b"\0")):
        if (CHECKOUT / name).is_file():
            (copy := image.path(SOURCE) / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy)
    for program in ("pinctrl", "rpicam-vid", "serial-shell"):
        shutil.copy(GUEST_FILES / program, image.path("/usr/bin"))
    shutil.copy(GUEST_FILES / "serial-shell.service", image.path("/etc/systemd/system"))
    # pip inside must trust what this computer trusts.
    shutil.copy(ssl.get_default_verify_paths().cafile, image.path("/etc/host-certificates.pem"))
