"""Files for glslViewer, as LYGIA's examples and The Book of Shaders have them."""
import json
import math
from pathlib import Path

import numpy as np
import pytest
from support import document, fails, frames, near, probe, run, save_picture, write


def frag(declarations, body, name="s.frag"):
    text = f"uniform vec2 u_resolution;\n{declarations}\nvoid main() {{\n{body}\n}}\n"
    return write(name, text)


def shows(declarations, color, **options):
    return frag(declarations, f"gl_FragColor = {color};", **options)


def solid(name, color, width=1, height=1):
    return save_picture(name, [[color] * width] * height)


BUFFERS = """
#if defined(BUFFER_0)
gl_FragColor = vec4(u_resolution, 3, 4);
#elif defined( BUFFER_1 )
gl_FragColor = 2. * texture2D(u_buffer0, vec2(.5));
#else
gl_FragColor = vec4(texture2D(u_buffer1, vec2(.5)).xy, u_resolution);
#endif"""


@pytest.mark.parametrize(
    "comment, size", [("", [8, 8]), ("// 0.5", [4, 4]), ("// 20x3", [20, 3]), ("// blur", [8, 8])]
)
def test_buffers_are_branches_of_the_file_and_take_their_size_from_a_comment(comment, size):
    path = frag(f"uniform sampler2D u_buffer0; {comment}\nuniform sampler2D u_buffer1;", BUFFERS)
    assert probe(path) == [2 * size[0], 2 * size[1], 8, 8]


def test_a_buffer_of_no_size_is_refused_at_its_sampler():
    path = frag("uniform sampler2D u_buffer0; // 0x4\nuniform sampler2D u_buffer1;", BUFFERS)
    fails(1, "s.frag:2:19: error: the comment after 'u_buffer0'", "check", path)


def test_a_double_buffer_reads_its_last_frame_and_may_be_in_an_include():
    step = "#ifdef DOUBLE_BUFFER_0\n#define STEP 1.\n#else\n#define STEP 0.\n#endif\n"
    write("step.glsl", step)
    declarations = '#include "step.glsl";\nuniform sampler2D u_doubleBuffer0;'
    path = shows(declarations, "texture2D(u_doubleBuffer0, vec2(.5)) + STEP")
    assert probe(path, "--frame", 4) == [5, 5, 5, 5]


def test_pictures_beside_the_shader_feed_samplers_and_their_sizes():
    declarations = """uniform sampler2D u_noise, u_tex1;
        uniform vec2 u_tex0Resolution, u_noiseResolution;"""
    color = "vec4(u_tex0Resolution, u_noiseResolution.x, texture2D(u_tex1, vec2(.5)).g)"
    path = shows(declarations, color, name="my shader.FRAG")
    first, second = solid("a b.PNG", [0, 0, 0], 3, 2), solid("b.png", [0, 255, 0])
    noise = "--channel=u_noise=" + solid("n.png", [0, 0, 0], 7, 1)
    assert probe(first, path, second, noise) == [3, 2, 7, 1]
    assert probe(path, first, second, "--channel", "0=n.png") == [7, 1, 7, 1]
    fails(2, "too many arguments", "probe", path, path, first)
    fails(2, "cannot find 'none.png'", "uniforms", path, "none.png")


def test_a_picture_that_is_not_given_is_named_and_can_have_a_stand_in():
    declarations = "uniform sampler2D u_tex0, u_noise; uniform vec2 u_tex0Resolution;"
    color = "texture2D(u_tex0, gl_FragCoord.xy / 8.) * texture2D(u_noise, gl_FragCoord.xy / 8.)"
    path = shows(declarations, color)
    notes = run("render", path, "-o", "a.png", "--size", "8x8").stderr
    assert "'u_tex0'" in notes and "'u_noise'" in notes
    assert frames(path, 8, 8, "--stand-ins").std() > 10
    white = solid("white.png", [255] * 3)
    assert frames(path, 8, 8, white, white, "--stand-ins").min() == 255


def test_the_camera_starts_where_glslviewer_has_it_and_follows_options_and_pragmas():
    declarations = "uniform vec3 u_camera; uniform mat4 u_inverseProjectionMatrix;"
    color = "vec4(u_camera, u_inverseProjectionMatrix[1][1])"
    path = shows(declarations, color)
    assert near(probe(path), [0, 0, 2, math.tan(22.5)])
    assert near(probe(path, "--eye", "1,2,3", "--fov", 90), [1, 2, 3, 1])
    path = shows("#pragma gimbal camera --orbit 90,0,5\n" + declarations, color)
    assert near(probe(path)[:3], [5, 0, 0])


def test_the_light_is_a_parameter_with_a_default():
    path = shows("uniform vec3 u_light, u_lightColor;", "vec4(u_light, u_lightColor.g)")
    assert probe(path) == [0, 1000, 1000, 1]
    assert probe(path, "--set", "u_light=1,2,3") == [1, 2, 3, 1]


def test_uniforms_that_were_parameters_keep_their_values():
    path = shows("uniform vec3 u_camera;", "vec4(u_camera, 1)")
    assert probe(path, "--set", "u_camera=4,5,6") == [4, 5, 6, 1]
    fails(2, "takes 3 values", "uniforms", path, "--set", "u_camera=4")
    assert probe(shows("uniform vec3 u_camera = vec3(7);", "vec4(u_camera, 1)")) == [7, 7, 7, 1]
    assert probe(shows("uniform float u_light;", "vec4(u_light)")) == [0, 0, 0, 0]


def test_post_processing_reads_the_main_branch_as_bytes():
    body = """#ifdef POSTPROCESSING
        gl_FragColor = texture2D(u_scene, vec2(.5)).bgra;
        #else
        gl_FragColor = vec4(5, 1, 0, 1);
        #endif"""
    assert probe(frag("uniform sampler2D u_scene;", body)) == [0, 1, 1, 1]


@pytest.mark.parametrize(
    "declaration, color, feature",
    [
        ("sampler2D u_pyramid0", "texture2D(u_pyramid0, vec2(0))", "a convolution pyramid"),
        ("sampler2D u_flood0", "texture2D(u_flood0, vec2(0))", "a jump flood"),
        ("sampler2D u_lightShadowMap", "texture2D(u_lightShadowMap, vec2(0))", "a shadow map"),
        ("samplerCube u_cubeMap", "textureCube(u_cubeMap, vec3(1))", "environment lighting"),
        ("vec3 u_SH[9]", "u_SH[0].xyzz", "environment lighting"),
    ],
)
def test_what_is_left_out_is_refused_by_name_if_it_is_used(declaration, color, feature):
    errors = fails(1, f"needs {feature}", "check", shows(f"uniform {declaration};", color))
    assert "s.frag:2:" in errors
    run("check", shows(f"uniform {declaration};", "vec4(1)"))


def test_the_host_is_told_from_the_file():
    body = "#if defined(GLSLVIEWER)\ngl_FragColor = vec4(1);\n#endif"
    path = frag("", body)
    write(path, "\ufeff" + Path(path).read_text().replace("\n", "\r\n"))
    assert "a file for glslViewer" in run("check", path).stderr
    assert probe(path) == [1, 1, 1, 1]
    assert probe(path, "--host", "glsl") == [0, 0, 0, 0]
    plain = frag("// uniform vec3 u_camera;\nuniform float u_time;", "#ifdef BUFFER_0\n#endif")
    assert "glslViewer" not in run("check", plain).stderr


def test_an_error_in_a_buffer_points_into_the_file():
    path = frag("uniform sampler2D u_buffer0;", "#ifdef BUFFER_0\nnothing = 1;\n#endif")
    error = document("check", path, status=1)
    assert '"line": 5' in json.dumps(error) and "'nothing'" in json.dumps(error)


def test_a_bundle_has_the_picture_size_and_the_light():
    solid("a.png", [0, 0, 0], 3, 2)
    declarations = '#iChannel0 "a.png"\nuniform vec2 u_tex0Resolution; uniform vec3 u_light;'
    run("bundle", shows(declarations, "vec4(u_tex0Resolution, u_light.yz)"), "-o", "b.json")
    assert np.array_equal(probe("b.json", "--media", "."), [3, 2, 1000, 1000])


# A square that faces +Z. Its corners are the square root of 2 from the origin.
SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n"
RED, GREEN, BLUE = [255, 0, 0], [0, 255, 0], [0, 0, 255]
LAYERS = """
#if defined(BACKGROUND)
gl_FragColor = vec4(0, 0, 1, 1);
#elif defined(FLOOR)
gl_FragColor = vec4(0, v_normal.y, 0, 1);
#elif defined(MODEL_VERTEX_NORMAL)
gl_FragColor = vec4(v_normal.z, 0, 0, 1);
#endif"""


def test_a_model_stands_on_its_floor_before_its_background():
    path, model = frag("varying vec3 v_normal;", LAYERS), write("m.obj", SQUARE)
    above = frames(path, 32, 32, model, "--eye", "0,0,4")[0]
    assert [list(above[row, 16]) for row in (1, 16, 30)] == [BLUE, RED, GREEN]
    below = frames(model, 32, 32, path, "--eye", "0,-3,1")[0]
    assert list(below[16, 16]) == GREEN


def test_the_file_may_name_its_model():
    write("m.obj", SQUARE)
    path = frag('#pragma gimbal mesh "m.obj"\nvarying vec3 v_normal;', LAYERS)
    picture = frames(path, 32, 32, "--eye", "0,0,4")[0]
    assert [list(picture[row, 16]) for row in (1, 16, 30)] == [BLUE, RED, GREEN]


def test_the_camera_and_the_light_follow_the_size_of_the_model():
    path = shows("uniform vec3 u_camera, u_light;", "vec4(u_camera.z, u_light)")
    reach = math.sqrt(2)
    value = probe(path, write("m.obj", SQUARE), pixel="4,4")
    assert near(value, [2 * reach, 0, 10 * reach, 10 * reach], 1e-4)


def test_post_processing_reads_the_depth_normals_positions_and_scene_buffers():
    declarations = """uniform sampler2D u_sceneDepth, u_sceneNormal, u_scenePosition;
        uniform sampler2D u_sceneBuffer0;
        #define AT(sampler) texture2D(sampler, gl_FragCoord.xy / u_resolution)"""
    body = """#if defined(POSTPROCESSING)
        gl_FragColor = vec4(AT(u_sceneDepth).r, AT(u_sceneNormal).z, AT(u_scenePosition).z,
                            AT(u_sceneBuffer0).r);
        #elif defined(SCENE_BUFFER_0)
        gl_FragColor = vec4(7);
        #endif"""
    arguments = frag(declarations, body), write("m.obj", SQUARE), "--eye=0,0,4", "--clip=2,6"
    assert near(probe(*arguments, pixel="4,4"), [0.75, 1, -4, 7], 1e-4)
    assert probe(*arguments) == [1, 0, 0, 0]


VERTEX = """uniform mat4 u_modelViewProjectionMatrix;
attribute vec4 a_position;
varying vec4 v_position;
void main() {
    v_position = a_position;
    gl_Position = u_modelViewProjectionMatrix * vec4(.5 * a_position.xyz, 1);
}"""


def test_a_vertex_shader_beside_the_file_moves_the_model_or_the_canvas():
    path, vertex = shows("varying vec4 v_position;", "abs(v_position)"), write("v.VERT", VERTEX)
    assert near(probe(path, pixel="7,4"), [7 / 8, 1 / 8, 0, 1])
    assert near(probe(path, vertex, pixel="5,4"), [3 / 4, 1 / 4, 0, 1], 0.01)
    assert probe(path, vertex, pixel="7,4") == [0, 0, 0, 0]
    model = write("m.obj", SQUARE), "--eye=0,0,1", "--fov=90"
    assert near(probe(path, vertex, *model, pixel="5,4"), [3 / 4, 1 / 4, 0, 1], 0.01)


def test_stages_with_glslviewers_names_can_be_checked_alone():
    run("check", write("v.vert", VERTEX))
    run("check", shows("uniform vec3 u_light; varying vec3 world;", "vec4(u_light + world, 1)"))


def test_a_file_that_can_do_without_shadows_draws_with_a_note():
    body = "#ifdef LIGHT_SHADOWMAP\nnothing;\n#endif\ngl_FragColor = v_position;"
    model = "--mesh=" + write("m.obj", SQUARE)
    notes = run("check", frag("varying vec4 v_position;", body), model).stderr
    assert "s.frag:4" in notes and "no shadow map" in notes
    path = shows("varying vec4 v_position;", "texture2D(LIGHT_SHADOWMAP, v_position.xy)")
    fails(1, "needs a shadow map", "check", path, model)


def test_a_model_in_a_scene_can_be_traced():
    path, model = frag("varying vec3 v_normal;", LAYERS), write("m.obj", SQUARE)
    steps = document("trace", path, model, "--pixel=4,4", "--size=8x8")["steps"]
    assert steps[-1]["line"] == 10
