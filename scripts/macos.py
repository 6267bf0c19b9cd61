#!/usr/bin/env python3
"""Compiles each C file of the program for macOS on Arm, to catch what only Linux has.

usage: macos.py [ZIG]     ZIG is the zig program, which brings the headers of Apple's C library

Nothing is linked or run, so this does not show that gimbal works there.
"""
import json
import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build-macos"
# What our libraries keep directly in /usr/include, which must not be searched as a whole.
HEADERS = [
    "GLFW",
    "cglm",
    "webp",
    "isa-l",
    "libdeflate.h",
    "libexif",
    "assimp",
    "spirv-tools",
    "jansson*.h",
    "spng.h",
    "portaudio.h",
    "lo",
    "tinyexr.h",
]
HEADERS += ["jpeglib.h", "jerror.h", "jmorecfg.h", "*/jconfig.h", "*/tiff*.h", "uv", "uv.h"]


def prepare() -> None:
    if not (BUILD / "build.ninja").exists():
        setup = ["meson", "setup", str(BUILD), str(ROOT), "-Dheadless=glfw", "-Dtests=disabled"]
        subprocess.run(setup, check=True, stdout=subprocess.DEVNULL)
    generated = ["third_party/include/glad/gl.h", "src/embedded.c"]
    subprocess.run(["ninja", "-C", BUILD, *generated], check=True, stdout=subprocess.DEVNULL)
    (BUILD / "include").mkdir(exist_ok=True)
    for pattern in HEADERS:
        for header in Path("/usr/include").glob(pattern):
            link = BUILD / "include" / header.name
            link.unlink(missing_ok=True)
            link.symlink_to(header)


def is_kept(flag: str) -> bool:
    is_system_folder = flag.endswith(("/usr/include", "-linux-gnu"))
    return flag.startswith(("-I", "-isystem", "-D", "-W", "-std")) and not is_system_folder


def compiles(zig: str, entry: dict[str, str]) -> bool:
    flags = list(filter(is_kept, shlex.split(entry["command"])))
    strictness = ["-Werror", "-w"] if "third_party" in entry["file"] else ["-Werror"]
    command = [zig, "cc", "-target", "aarch64-macos", "-isystem", "include", *flags]
    command += [*strictness, "-O0", "-g0", "-c", entry["file"], "-o", os.devnull]
    return subprocess.run(command, cwd=BUILD).returncode == 0


def main() -> int:
    zig = shutil.which(sys.argv[1] if len(sys.argv) > 1 else "zig")
    if not zig:
        sys.exit("This needs zig: put it on the PATH, or name it.")
    zig = os.path.abspath(zig)
    prepare()
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    entries = [entry for entry in entries if entry["file"].endswith(".c")]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(compiles, [zig] * len(entries), entries))
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
