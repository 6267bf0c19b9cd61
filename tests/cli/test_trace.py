"""What `gimbal trace` prints."""
import re
import subprocess

import pytest
from support import COUNTER, GIMBAL, document, fails, img, run, shader, toy, toy_pass, write

WALK = """\
struct Walk { float t; int count; };
float twice(float x) {
    return 2.0 * x;
}
Walk walk(float d) {
    Walk s = Walk(0.0, 0);
    for (int i = 0; i < 3; i++) {
        float step = twice(d);
        s.t += step;
        if (i == 1) s.count++;
    }
    return s;
}
void mainImage(out vec4 o, in vec2 p) {
    Walk s = walk(p.x);
    o = vec4(s.t, s.count, 0, 1);
}
"""
TESTS = """\
void test_sum() { expect(1 + 1 == 2); }
void test_small(float x) {
    float y = x * x;
    expect(y < 80.0);
}
void test_small_too() { expect(false); }
"""


def lines(path, *args):
    """With each run of spaces as one."""
    text = run("trace", path, "--pixel", "1,2", "--size", "8x8", *args).stdout
    return [" ".join(line.split()) for line in text.splitlines()]


def traced(path, *args, pixel="1,2"):
    return document("trace", path, "--pixel", pixel, "--size", "8x8", *args)


def test_calls_are_indented_and_a_loop_is_a_table():
    assert run("trace", shader(WALK), "--pixel", "1,2").stdout.replace("\r", "") == (
        """\
s.glsl:14  mainImage(out vec4 o, in vec2 p)                  // o = vec4(0.0, 0.0, 0.0, 0.0), \
p = vec2(1.5, 2.5)
s.glsl:5     walk(float d)                                   // d = 1.5
s.glsl:6     Walk s = Walk(0.0, 0);                          // s = Walk(t = 0.0, count = 0)
s.glsl:7     for (int i = 0; i < 3; i++)
                 #  i  step  s.t  s.count:9  s.count:10
                 0  0  3.0   3.0  0
                 1  1  3.0   6.0  0          1
                 2  2  3.0   9.0  1
               end  3
               (--function or --flat shows the calls of twice)
s.glsl:12    return s;                                       // return = Walk(t = 9.0, count = 1)
s.glsl:15  Walk s = walk(p.x);                               // s = Walk(t = 9.0, count = 1)
s.glsl:16  o = vec4(s.t, s.count, 0, 1);                     // o = vec4(9.0, 1.0, 0.0, 1.0)
Image, frame 0, pixel 1,2: vec4(9.0, 1.0, 0.0, 1.0)
"""
    )


def test_flat_text_has_the_steps_of_the_json():
    places = [line.split()[0] for line in lines(shader(WALK), "--flat")[:-1]]
    assert places == [f"s.glsl:{step['line']}" for step in traced("s.glsl")["steps"]]
    assert places.count("s.glsl:3") == 3


def test_an_outer_loop_is_listed_and_a_call_after_a_loop_is_not_part_of_it():
    source = """float one() { return 1.; }
void mainImage(out vec4 o, in vec2 p) {
    float big[100];
    for (int y = 0; y < 2; y++)
        for (int x = 0; x < 2; x++)
            big[2 * y + x] = float(y);
    for (int i = 0; i < 1; i++) {}
    o = vec4(one() + big[3]);
}"""
    found = lines(shader(source))
    start = found.index("s.glsl:4 for (int y = 0; y < 2; y++) // y = 1")
    assert found[start:][1:6] == [
        "s.glsl:5 for (int x = 0; x < 2; x++)",
        "# x big",
        "0 0 [2] = 1.0",
        "1 1 [3] = 1.0",
        "end 2",
    ]
    assert "s.glsl:1 return 1.; // return = 1.0" in found


def test_a_long_loop_is_printed_in_parts():
    found = lines(shader(img("for (int i = 0; i < 250; i++) { float h = .5 * float(i); }")))
    rows = [line for line in found if re.match(r"\d+ ", line)]
    assert rows == [f"{i} {i} {i / 2}" for i in range(250)]
    assert found.count("# i h") == 3


def test_narrowing():
    path = shader(WALK)
    assert lines(path, "--line", "8")[1:-1] == ["# i step", "0 0 3.0", "1 1 3.0", "2 2 3.0"]
    assert lines(path, "--function", "twice", "--line", "./s.glsl:3")[:-1] == 3 * [
        "s.glsl:3 return 2.0 * x; // return = 3.0"
    ]
    steps = traced(path, "--variable", "p", "--variable", "d")["steps"]
    assert [step["values"] for step in steps] == [{"p": [1.5, 2.5]}, {"d": 1.5}]
    assert lines(path, "--function", "twice", "--variable", "s")[0] == "(no such step ran)"


@pytest.mark.parametrize(
    "args, text",
    [
        (["--line", "13"], "no statement at s.glsl:13"),
        (["--line", "other.glsl:3"], "no statement at other.glsl:3"),
        (["--line", "three"], "expected N or PATH:N"),
        (["--function", "thrice"], "no function 'thrice'"),
        (["--variable", "steps"], "no variable 'steps'"),
        (["--case", "1"], "--case is only for a *.test.glsl file"),
        (["--size", "1x1"], "outside the 1x1 frame"),
    ],
)
def test_what_matches_nothing_is_refused(args, text):
    fails(2, text, "trace", shader(WALK), "--pixel", "1,2", *args)


def test_it_needs_a_pixel():
    fails(2, "trace needs --pixel", "trace", shader(WALK))


def test_the_library_is_shown_on_request():
    path = shader("#include <gimbal/all.glsl>\n" + img("o.xyz = gim_rotate_y(0.)[0];"))

    def shows_library(*args):
        return any(line.startswith("<gimbal/") for line in lines(path, *args))

    assert not shows_library()
    assert "(--library shows the steps inside gimbal's library)" in lines(path)
    assert shows_library("--library")
    assert shows_library("--function", "gim_rotate_y")
    assert "gim_rotate_y" in [step["function"] for step in traced(path)["steps"]]


def test_json_values():
    source = "struct S { bool b; ivec2 v[2]; };\n" + img(
        "\nS s = S(true, ivec2[](ivec2(1), ivec2(2)));\nmat2 m = mat2(1, 2, 3, 4);"
        "\no = vec4(sqrt(-p.x), -1. / (p.x - 1.5), m[1].x, s.v[1].x);"
    )
    report = traced(shader(source))
    color = ["nan", "-inf", 3, 2]
    assert [(s["file"], s["line"], s["function"], s["values"]) for s in report["steps"][1:]] == [
        ("s.glsl", 3, "mainImage", {"s": {"b": True, "v": [[1, 1], [2, 2]]}}),
        ("s.glsl", 4, "mainImage", {"m": [[1, 2], [3, 4]]}),
        ("s.glsl", 5, "mainImage", {"o": color}),
    ]
    assert (report["value"], report["frame_value"], report["differs"]) == (color, color, False)


def test_a_pass_a_frame_and_a_face_are_picked_as_by_probe():
    write("count.glsl", COUNTER)
    path = shader('#iChannel0 "count.glsl"\n' + img("o = texture(iChannel0, p);"))
    step = traced(path, "--pass", "count", "--frame", "3", "--line", "2")["steps"][-1]
    assert (step["file"], step["values"]) == ("count.glsl", {"o": [4, 4, 4, 4]})

    cube = "void mainCubemap(out vec4 o, vec2 p, vec3 from, vec3 to) { o = round(to.xyzz); }"
    path = toy(toy_pass("image", img("o = vec4(0);")), toy_pass("cubemap", cube))
    report = traced(path, "--pass", "Cube A", "--face", "3", pixel="512,512")
    assert report["value"] == [0, -1, 0, 0]


def test_a_discarded_pixel():
    path = shader(img("if (p.x < 4.) discard; o = vec4(1);"))
    assert lines(path)[-1] == "Image, frame 0, pixel 1,2: discarded"
    assert traced(path)["steps"][-1]["discards"]


def test_a_reader_may_leave_early():
    path = shader(img("for (int i = 0; i < 20000; i++) o.x += 1.;"))
    command = [GIMBAL, "trace", path, "--pixel", "0,0", "--flat"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL) as process:
        assert b"mainImage" in process.stdout.readline()
        process.stdout.close()
    assert process.returncode == 0


def test_a_test_file_gives_its_first_failing_case():
    path = write("a.test.glsl", TESTS)
    failed = document("test", path, status=1)["tests"][1]
    report = document("trace", path)
    assert (report["test"], report["passed"]) == ("test_small", False)
    assert f"--case {report['case']}" in failed["repeat"]
    assert report["steps"][1]["values"]["y"] >= 80
    assert f"test_small, case {report['case']}: failed" in run("trace", path).stdout


def test_options_pick_a_test_and_its_case():
    path = write("a.test.glsl", TESTS)
    report = document("trace", path, "--filter", "test_small", "--case", "0")
    assert (report["test"], report["case"], report["passed"]) == ("test_small", 0, True)
    fails(1, "no test function matches", "trace", path, "--filter", "large")
    fails(2, "--pixel is only for a shader", "trace", path, "--pixel", "0,0")
    fails(1, "b.test.glsl:1:", "trace", write("b.test.glsl", "void test_a() { expect(x); }"))
