"""The speed passes change no picture."""
import json
import random
import subprocess

import pytest
from support import GIMBAL, SOFTPIPE, document, img, run, shader


class Generator:
    """Seeded shaders with every kind of control flow. The arithmetic is exact, so that a driver's
    own reordering cannot cause a difference."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0

    def number(self, counters):
        pick = self.random.choice
        return pick(
            [
                "a",
                "b",
                "v.x",
                "v.y",
                "s.n",
                "floor(iTime * 3.)",
                "floor(p.x)",
                "floor(p.y)",
                f"{self.random.randint(1, 9)}.",
                *[f"float({name})" for name in counters],
            ]
        )

    def condition(self, counters):
        test = f"mod({self.number(counters)} + {self.number(counters)}, 4.) < {self.random.randint(1, 3)}."
        return test if self.random.random() < 0.7 else f"({test} && b > 3. || a > 12.)"

    def loop(self, depth, counters, calls):
        self.names += 1
        i = f"i{self.names}"
        trips = self.random.choice(["0", "3", "9", "40", "int(a)", "5 + iFrame % 2"])
        body = self.block(depth - 1, counters + [i], calls)
        return self.random.choice(
            [
                f"for (int {i} = 0; {i} < {trips}; {i}++) {body}",
                f"for (int {i}; {i}++ < {trips} && a != 7.;) {body}",
                f"{{ int {i}; do {body} while (++{i} < {trips}); }}",
                f"{{ int {i}; while (true) {{ if (++{i} > {trips}) break; {body} }} }}",
            ]
        )

    def statement(self, depth, counters, calls):
        def inner():
            return self.block(depth - 1, counters, calls)

        roll = self.random.random()
        if depth and roll < 0.2 and len(counters) < 2:
            return self.loop(depth, counters, calls)
        if depth and roll < 0.35:
            return f"if ({self.condition(counters)}) {inner()} else {inner()}"
        # Mesa itself gets a `continue` inside two switches wrong, so they are not nested.
        if depth == 1 and roll < 0.5:
            return f"switch (int(b) % 3) {{ case 0: {inner()} case 1: {inner()} break; default: {inner()} }}"
        if roll < 0.58:
            exits = ["break", "continue"] * len(counters) + ["return a + b"]
            work = " ".join(inner() for _ in range(self.random.choice([0, 3]) if depth else 0))
            leave = self.random.choice(exits)
            return f"if ({self.condition(counters)} && v.x > 6.) {{ {work} {leave}; }}"
        if calls and roll < 0.68 and len(counters) < 2:
            return "b = mod(helper(p, a) + b, 16.);"
        target = self.random.choice(["a", "b", "v.x", "v.y", "s.n"])
        return f"{target} = mod({self.number(counters)} * {self.number(counters)} + {target} + 1., 16.);"

    def block(self, depth, counters, calls):
        count = self.random.randint(1, 3)
        return "{ " + " ".join(self.statement(depth, counters, calls) for _ in range(count)) + " }"

    def function(self, name, depth, calls):
        return (
            f"float {name}(vec2 p, inout float a) {{ float b; vec2 v = floor(p.yx); S s;\n"
            f"{self.block(depth, [], calls)}\n"
            f"for (int k = 0; k < 3 + int(a); k++) {self.block(depth - 1, ['k'], calls)}\n"
            "return a + b + v.x + v.y + s.n; }\n"
        )

    def source(self):
        return (
            "struct S { float n; int unused; };\n"
            + self.function("helper", 1, False)
            + self.function("top", 3, True)
            + img(
                "float a = mod(floor(p.x) * 3. + floor(p.y), 16.); float r = top(p, a);"
                " o = vec4(r, a, 0, 1) / 255.;"
            )
        )


def bench(path, **options):
    return document("bench", path, "--size", "2x2", "--frames", 1, **options)["passes"]


def is_paired(path):
    return bench(path)[-1]["paired"]


def same_either_way(path, width, height, *args):
    """Compares the start of a job that is long enough to get the speed passes."""
    command = [GIMBAL, "render", path, "-o", "-", f"--size={width}x{height}", "--frames=9999999"]
    drawn = []
    for options in ([], ["--no-optimize"]):
        with subprocess.Popen([*command, *map(str, args), *options], stdout=subprocess.PIPE) as job:
            drawn.append(job.stdout.read(2 * 3 * width * height))
            job.kill()
    assert len(drawn[0]) == 2 * 3 * width * height and len(set(drawn[0])) > 1
    return drawn[0] == drawn[1]


def test_generated_shaders_pass_their_trial():
    verdicts = []
    for seed in range(16):
        path = shader(Generator(seed).source())
        verdicts.append(bench(path)[0]["speed_passes"])
        assert same_either_way(path, 17, 13, "--time", 1), seed
    assert "rejected" not in verdicts and verdicts.count("used") >= 8, verdicts


MARCH = img(
    "float t; for (int i = 0; i < 99; i++) {"
    " float d = length(vec3(p / 9. - 1., t - 3.) - sin(iTime)) - 1.;"
    " if (d < .001 || t > 9.) break; t += d; } o = vec4(t / 9., p / 19., 1);"
)


@pytest.mark.parametrize("size", [(1, 2), (19, 17), (64, 33)])
def test_a_march_is_paired_at_any_size(size):
    assert is_paired(shader(MARCH)) and same_either_way("s.glsl", *size, "--time", 0.3)


@pytest.mark.parametrize("leave", ["break", "return"])
def test_shading_on_the_way_out_of_a_march(leave):
    hit = f"if (d < .001) {{ o = sin(vec4(t, i, p)); {leave}; }} if (t > 9.)"
    source = MARCH.replace("if (d < .001 || t > 9.)", hit).replace("o = vec4(t", "o += vec4(t")
    assert same_either_way(shader(source), 19, 17)


@pytest.mark.parametrize(
    "turn",
    [
        "for (float k = 0.; k < 1.; k += 1. / 12.) d += .001 * (k + t);",
        "if (d == length(vec3(p / 9. - 1., t - 3.)) - 1.) t += .1;",
        "vec2 z; for (int k; k < 50 && z.x < 2.; k++) z = mat2(z, -z.y, z.x) * z + p / 40.;"
        " d += min(abs(z.x), .01);",
    ],
    ids=["a step that rounds", "equality of recomputed values", "a fractal"],
)
def test_what_depends_on_the_drivers_rounding_is_not_changed(turn):
    assert same_either_way(shader(MARCH.replace("if (d <", turn + " if (d <")), 64, 36)


# Unrolled, the driver folds these sines exactly. Paired, it approximates them.
HASHED = MARCH.replace(
    "o = vec4(t",
    "for (float k = 0.; k < 20.; k++) { o.z += fract(sin(k + 1.) * 43758.5); if (o.z > t) break; }"
    " o += vec4(t",
)


def cache_entries(cache):
    return {entry: entry.read_text()[64:] for entry in (cache / "gimbal").iterdir()}


def test_a_program_that_draws_something_else_is_rejected():
    path = shader(HASHED)
    assert bench(path)[0]["speed_passes"] == "rejected" and same_either_way(path, 64, 36)


def test_a_trial_that_draws_nothing_proves_nothing():
    path = shader("uniform float gain;\n" + MARCH.replace("1); }", "1) * gain; }"))
    assert bench(path)[0]["speed_passes"] == "rejected"


def test_the_verdict_is_remembered(tmp_path):
    env = {"XDG_CACHE_HOME": str(tmp_path / "own")}
    bench(shader(MARCH), env=env)
    entries = cache_entries(tmp_path / "own")
    (verdict,) = [entry for entry in entries if json.loads(entries[entry]) is True]
    written = verdict.stat().st_ino
    assert bench("s.glsl", env=env)[0]["speed_passes"] == "used"
    assert verdict.stat().st_ino == written


@pytest.mark.parametrize(
    "options, entries",
    [(["--frames=2"], 1), (["--frames=5000", "--shard=1/2500"], 3)],
    ids=["a short job", "a short shard of a long job"],
)
def test_the_whole_job_decides_whether_to_compile_twice(tmp_path, options, entries):
    env = {"XDG_CACHE_HOME": str(tmp_path / "own")}
    run("render", shader(MARCH), "--size=64x36", "-o", "f%d.png", *options, env=env)
    assert len(cache_entries(tmp_path / "own")) == entries


def test_other_drivers_get_no_speed_pass():
    assert bench(shader(MARCH), env=SOFTPIPE)[0]["speed_passes"] == "none"


def test_a_product_of_matrices_keeps_its_rounding():
    turned = "mat3(cos(iTime), sin(iTime), 0, -sin(iTime), cos(iTime), 0, 0, 0, 1)"
    source = MARCH.replace("length(vec3", f"length({turned} * transpose({turned} + .1) * vec3")
    assert bench(shader(source))[0]["speed_passes"] == "used"


def test_nested_loops_bounded_by_variables_that_never_change():
    nest = (
        "float rows = 3., columns = 2.; for (float j = 0.; j < rows; j++)"
        " for (float k = 0.; k < columns; k++) d += .01 * sin(t + j * k); if (d <"
    )
    assert is_paired(shader(MARCH.replace("if (d <", nest))) and same_either_way("s.glsl", 19, 17)


def test_a_paired_buffer_feeds_the_next_pass():
    path = shader('#iChannel0 "march.glsl"\n' + img("o = texelFetch(iChannel0, ivec2(p.yx), 0);"))
    open("march.glsl", "w").write(MARCH)
    assert bench(path)[0]["paired"] and same_either_way(path, 19, 19)


def test_derivatives_and_discard_are_not_paired():
    for ending in ("o += dFdy(t);", "if (t > 5.) discard;"):
        path = shader(MARCH.replace("1); }", f"1); {ending} }}"))
        assert not is_paired(path) and same_either_way(path, 19, 17)
