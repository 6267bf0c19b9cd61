"""How often lines run: render --cost, and test --coverage."""
from pathlib import Path, PureWindowsPath

import pytest
from support import SOFTPIPE, document, fails, frames, img, picture, run, shader, write

DRIVERS = pytest.mark.parametrize("env", [None, SOFTPIPE], ids=["default", "softpipe"])


def cost(path, size, *args, **options):
    """The runs of each line that ran, by file and line."""
    report = document("render", path, "--cost", "--size", size, "-o", "a.png", *args, **options)
    lines = report["cost"]["lines"]
    assert [line["runs"] for line in lines] == sorted((x["runs"] for x in lines), reverse=True)
    return {(line["file"], line["line"]): line["runs"] for line in lines}


def by_line(counts):
    return {line: runs for (_, line), runs in counts.items()}


@DRIVERS
def test_cost_counts_each_line_exactly(env):
    write("twice.glsl", "float twice(float x) {\n return x + x;\n}\nvoid unused() { twice(1.); }")
    path = shader(
        """#include "twice.glsl"
        void mainImage(out vec4 o, vec2 p) {
            int n = int(p.x);
            for (int i = 0; i < n; i++)
                o.x += twice(o.y);
            if (p.y > 2.)
                return;
            while (n > 512)
                n--;
            switch (n % 3) {
                case 0: o.y++;
                case 1: o.z++; break;
                default: o.w++;
            }
        }"""
    )
    # The frame is wider than one tile, and its loops outgrow a narrow counter.
    turns = 3 * sum(range(515))
    rests = [min(n, 512) % 3 for n in range(515)] * 2
    own = {2: 1545, 3: 1545, 4: turns, 5: turns, 6: 1545, 7: 515, 8: 1030, 9: 6, 10: 1030}
    own |= {11: rests.count(0), 12: rests.count(0) + rests.count(1), 13: rests.count(2)}
    assert cost(path, "515x3", env=env) == {
        ("twice.glsl", 1): turns,
        ("twice.glsl", 2): turns,
        **{("s.glsl", line): runs for line, runs in own.items()},
    }


def test_cost_counts_more_runs_than_16_bits_hold():
    body = "for (int i = 0; i < 20000 + iFrame; i++) o += f(o) + f(o.x + o) + f(o * o) + f(-o);"
    path = shader("vec4 f(vec4 v) { return sin(v); }\n" + img(body))
    assert by_line(cost(path, "2x1")) == {1: 160000, 2: 40000}


@DRIVERS
def test_a_pixel_counts_up_to_its_discard(env):
    path = shader(
        """float clip(float x) {
            if (x < 0.)
                discard;
            return x - 1.;
        }
        void mainImage(out vec4 o, vec2 p) {
            float x = floor(p.x) - 1.;
            x = clip(x);
            o.x = x;
            while (p.y > 1.)
                x = clip(x);
            o.y = x;
        }"""
    )
    # Column 0 discards at once. In row 1 the others do so in their call number 1, 2 and 3.
    expected = {1: 14, 2: 14, 3: 5, 4: 9, 6: 8, 7: 8, 8: 8, 9: 6, 10: 6, 11: 6, 12: 3}
    assert by_line(cost(path, "4x2", env=env)) == expected


def test_a_mesh_counts_the_fragments_that_show():
    write(
        "v.glsl",
        "flat out int layer; void main() { layer = iMesh;"
        "gl_Position = vec4(iPosition.xz * 4., .2 * float(layer), 1); }",
    )
    path = shader(
        """#iVertex "v.glsl"
        #pragma gimbal mesh plane
        #pragma gimbal mesh plane
        flat in int layer;
        void mainImage(out vec4 o, vec2 p) {
            if (layer == 0 && p.x < 1.) discard;
            if (layer == 0)
                o.r = 1.;
            else
                o.g = 1.;
        }"""
    )
    assert frames(path, 4, 4).sum(axis=(0, 1, 2)).tolist() == [12 * 255, 4 * 255, 0]
    assert by_line(cost(path, "4x4")) == {5: 16, 6: 16, 7: 16, 8: 12, 10: 4}


def test_cost_lists_the_first_frame_and_stays_out_of_raw_frames():
    path = shader(img("\nfor (int i = 0; i < iFrame; i++)\n o += sin(o);"))
    options = ["--cost", "--size=4x2", "--frame=3", "--frames=2"]
    listing = run("render", path, *options, "-o", "f%d.png").stdout
    assert listing.splitlines()[0].endswith("frame 3")
    assert listing.splitlines()[2].split()[:5] == ["24", "3.00", "s.glsl:3:", "o", "+="]
    raw = run("render", path, *options, "-o", "-", binary=True)
    assert raw.stderr == listing
    assert list(raw.stdout) == [*picture("f3.png").flat, *picture("f4.png").flat]


def tracefile(path="out.info"):
    """By file name: the runs by line, and the line and calls of each function."""
    files = {}
    for section in Path(path).read_text().split("end_of_record\n")[:-1]:
        records = [line.split(":", 1) for line in section.splitlines()]
        pairs = {
            tag: [text.split(",") for each, text in records if each == tag]
            for tag in ("DA", "FN", "FNDA")
        }
        lines = {int(line): int(runs) for line, runs in pairs["DA"]}
        calls = {name: int(count) for count, name in pairs["FNDA"]}
        totals = dict(records)
        for found, hit, counts in [("LF", "LH", lines), ("FNF", "FNH", calls)]:
            assert int(totals[found]) == len(counts)
            assert int(totals[hit]) == sum(map(bool, counts.values()))
        functions = {name: (int(line), calls[name]) for line, name in pairs["FN"]}
        files[PureWindowsPath(totals["SF"]).name] = lines, functions
    return files


HELPERS = """float size(float x) {
    if (x < 0.)
        return -x;
    return x;
}
float size(vec2 v) {
    return length(v);
}
"""


@DRIVERS
def test_coverage_sums_tests_cases_and_files(env):
    write("helpers.glsl", HELPERS)
    write(
        "a.test.glsl",
        """#include <gimbal/all.glsl>
        #include "helpers.glsl"
        #pragma gimbal test --range 1,2 --cases 700
        void test_positive(float x) { expect(size(x) + dFdx(x) > gim_rotate_y(x)[0][1]); }
        void test_left_out() { expect(size(vec2(1)) > 0.); }""",
    )
    write(
        "d/b.test.glsl",
        '#include "../helpers.glsl"\nvoid test_negative() { expect(size(-1.) < 0.); }',
    )
    plain = run("test", "--filter=tive", status=1, env=env)
    counted = run("test", "--filter=tive", "--coverage=out.info", status=1, env=env)
    assert (counted.stdout, counted.stderr) == (plain.stdout, plain.stderr)
    assert tracefile() == {
        "helpers.glsl": (
            {1: 701, 2: 701, 3: 1, 4: 700, 6: 0, 7: 0},
            {"size": (1, 701), "size:6": (6, 0)},
        ),
        "a.test.glsl": ({4: 700, 5: 0}, {"test_positive": (4, 700), "test_left_out": (5, 0)}),
        "b.test.glsl": ({2: 1}, {"test_negative": (2, 1)}),
    }
    run("test", "a.test.glsl", "--filter=tive", "--case=600", "--coverage=out.info", env=env)
    assert tracefile()["helpers.glsl"][0][4] == 1


def test_a_golden_image_covers_each_pass_of_its_frame():
    write("helpers.glsl", HELPERS)
    write("buffer.glsl", '#include "helpers.glsl"\n' + img("o.x = size(p.x - 1.);"))
    shader('#iChannel0 "buffer.glsl"\n' + img("o = texelFetch(iChannel0, ivec2(p), 0);"))
    write("a.test.glsl", '#pragma gimbal golden "s.glsl" "s.png" --size 4x3')
    run("test", "--update", "--coverage=out.info")
    assert {name: lines for name, (lines, _) in tracefile().items()} == {
        "helpers.glsl": {1: 12, 2: 12, 3: 3, 4: 9, 6: 0, 7: 0},
        "buffer.glsl": {2: 12},
        "s.glsl": {2: 12},
    }


def test_coverage_replaces_only_coverage():
    write("part.inc", "TN: is not GLSL")
    write("a.test.glsl", "void test_a() { expect(true); }")
    write("b.test.glsl", '#include "part.inc"')
    fails(2, "is one of this command's inputs", "test", "--coverage=part.inc")
    fails(2, "is not an lcov tracefile", "test", "--coverage", write("notes.txt", "mine"))
    fails(2, "both name", "test", "--coverage=out", "--junit=./out")
    fails(1, "no test matches", "test", "a.test.glsl", "--coverage=out.info", "--filter=none")
    assert Path("notes.txt").read_text() == "mine" and not Path("out.info").exists()
