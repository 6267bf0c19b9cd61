"""Uniforms, scripted input, cameras and eval."""
import numpy as np
import pytest
from support import document, fails, frames, img, near, run, shader, write

EVERYTHING = img(
    "o = iMouse + iDate + iResolution.xyzz + iTime + iTimeDelta + iFrameRate"
    " + iSampleRate + float(iFrame);"
)
CAMERA = "#include <gimbal/camera.glsl>\n" + img(
    "o = iProjection * iView * iModel * vec4(iEye, 1); o.xyz += gim_camera_ray(p).direction;"
)


def uniforms(*args):
    return document("uniforms", "s.glsl", *args)["uniforms"]


def over_time(name, events, count, *args):
    report = document(
        "uniforms", "s.glsl", "--events", write("e.txt", events), "--frames", count, *args
    )
    return [frame["uniforms"][name] for frame in report["frames"]]


def evaluate(expression, *args):
    return document("eval", expression, *args)["value"]


def test_uniforms_follow_the_options():
    shader(EVERYTHING)
    assert uniforms("--size", "640x360", "--fps", 4, "--frame", 6, "--mouse", "1,2,3,-4") == {
        "iResolution": [640, 360, 1],
        "iTime": 1.5,
        "iTimeDelta": 0.25,
        "iFrame": 6,
        "iFrameRate": 4,
        "iMouse": [1, 2, 3, -4],
        "iDate": [2000, 0, 1, 1.5],
        "iSampleRate": 44100,
    }
    found = uniforms("--time", 1.234, "--date", "2024,11,31,10")
    assert (found["iTime"], found["iFrame"], found["iDate"]) == (1.234, 74, [2024, 11, 31, 11.234])


def test_expectations():
    path = shader(img("o += iTime;"))
    run("uniforms", path, "--time", 2, "--expect", "iTime=2")
    fails(1, "iTime is 0", "uniforms", path, "--expect", "iTime=2")
    fails(1, "unused", "uniforms", path, "--expect", "iFrame=0")
    fails(1, "no uniform 'iEye'", "uniforms", path, "--expect", "iEye=0,0,0")


def test_mouse_signs_are_shadertoys():
    shader(EVERYTHING)
    events = (
        "0 move 5 5\n1 press 10 20\n3 move 30.7 40\n4 release\n5 move 1 1\n"
        "6 press 7 8\n6 release\n8 press 9 9\n8 move -50 9000\n"
    )
    assert over_time("iMouse", "\ufeff# a comment\r\n" + events.replace("\n", "\r\n"), 9) == [
        [0, 0, 0, 0],
        [10, 20, 10, 20],
        [10, 20, 10, -20],
        [30, 40, 10, -20],
        [30, 40, -10, -20],
        [30, 40, -10, -20],
        [7, 8, -7, 8],
        [7, 8, -7, -8],
        [0, 720, 9, 9],
    ]


def test_events_set_parameters_and_are_checked_first():
    shader("uniform float k = 1.;\n" + img("o += k;"))
    assert over_time("k", "2 set k=5\n1 set k=3\n", 3) == [1, 3, 5]
    assert uniforms("--events", "e.txt", "--frame", 1000000)["k"] == 5
    for line, cause in [
        ("9 set j=1", "no parameter"),
        ("1 jump 2", "not an event"),
        ("x move 1 1", "'x'"),
    ]:
        assert cause in fails(
            2, "e.txt:2:", "uniforms", "s.glsl", "--events", write("e.txt", "\n" + line)
        )


def test_orbit_and_its_defaults():
    shader(CAMERA)
    assert near(uniforms("--orbit", "30,20,5")["iEye"], [2.349232, 1.710101, 4.068988])
    assert near(uniforms()["iEye"], np.array([2.349232, 1.710101, 4.068988]) * 6 / 5)
    assert near(uniforms("--orbit", "90,0,2", "--target", "1,2,3")["iEye"], [3, 2, 3])
    assert near(uniforms("--eye", "3,4,5")["iView"][3], [0, 0, -7.071068, 1])
    assert near(uniforms("--view", "top")["iEye"], [0, 6, 0])
    flat = uniforms("--projection", "orthographic", "--fov", 90, "--size", "20x10", "--clip", "1,3")
    assert near(
        flat["iProjection"], [[1 / 12, 0, 0, 0], [0, 1 / 6, 0, 0], [0, 0, -1, 0], [0, 0, -2, 1]]
    )


def test_a_shader_states_its_camera_and_options_override_it():
    shader("#pragma gimbal camera --orbit 0,0,2 --target 0,1,0 --turntable 90\n" + CAMERA)
    assert near(uniforms("--time", 1)["iEye"], [2, 1, 0])
    assert near(uniforms("--time", 1, "--orbit", "0,0,3")["iEye"], [0, 1, 3])


def test_a_path_is_eased_and_goes_round_the_target():
    shader(CAMERA)
    eyes = np.array(
        over_time("iEye", "", 6, "--fps", 4, "--keyframe", "1,170,0,5", "--keyframe", "0,-10,0,5")
    )
    assert near(np.linalg.norm(eyes, axis=1), 5, 1e-4) and near(eyes[4], eyes[5])
    steps = np.linalg.norm(np.diff(eyes[:5], axis=0), axis=1)
    assert steps[0] < steps[1] / 2 and near(steps[0], steps[3], 1e-3)


PATH = ("--fps", 1, "--keyframe", "0,0,0,2", "--keyframe", "2,90,0,2", "--keyframe", "4,0,0,8")


def test_a_path_can_be_left_and_joined_again():
    shader(CAMERA)
    options = (*PATH, "--orbit", "0,0,5", "--camera-path", "leave")
    eyes = over_time("iEye", "2 camera-path follow\n3 camera-path leave", 4, *options)
    assert near(eyes, [[0, 0, 5], [0, 0, 5], [2, 0, 0], [0, 0, 5]], 1e-5)
    assert near(uniforms("--orbit", "0,0,5", "--camera-path", "follow")["iEye"], [0, 0, 5])


def test_without_its_keyframes_the_camera_stays_where_it_was():
    shader(CAMERA)
    events = "1 remove-keyframe 2\n2 remove-keyframe 0\n3 remove-keyframe 4\n5 go home"
    eyes = over_time("iEye", events, 7, *PATH)
    assert near(eyes[1][0], 0, 1e-5) and near(eyes[2:5], [[0, 0, 8]] * 3, 1e-5)
    assert near(np.linalg.norm(eyes[6]), 6, 1e-4)


def test_a_drag_between_keyframes_does_not_tilt_the_path_that_is_joined_again():
    shader(CAMERA)
    path = ("--fps", 1, "--keyframe", "0,0,0,2", "--keyframe", "2,120,60,2")
    views = over_time("iView", "1 wheel 1\n2 camera-path follow", 3, *path)
    assert near(views[2], over_time("iView", "", 3, *path)[2], 1e-6)


def test_drag_zoom_pan_fly_and_go_home():
    shader(CAMERA)
    options = ("--orbit", "0,0,4", "--size", "100x100", "--fov", 90, "--fps", 10)
    eyes = over_time(
        "iEye",
        "1 press 70 70\n2 move 20 70\n3 release\n3 wheel 1\n"
        "4 press 0 0 middle\n4 move 0 -50\n5 go home\n",
        10,
        *options,
    )
    assert near(eyes[:5], [[0, 0, 4], [0, 0, 4], [4, 0, 0], [3.6, 0, 0], [3.6, 3.6, 0]], 1e-4)
    assert not near(eyes[6], eyes[0], 0.1) and near(eyes[9], eyes[0])
    flown = over_time(
        "iEye", "1 keydown W\n3 keyup w\n4 press 50 0\n4 move 0 0\n", 5, *options, "--camera", "fly"
    )
    assert near(flown, [[0, 0, 4], [0, 0, 3.8], [0, 0, 3.6], [0, 0, 3.6], [0, 0, 3.6]])


def test_the_camera_stays_finite_and_aimed():
    events = write("e.txt", "0 press 0 0\n0 move 0 10000\n" + "0 wheel 1\n" * 1000)
    ray = "gim_camera_ray(iResolution.xy / 2.).direction"
    assert near(evaluate(ray, "--events", events), [0, 1, 0])
    assert near(evaluate(f"length({ray})", "--eye", "0,0,0"), 1)
    assert near(evaluate(f"{ray} + normalize(iEye)"), 0)


@pytest.mark.parametrize(
    "expression, kind, value",
    [
        ("16777216. + 1. - 16777216.", "float", 0),
        ("-2147483647 - 1", "int", -2147483648),
        ("uvec2(0xffffffffu, 16777217)", "uvec2", [4294967295, 16777217]),
        ("lessThan(vec2(1, 3), vec2(2))", "bvec2", [True, False]),
        ("mat2x3(1, 2, 3, 4, 5, 6)", "mat2x3", [[1, 2, 3], [4, 5, 6]]),
        ("vec3(1, -1, 0) / 0.", "vec3", ["inf", "-inf", "nan"]),
        ("float[2](1., 2.)[1] // done", "float", 2),
    ],
)
def test_eval(expression, kind, value):
    assert document("eval", expression) == {"type": kind, "value": value}


def test_eval_sees_the_library_the_file_and_the_options():
    assert near(evaluate("gim_rotate_y(radians(90.)) * vec3(1, 0, 0)"), [0, 0, -1])
    path = shader("#define N 2.\nuniform float k; float f(float x) { gim_print(x); return x * k; }")
    assert run("eval", "f(N) + iTime", path, "--set", "k=3", "--time", 1).stdout == "7.0\n"


@pytest.mark.parametrize("text", ["1); } void f() { (2", "1; 2", "", "1\n#include <x>", "nope"])
def test_eval_takes_only_one_expression(text):
    report = document("eval", text, status=1)
    assert list(report) == ["error", "errors"] and report["error"]["message"]


def test_the_vertex_stage_is_instanced_and_depth_tested():
    write(
        "v.glsl",
        "uniform mat4 iModel, iView, iProjection; uniform float gap = 1.; flat out int n;\n"
        "void main() { n = gl_InstanceID; vec3 at = iPosition * (1. + float(n)) - vec3(0, 0, 9 * n);"
        " gl_Position = iProjection * iView * iModel * vec4(at * gap, 1); }",
    )
    path = shader(
        '#iVertex "v.glsl"\n#pragma gimbal mesh cube 2\nflat in int n;\n'
        + img("o = vec4(n == 0, n == 1, 0, 1);")
    )
    row = frames(path, 12, 12, "--orbit", "0,0,3", "--fov", 90, "--projection", "orthographic")[
        0, 6
    ]
    assert (
        row.tolist()
        == [[0, 0, 0]] * 2
        + [[0, 255, 0]] * 2
        + [[255, 0, 0]] * 4
        + [[0, 255, 0]] * 2
        + [[0, 0, 0]] * 2
    )


def test_an_event_resets_a_parameter_to_its_default():
    path = shader("uniform float gain = .2;\n" + img("o = vec4(gain);"))
    events = write("e.txt", "1 set gain=1\n2 reset gain\n")
    drawn = frames(path, 1, 1, "--frames", 3, "--events", events)
    assert drawn[:, 0, 0, 0].tolist() == [51, 255, 51]
