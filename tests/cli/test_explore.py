"""Magnified pictures, mainVR, and the events that move the camera about a point."""
import numpy as np
import pytest
from support import COUNTER, fails, frames, img, near, probe, run, shader, write

CAMERA = "#include <gimbal/camera.glsl>\n"
EYE = CAMERA + img("o.xyz = iEye;")
VR = "void mainVR(out vec4 o, vec2 p, vec3 origin, vec3 direction) {{ {} }}\n"
BOTH = img("o = vec4(7);") + VR.format("o = vec4(origin, direction.z);")


def after(events, path, *args, frame=60, **options):
    return probe(path, "--events", write("e.txt", events), "--frame", frame, *args, **options)


def test_magnifying_maps_the_pixel():
    path = shader(img("o = vec4(p, gl_FragCoord.x, dFdx(p.x));"))
    assert probe(path, "--magnify", 4) == [3.125, 3.125, 3.125, 0.25]
    assert probe(path, "--magnify", "2,0.25,1", pixel="7,0") == [3.75, 6.25, 3.75, 0.5]
    assert after("1 magnify 4\n2 go home", path) == [0.5, 0.5, 0.5, 1]


@pytest.mark.parametrize(
    "source",
    [
        CAMERA + img("o.xyz = sin(20. * gim_camera_ray(p).direction);"),
        "#pragma gimbal mesh cube\nin vec3 vPosition;\n" + img("o.xyz = abs(vPosition);"),
    ],
    ids=["rays", "mesh"],
)
def test_a_magnified_picture_is_a_part_of_a_larger_one(source):
    path = shader(source)
    part = frames(path, 48, 32, "--magnify", "2,0.375,0.625")[0]
    whole = frames(path, 96, 64)[0]
    assert np.abs(part - whole[8:40, 12:60]).mean() < 0.5


def test_the_pointer_follows_the_magnified_picture_and_buffers_stay_whole():
    write("b.glsl", img("o.xy = p;"))
    path = shader(
        '#iChannel0 "b.glsl"\n' + img("o = vec4(iMouse.xy, texelFetch(iChannel0, ivec2(7), 0));")
    )
    assert after("1 magnify 4\n2 press 2 6", path) == [3.5, 4.5, 7.5, 7.5]


def test_instruments_see_the_magnified_pixel():
    path = shader("void mainImage(out vec4 o, vec2 p) {\nfloat x = p.x;\no.x = x;\n}")
    assert probe(path, "--magnify=4", "--show=3:x", pixel="5,0")[0] == 4.375
    assert "4.375" in run("trace", path, "--size=8x8", "--pixel=5,0", "--magnify=4").stdout


def test_what_cannot_be_magnified_is_refused():
    fails(2, "keeps it for the next", "render", shader(COUNTER), "--magnify=2", "-o", "a.png")
    fails(2, "1 or 3 numbers", "render", "s.glsl", "--magnify=2,1", "-o", "a.png")
    fails(2, "outside the limits", "render", "s.glsl", "--magnify=0", "-o", "a.png")


def test_main_vr_takes_over_once_the_camera_is_placed():
    path = shader(BOTH)
    middle = {"size": "9x9", "pixel": "4,4"}
    assert probe(path) == [7] * 4
    assert near(probe(path, "--orbit=180,0,5", **middle), [0, 0, -5, 1])
    assert near(probe(path, "--fov=70", **middle), [0, 0, 0, -1])
    assert probe(path, "--orbit=0,0,5", "--vr=off") == [7] * 4
    assert near(probe(shader("#pragma gimbal camera --eye 1,2,3\n" + BOTH))[:3], [1, 2, 3])


def test_only_the_vr_event_switches_a_replay():
    path = shader(BOTH)
    unseen = "1 wheel 3\n2 press 1 1 right\n3 move 5 5\n4 release right\n5 go top\n"
    assert after(unseen, path) == [7] * 4
    assert near(after(unseen + "6 vr on\n7 wheel 1", path)[:3], [0, 0, -0.3])
    assert after("1 vr on\n2 go home", path) == [7] * 4


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_main_vr_alone_gets_the_librarys_ray(projection):
    body = "gim_ray r = gim_camera_ray(p); o.xy = vec2(distance(r.origin, origin),"
    path = shader(CAMERA + VR.format(body + "distance(r.direction, direction)); o.z = 1.;"))
    options = ["--orbit=40,30,2", "--roll=10", "--projection", projection]
    assert near(probe(path, *options, size="12x8")[:3], [0, 0, 1])


def test_main_vr_alone_starts_at_the_origin():
    path = shader(VR.format("o = vec4(origin, direction.z);"))
    assert near(probe(path, size="1x1"), [0, 0, 0, -1])
    assert "library" not in run("check", path).stderr
    fails(1, "mainVR with no mainImage", "bundle", path, "-o", "bundled.glsl")


@pytest.mark.parametrize(
    "broken",
    [
        "void mainVR(out vec4 o, vec2 p) { o = vec4(1); }",
        "void mainVR(out vec4 o, vec2 p, float a, float b) { o = vec4(1); }",
        "void mainVR(out vec4 o, vec2 p, vec3 a, vec3 b);",
    ],
)
def test_a_broken_main_vr_leaves_main_image_drawing(broken):
    path = shader(img("o = vec4(7);") + broken)
    assert run("probe", path, "--pixel=0,0").stderr == ""
    assert probe(path, "--orbit=0,0,1") == [7] * 4
    assert "keeps to mainImage" in run("probe", path, "--pixel=0,0", "--orbit=0,0,1").stderr


def test_a_main_image_that_uses_the_camera_keeps_it():
    path = shader(EYE + VR.format("o = vec4(7);"))
    assert near(probe(path, "--eye=1,2,3")[:3], [1, 2, 3])
    assert "--vr has no effect" in run("probe", path, "--pixel=0,0", "--vr=on").stderr


def test_pivot_zoom_and_fit():
    path = shader(EYE)
    for frame in (10, 60):
        assert near(after("1 pivot 2,1,0", path, "--eye=0,0,5", frame=frame)[:3], [0, 0, 5])
    assert near(after("1 pivot 5,0,5\n40 wheel 1", path, "--eye=0,0,5")[:3], [0.5, 0, 5])
    assert near(after("1 zoom 2,0,1,1", path, "--eye=0,0,5")[:3], [0.2, 0, 4.6])
    assert near(after("1 fit 1,2,3,2", path, "--eye=0,0,5", "--fov=60")[:3], [1, 2, 7])
    fails(2, "above 0", "probe", path, "--pixel=0,0", "--events", write("e.txt", "1 fit 0,0,0,0"))


def test_reporting_depth_is_an_ordinary_call():
    path = shader(CAMERA + img("o.x = gim_report_depth(3.);"))
    assert probe(path)[0] == 3
    run("bundle", path, "-o", "bundled.glsl")
    assert probe("bundled.glsl")[0] == 3
