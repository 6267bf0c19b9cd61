"""Every directive is applied, or named as having no effect."""
import pytest
from support import (
    fails,
    img,
    near,
    probe,
    results,
    run,
    save_picture,
    shader,
    toy,
    toy_pass,
    write,
)

EYE = "uniform vec3 iEye;\n" + img("o = vec4(iEye, 1);")
SHOW = img("o = texture(iChannel0, vec2(1.25));")
ON_X, ON_Z = "#pragma gimbal camera --orbit 90,0,3\n", "#pragma gimbal camera --orbit 0,0,2\n"
VERTEX = "void main() { gl_Position = vec4(iPosition.xyz, 1); }\n"
CUBE = "void mainCubemap(out vec4 o, vec2 p, vec3 e, vec3 d) { o = vec4(1); }\n"
SOUND = "vec2 mainSound(int n, float t) { return vec2(0); }\n"


def test_letter_case_does_not_matter():
    assert near(probe(shader(ON_X.replace("gimbal camera", "Gimbal Camera") + EYE)), [3, 0, 0, 1])
    fails(1, "'ball'", "check", shader("#pragma gimbal MESH ball\n" + EYE))
    source = "#pragma gimbal Test --frame 9\nvoid test_a() { expect(iFrame == 9); }\n"
    assert results(source, status=0)["test_a"]["passed"]
    assert not results('#pragma gimbal GOLDEN "s.glsl" "lost.png"\n')["lost.png"]["passed"]
    save_picture("t.png", [[[0, 0, 0], [255, 0, 0]]])
    assert probe(shader('#iChannel0 "t.png"\n#iChannel0::wrapmode "CLAMP"\n' + SHOW))[0] == 1


def test_another_shaders_camera_applies_unless_the_image_pass_has_one():
    write("b.glsl", ON_X + EYE)
    assert near(probe(shader('#iChannel0 "b.glsl"\n' + SHOW)), [3, 0, 0, 1])
    assert near(probe(shader(ON_Z + '#iChannel0 "b.glsl"\n' + SHOW)), [0, 0, 2, 1])
    write("v.glsl", ON_X + VERTEX)
    assert near(probe(shader('#iVertex "v.glsl"\n' + EYE)), [3, 0, 0, 1])
    write("c.glsl", ON_X + EYE)
    both = shader('#iChannel0 "b.glsl"\n#iChannel1 "c.glsl"\n' + SHOW)
    assert near(probe(both), [3, 0, 0, 1])
    write("c.glsl", ON_Z + EYE)
    assert "another camera" in run("check", both).stderr


def test_first_person_controls_apply_from_a_buffer():
    write("b.glsl", "#iFirstPersonControls\n" + ON_Z + EYE)
    options = ("--events", write("e.txt", "0 keydown w\n"), "--frame", 5)
    flown = probe("b.glsl", *options)
    assert flown[2] < 2 and near(probe(shader('#iChannel0 "b.glsl"\n' + SHOW), *options), flown)


def test_a_shared_file_may_hold_lines_that_only_some_includers_need():
    write("common.glsl", ON_X + '#pragma gimbal buffer "b.glsl"\n#iChannel0::WrapMode "Clamp"\n')
    write("b.glsl", '#include "common.glsl"\n' + EYE)
    write("v.glsl", '#include "common.glsl"\n' + VERTEX)
    shader('#include "common.glsl"\n#iVertex "v.glsl"\n#iChannel0 "b.glsl"\n' + SHOW)
    for path in ("s.glsl", "b.glsl"):
        assert near(probe(path), [3, 0, 0, 1])


@pytest.mark.parametrize(
    "lines, cause",
    [
        ('#iChannel1::WrapMode "Clamp"', "name one with #iChannel1"),
        ('#iChannel0 "self"\n#iChannel0 "b.glsl"', "s.glsl:1: this has no effect: line 2"),
        ('#iChannel0 "self"\n#iChannel0::WrapMode not "Clamp"', "'not' has no effect"),
        ('#iChannel0 "self"\n#iChannel0::VFlip "false"', "::VFlip has no effect"),
        ('#iChannel0 "keyboard"\n#iChannel0::Type "CubeMap"', "not a cubemap"),
        ('#iChannel0 "b.glsl"\n#iChannel1 "b.glsl"\n#iChannel1::Type "CubeMap"', "not a cubemap"),
        ('#pragma gimbal buffer "b.glsl"\n#pragma gimbal cubemap "b.glsl"', "both"),
        ('#pragma gimbal sound "one.glsl"\n#pragma gimbal sound "two.glsl"', "second sound"),
        ("#iFirstPersonControls false", "takes no value"),
        ("#iKeyboard off", "takes no value"),
        ('#iVertex not "v.glsl"', "'not' has no effect"),
    ],
)
def test_a_line_that_does_nothing_is_named(lines, cause):
    write("b.glsl", img("") + CUBE)
    write("v.glsl", VERTEX)
    write("one.glsl", SOUND)
    write("two.glsl", SOUND)
    path = shader(lines + "\n" + img(""))
    for notes in (run("check", path).stderr, run("probe", path, "--pixel", "0,0").stderr):
        assert cause in notes and notes.startswith("gimbal: note: s.glsl:")


@pytest.mark.parametrize(
    "line, cause",
    [
        ('#iChannel0 "self"', "#iChannel0 has no effect"),
        ("#iKeyboard", "#iKeyboard has no effect"),
        ('#iVertex "other.glsl"', "#iVertex has no effect"),
        ("#pragma gimbal mesh cube", "mesh has no effect"),
        ('#pragma gimbal buffer "b.glsl"', "buffer has no effect"),
        ("#pragma gimbal camra", "'camra' is not one of"),
    ],
)
def test_vertex_shaders_and_json_connect_nothing(line, cause):
    write("v.glsl", line + "\n" + VERTEX)
    notes = run("check", shader('#iVertex "v.glsl"\n' + img(""))).stderr
    assert "v.glsl:1:" in notes and cause in notes
    assert cause in run("check", toy(toy_pass("image", line + "\n" + img("")))).stderr


def test_a_mirrored_channel_cannot_be_bundled():
    run("bundle", shader('#iChannel0 "t.png"\n' + SHOW), "-o", "a.json")
    shader('#iChannel0 "t.png"\n#iChannel0::WrapMode "Mirror"\n' + SHOW)
    fails(1, "Mirror", "bundle", "s.glsl", "-o", "b.json")
