"""The speed passes change no picture. A device that has none must draw without them."""
import functools
import random
import subprocess

import pytest
from support import GIMBAL, SOFTPIPE, cuts_loops, document, img, run, shader, write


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


@functools.cache
def has_speed_passes():
    """What the quirks of the device that the commands choose say."""
    info = document("info")
    chosen = next(each for each in info["devices"] if each.get("renderer") == info["renderer"])
    return chosen["speed_passes"]


def outcome(path, index=-1, **options):
    """What became of one pass: "none", "rejected", "hoisted" or "paired"."""
    report = bench(path, **options)[index]
    if report["speed_passes"] != "used":
        assert not report["paired"]
        return report["speed_passes"]
    return "paired" if report["paired"] else "hoisted"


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


def check(path, expected, size=(19, 17), time=0, index=-1):
    """Asserts that the speed passes had one of the expected outcomes, and returns it. If they made
    a program, the job that may use it must draw what the plain program does."""
    found = outcome(path, index)
    assert found in (expected if has_speed_passes() else ["none"])
    if found != "none":
        assert same_either_way(path, *size, "--time", time)
    return found


def test_generated_shaders_pass_their_trial():
    found = [
        check(shader(Generator(seed).source()), ["none", "hoisted", "paired"], (17, 13), time=1)
        for seed in range(16)
    ]
    # Their loops have no known bound, so only a driver that ends long loops by itself tries them.
    if has_speed_passes() and cuts_loops():
        assert found.count("paired") >= 4 and found.count("none") <= 8, found


MARCH = img(
    "float t; for (int i = 0; i < 99; i++) {"
    " float d = length(vec3(p / 9. - 1., t - 3.) - sin(iTime)) - 1.;"
    " if (d < .001 || t > 9.) break; t += d; } o = vec4(t / 9., p / 19., 1);"
)


@pytest.mark.parametrize("size", [(1, 2), (19, 17), (64, 33)])
def test_a_march_is_paired_at_any_size(size):
    check(shader(MARCH), ["paired"], size, time=0.3)


@pytest.mark.parametrize("leave", ["break", "return"])
def test_shading_on_the_way_out_of_a_march(leave):
    hit = f"if (d < .001) {{ o.xy = vec2(t, i) * .01; {leave}; }} if (t > 9.)"
    source = MARCH.replace("if (d < .001 || t > 9.)", hit).replace("o = vec4(t", "o += vec4(t")
    check(shader(source), ["paired"])


@pytest.mark.parametrize(
    "statement",
    [
        "for (float k = 0.; k < 1.; k += 1. / 12.) d += .001 * (k + t);",
        "if (d == length(vec3(p / 9. - 1., t - 3.)) - 1.) t += .1;",
        "vec2 z; for (int k; k < 50 && z.x < 2.; k++) z = mat2(z, -z.y, z.x) * z + p / 40.;"
        " d += min(abs(z.x), .01);",
    ],
    ids=["a step that rounds", "equality of recomputed values", "a fractal"],
)
def test_what_depends_on_the_drivers_rounding_is_not_changed(statement):
    """Whether the driver rounds the faster program alike depends on its version. The fractal's
    loop has no bound that gimbal can see."""
    source = MARCH.replace("if (d <", statement + " if (d <")
    is_tried = cuts_loops() or "k < 50 &&" not in statement
    check(shader(source), ["paired", "hoisted", "rejected"] if is_tried else ["none"], (64, 36))


# Unrolled, the driver folds these sines exactly. Paired, it approximates them.
HASHED = MARCH.replace(
    "o = vec4(t",
    "for (float k = 0.; k < 20.; k++) { o.z += fract(sin(k + 1.) * 43758.5); if (o.z > t) break; }"
    " o += vec4(t",
)


def cache_entries(cache):
    """Each file of the cache, with what would show that it was written again."""
    entries = (cache / "gimbal").iterdir()
    return {entry: (entry.stat().st_ino, entry.stat().st_mtime_ns) for entry in entries}


def test_a_program_that_draws_something_else_is_rejected():
    check(shader(HASHED), ["rejected"], (64, 36))


def test_a_trial_that_draws_nothing_proves_nothing():
    path = shader("uniform float gain;\n" + MARCH.replace("1); }", "1) * gain; }"))
    assert outcome(path) == ("rejected" if has_speed_passes() else "none")


def test_the_verdict_is_remembered(tmp_path):
    env = {"XDG_CACHE_HOME": str(tmp_path / "own")}
    first = outcome(shader(MARCH), env=env)
    assert first == ("paired" if has_speed_passes() else "none")
    entries = cache_entries(tmp_path / "own")
    assert outcome("s.glsl", env=env) == first
    assert entries and cache_entries(tmp_path / "own") == entries


def test_the_whole_job_decides_whether_to_compile_twice(tmp_path):
    def count_entries(name, *options):
        env = {"XDG_CACHE_HOME": str(tmp_path / name)}
        run("render", shader(MARCH), "--size=64x36", "-o", f"{name}%d.png", *options, env=env)
        return len(cache_entries(tmp_path / name))

    plain = count_entries("plain", "--frames=2", "--no-optimize")
    assert count_entries("short", "--frames=2") == plain
    shard = count_entries("shard", "--frames=5000", "--shard=1/2500")
    assert (shard > plain) == has_speed_passes()


def test_other_drivers_get_no_speed_pass():
    assert outcome(shader(MARCH), env=SOFTPIPE) == "none"


def test_a_product_of_matrices_keeps_its_rounding():
    turned = "mat3(cos(iTime), sin(iTime), 0, -sin(iTime), cos(iTime), 0, 0, 0, 1)"
    source = MARCH.replace("length(vec3", f"length({turned} * transpose({turned} + .1) * vec3")
    check(shader(source), ["paired"], time=1)


def test_nested_loops_bounded_by_variables_that_never_change():
    nest = (
        "float rows = 3., columns = 2.; for (float j = 0.; j < rows; j++)"
        " for (float k = 0.; k < columns; k++) d += .01 * sin(t + j * k); if (d <"
    )
    check(shader(MARCH.replace("if (d <", nest)), ["paired"])


def test_a_paired_buffer_feeds_the_next_pass():
    path = shader('#iChannel0 "march.glsl"\n' + img("o = texelFetch(iChannel0, ivec2(p.yx), 0);"))
    write("march.glsl", MARCH)
    check(path, ["paired"], (19, 19), index=0)


@pytest.mark.parametrize("ending", ["o += dFdy(t);", "if (t > 5.) discard;"])
def test_derivatives_and_discard_are_not_paired(ending):
    check(shader(MARCH.replace("1); }", f"1); {ending} }}")), ["hoisted"])
