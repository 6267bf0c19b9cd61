"""Names, streams and interruptions, in the forms that differ between Linux and Windows."""
import contextlib
import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import (
    GIMBAL,
    IS_WINDOWS,
    NO_FFMPEG,
    absolute,
    fails,
    frames,
    img,
    near,
    own_messages,
    picture,
    probe,
    run,
    save_picture,
    shader,
    streams,
    toy,
    toy_input,
    toy_pass,
    wait_for,
    write,
)

# No single code page holds all of these.
FOLDER = "my shaders/é проект 日本 🎨"
SAMPLE = img("o = texture(iChannel0, vec2(.5));")
NOISE = img("o = fract(sin(p.xyxy * p.yxxy + iTime) * 4375.5);")


def typed(path):
    """A relative path with the system's own separator."""
    return path.replace("/", "\\") if IS_WINDOWS else path


SPELLINGS = pytest.mark.parametrize("spell", [str, typed, absolute])


@SPELLINGS
def test_includes_media_and_outputs_in_any_script(spell):
    write(f"{FOLDER}/общий/a b.glsl", '#include "..\\γ.glsl"\n#include <遠.glsl>\n')
    write(f"{FOLDER}/γ.glsl", "const float G = 1.;\r\n")
    write("lib ñ/遠.glsl", "const float H = 2.;\n")
    save_picture(f"{FOLDER}/общий/絵.png", [[[10, 20, 30]]])
    source = '#include "общий\\a b.glsl"\n#iChannel0 "общий\\絵.png"\n'
    path = write(f"{FOLDER}/ş.glsl", source + img("o = G * H * texture(iChannel0, p);"))
    for output in ("出 力.png", "出 力.png", "出%d.png"):
        run(
            "render",
            spell(path),
            "-I",
            spell("lib ñ"),
            "--size=1x1",
            "-o",
            spell(f"{FOLDER}/{output}"),
        )
        assert picture(f"{FOLDER}/{output}".replace("%d", "0")).tolist() == [[[20, 40, 60]]]
    assert set(os.listdir(FOLDER)) == {"общий", "γ.glsl", "ş.glsl", "出 力.png", "出0.png"}


def test_a_shader_may_name_files_by_absolute_paths():
    include = absolute(write(f"{FOLDER}/k.glsl", "const float K = 2.;\n"))
    texture = absolute(save_picture(f"{FOLDER}/t.png", [[[51, 0, 0]]]))
    source = f'#include "{include}"\n#iChannel0 "{texture}"\n'
    path = write("elsewhere/s.glsl", source + img("o = K * texture(iChannel0, p);"))
    assert near(probe(path)[0], 0.4)
    other = absolute(save_picture(f"{FOLDER}/u.png", [[[102, 0, 0]]]))
    assert near(probe(path, f"--channel=Image:0={other}")[0], 0.8)


@SPELLINGS
def test_messages_give_a_name_as_it_was_typed(spell):
    path = spell(write(f"{FOLDER}/ş.glsl", img("o = nothing;")))
    errors = fails(1, f"{path}:1:", "check", path)
    assert "\r" not in errors


def test_tests_have_the_same_names_on_every_system():
    write(f"{FOLDER}/ş.test.glsl", "void test_a() { expect(1 < 2); }\n")
    assert f"ok 1 - {FOLDER}/ş.test.glsl: " in run("test", "--tap").stdout


@SPELLINGS
def test_new_writes_an_example_with_its_includes(spell):
    path = spell(f"{FOLDER}/ş.glsl")
    run("new", path, "--from", "turntable")
    run("check", path)
    fails(2, "already exists", "new", path)


def test_no_spelling_of_an_input_is_overwritten():
    texture = save_picture(f"{FOLDER}/tëx.png", [[[1, 2, 3]]])
    path = write(f"{FOLDER}/s.glsl", '#iChannel0 "tëx.png"\n' + SAMPLE)
    spellings = [typed(texture), absolute(texture), typed(f"{FOLDER}/../../{texture}")]
    if IS_WINDOWS:
        spellings += [texture.upper(), absolute(texture).lower(), "Z:" + texture]
        spellings += ["\\\\?\\" + absolute(texture), absolute(texture)[len("Z:") :]]
    for spelling in spellings:
        fails(2, "one of this command's inputs", "render", path, "-o", spelling)
    assert picture(texture).tolist() == [[[1, 2, 3]]]


@SPELLINGS
def test_json_reads_media_only_from_its_own_folder(spell):
    def reading(name):
        image = toy_pass("image", SAMPLE, toy_input(0, "texture", name))
        return spell(toy(image, path=f"{FOLDER}/s.json"))

    save_picture(f"{FOLDER}/sub/inside.png", [[[1, 2, 3]]])
    assert frames(reading(typed("sub/inside.png")), 1, 1).tolist() == [[[[1, 2, 3]]]]
    # The name of this folder starts with the name of the shader's.
    outside = save_picture(f"{FOLDER} 2/outside.png", [[[4, 5, 6]]])
    climbing = f"../../{outside}"
    for name in (climbing, typed(climbing), absolute(outside), os.path.abspath(outside)):
        fails(2, "which is missing", "probe", reading(name), "--pixel=0,0")


@SPELLINGS
def test_video_and_its_sound_go_out_and_come_back(spell):
    sound = "vec2 mainSound(int n, float t) { return vec2(.5); }\n"
    path = write(f"{FOLDER}/s.glsl", sound + img("o = vec4(float(iFrame) / 10., 0, 0, 1);"))
    video = f"{FOLDER}/映 画 & %PATH% ^.mp4"
    for _ in range(2):
        run("render", path, "--size=320x240", "--frames=10", "--fps=10", "-o", spell(video))
    assert [stream["codec_type"] for stream in streams(video)] == ["video", "audio"]
    player = shader(f'#iChannel0 "{spell(video)}"\n' + SAMPLE)
    reds = frames(player, 1, 1, "--frames=10", "--fps=10")[:, 0, 0, 0]
    assert near(reds, np.arange(10) * 25.5, 4)
    assert len(os.listdir(FOLDER)) == 2


def test_an_ffmpeg_in_the_working_folder_is_not_run():
    for name in ("ffmpeg", "ffmpeg.exe"):
        os.chmod(write(name, "not a program"), 0o755)
    args = ("render", "--size=4x4", "-o", "a.mp4")
    fails(3, "need the ffmpeg program", *args, env=NO_FFMPEG)
    assert not Path("a.mp4").exists()
    run(*args)


def test_a_camera_that_is_not_there_is_reported_in_ffmpegs_words():
    path = shader('#iChannel0 "webcam"\n' + SAMPLE)
    errors = fails(2, "ffmpeg failed", "probe", path, "--pixel=0,0", "--channel=0=camera:absent")
    assert ("video=absent" if IS_WINDOWS else "/dev/videoabsent") in errors


def test_every_byte_reaches_standard_output_unchanged():
    drawn = frames(shader(img("o = vec4(floor(p.x) / 255.);")), 256, 1)
    assert drawn[0, 0].tolist() == [[n] * 3 for n in range(256)]


def test_a_reader_that_closes_the_pipe_is_no_failure():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed:
        result = subprocess.run([GIMBAL, "eval", "1"], stdout=closed, stderr=subprocess.PIPE)
    assert (result.returncode, own_messages(result.stderr.decode())) == (0, "")


@pytest.mark.parametrize("output", ["a.mp4", "f%d.png"])
def test_ctrl_c_leaves_only_whole_files(output):
    def has_begun():
        with contextlib.suppress(FileNotFoundError):
            return sum(path.stat().st_size for path in Path("out").iterdir()) > 300_000

    os.mkdir("out")
    earlier = Path("out", output.replace("%d", "9999999"))
    run("render", "--size=2x2", "-o", earlier)
    contents = earlier.read_bytes()
    args = ["render", shader(NOISE), "--size=300x300", "--frames=9999999", "-o", f"out/{output}"]
    with subprocess.Popen([GIMBAL, *args], stderr=subprocess.PIPE) as process:
        try:
            wait_for(has_begun, "the export to begin")
            process.send_signal(signal.SIGINT)
            assert b"interrupted" in process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130 and earlier.read_bytes() == contents
    if IS_WINDOWS:
        # A removed file goes when it is closed, which wine does a moment after the process ends.
        wait_for(lambda: not list(Path("out").glob("gimbal-*")), "wine to close the files")
    for path in set(Path("out").iterdir()) - {earlier}:
        assert path.suffix == ".png" and picture(path).shape == (300, 300, 3)
