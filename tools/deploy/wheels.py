"""Downloads the installer's locked wheels for a 64-bit Pi, and checks their hashes, code and licences."""

import email
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from packaging.requirements import Requirement

LOCK = Path(__file__).parents[2] / "requirements" / "pi.lock"
GLIBC = {"3.11": 36, "3.13": 41}  # Bookworm's and Trixie's
ELF_AARCH64 = b"\xb7\x00"
SUITS_GPL_3 = re.compile(r"MIT|BSD|Apache|ISC|PSF|MPL.2|[Uu]nlicense|Zlib|CC0|GPL-3")
# This wheel names none. The loader's repository has the MIT licence, and eSpeak NG is inside.
UNSTATED = {"espeakng-loader": "MIT AND GPL-3.0-or-later"}


def locked(python: str) -> Iterator[str]:
    """pip would read the markers against this computer."""
    pi = {"python_version": python, "python_full_version": f"{python}.0", "sys_platform": "linux"}
    for entry in re.split(r"\n(?=\w)", LOCK.read_text().replace("\\\n", " ")):
        wanted, _, hashes = entry.partition("--hash")
        requirement = Requirement(wanted.strip())
        if not requirement.marker or requirement.marker.evaluate(pi | {"platform_machine": "aarch64"}):
            yield f"{requirement.name}{requirement.specifier} --hash{hashes}"


def download(python: str, folder: Path) -> list[Path]:
    (folder / "wanted.txt").write_text("\n".join(locked(python)))
    glibcs = ["2014", *(f"_2_{minor}" for minor in range(17, GLIBC[python] + 1))]
    command = [
        sys.executable,
        "-m",
        "pip",
        "download",
        "--no-deps",
        "--require-hashes",
        "--only-binary=:all:",
    ]
    command += [f"--platform=manylinux{glibc}_aarch64" for glibc in glibcs]
    command += [f"--python-version={python}", f"--dest={folder}", f"--requirement={folder}/wanted.txt"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return sorted(folder.glob("*.whl"))


def licence(wheel: zipfile.ZipFile) -> str:
    names = wheel.namelist()
    about = email.message_from_bytes(wheel.read(next(n for n in names if n.endswith(".dist-info/METADATA"))))
    classes = [line.rpartition(":: ")[2] for line in about.get_all("Classifier", []) if "License ::" in line]
    stated: str = (
        about["License-Expression"]
        or " AND ".join(classes)
        or about["License"]
        or UNSTATED.get(about["Name"], "")
    )
    return stated.strip().partition("\n")[0]


def faults(wheel: zipfile.ZipFile) -> Iterator[str]:
    if not all(SUITS_GPL_3.search(part) for part in licence(wheel).split(" AND ")):
        yield "a licence that is not known to suit GPL-3"
    for name in wheel.namelist():
        with wheel.open(name) as file:
            if (head := file.read(20)).startswith(b"\x7fELF") and head[18:] != ELF_AARCH64:
                yield f"{name} is not for aarch64"


def check(python: str) -> list[str]:
    found = []
    with tempfile.TemporaryDirectory() as folder:
        paths = download(python, Path(folder))
        for path in paths:
            with zipfile.ZipFile(path) as wheel:
                print(f"{path.name}: {licence(wheel)}")
                found += [f"{path.name}: {fault}" for fault in faults(wheel)]
        print(f"Python {python}: {len(paths)} wheels, {sum(p.stat().st_size for p in paths) / 1e6:.0f} MB\n")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(fault for python in GLIBC for fault in check(python)) or 0)
