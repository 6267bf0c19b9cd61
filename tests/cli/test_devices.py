"""`gimbal info --check`, and what the tests allow a device."""
import shutil

from support import (
    ROOT,
    SOFTPIPE,
    document,
    fails,
    img,
    probe,
    results,
    run,
    save_picture,
    shader,
    write,
)

# With this softpipe accepts every draw, and writes no pixel.
DRAWS_NOTHING = {**SOFTPIPE, "SOFTPIPE_DEBUG": "no_rast"}


def test_the_report_names_the_device_and_its_precision_wherever_it_is_run():
    write("self-test/shapes.test.glsl", "not GLSL")
    report = document("info", "--check")
    check = report["check"]
    assert check["failed"] == 0 and check["passed"] == len(check["tests"]) > 30
    assert {"precision", "read-back", "NaN tracing"} < {test["name"] for test in check["tests"]}
    assert check["precision"][0]["expression"] == "sin(x)" and check["precision"][0]["error"] > 0
    assert check["tolerance_factor"] == 1 or not report["renderer"].startswith("llvmpipe")
    text = run("info", "--check").stdout
    for part in report["renderer"], report["system"], "error of sin(x)", "ok    self-test: read":
        assert part in text
    assert text.endswith(f"{check['passed']} passed, 0 failed\n")


def test_a_driver_that_draws_nothing_fails_the_check():
    result = run("info", "--check", status=1, env=DRAWS_NOTHING)
    assert "FAIL  self-test: read-back" in result.stdout and "\nok " not in result.stdout
    assert "was drawn as" in result.stderr
    assert document("info", "--check", status=1, env=DRAWS_NOTHING)["check"]["passed"] == 0


def test_tap_is_only_for_the_check():
    fails(2, "--tap needs --check", "info", "--tap")


def test_a_long_condition_on_uniforms_alone_compiles():
    """With Zink's default settings, each further step doubles its time to compile this."""
    steps = "x = x * x + 0.1;\n" * 60
    branch = "if (x > 0.) for (int i = 0; i < 3 + iFrame; i++) o += 1. + floor(o / 1e6);"
    path = shader(img(f"float x = iTime; {steps} {branch}"))
    assert probe(path, env={"MESA_SHADER_CACHE_DISABLE": "true"}) == [3] * 4


def test_a_golden_may_shift_but_not_lose_or_gain_a_line():
    def judge(columns, options, status):
        shader(f"void mainImage(out vec4 o, vec2 p) {{ int x = int(p.x); o = vec4({columns}); }}")
        results(f'#pragma gimbal golden "s.glsl" "g.png" --size 8x2 {options}', status=status)

    save_picture("g.png", [[[255 * (x == 3)] * 3 for x in range(8)]] * 2)
    judge("x == 3", "", status=0)
    judge("x == 4", "", status=1)
    judge("x == 4", "--shift 1", status=0)
    for columns in "x == 5", "0", "x == 3 || x == 6":
        judge(columns, "--shift 1", status=1)


def test_lines_fall_on_the_very_pixels_of_the_goldens():
    shutil.copytree(ROOT / "tests/glsl/golden", "golden")
    shutil.copytree(ROOT / "shaders/examples", "examples")
    pragmas = (ROOT / "tests/glsl/examples.test.glsl").read_text().splitlines()
    exact = "\n".join(line.replace(" --shift 1", "") for line in pragmas if " --shift 1" in line)
    assert len(results(exact.replace("../../shaders/", ""), status=0)) == 3
