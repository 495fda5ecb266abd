"""Builds the wheel: the package, with a tilecheck binary inside. It needs only the standard library.

pip calls `build_wheel`, which compiles the binary with Go. A release packs a binary that it has already built:

    python3 python/wheel_builder.py VERSION GOOS/GOARCH BINARY FOLDER
"""

import base64
import hashlib
import os
import pathlib
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile

REPOSITORY = pathlib.Path(__file__).resolve().parent.parent

# The binary is static, so on Linux any C library will do. Go 1.26 needs macOS 12.
PLATFORM_TAGS = {
    "linux/amd64": ["manylinux_2_17_x86_64", "musllinux_1_1_x86_64"],
    "linux/arm64": ["manylinux_2_17_aarch64", "musllinux_1_1_aarch64"],
    "darwin/amd64": ["macosx_12_0_x86_64"],
    "darwin/arm64": ["macosx_12_0_arm64"],
    "windows/amd64": ["win_amd64"],
}

METADATA = """Metadata-Version: 2.1
Name: tilecheck
Version: {version}
Summary: Check that every member of a collective gets exactly what it promises
License: MIT
Classifier: Typing :: Typed
Requires-Python: >=3.10
"""


class UnsupportedOperation(Exception):
    """Tells a build tool to go straight to the wheel."""


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("the source distribution of tilecheck is its git repository")


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    if shutil.which("go") is None:
        raise SystemExit("building tilecheck from source needs Go on the path; a release's wheel does not")
    with tempfile.TemporaryDirectory() as folder:
        compile_it = ["go", "build", "-trimpath", "-ldflags=-s -w", "-o", folder, "./cmd/tilecheck"]
        subprocess.run(compile_it, cwd=REPOSITORY, env=os.environ | {"CGO_ENABLED": "0"}, check=True)
        (binary,) = pathlib.Path(folder).iterdir()
        version = subprocess.check_output([binary, "--version"], text=True).split()[-1]
        this_platform = re.sub(r"[-.]", "_", sysconfig.get_platform())
        return write_wheel(pathlib.Path(wheel_directory), version, [this_platform], binary)


def python_version(version: str) -> str:
    """Spell a Go version as Python does: v1.2.0-rc.1 is 1.2.0rc1, and any other suffix is a local label."""
    match = re.fullmatch(r"v?(\d+(?:\.\d+)*)(?:-(a|b|rc)\.?(\d+))?(.*)", version)
    if match is None:
        return "0"  # a tree without git has no version
    release, stage, number, rest = match.groups(default="")
    label = ".".join(re.findall(r"[a-z0-9]+", rest.lower()))
    return release + stage + number + ("+" + label if label else "")


def write_wheel(folder: pathlib.Path, version: str, platforms: list[str], binary: pathlib.Path) -> str:
    """Write a wheel, and return its name."""
    version = python_version(version)
    info = f"tilecheck-{version}.dist-info"
    tags = "".join(f"Tag: py3-none-{platform}\n" for platform in platforms)
    package = REPOSITORY / "python" / "tilecheck"
    executable = "tilecheck/bin/tilecheck" + (".exe" if binary.suffix == ".exe" else "")
    files = {
        f"tilecheck/{path.name}": path.read_bytes() for path in [*sorted(package.glob("*.py")), package / "py.typed"]
    }
    files |= {
        executable: binary.read_bytes(),
        f"{info}/LICENSE": (REPOSITORY / "LICENSE").read_bytes(),
        f"{info}/METADATA": METADATA.format(version=version).encode(),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: tilecheck\nRoot-Is-Purelib: false\n{tags}".encode(),
        f"{info}/entry_points.txt": b"[console_scripts]\ntilecheck = tilecheck._binary:main\n",
    }
    record = [record_line(name, content) for name, content in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()

    wheel = folder / f"tilecheck-{version}-py3-none-{'.'.join(platforms)}.whl"
    unfinished = wheel.with_suffix(".part")
    with zipfile.ZipFile(unfinished, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name == executable else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    unfinished.replace(wheel)
    return wheel.name


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def main(version: str, platform: str, binary: str, folder: str) -> None:
    print(write_wheel(pathlib.Path(folder), version, PLATFORM_TAGS[platform], pathlib.Path(binary)))


if __name__ == "__main__":
    main(*sys.argv[1:])
