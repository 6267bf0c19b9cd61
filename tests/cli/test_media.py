"""Images, cubemaps, volumes, audio, video, and media that is missing."""
import struct
import wave

import numpy as np
import pytest
from PIL import Image
from support import (
    NO_FFMPEG,
    fails,
    ffmpeg,
    frames,
    img,
    near,
    probe,
    run,
    save_picture,
    shader,
    toy,
    toy_input,
    toy_pass,
    write,
)

RED, BLUE = [255, 0, 0], [0, 0, 255]
FIRST_TEXEL = img("o = texelFetch(iChannel0, ivec2(0), 0);")


def reading(kind, name, code=FIRST_TEXEL, **sampler):
    return toy(toy_pass("image", code, toy_input(0, kind, name, **sampler)))


def test_flip_filter_and_wrap():
    save_picture("t.png", [[RED], [BLUE]])
    assert probe(reading("texture", "t.png", vflip=True)) == [0, 0, 1, 1]
    assert probe(reading("texture", "t.png", vflip="false")) == [1, 0, 0, 1]
    path = shader(
        '#iChannel0 "file://t.png"\n#iChannel1 "t.png"\n#iChannel1::WrapMode "Mirror"\n'
        '#iChannel1::MagFilter "Nearest"\n#iChannel1::MinFilter "Nearest"\n'
        + img(
            "o = vec4(texture(iChannel0, vec2(.5)).x, texture(iChannel0, vec2(1.25)).x,"
            " texture(iChannel1, vec2(1.4)).x, iChannelResolution[0].y);"
        )
    )
    assert near(probe(path), [0.5, 0, 1, 2], 0.01)


@pytest.mark.parametrize(
    "name, mode, options, expected",
    [
        ("a.png", "L", {}, [128, 128, 128, 255]),
        ("a.PNG", "LA", {}, [128, 128, 128, 255]),
        ("a.png", "P", {"transparency": 0}, [128, 128, 128, 0]),
        ("a.png", "I;16", {}, [128, 128, 128, 255]),
        ("a.jpg", "L", {}, [128, 128, 128, 255]),
        ("a.JPEG", "RGB", {"progressive": True}, [128, 128, 128, 255]),
    ],
)
def test_ordinary_forms_of_image(name, mode, options, expected):
    image = Image.new(
        mode, (8, 8), {"I;16": 128 * 257, "P": 0, "L": 128, "LA": (128, 255)}.get(mode, (128,) * 3)
    )
    if mode == "P":
        image.putpalette([128] * 3)
    image.save(name, **options)
    assert near(
        np.array(probe(shader(FIRST_TEXEL), "--channel", f"0={name}")) * 255, expected, 0.01
    )


def test_exr_keeps_floats_both_ways():
    write("b.glsl", img("o = vec4(-2.5, 1000, p.y, .25);"))
    run(
        "render", shader('#iChannel0 "b.glsl"\n' + img("")), "--pass=b", "--size=2x3", "-o", "a.exr"
    )
    assert probe(shader('#iChannel0 "a.exr"\n' + FIRST_TEXEL)) == [-2.5, 1000, 0.5, 0.25]


def test_damaged_images_are_named():
    for name in ("a.png", "a.jpg"):
        save_picture(name, np.random.default_rng(1).integers(0, 255, (64, 64, 3)))
        write(name, open(name, "rb").read()[:1500])
        fails(2, name, "render", reading("texture", name), "-o", "out.png")


def test_cubemaps_in_both_namings():
    for face, suffix in enumerate(["px", "nx", "py", "ny", "pz", "nz"]):
        save_picture(f"sky_{suffix}.png", [[[face, 0, 0]]])
        save_picture(f"sky_{face}.png" if face else "sky.png", [[[face, 0, 0]]])
    code = img(
        "int n = int(p.x); vec3 d; d[n / 2] = n % 2 == 0 ? 1. : -1.; o = texture(iChannel0, d);"
    )
    local = shader('#iChannel0 "file://sky_{}.png"\n#iChannel0::Type "CubeMap"\n' + code)
    assert frames(local, 6, 1)[0, 0, :, 0].tolist() == [0, 1, 2, 3, 4, 5]
    assert frames(reading("cubemap", "sky.png", code, vflip="true"), 6, 1)[0, 0, :, 0].tolist() == [
        0,
        1,
        3,
        2,
        4,
        5,
    ]


def test_volumes():
    code = img("o = texelFetch(iChannel0, ivec3(1, 0, 2), 0); o.z = iChannelResolution[0].z;")
    write("v.bin", b"BIN\0" + struct.pack("<3I2BH", 2, 1, 3, 1, 0, 0) + bytes([0, 0, 0, 0, 0, 255]))
    assert probe(reading("volume", "v.bin", code)) == [1, 0, 3, 1]
    write("v.bin", b"BIN\0" + struct.pack("<3I2BH24f", 2, 1, 3, 4, 0, 10, *range(24)))
    assert probe("s.json") == [20, 21, 3, 23]
    write("v.bin", open("v.bin", "rb").read()[:-1])
    fails(2, "cut short", "probe", "s.json", "--pixel", "0,0")


def test_shadertoys_grey_textures_have_one_channel():
    save_picture("stock/a/0a405623ff.png", [[[255, 255, 255]]])
    assert probe(reading("texture", "/media/a/0a405623ff.png"), "--media", "stock") == [1, 0, 0, 1]


def save_sound(name, levels):
    with wave.open(name, "wb") as file:
        file.setparams((1, 2, 44100, 0, "NONE", ""))
        file.writeframes(np.round(levels * 32768).astype("<i2").tobytes())
    return name


AUDIO_ROWS = img("o = texelFetch(iChannel0, ivec2(p), 0); o.y = iChannelTime[0] / 255.;")


def test_the_spectrum_and_waveform_are_shadertoys():
    save_sound("sine.wav", 0.01 * np.sin(2 * np.pi * 100 / 2048 * np.arange(3 * 44100)))
    path = reading("music", "sine.wav", AUDIO_ROWS)
    waveform, spectrum = frames(path, 512, 2, "--time", 1)[0]
    assert spectrum[100].tolist() == [169, 1, 0] and not spectrum[110:, 0].any()
    assert set(waveform[:, 0]) == {126, 127, 128, 129}
    assert (frames(path, 512, 2)[0, :, :, 0] == [[128], [0]]).all()


def test_a_frame_of_audio_is_the_same_however_it_is_reached():
    save_sound("noise.wav", np.random.default_rng(1).uniform(-0.01, 0.01, 44100))
    path = reading("mic", "", AUDIO_ROWS)
    options = ("--fps", 24, "--channel", "0=noise.wav")
    assert np.array_equal(
        frames(path, 512, 2, *options, "--frames", 80)[79],
        frames(path, 512, 2, *options, "--frame", 79)[0],
    )


def test_video_follows_shader_time_and_repeats():
    ffmpeg(
        "-f",
        "lavfi",
        "-i",
        "color=red:16x16:r=10:d=1[a];color=lime:16x16:r=10:d=1[b];[a][b]concat",
        "file:-a: clip.mp4",
    )
    reds = (
        frames(reading("video", "-a: clip.mp4"), 1, 1, "--fps", 24, "--frames", 50)[:, 0, 0, 0]
        > 128
    )
    assert reds.tolist() == [True] * 24 + [False] * 24 + [True] * 2
    webcam = reading("webcam", "/presets/webcam.png")
    assert probe(webcam, "--time", 7.5, "--channel", "0=-a: clip.mp4")[1] > 0.9
    fails(
        3,
        "ffprobe",
        "probe",
        webcam,
        "--pixel=0,0",
        "--channel=0=-a: clip.mp4",
        env=NO_FFMPEG,
    )


def test_a_playlist_in_disguise_is_not_followed():
    save_sound("other.wav", np.zeros(100))
    write("list.mp3", "ffconcat version 1.0\nfile other.wav\n")
    fails(2, "whitelist", "probe", reading("music", "list.mp3"), "--pixel", "0,0")


@pytest.mark.parametrize(
    "kind, name, sample",
    [
        ("texture", "/media/a/lost.png", "p / 8."),
        ("cubemap", "lost.jpg", "vec3(p, 9)"),
        ("volume", "lost.bin", "p.xyx / 8."),
        ("video", "lost.webm", "p / 8."),
        ("musicstream", "https://example.invalid/lost", "p / 8."),
        ("webcam", "", "p / 8."),
        ("mic", "", "p / 8."),
    ],
)
def test_missing_media_is_an_error_unless_stand_ins_are_accepted(kind, name, sample):
    path = reading(kind, name, img(f"o = texture(iChannel0, {sample});"))
    errors = fails(2, "--stand-ins", "render", path, "-o", "a.png")
    assert name in errors and "--channel N=PATH" in errors
    assert frames(path, 8, 8, "--stand-ins").any()


def test_stand_in_noise_has_the_right_statistics():
    def texels(name, size):
        path = reading(
            "texture", name, img("o = texelFetch(iChannel0, ivec2(p), 0);"), vflip="false"
        )
        return frames(path, size, size, "--stand-ins")[0, ::-1]

    white, blue = texels("f735bee5.png", 256), texels("cb49c003.png", 256)[..., 0]
    assert np.array_equal(white[..., 1], np.roll(white[..., 0], (17, 37), (0, 1)))
    assert all(abs(n.mean() - 127.5) < 2 and abs(n.std() - 73.9) < 3 for n in (white, blue))
    assert np.corrcoef(blue[1:].ravel(), blue[:-1].ravel())[0, 1] < -0.1
    assert sorted(texels("85a6d686.png", 8)[..., 0].ravel()) == list(range(0, 256, 4))


def test_a_channel_option_can_name_its_sampler():
    save_picture("red.png", [[[255, 0, 0]]])
    save_picture("blue.png", [[[0, 0, 255]]])
    path = shader("uniform sampler2D a, b;\n" + img("o = texture(a, p) - texture(b, p);"))
    assert probe(path, "--channel", "b=red.png", "--channel", "a=blue.png") == [-1, 0, 1, 0]
    fails(2, "absent", "probe", path, "--pixel=0,0", "--channel", "absent=red.png")
