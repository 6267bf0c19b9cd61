"""Tests without arguments are interpreted, and must behave as compiled code does."""
import itertools
import random
import re

import pytest
from support import img, results, write

HELPERS = """struct Box { ivec2 corner; bool open; int sides[2]; };
int total; ivec3 shared_vector; Box shared_box;
int next(int step) { return total += step; }
void swap(inout int a, inout int b) { int kept = a; a = b; b = kept; }
void split(int n, out ivec2 parts) { parts = ivec2(n & 3, n >> 2); }
Box turn(Box box) { return Box(box.corner.yx, !box.open, int[2](box.sides[1], box.sides[0])); }
void reset() { total = 0; shared_vector = ivec3(0); shared_box = Box(ivec2(0), false, int[2](0, 0)); }
"""
LOCALS = """int a = 1, b; ivec3 v = ivec3(2, 3, 4); int list[4] = int[4](5, 6, 7, 8); Box box;
mat2 m = mat2(1, 2, 3, 4); uint u = 9u; bvec2 flags;"""
STATE = (
    "a, b, v.x, v.y, v.z, list[0], list[1], list[2], list[3], box.corner.x, box.corner.y, box.open,"
    " box.sides[0], box.sides[1], m[0].x, m[0].y, m[1].x, m[1].y, u, flags.x, flags.y, total,"
    " shared_vector.x, shared_vector.y, shared_vector.z, shared_box.open, shared_box.sides[1]"
)
DIGEST = "int digest = 0;" + "".join(f"digest = digest * 31 + int({x});" for x in STATE.split(","))

# In each, a capital letter stands for a form from that list. The first two hold no more of their own.
FORMS = {
    "P": "a|b|v.y|list[2]|box.corner.x|total|shared_vector.z|list[I & 3]|v[I & 1]|box.sides[I & 1]"
    "|shared_vector[I & 1]|shared_box.sides[I & 1]",
    "I": "N|P|(I + I)|(I - I)|(I * I)|(I ^ I)|min(I, I)|(C ? I : I)|V.z|V.zxy[I & 1]|int(m[I & 1].y)"
    "|turn(box).sides[0]|int(u >> 1)|int(C)|ivec4(V, I).wzyx.y|int[3](N, N, N)[I & 1]",
    "V": "v|ivec3(N, 2, 3)|ivec3(I)|ivec3(box.corner, I)|(V + V).yzx|(C ? V : shared_vector)|(V * I)",
    "C": "box.open|flags.y|(I < I)|(C && C)|(C or C)|!C|(V == V)|any(flags)|(box == turn(box))"
    "|(gl_FragCoord.x < 2.)",
    "S": "P = I;|v.zx = V.xy;|P += I;|a = b++ + N;|swap(a, list[I & 3]);|split(I, box.corner);|v = V;"
    "|split(I, v.zy);|box = turn(box);|shared_box = box;|box.open = C;|u = u * 3u + uint(I);"
    "|m[I & 1] = vec2(V.xy & 7);|m = transpose(m);|flags = bvec2(C, flags.x);|b = next(a);"
    "|flags.x = a > 2 && next(1) > N;|m[0].x = 4. * modf(float(I & 15) / 4., m[1].y);"
    "|if (C) { S } else { S }|if (C) { S S }|{ ivec3 kept = V; S v += kept; }"
    "|for (int i = 0; i < 3; i++) { int fresh; S if (C) continue; fresh += i; S b += fresh; }"
    "|{ int outer = I, n = 0; do { a += outer; S if (C) break; S } while (++n < 3); }",
}


def expand(rng, text, depth):
    def form(letter):
        if letter == "N":
            return str(rng.randrange(10))
        forms = FORMS[letter].split("|")
        return expand(rng, rng.choice(forms if depth else forms[:2]), max(depth - 1, 0))

    return re.sub(r"\b[NPIVCS]\b", lambda match: form(match[0]), text).replace(" or ", " || ")


def all_interpreted(source):
    found = results(source, status=0)
    assert [name for name in found if not found[name]["interpreted"]] == []
    return found


def generated(seed, count):
    rng, source = random.Random(seed), HELPERS
    for n in range(count):
        body = LOCALS + expand(rng, "S S S S S S", 3) + DIGEST
        source += f"int compiled_{n}() {{ reset(); {body} return digest; }}\n"
        source += f"void test_{n}() {{ {body} expect_eq(digest, compiled_{n}()); }}\n"
    return source


@pytest.mark.parametrize("seed", range(3))
def test_generated_statements_compute_what_they_do_when_compiled(seed):
    all_interpreted(generated(seed, 12))


def test_inputs_reach_interpreted_code_from_the_cache_too():
    write("place.glsl", img("o = vec4(p, 0, 1);"))
    source = """#version 410
        #iChannel0 "place.glsl"
        uniform float weights[3] = float[3](.5, 1.5, 2.5);
        float first(sampler2D image) { return texelFetch(image, ivec2(0), 0).x; }
        void test_textures() {
            int x = 3;
            expect_eq(texelFetch(iChannel0, ivec2(x, 2), 0).xy, vec2(3.5, 2.5));
            expect_eq(texelFetchOffset(iChannel0, ivec2(x), 0, ivec2(1, -1)).xy, vec2(4.5, 2.5));
            expect_eq(textureGather(iChannel0, vec2(2) / iResolution.xy, 1), vec4(2.5, 2.5, 1.5, 1.5));
            expect_eq(textureSize(iChannel0, 0), ivec2(iResolution));
            expect_eq(first(iChannel0), .5);
        }
        void test_uniforms() { for (int i = 0; i < 3; i++) expect_eq(weights[i], float(i) + .5); }
        void test_derivatives() { precise float x = 3. * gl_FragCoord.x; expect_eq(dFdx(x), 3.); }
        void test_bits() { float kept = uintBitsToFloat(0x7fc00123u); expect_eq(floatBitsToUint(kept), 0x7fc00123u); }
        void test_return() { expect(true); if (iTime == 0.) return; expect(false); }"""
    for _ in ("cold", "warm"):
        assert [test["assertions"] for test in all_interpreted(source).values()] == [5, 3, 1, 1, 1]


def test_literals_are_not_folded():
    # glslang would fold these in double precision, and get 1.
    all_interpreted(
        """void test_sum() { expect_eq(16777216. + 1. - 16777216., 0.); }
        void test_list() { expect_eq(dot(vec2(1, 1), vec2(16777216, 1)) - 16777216., 0.); }
        void test_call() { expect_eq(abs(16777216.) + abs(1.) - abs(16777216.), 0.); }"""
    )


@pytest.mark.parametrize("edge", ["x < 1.", "y < 1.", "x < 2.", "x + gl_FragCoord.y < 2.5"])
def test_neighbouring_pixels_that_branch_differently_hide_no_failure(edge):
    sides = ["x += 1.;", "x = sin(x) * cos(x); x = 2.;", "x = mat3(x + 1.)[2].z;"]
    found = results(
        "".join(
            f"""void test_{n}() {{ float x = 1.; expect(true);
                if (gl_FragCoord.{edge}) {{ {first} }} else {{ {second} }}
                expect_eq(x, 2.); expect(dFdx(x * gl_FragCoord.x) != 2.); }}"""
            for n, (first, second) in enumerate(itertools.permutations(sides, 2))
        ),
        status=1,
    )
    for test in found.values():
        assert (test["assertions"], [f["actual"] for f in test["failures"]]) == (3, [False])


def test_memory_is_used_again():
    body = "".join(f"mat4 m{n} = mat4({n}); expect_eq(m{n}[3].w, {n}.);" for n in range(200))
    assert all_interpreted(f"void test_a() {{ {body} }}")["test_a"]["assertions"] == 200


PAST_THE_INTERPRETER = {
    "switch": "int n; switch (iFrame) { case 0: n = 7; break; default: n = 1; }",
    "discard": "int n = 7; if (iFrame > 0) discard;",
    "double": "double d = 1e20lf + iTime; int n = int(d * 7.5lf / d);",
    "memory": "int list[200]; list[199] = 7; int n = list[199];",
    "operands": "int list[64]; list[0] = 7; int n = list[iFrame];",
    "results": "int list[33]; list[iFrame + 32] = 7; int n = list[32];",
    "long_loop": "int n; for (int i = 0; i < 70; i++) n += int(i % 10 == 0);",
    "turns": "int n, end = 700; for (int i = 0; i < end; i++) n += int(i % 100 == 0);",
    "moves": f"int n = 7; mat4 m; for (int i = 0; i < 60; i++) {{ {'m = m;' * 20} }}",
}


@pytest.mark.parametrize("expected", [7, 8])
def test_what_cannot_be_interpreted_is_compiled(expected):
    found = results(
        "#version 410\nvoid test_plain() { expect(true); }\n"
        + "".join(
            f"void test_{name}() {{ expect(true); {body} expect_eq(n, {expected}); }}\n"
            for name, body in PAST_THE_INTERPRETER.items()
        ),
        status=int(expected != 7),
    )
    assert found.pop("test_plain")["interpreted"]
    for name, test in found.items():
        assert (test["interpreted"], test["assertions"]) == (False, 2), name
        assert [failure["actual"] for failure in test["failures"]] == [7] * (expected != 7), name


def test_the_largest_operands_and_results_fit():
    all_interpreted(
        """void test_operands() { int list[63]; list[62] = 7; expect_eq(list[iFrame + 62], 7); }
        void test_results() { int list[32]; list[iFrame + 31] = 7; expect_eq(list[31], 7); }"""
    )


def test_a_test_that_passes_only_when_compiled_passes():
    # llvmpipe simplifies x * 0 to 0, which it cannot do one operation at a time.
    body = "float zero = 0., nan = sqrt(-1. - iTime); bool lost = !isnan(nan * zero);"
    found = results(
        f"bool compiled() {{ {body} return lost; }}\n"
        f"void test_a() {{ {body} expect_eq(lost, compiled()); }}",
        status=0,
    )
    assert found["test_a"]["assertions"] == 1
