"""What keeps a GPU from hanging: short draws, an end to endless loops, and noticing a reset."""
import os

import pytest
from spy import RESETS_THE_DEVICE, SPY, draws
from support import SOFTPIPE, cuts_loops, document, fails, frames, img, probe, run, shader, write

# softpipe never cuts a loop, so there it is gimbal that must.
NO_COUNTERS = {**SOFTPIPE, "MESA_EXTENSION_OVERRIDE": "-GL_ARB_shader_atomic_counters"}
GUARDED = pytest.mark.parametrize("env", [SOFTPIPE, NO_COUNTERS], ids=["counters", "no-counters"])
FEW = "--max-iterations=500"

# iFrame makes each frame be drawn, and is too small to show.
RIPPLES = "o = vec4(fract(p / 37.), fwidth(sin(p.x * p.y)), 1) + float(iFrame) * 1e-30;"
INSTANCES = (
    "flat out int n; void main() { n = gl_InstanceID + 7 * iMesh;"
    " gl_Position = vec4(iPosition * .1 + vec3(sin(float(n)), cos(float(3 * n)), 0), 1); }"
)


@pytest.mark.parametrize("extra", ["", "if (p.x < p.y) discard;"], ids=["plain", "discarding"])
def test_a_first_frame_is_drawn_in_bands_that_do_not_show(extra):
    path = shader(img(RIPPLES + extra))
    drawn = frames(path, 333, 251, "--frames=20", env=SPY)
    sizes = [pixels for pixels, _ in draws()]
    assert sizes[0] <= 16 and 333 * 251 in sizes
    assert (drawn == drawn[0]).all()


def test_many_instances_are_split_between_draws_and_keep_their_numbers():
    write("v.glsl", INSTANCES)
    meshes = '#iVertex "v.glsl"\n#pragma gimbal mesh cube 70\n#pragma gimbal mesh lines 30\n'
    path = shader(meshes + "flat in int n;\n" + img("o = vec4(n, iFrame / 99, 0, 1) / 255.;"))
    drawn = frames(path, 200, 200, "--frames=20", env=SPY)
    counts = [instances for _, instances in draws()]
    assert counts[0] == 1 and 70 in counts and sum(counts) == 20 * 100
    assert (drawn == drawn[0]).all() and drawn.max() == 69


ENDLESS = (
    "float spin(float x) {\n"
    "for (int i = 0; i < 3 + iFrame; i++) x += sin(x);\n"
    "while (x > iTime - 9.) x = sin(x);\n"
    "return x; }\n"
)
SPINS = ENDLESS + img("o = vec4(spin(p.x));")


def assert_stopped(place, *args, env):
    result = run(*args, status=1, env=env)
    # With no counters, gimbal cannot tell which of the loops it was.
    place = place.split(":")[0] + ":" if env == NO_COUNTERS else place
    assert place in result.stdout + result.stderr
    assert "does not end" in result.stdout + result.stderr


def test_an_endless_loop_ends_a_whole_frame_by_default():
    errors = fails(1, "loop", "render", shader(SPINS), "-o", "a.png")
    assert ("s.glsl:" if cuts_loops() else "s.glsl:3:") in errors
    assert os.listdir() == ["s.glsl"]


@GUARDED
@pytest.mark.parametrize(
    "args",
    [
        ["render", "s.glsl", "--size=40x30", "-o", "a.png"],
        ["render", "s.glsl", "--size=40x30", "--supersample=2", "-o", "a.png"],
        ["render", "s.glsl", "--size=8x8", "--cost", "-o", "a.png"],
        ["probe", "s.glsl", "--pixel=3,3"],
        ["probe", "s.glsl", "--size=8x8", "--nan"],
        ["eval", "spin(1.)", "s.glsl"],
        ["bench", "s.glsl", "--size=8x8"],
    ],
    ids=["render", "supersample", "cost", "probe", "nan", "eval", "bench"],
)
def test_each_command_names_an_endless_loop(args, env):
    shader(SPINS)
    assert_stopped("s.glsl:3:", *args, FEW, env=env)
    assert os.listdir() == ["s.glsl"]


@GUARDED
def test_a_test_with_an_endless_loop_fails_and_the_next_one_runs(env):
    tests = "void test_a() { expect(spin(1.) < 9.); }\nvoid test_b() { expect(iTime < 1.); }"
    write("a.test.glsl", ENDLESS + tests)
    assert_stopped("a.test.glsl:3:", "test", FEW, env=env)
    assert document("test", FEW, status=1, env=env)["passed"] == 1


@GUARDED
@pytest.mark.parametrize(
    "source",
    [
        img("if (p == vec2(29.5, 19.5)) o = vec4(spin(p.x));"),
        img("if (spin(p.x) < 9.) discard;"),
        img("if (p.x < 20.) discard; o = vec4(spin(p.x));"),
        img("if (iFrame == 2) o = vec4(spin(p.x));"),
        "vec2 mainSound(int i, float t) { return vec2(spin(t)); }",
    ],
    ids=["one-pixel", "then-discarded", "others-discarded", "later-frame", "sound"],
)
def test_a_loop_is_noticed_wherever_it_is_endless(source, env):
    output = "a.wav" if "mainSound" in source else "a.mp4"
    args = ("render", shader(ENDLESS + source), "--size=40x30", "--frames=3", "-o", output)
    assert_stopped("s.glsl:3:", *args, FEW, env=env)
    assert os.listdir() == ["s.glsl"]


def test_an_endless_loop_in_a_vertex_stage_is_named():
    write("v.glsl", ENDLESS + "void main() { gl_Position = vec4(iPosition, spin(1.)); }")
    path = shader('#iVertex "v.glsl"\n' + img("o = vec4(1);"))
    assert_stopped("v.glsl:3:", "render", path, "--size=8x8", "-o", "a.png", FEW, env=SOFTPIPE)


@GUARDED
@pytest.mark.parametrize("extra", ["", "if (p.x > 4.) discard;"], ids=["plain", "discarding"])
def test_the_limit_is_exact_and_can_be_waived(extra, env):
    path = shader(img("for (int i = 0; i < 500 + iFrame; i++) o.x += 1. + o.y;" + extra))
    assert probe(path, FEW, env=env)[0] == 500
    fails(
        1, "--max-iterations", "probe", path, "--pixel=0,0", "--size=8x8", "--frame=2", FEW, env=env
    )
    assert frames(path, 2, 2, "--frame=99", FEW, "--allow-cut-loops", env=env).max() == 255


def assert_reset(*args, env):
    before = set(os.listdir())
    result = run(*args, status=3, env={**SPY, **env})
    assert "was reset" in result.stderr
    assert set(os.listdir()) - before <= {"draws", "fences", "resets"}
    return result


@pytest.mark.parametrize(
    "args",
    [
        ["render", "s.glsl", "-o", "a.png"],
        ["render", "s.glsl", "-o", "a.mp4", "--size=64x64", "--frames=5"],
        ["render", "s.glsl", "-o", "-"],
        ["probe", "s.glsl", "--pixel=0,0"],
        ["bench", "s.glsl"],
    ],
    ids=["png", "video", "raw", "probe", "bench"],
)
def test_a_reset_fails_a_command_and_leaves_no_picture(args):
    shader(RESETS_THE_DEVICE)
    assert not assert_reset(*args, env={}).stdout


@pytest.mark.parametrize(
    "args",
    [
        ["render", "s.glsl", "-o", "a.png"],
        ["probe", "s.glsl", "--pixel=0,0"],
        ["eval", "iTime"],
        ["test", "a.test.glsl"],
        ["test", "golden.test.glsl", "--update"],
    ],
    ids=["render", "probe", "eval", "test", "golden"],
)
def test_what_is_read_during_a_reset_is_not_trusted(args):
    shader(img("o = vec4(1);"))
    write("a.test.glsl", "void test_a() { expect(iTime < 1.); }")
    write("golden.test.glsl", '#pragma gimbal golden "s.glsl" "g.png"\n')
    assert_reset(*args, env={"GIMBAL_RESET_AT_READ": "1"})
