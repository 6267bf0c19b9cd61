"""gimbal render's outputs, and what it does when things go wrong."""
import os
import pty
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import (
    COUNTER,
    GIMBAL,
    fails,
    ffmpeg,
    frames,
    img,
    near,
    picture,
    run,
    shader,
    streams,
    wait_for,
    write,
)

RAMP = img("o = vec4(p / iResolution.xy, float(iFrame) / 255., 1);")
NOISE = img("o = fract(sin(p.xyxy * p.yxxy + iTime) * 4375.5);")


def test_raw_frames_are_exact_and_top_row_first():
    result = run("render", shader(RAMP), "-o", "-", "--size", "3x3", "--frames", 10, binary=True)
    assert len(result.stdout) == 270 and not result.stderr
    assert result.stdout[1] > 200 and list(result.stdout[2::27]) == list(range(10))


def test_a_picture_is_the_size_asked_for():
    run("render", shader(RAMP), "-o", "a.png", "--size", "3001x5003")
    assert picture("a.png").shape == (5003, 3001, 3) and picture("a.png")[0, -1].tolist() == [
        255,
        255,
        0,
    ]


def test_alpha_depth_and_jpeg():
    path = shader(img("o = vec4(1, .3, 0, 0);"))
    for name, options in [
        ("a.png", []),
        ("b.PNG", ["--alpha"]),
        ("c.png", ["--depth", 16]),
        ("d.jpg", []),
    ]:
        run("render", path, "--size", "5x3", "-o", name, *options)
    assert near(picture("a.png"), [255, 76.5, 0], 0.5) and near(
        picture("b.PNG"), [255, 76.5, 0, 0], 0.5
    )
    deep = np.frombuffer(ffmpeg("-i", "c.png", "-f", "rawvideo", "-pix_fmt", "rgb48le", "-"), "<u2")
    assert near(deep[:3], [65535, 19660.5, 0], 0.5) and near(picture("d.jpg"), [255, 77, 0], 2)


def test_a_sequence_is_numbered_by_frame():
    run("render", shader(RAMP), "--size=2x2", "--frame=98", "--frames=3", "-o", "100%s %03d.png")
    assert [picture(f"100%s {n:03}.png")[0, 0, 2] for n in (98, 99, 100)] == [98, 99, 100]
    assert len(os.listdir()) == 4


@pytest.mark.parametrize(
    "name, codec, size",
    [
        ("-a: %d 'b'.mp4", "h264", (66, 34)),
        ("a.webm", "vp9", (66, 34)),
        ("a.MOV", "prores", (66, 34)),
        ("a.gif", "gif", (65, 33)),
    ],
)
def test_video_has_every_frame_and_the_right_colour(name, codec, size):
    run(
        "render",
        shader(img("o = vec4(.8, .2, .1, 0);")),
        "--size=65x33",
        "--frames=7",
        "--fps=25",
        f"--output={name}",
    )
    (stream,) = streams(name)
    assert (stream["codec_name"], stream["width"], stream["height"], stream["nb_read_frames"]) == (
        codec,
        *size,
        "7",
    )
    if codec != "gif":
        assert (stream["color_space"], stream["color_transfer"]) == ("bt709", "bt709")
    # ProRes has no field for its range, which is always limited. The colours below depend on that.
    if codec in ("h264", "vp9"):
        assert stream["color_range"] == "tv"
    decoded = ffmpeg(
        "-i",
        f"file:{name}",
        "-sws_flags",
        "accurate_rnd+full_chroma_int",
        "-f",
        "rawvideo",
        "-pix_fmt",
        "rgb24",
        "-",
    )
    assert near(np.frombuffer(decoded, np.uint8).reshape(-1, 3), [204, 51, 26], 3)


@pytest.mark.parametrize("options, tag, alpha", [([], "apch", 255), (["--alpha"], "ap4h", 102)])
def test_prores_has_its_profile_and_keeps_fine_detail(options, tag, alpha):
    path = shader(img("o = vec4(vec3(fract(sin(p.x * p.y) * 4375.5)), .4);"))
    run("render", path, "--size=250x130", "-o", "a.mov", *options)
    run("render", path, "--size=250x130", "-o", "a.png")
    assert streams("a.mov")[0]["codec_tag_string"] == tag
    exact = ["-sws_flags", "accurate_rnd+full_chroma_int"]
    raw = ffmpeg("-i", "a.mov", *exact, "-f", "rawvideo", "-pix_fmt", "rgba", "-")
    decoded = np.frombuffer(raw, np.uint8).reshape(130, 250, 4).astype(int)
    assert abs(decoded[..., :3] - picture("a.png")).mean() < 2 and near(decoded[..., 3], alpha, 1)


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.mov", "a.gif"])
@pytest.mark.parametrize("fps", [0.1, 29.97, 61.3, 2000])
def test_video_neither_drops_nor_repeats_a_frame_at_any_rate(name, fps):
    run("render", shader(RAMP), "--size=16x16", "--frames=11", "--fps", fps, "-o", name)
    assert streams(name)[0]["nb_read_frames"] == "11"


def test_sound_is_muxed_in_step():
    path = shader(
        "vec2 mainSound(int n, float t) { return vec2(t >= 1.5 ? .5 : 0.); }\n"
        + img("o += step(1.5, iTime);")
    )
    run("render", path, "--size", "16x16", "--fps", 10, "--time", 1, "--duration", 1, "-o", "a.mov")
    sound = np.frombuffer(ffmpeg("-i", "a.mov", "-f", "s16le", "-"), "<i2")[::2]
    light = np.frombuffer(
        ffmpeg("-i", "a.mov", "-f", "rawvideo", "-pix_fmt", "gray", "-"), np.uint8
    )[::256]
    assert (len(sound), np.argmax(sound > 0), np.argmax(light > 128)) == (44100, 22050, 5)
    assert sorted(os.listdir()) == ["a.mov", "s.glsl"]


def test_samples_are_averaged_in_linear_light():
    assert near(frames(shader(img("o += step(.5, fract(p.x));")), 3, 3, "--supersample", 2), 188, 1)
    blink = shader(img("o += step(.25, fract(iTime));"))
    assert near(frames(blink, 2, 2, "--fps", 1, "--motion-blur", 4, "--frame", 3), 188, 1)
    write("c.glsl", COUNTER)
    path = shader('#iChannel0 "c.glsl"\n' + img(""))
    fails(2, "keeps state", "render", path, "--motion-blur", 2, "-o", "a.png")


def test_tiles_leave_no_seams():
    code = "ivec2 n = ivec2(p); o = vec4(n.x % 251, n.y % 241, dFdy(p.y * p.y) / 4., 0) / 255.;"
    drawn = frames(shader(img(code)), 17001, 301)[0, ::-1]
    assert (drawn[..., 0] == np.arange(17001) % 251).all() and (
        drawn[..., 1].T == np.arange(301) % 241
    ).all()
    assert near(drawn[..., 2].T, np.arange(301) // 2 + 0.5, 0.5)
    fails(
        2,
        "cannot be drawn in tiles",
        "render",
        shader(COUNTER),
        "--size=20000x20000",
        "-o",
        "a.png",
    )


def test_shards_under_gnu_parallel_equal_one_run():
    write("c.glsl", COUNTER)
    path = shader('#iChannel0 "c.glsl"\n' + img("o = texture(iChannel0, p) / 16. * p.x / 8.;"))
    common = ["render", path, "--size", "8x8", "--frames", "10"]
    run(*common, "-o", "whole%d.png")
    subprocess.run(
        [
            "parallel",
            "--will-cite",
            "-q",
            GIMBAL,
            *common,
            "-o",
            "part%d.png",
            "--shard",
            "{}/3",
            ":::",
            "1",
            "2",
            "3",
        ],
        check=True,
        stdin=subprocess.DEVNULL,
    )
    assert all(
        Path(f"part{n}.png").read_bytes() == Path(f"whole{n}.png").read_bytes() for n in range(10)
    )
    run(*common, "-o", "one%d.png", "--shard", "2/3")
    assert sorted(path.name for path in Path().glob("one*")) == ["one1.png", "one4.png", "one7.png"]


def write_earlier(name):
    """An export to be kept. Returns its contents."""
    run("render", "--size=16x16", "-o", name)
    return Path(name).read_bytes()


def assert_only_the_earlier_file(name, earlier):
    assert Path(name).read_bytes() == earlier
    assert sorted(set(os.listdir()) - {"bin"}) == sorted([name, "s.glsl"])


@pytest.mark.parametrize(
    "name, frame_count, status",
    [("a.png", 1, 2), ("a.jpg", 1, 2), ("a.exr", 1, 2), ("a.mp4", 9, 3)],
)
def test_running_out_of_room_keeps_the_earlier_file(name, frame_count, status):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    earlier = write_earlier(name)
    fails(
        status,
        "File too large",
        "render",
        shader(NOISE),
        "--size=256x256",
        "--frames",
        frame_count,
        "-o",
        name,
        preexec_fn=limit,
        restore_signals=False,
    )
    assert_only_the_earlier_file(name, earlier)


def test_a_missing_or_dead_ffmpeg_keeps_the_earlier_file():
    earlier = write_earlier("a.mp4")
    args = (
        "render",
        shader(NOISE),
        "--size",
        "640x480",
        "--frames",
        9,
        "-o",
        "a.mp4",
    )
    fails(3, "need the ffmpeg program", *args, env={"PATH": "/nonexistent"})
    os.chmod(write("bin/ffmpeg", "#!/bin/sh\necho out of cheese >&2\nexit 1\n"), 0o755)
    fails(3, "out of cheese", *args, env={"PATH": os.path.abspath("bin")})
    assert_only_the_earlier_file("a.mp4", earlier)


@pytest.mark.parametrize(
    "encoders, options",
    [
        ("libopenh264 libx264", "-c:v libx264 -preset faster -crf 30 "),
        ("libopenh264 libx264rgb", "-c:v libopenh264 -qmin 30 -qmax 30 "),
    ],
)
def test_mp4_falls_back_on_openh264(encoders, options):
    """The mock lists its encoders, or else fails with its arguments as the message."""
    listing = f"case $* in *-encoders) printf ' V....D %s H.264\\n' {encoders} && exit ;; esac"
    os.chmod(write("bin/ffmpeg", f'#!/bin/sh\n{listing}\necho "$*" >&2\nexit 1\n'), 0o755)
    args = ("render", shader(RAMP), "--size=16x16", "--frames=1", "--crf=30", "-o", "a.mp4")
    fails(3, options, *args, env={"PATH": os.path.abspath("bin")})


def test_progress_shows_on_a_terminal_and_ctrl_c_keeps_the_earlier_file():
    earlier = write_earlier("a.mp4")
    reader, terminal = pty.openpty()
    process = subprocess.Popen(
        [
            GIMBAL,
            "render",
            shader(NOISE),
            "--size",
            "64x64",
            "--frames",
            "9999999",
            "-o",
            "a.mp4",
        ],
        stderr=terminal,
        stdin=subprocess.DEVNULL,
    )
    os.close(terminal)
    try:
        shown = bytearray()
        wait_for(
            lambda: shown.extend(os.read(reader, 999)) or b" left" in shown, "the progress bar"
        )
        process.send_signal(signal.SIGINT)
        assert (
            process.wait(30) == 130
            and b"frames/s" in shown
            and b"interrupted" in os.read(reader, 9999)
        )
    finally:
        process.kill()
    assert_only_the_earlier_file("a.mp4", earlier)
