"""Installs Sharkboard outside the checkout, from a wheel and from a git URL, and uses it there."""

import json
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
import tomllib
import venv
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

CHECKOUT = Path(__file__).parents[2]
STATIC = "controller/sharkboard/web/static"


def output(*command: str | Path, **options: Any) -> str:
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return str(done.stdout)


def install(folder: Path, source: str | Path, offline: bool = False) -> None:
    """`offline` borrows this environment's libraries, but not its Sharkboard, instead of downloading them."""
    venv.create(folder / "env", symlinks=True)
    pip = [sys.executable, "-m", "pip", f"--python={folder}/env/bin/python", "install"]
    output(*pip, *(["--no-deps"] if offline else []), source)
    if offline:
        (next(folder.glob("env/lib/*/site-packages")) / "borrowed.pth").write_text(
            sysconfig.get_path("purelib")
        )


def build_wheel(folder: Path) -> Path:
    output(
        sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}", cwd=CHECKOUT
    )
    return next(folder.glob("*.whl"))


def wait_for_file(path: Path) -> None:
    deadline = time.monotonic() + 120
    while not path.exists():
        assert time.monotonic() < deadline, f"{path} did not appear"
        time.sleep(0.05)


def use(folder: Path, files: dict[str, bytes]) -> None:
    """`files` are the names and contents that the page must have."""
    variables = {"PATH": os.defpath, "HOME": folder, "SHARKBOARD_STATE": folder}
    places: dict[str, Any] = {"cwd": folder, "env": variables}
    program = folder / "env/bin/sharkboard"
    find = "from sharkboard.devices.pico_install import firmware_file as f; print(f().resolve(strict=True))"
    assert output(program.with_name("python"), "-c", find, **places).startswith(str(folder))
    version = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["version"]
    assert output(program, "--version", **places) == f"sharkboard {version}\n"
    played = output(program, "play", "--simulate", "--fast", "--json", "--seed=1", "--language=da", **places)
    assert {json.loads(line)["event"] for line in played.splitlines()} & {"winner", "draw"}
    command = [str(program), "daemon", "--simulate", "--new-table", "--listen=127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **places) as daemon:
        try:
            wait_for_file(folder / "daemon.sock")
            output(program, "status", **places)
            port = json.loads(output(program, "pair", "--json", **places))["port"]
            paired = {"Authorization": f"Bearer {output(program, 'pair', '--token=test', **places).strip()}"}
            for name, content in files.items():
                url = f"http://127.0.0.1:{port}/{name.removesuffix('index.html').rstrip('/')}"
                with build_opener(ProxyHandler({})).open(Request(url, headers=paired), timeout=30) as reply:
                    assert reply.read() == content, name
        finally:
            daemon.terminate()
    assert "index.html" in files


def page_files(checkout: Path) -> dict[str, bytes]:
    static = checkout / STATIC
    return {str(path.relative_to(static)): path.read_bytes() for path in static.rglob("*") if path.is_file()}


def main() -> None:
    for way in ("wheel", "git URL"):
        with tempfile.TemporaryDirectory() as name:
            folder, checkout = Path(name), CHECKOUT
            if way == "git URL":
                output("git", "clone", CHECKOUT, checkout := folder / "clone")
            files = page_files(checkout)
            install(folder, build_wheel(folder) if way == "wheel" else f"git+{checkout.as_uri()}")
            use(folder, files)
            print(f"ok  from a {way}: a verdict, and the page's {len(files)} files")


if __name__ == "__main__":
    main()
