"""Stages and libraries of other programs, and their uniform blocks."""
import pytest
from support import NO_GL, document, fails, img, near, probe, results, run, shader, write

VALID = {
    "lit.fs": (
        "#version 330 core\nin vec3 normal; out vec4 c;\nvoid main() { c = normal.xyzz; }",
        "valid as a fragment stage, but cannot be drawn: no vertex stage writes 'vec3 normal'",
    ),
    "grouped.frag": (
        "#version 330 core\nin Varyings { vec3 n; } v; out vec4 c;\nvoid main() { c = v.n.xyzz; }",
        "valid as a fragment stage, but cannot be drawn",
    ),
    "skinned mesh.VS": (
        "\ufeff#version 330 core\r\nlayout(location = 4) in ivec4 bones;\r\n"
        "layout(std140) uniform Pose { mat4 joints[8]; };\r\n"
        "void main() { gl_Position = joints[bones.x][3]; }",
        "valid as a vertex stage",
    ),
    "ours.glsl": (
        "#include <gimbal/camera.glsl>\nvoid main() { gl_Position = iView * iPosition.xyzz; }",
        "valid as a vertex stage",
    ),
    "vulkan.vert": (
        "#version 460\n#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n"
        "layout(push_constant) uniform Push { uint64_t base; } push;\n"
        "void main() { gl_Position = vec4(gl_VertexIndex + int(push.base)); }",
        "valid as a vertex stage",
    ),
    "sum.glsl": (
        "#version 430\nlayout(local_size_x = 8) in;\nshared float part[8];\n"
        "layout(std430, binding = 12) buffer Data { float values[]; };\n"
        "void main() { part[gl_LocalInvocationIndex] = values[0]; barrier(); }",
        "valid as a compute stage",
    ),
    "points.gs": (
        "#version 330\nlayout(points) in; layout(points, max_vertices = 1) out;\n"
        "void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }",
        "valid as a geometry stage",
    ),
    "helpers.glsl": ("float wave(float x) { return sin(x + iTime); }", "valid as a library"),
    "desktop.glsl": ("double half_of(double x) { return x / 2.lf; }", "valid as a library"),
}


def test_check_takes_a_stage_or_a_library_by_itself():
    paths = [write(name, source) for name, (source, _) in VALID.items()]
    notes = [
        line for line in run("check", *paths, env=NO_GL).stderr.splitlines() if "note:" in line
    ]
    for (name, (_, verdict)), note in zip(VALID.items(), notes, strict=True):
        assert name in note and verdict in note


INVALID = {
    "a.vert": ("#version 330\nin vec3 p;\nvoid main() { gl_Position = p; }", 3, "vec3"),
    "b.vert": (
        "#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex);\nlost = 1; }",
        3,
        "'lost'",
    ),
    "c.comp": ("#version 430\nlayout(local_size_x = 1) in;\nvoid main() { lost++; }", 3, "'lost'"),
    "d.fs": ("#version 330\nin vec3 n; out vec4 c;\nvoid main() { c = n; }", 3, "vec3"),
    "e.glsl": ("float f() {\n  return lost;\n}", 2, "'lost'"),
    "f.glsl": ("void mainimage(out vec4 o, vec2 p) {}", 1, "does not define mainImage"),
}


def test_a_mistake_in_one_is_still_found():
    paths = [write(name, source) for name, (source, _, _) in INVALID.items()]
    report = document("check", *paths, status=1)
    for (_, line, cause), result in zip(INVALID.values(), report["files"], strict=True):
        (diagnostic,) = result["diagnostics"]
        assert (diagnostic["line"], cause in diagnostic["message"]) == (line, True), diagnostic


@pytest.mark.parametrize(
    "name, reason",
    [
        ("sum.glsl", "is a compute stage"),
        ("vulkan.vert", "#iVertex"),
        ("lit.fs", "no vertex stage writes"),
        ("grouped.frag", "no vertex stage writes"),
    ],
)
def test_drawing_one_is_refused_by_name(name, reason):
    fails(1, reason, "render", write(name, VALID[name][0]), "-o", "a.png")


BLOCKS = """
struct Lamp { vec3 tint; float power; };
layout(std140, set = 0, binding = 14) uniform Scene {
    layout(offset = 0) float fog; // range 0 2
    Lamp lamps[2];
};
layout(push_constant) uniform Push {
    float gain; // range 1 9
    vec2 xy;
} push;
vec4 shade() { return vec4(fog, lamps[1].power, push.gain, push.xy.y); }
"""
SETTINGS = "--set fog=1 --set lamps[1].power=2 --set push.gain=3 --set push.xy=0,4".split()


def test_the_members_of_blocks_are_parameters():
    path = shader(BLOCKS + img("o = shade();"))
    assert probe(path, *SETTINGS) == [1, 2, 3, 4]
    assert "zero is used for 'fog'" in run("render", path, "--size", "2x2", "-o", "a.png").stderr


def test_a_members_comment_gives_its_range():
    path = shader(BLOCKS.replace("range 1 9", "range 9 1") + img("o = shade();"))
    assert "s.glsl:8: 'push.gain' has a range" in run("check", path).stderr


def test_a_block_is_shared_by_both_stages_and_fed_by_the_host():
    block = "uniform Frame { float iTime; }; uniform Look { float level; } look;\n"
    main = "out float v; void main() { v = look.level; gl_Position = vec4(iPosition, 1); }"
    write("v.glsl", block + main)
    body = img("o = vec4(v, look.level, iTime, 1);")
    path = shader('#iVertex "v.glsl"\nin float v;\n' + block + body)
    assert near(probe(path, "--set", "look.level=5", "--time", 2), [5, 5, 2, 1])


def test_a_block_of_varyings_matches_by_its_name():
    main = "void main() { sent.level = 3.; gl_Position = vec4(iPosition, 1); }"
    write("v.glsl", "#version 330\nout Data { float level; } sent;\n" + main)
    head = '#version 330\n#iVertex "v.glsl"\nin Data { float level; } got;\n'
    assert near(probe(shader(head + img("o += got.level;"))), [3] * 4)


def test_a_bundle_holds_the_values_of_blocks():
    path = shader(BLOCKS.replace("layout(offset = 0)", "") + img("o = shade();"))
    run("bundle", path, *SETTINGS, "-o", "out.glsl")
    assert probe("out.glsl") == [1, 2, 3, 4]


def test_a_test_calls_a_function_that_reads_blocks():
    stage = "in vec3 n; out vec4 c; void main() { c = shade() * n.x; }"
    write("lit.frag", "#version 450\n" + BLOCKS + stage)
    found = results(
        f'#include "lit.frag"\n#pragma gimbal test {" ".join(SETTINGS)}\n'
        "void test_set() { expect_eq(shade(), vec4(1, 2, 3, 4)); }\n"
        "void test_unset() { expect_eq(shade(), vec4(0)); }\n",
        status=0,
    )
    assert len(found) == 2


def test_a_memory_qualifier_is_otherwise_a_free_name():
    assert probe(shader(img("float coherent = 2., readonly = coherent; o += readonly;")))[0] == 2


def test_an_editor_is_told_only_of_mistakes(editor):
    for name in ("lit.fs", "vulkan.vert", "helpers.glsl"):
        editor.open(name, VALID[name][0])
        assert editor.diagnostics(name) == []
    editor.open("c.comp", INVALID["c.comp"][0])
    assert ["'lost'" in each["message"] for each in editor.diagnostics("c.comp")] == [True]
