"""What `meson install` leaves works by itself."""
import os
import re
import subprocess

import pytest
from support import BUILD, ROOT, SANITIZE, own_messages, run


def output(*command, **options):
    return subprocess.check_output(list(map(str, command)), text=True, **options)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Finds an installed file by a pattern."""
    stage = tmp_path_factory.mktemp("stage")
    output("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", stage)

    def find(pattern):
        (path,) = stage.glob("**/" + pattern)
        return path

    find.stage = stage
    return find


def test_the_example_builds_against_the_installed_library(installed):
    env = {
        **os.environ,
        "PKG_CONFIG_PATH": str(installed("gimbal.pc").parent),
        "PKG_CONFIG_SYSROOT_DIR": str(installed.stage),
        "LD_LIBRARY_PATH": str(installed("libgimbal.so").parent),
    }
    flags = output("pkg-config", "--cflags", "--libs", "gimbal", env=env).split()
    output(
        "cc",
        "-std=c11",
        "-Wall",
        "-Werror",
        ROOT / "tests/cli/check_rotation.c",
        *flags,
        "-lm",
        *([] if SANITIZE == "none" else [f"-fsanitize={SANITIZE}"]),
    )
    printed = output("./a.out", env=env, stderr=subprocess.STDOUT)
    assert own_messages(printed) == "0 of 9 elements differ\n"


def test_the_library_exports_only_what_its_header_declares(installed):
    exported = {
        line.split()[-1]
        for line in output("nm", "-D", "--defined-only", installed("libgimbal.so")).splitlines()
    }
    headers = "".join(path.read_text() for path in installed("gimbal.h").parent.glob("*.h"))
    assert exported == set(re.findall(r"^GIM_API[^;(]*\b(gim_\w+)\(", headers, re.M))


def test_the_program_draws_an_installed_example(installed):
    output(
        installed("bin/gimbal"),
        "render",
        installed("examples/frustum.glsl"),
        "--size",
        "32x18",
        "-o",
        "a.png",
    )
    assert os.path.getsize("a.png") > 200 and installed("include/gimbal/all.glsl")


def test_the_manual_and_completions_cover_every_option(installed):
    options = set(re.findall(r"--([a-z-]+)", run("render", "--help").stdout))
    assert len(options) > 30
    for pattern in ("gimbal.1", "bash-completion/completions/gimbal", "_gimbal", "gimbal.fish"):
        text = installed(pattern).read_text().replace("\\-", "-")
        assert not [name for name in options if name not in text]
    script = 'source "$0"; COMP_WORDS=(gimbal render --supers); COMP_CWORD=2; _gimbal; echo "${COMPREPLY[@]}"'
    assert (
        output("bash", "-c", script, installed("bash-completion/completions/gimbal"))
        == "--supersample\n"
    )
