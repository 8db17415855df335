"""Builds the Blender extension for this platform: a zip with Raymason's wheel inside."""

import argparse
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parent / "extension"
MANIFEST = "blender_manifest.toml"


def build_wheel(folder: Path) -> Path:
    command = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", str(folder)]
    if subprocess.run([*command, str(SOURCE.parents[2])]).returncode != 0:
        sys.exit("the wheel could not be built")
    return next(folder.glob("*.whl"))


def platform_of(wheel: Path) -> str:
    """Blender's name for the platform in a wheel's last tag."""
    tag = wheel.stem.rpartition("-")[2]
    system = (
        "macos" if tag.startswith("macosx") else "windows" if tag.startswith("win") else "linux"
    )
    return f"{system}-{'arm64' if tag.endswith(('arm64', 'aarch64')) else 'x64'}"


def pack(wheel: Path, folder: Path) -> Path:
    version, platform = wheel.name.split("-")[1], platform_of(wheel)
    manifest = (SOURCE / MANIFEST).read_text("utf-8")
    manifest += f'version = "{version}"\nplatforms = ["{platform}"]\n'
    manifest += f'wheels = ["./wheels/{wheel.name}"]\n'
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"raymason-{version}-{platform}.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(MANIFEST, manifest)
        archive.write(SOURCE / "__init__.py", "__init__.py")
        archive.write(wheel, f"wheels/{wheel.name}")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wheel", type=Path, help="one that is built already")
    parser.add_argument("--out", type=Path, default=Path("target"), help="the folder for the zip")
    options = parser.parse_args()
    if options.wheel and not (options.wheel.is_file() and options.wheel.match("raymason-*.whl")):
        parser.error(f"{options.wheel} is not a wheel of Raymason")
    with tempfile.TemporaryDirectory() as scratch:
        print(pack(options.wheel or build_wheel(Path(scratch)), options.out))


if __name__ == "__main__":
    main()
