"""Input past a limit is refused by name, within a bounded address space."""
import os
import resource
import struct
import zlib

import pytest
from support import SANITIZE, fails, img, run, shader, write


def bounded():
    # The sanitizers reserve far more address space than they use.
    if SANITIZE == "none":
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))


def chain(first, step, count=40):
    return first + "\n" + "".join(step.format(n=n, m=n - 1) + "\n" for n in range(1, count + 1))


EXCESSES = {
    "brackets": (img("o = " + "(" * 200000 + "o" + ")" * 200000 + ";"), "nesting limit"),
    "conditionals": ("#if 1\n" * 200000, "nesting limit"),
    "condition": ("#if " + "(" * 200000, "nesting limit"),
    "macro arguments": ("#define F(x) x\n" + "F(" * 200000 + ")" * 200000, "limit"),
    "doubling macros": (chain("#define M0 o++;", "#define M{n} M{m} M{m}") + img("M40"), "limit"),
    "doubling to nothing": (chain("#define M0", "#define M{n} M{m} M{m}") + img("M40"), "limit"),
    "doubling arguments": ("#define D(x) x x\n" + "D(" * 40 + "a" + ")" * 40, "limit"),
    "doubling names": (
        "#define P(x) x##x\n#define D(x) P(x)\n" + "D(" * 40 + "a" + ")" * 40,
        "limit",
    ),
    "doubling calls": (
        chain(
            "float f0(float x) { return sin(x); }",
            "float f{n}(float x) {{ return f{m}(f{m}(x)); }}",
        )
        + img("o += f40(p.x);"),
        "after inlining",
    ),
    "doubling structs": (
        chain("struct S0 { float a; };", "struct S{n} {{ S{m} a, b; }};") + img("S40 s;"),
        "members",
    ),
    "long sum": (img("o = o" + " + o" * 200000 + ";"), "chained operators"),
    "else if": (img("if (p.x < 0.) o++; else " * 50000 + ";"), "limit"),
    "array": (img("float a[1000000000]; o += a[iFrame];"), "scalars"),
    "source": (" " * (9 << 20), "size limit"),
}


@pytest.mark.parametrize("name", EXCESSES)
def test_excess_is_refused(name):
    source, cause = EXCESSES[name]
    fails(1 if name == "condition" else 2, cause, "check", shader(source), preexec_fn=bounded)


def test_includes_and_passes():
    for n in range(70):
        write(f"i{n}.glsl", f'#include "i{n + 1}.glsl"')
        write(f"p{n}.glsl", f'#iChannel0 "p{n + 1}.glsl"\n' + img(""))
    fails(2, "depth limit", "check", "i0.glsl")
    fails(2, "64 passes", "check", "p0.glsl")


def test_a_device_or_a_pipe_is_not_included():
    os.mkfifo("pipe")
    for name in ("pipe", "/dev/zero"):
        fails(2, "a device or a pipe", "check", shader(f'#include "{name}"'), preexec_fn=bounded)


def png_header(side):
    chunk = b"IHDR" + struct.pack(">2I5B", side, side, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + chunk + struct.pack(">I", zlib.crc32(chunk))


@pytest.mark.parametrize(
    "name, content, sample",
    [
        ("a.png", png_header(1000000), "p"),
        (
            "a.jpg",
            b"\xff\xd8\xff\xc0\0\x0b\x08\xff\0\xff\0\x01\x01\x11\0\xff\xda\0\x08\x01\x01\0\0\x3f\0..",
            "p",
        ),
        ("a.bin", b"BIN\0" + struct.pack("<4I", 1 << 30, 1 << 30, 1 << 30, 4), "p.xyx"),
    ],
)
def test_a_header_that_claims_a_huge_size(name, content, sample):
    path = shader(
        f'#iChannel0 "{write(name, content)}"\n' + img(f"o = texture(iChannel0, {sample});")
    )
    fails(2, "limit", "render", path, "-o", "out.png")


def test_frame_size():
    fails(2, "65536", "render", shader(img("")), "--size", "70000x1", "-o", "a.png")


def test_large_ordinary_input_is_accepted():
    for n in range(500):
        write(f"{n}.glsl", f"uniform float k{n} = 1.; float f{n}(float x) {{ return x * k{n}; }}")
    table = ", ".join(["-1."] * 20000)
    run(
        "check",
        shader(
            "".join(f'#include "{n}.glsl"\n' for n in range(500))
            + f"const float t[] = float[]({table});\n"
            + img("".join(f"o += f{n}(t[iFrame]);" for n in range(500)))
        ),
    )
