"""A page draws in Chromium what gimbal draws."""
import json
import struct

import numpy as np
import pytest
from PIL import Image, ImageCms
from support import ROOT, frames, img, run, save_picture, shader, write
from support import toy, toy_buffer, toy_input, toy_pass

EXAMPLES = sorted((ROOT / "shaders/examples").glob("*.glsl"))
NOISE = np.random.default_rng(1).integers(0, 256, (6, 8, 8, 4))
RAYS = "#include <gimbal/camera.glsl>\n" + img(
    "gim_ray r = gim_camera_ray(p); o = vec4(0.5 + 0.5 * sin(3. * r.direction + r.origin), 1);"
)
SQUARE = """mtllib m.mtl
v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nv 0 0 1\nvt 0 0\nvt 2 0\nvt 2 2\nvt 0 2
usemtl paper\nf 1/1 2/2 3/3 4/4\nusemtl plain\nf 1 2 5
"""


def assert_matches(browser, path, *options, frame=3, at=None, tolerance=0.5):
    """`at` lists other frames to compare instead."""
    run("bundle", path, "-o", "page.html", "--fps", 2, *options)
    for number in at or [frame]:
        expected = frames(path, 160, 90, "--fps", 2, "--frame", number, *options)[0]
        assert len(np.unique(expected)) > 2, "a plain picture would prove little"
        browser.open("page.html", f"frame={number}&size=160x90")
        assert np.abs(browser.picture() - expected).mean() <= tolerance, number


@pytest.mark.parametrize(
    "path", [path for path in EXAMPLES if ".vert" not in path.name], ids=lambda path: path.stem
)
def test_examples(browser, path):
    assert_matches(browser, path, tolerance=3)


def test_buffers_keep_floats_and_their_order(browser):
    at = "texelFetch(iChannel{}, ivec2(p), 0)".format
    smooth = toy_buffer(0, 0, filter="mipmap")
    path = toy(
        toy_pass(
            "image",
            img(f"o = fract({at(1)} * .1) + textureLod(iChannel0, p / 160., 2.) * .1;"),
            smooth,
            toy_buffer(1, 1),
        ),
        toy_pass(
            "buffer",
            img(f"o = {at(0)} + {at(1)}.yzxw * .25 - sin(p.xyxy + iTime);"),
            toy_buffer(0, 0),
            toy_buffer(1, 1),
            output=0,
        ),
        toy_pass(
            "buffer",
            img(f"if (p.x < 20. * float(iFrame)) discard; o = {at(0)} + 3.;"),
            toy_buffer(0, 0),
            output=1,
        ),
    )
    assert_matches(browser, path, frame=5)


def test_an_image_pass_keeps_what_it_discards(browser):
    path = shader(img("if (int(p.x) / 20 != iFrame) discard; o = vec4(p / 90., iTime / 2., 1);"))
    assert_matches(browser, path)


def test_pictures_keep_their_hidden_colours_their_depth_and_their_flip(browser):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("LAB")).tobytes()
    clear = (NOISE[0] * [1, 1, 1, 0.01]).astype(np.uint8)
    Image.fromarray(clear).save("clear.png", icc_profile=profile)
    Image.fromarray((NOISE[1, :, :, 0] + 30000).astype(np.uint16)).save("deep.png")
    Image.fromarray(NOISE[2, :7, :5, :3].astype(np.uint8)).save("odd.jpg")
    run("render", shader(img("o = p.xyxy * 4.;")), "--size", "4x4", "-o", "bright.exr")
    path = shader(
        '#iChannel0 "clear.png"\n#iChannel1 "deep.png"\n#iChannel2 "odd.jpg"\n'
        '#iChannel2::VFlip "false"\n#iChannel2::WrapMode "Mirror"\n#iChannel3 "bright.exr"\n'
        '#iChannel2::MinFilter "LinearMipMapLinear"\n#iChannel1::MagFilter "Nearest"\n'
        + img(
            "vec2 uv = p / vec2(32, 90); int part = int(uv.x);"
            "vec4 parts[] = vec4[](texture(iChannel0, uv),"
            "(texture(iChannel1, uv) * 65535. - 30000.) / 255., texture(iChannel2, uv * 7.),"
            "texture(iChannel3, uv) / 16., iChannelResolution[2].xyzz / 9.);"
            "o = parts[part];"
        )
    )
    assert_matches(browser, path, tolerance=0.05)


def test_cubemaps_a_cube_pass_a_volume_and_a_texture_of_one_channel(browser):
    for face in range(6):
        save_picture(f"sky_{face}.png" if face else "sky.png", NOISE[face])
    write(
        "fog.bin",
        struct.pack("<4s3IBBH", b"BIN\0", 4, 4, 8, 4, 0, 0) + bytes(NOISE.flat[:512].tolist()),
    )
    gray = "0a40562379b63dfb89227e6d172f39fdce9022cba76623f1054a2c83d6c0ba5d.png"
    save_picture(gray, NOISE[0])
    cube = "void mainCubemap(out vec4 o, vec2 p, vec3 from, vec3 to) { o = sin(5. * to.xyzz); }"
    image = img(
        "vec3 d = vec3(sin(p.x * .2), p.y / 20. - 2., cos(p.x * .2));"
        "o = (texture(iChannel0, d) + texture(iChannel1, d) + texture(iChannel2, d)"
        " + texture(iChannel3, d.xy)) / 3.;"
    )
    inputs = [
        toy_input(0, "cubemap", "sky.png", filter="linear"),
        toy_input(1, "cubemap", "/media/previz/cubemap00.png", "4dX3Rr", filter="linear"),
        toy_input(2, "volume", "fog.bin", filter="linear", wrap="repeat"),
        toy_input(3, "texture", gray, wrap="repeat"),
    ]
    path = toy(toy_pass("image", image, *inputs), toy_pass("cubemap", cube))
    assert_matches(browser, path, frame=0)


def test_a_model_has_its_textures_and_smooth_edges(browser):
    save_picture("paper.png", NOISE[0])
    write("m.mtl", "newmtl paper\nKd 1 1 1\nmap_Kd paper.png\nnewmtl plain\nKd 1 0.5 0\n")
    assert_matches(
        browser, write("m.obj", SQUARE), "--model", "0.2,0,0,10,20,30,0.9", tolerance=0.1
    )


def test_a_cloud_of_points(browser):
    head = "ply\nformat ascii 1.0\nelement vertex 64\n"
    head += "".join(f"property float {axis}\n" for axis in "xyz")
    head += "".join(f"property uchar {name}\n" for name in ("red", "green", "blue"))
    points = "".join(f"{x} {y} {z} {x} {y} {z}\n" for x, y, z, _ in NOISE[0].reshape(-1, 4))
    assert_matches(browser, write("p.ply", head + "end_header\n" + points), tolerance=0.1)


@pytest.mark.parametrize(
    "options, at",
    [
        ("--orbit 200,-30,3 --target 1,2,3 --roll 25 --fov 70 --turntable -40", [3]),
        ("--view top --projection orthographic --clip 1,9", [0]),
        ("--keyframe 1,0,0,4 --keyframe 3,180,0,2,1,0,1 --keyframe 5,90,80,3", [0, 3, 7, 20]),
        ("--loop 5 --turntable 50 --keyframe 1,0,0,4 --keyframe 3,100,40,2", [1, 8, 13]),
    ],
)
def test_the_camera_follows_the_options(browser, options, at):
    assert_matches(browser, shader(RAYS), *options.split(), at=at, tolerance=0.05)


def test_parameters_of_every_type_the_clock_and_the_mouse(browser):
    path = shader(
        "struct Light { vec2 at; bool on; }; uniform Light lights[2];\n"
        "uniform mat2x3 m = mat2x3(1, 2, 3, 4, 5, 6); uniform uint u = 4000000000u;\n"
        "uniform ivec2 i[2] = ivec2[](ivec2(1, 2), ivec2(3, -4));\n"
        + img(
            "vec4 rows[] = vec4[](vec4(lights[1].at, lights[1].on, 0), m[1].xyzz,"
            "vec4(u % 7u, i[1], 0), iMouse.yzwx, iDate.yzwx, vec4(iTime, iTimeDelta, iFrame, 0),"
            "vec4(iFrameRate, iSampleRate, iChannelTime[0], 0), u_mouse.xyxy, u_resolution.xyxy);"
            "o = fract(rows[int(p.y) / 10] * 0.137);"
        )
    )
    options = "--set lights[1].at=2,3 --set lights[1].on=1 --mouse 5,6,-7,8 --date 2020,3,4,5"
    assert_matches(browser, path, *options.split(), "--loop", 1.2, tolerance=0.05)


ISF_HEADER = {
    "INPUTS": [{"NAME": "part", "TYPE": "float", "DEFAULT": 0.3}],
    "PASSES": [
        {"TARGET": "small", "PERSISTENT": True, "WIDTH": "floor($WIDTH * $part)", "HEIGHT": "7"},
        {},
    ],
}
VIEWER_CAMERA = """uniform mat4 u_modelViewProjectionMatrix, u_inverseProjectionMatrix;
uniform mat4 u_inverseViewMatrix; uniform mat3 u_normalMatrix; uniform vec3 u_cameraTarget;
uniform float u_cameraDistance, u_cameraFov, u_cameraNearClip, u_cameraFarClip;
uniform sampler2D u_tex0; uniform vec2 u_tex0Resolution;
void main() {
    vec4 at = gl_FragCoord / 40.;
    vec4 sum = u_modelViewProjectionMatrix * at + u_inverseProjectionMatrix * at;
    sum.xyz += (u_inverseViewMatrix * at).xyz + u_normalMatrix * at.xyz + u_cameraTarget;
    sum += u_cameraDistance + u_cameraFov + u_cameraNearClip + u_cameraFarClip;
    gl_FragColor = 0.5 + 0.5 * sin(sum + u_tex0Resolution.xyxy + texture2D(u_tex0, at.xy));
}
"""
HOSTS = {
    "isf": f"/*{json.dumps(ISF_HEADER)}*/\nvoid main() {{ vec4 old = IMG_THIS_NORM_PIXEL(small);"
    "gl_FragColor = PASSINDEX == 1 ? old : old * .5 + fract(gl_FragCoord.x * .3 + TIME + TIMEDELTA"
    " + DATE.yzwx * .1) * .5; }",
    "sandbox": "uniform float time; uniform vec2 mouse, resolution, surfaceSize;\n"
    "varying vec2 surfacePosition; uniform sampler2D backbuffer;\nvoid main() { gl_FragColor ="
    "vec4(surfacePosition + mouse, time / surfaceSize.x, 1) * .5"
    "+ texture2D(backbuffer, gl_FragCoord.yx / resolution) * .5; }",
    "twigl": "o = vec4(FC.xy / r + m, fract(t + f * .1), 1);",
    "transition": "vec4 transition(vec2 uv) "
    "{ return mix(getFromColor(uv), getToColor(uv * ratio), progress); }",
    "glslviewer": VIEWER_CAMERA,
}


@pytest.mark.parametrize("host", HOSTS)
def test_other_hosts(browser, host):
    options = ["--host", host, "--stand-ins"]
    if host == "glslviewer":
        model = write("m.obj", "v -1 -1 0\nv 1 -1 0\nv 1 2 1\nf 1 2 3\n")
        options += ["--mesh", model, "--channel", "0=" + save_picture("a.png", NOISE[0])]
    assert_matches(browser, write("a.frag", HOSTS[host]), *options)


@pytest.mark.parametrize("options", ["--vr off", "--vr on", "--orbit 50,10,2"])
def test_mainvr_draws_when_the_options_choose_it(browser, options):
    vr = "void mainVR(out vec4 o, vec2 p, vec3 from, vec3 to) { o.rgb = sin(from + 4. * to); }"
    assert_matches(browser, shader(img("o = p.xyxy / 90.;") + vr), *options.split())


def test_magnification_applies_to_the_picture_and_not_to_buffers(browser):
    write("buffer.glsl", img("o = sin(p.xyxy * .3);"))
    source = '#iChannel0 "buffer.glsl"\n' + img("o = texture(iChannel0, p / iResolution.xy);")
    assert_matches(browser, shader(source), "--magnify", "3,0.3,0.6")
    assert_matches(browser, shader("#pragma gimbal mesh cube\n" + source), "--magnify", "2,0.4,0.6")
