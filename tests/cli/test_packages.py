"""What scripts/packages and scripts/run choose, on systems made of mock programs."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import ROOT, write

UCRT64 = {"MSYSTEM": "UCRT64", "MINGW_PACKAGE_PREFIX": "ucrt"}
# Each query says that a package is installed if the folder opt has a file of its name.
IS_INSTALLED = 'for name; do :; done; [ -e "opt/$name" ]'
SYSTEMS = {
    "apt": {"apt-get": "record", "dpkg-query": IS_INSTALLED + " && echo installed"},
    "dnf": {"dnf": "record", "rpm": IS_INSTALLED},
    "pacman": {"pacman": f'if [ "$1" = -T ]; then {IS_INSTALLED}; else record; fi'},
    "brew": {"brew": 'if [ "$1" = --prefix ]; then pwd; else record; fi'},
}


def mock(path, body):
    record = 'echo "${0##*/} $*" >>"$CALLS"'
    os.chmod(write(path, f"#!/bin/sh\n{body.replace('record', record)}\n"), 0o755)


def system(programs, user=1000):
    """Fills bin, which will be the whole PATH."""
    for name, body in {"id": f"echo {user}", "sudo": "record", **programs}.items():
        mock(f"bin/{name}", body)
    for name in ("cat", "tr", "grep", "env", "dirname"):
        os.symlink(shutil.which(name), f"bin/{name}")


def script(path, *args, status=0, env=None):
    """Returns the calls that the mocks recorded, and what was printed on standard error."""
    calls = Path(write("calls", "")).resolve()
    env = {"PATH": os.path.abspath("bin"), "CALLS": str(calls), **(env or {})}
    result = subprocess.run([path, *args], env=env, capture_output=True, text=True, timeout=60)
    assert result.returncode == status, result.stderr
    return calls.read_text().splitlines(), result.stderr


def packages(*jobs, **options):
    return script(ROOT / "scripts/packages", *jobs, **options)


@pytest.mark.parametrize(
    "manager, env, start, glfw, cmocka",
    [
        ("apt", {}, "sudo env DEBIAN_FRONTEND=", "libglfw3-dev", "libcmocka-dev"),
        ("dnf", {}, "sudo dnf install -y ", "glfw-devel", "libcmocka-devel"),
        ("pacman", {}, "sudo pacman -S --needed ", "glfw", "cmocka"),
        ("pacman", UCRT64, "pacman -S --needed ", "ucrt-glfw", "ucrt-cmocka"),
        ("brew", {}, "brew install ", "glfw", "cmocka"),
    ],
)
def test_each_manager_installs_only_what_is_missing(manager, env, start, glfw, cmocka):
    system(SYSTEMS[manager])
    calls, errors = packages("build", env=env)
    names = errors.removeprefix("Installing:").split()
    assert calls[-1].startswith(start) and calls[-1].endswith(" ".join(names))
    assert glfw in names and cmocka not in names
    assert not [name for name in names if name.endswith("-") or "," in name]

    for name in names:
        os.makedirs(f"opt/{name}")
    assert packages("build", env=env) == ([], "")
    os.rmdir(f"opt/{glfw}")
    assert packages("build", env=env)[1] == f"Installing: {glfw}\n"
    assert cmocka in packages("test", env=env)[0][-1].split()


def test_root_needs_no_sudo_and_a_failed_install_fails():
    system({**SYSTEMS["dnf"], "dnf": "record; exit 7"}, user=0)
    (call,), _ = packages("build", status=7)
    assert call.startswith("dnf install")


def test_apt_is_preferred_to_homebrew():
    system({**SYSTEMS["brew"], **SYSTEMS["apt"]})
    assert packages("root")[0][-1].endswith("--no-install-recommends debootstrap")


def test_an_unknown_job_and_the_wrong_shell_of_msys2_are_refused():
    system(SYSTEMS["pacman"])
    assert packages("bild", status=2) == ([], "unknown job: bild\n")
    calls, errors = packages("build", status=2, env={"MSYSTEM": "MSYS"})
    assert not calls and "UCRT64" in errors


def test_elsewhere_what_is_missing_is_listed():
    present = dict.fromkeys(["cc", "ninja", "python3"], "true")
    system({**present, "pkg-config": '[ "$2" != libuv ]', "c++": "! grep -q glslang"})
    assert packages("build", status=1)[1].splitlines() == [
        "Optional, and not found: ffmpeg",
        "No package is known on this system for these. Install them, and run this again:",
        "  the program meson",
        "  the library libuv, with its headers and pkg-config file",
        "  the library that has the header glslang/Public/ShaderLang.h",
    ]
    for name in ("meson", "pkg-config", "c++"):
        mock(f"bin/{name}", "true")
    assert packages("build") == ([], "Optional, and not found: ffmpeg\n")


def test_a_job_with_only_debians_names_is_listed_on_another_manager():
    system(SYSTEMS["dnf"])
    calls, errors = packages("root", status=1)
    assert not calls and errors.endswith("  the program debootstrap\n")


@pytest.mark.parametrize(
    "kernel, env, first_words",
    [
        ("Linux", {}, ["gimbal", "render"]),
        ("Linux", {"DISPLAY": ":9"}, ["gimbal"]),
        ("Linux", {"WAYLAND_DISPLAY": "wayland-9"}, ["gimbal"]),
        ("Darwin", {}, ["gimbal"]),
        ("MINGW64_NT-10.0", UCRT64, ["gimbal.exe"]),
    ],
)
def test_run_opens_a_window_wherever_there_is_a_display(kernel, env, first_words):
    system({"uname": f"echo {kernel}"})
    mock("scripts/packages", "true")
    mock("scripts/build", "true")
    mock(f"build/{first_words[0]}", "record")
    (call,), _ = script(shutil.copy(ROOT / "scripts/run", "scripts"), env=env)
    assert call.split()[:2] == first_words
