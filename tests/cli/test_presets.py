"""--preset: a look as a file."""
from pathlib import Path

import pytest
from support import document, fails, img, near, probe, run, shader, write

SOURCE = "uniform float gain = 1., lift = 2.;\nuniform vec3 iEye;\n" + img(
    "o = vec4(gain, lift, iEye.xz);"
)
LOOK = "gimbal preset 1\nset gain=5\nset lift=6\norbit 90,0,3\n"


def test_a_preset_sets_the_parameters_and_the_camera():
    assert near(probe(shader(SOURCE), "--preset", write("a.preset", LOOK)), [5, 6, 3, 0])


def test_other_options_beat_it_wherever_they_stand():
    options = ["--set", "gain=7", "--eye", "0,0,4", "--preset", write("a.preset", LOOK)]
    assert near(probe(shader(SOURCE), *options), [7, 6, 0, 4])


def test_a_later_preset_is_laid_over_an_earlier_one():
    later = write("b.preset", "gimbal preset 1\nset lift=8\n")
    options = ["--preset", write("a.preset", LOOK), "--preset", later]
    assert near(probe(shader(SOURCE), *options), [5, 8, 3, 0])


def test_it_reads_as_people_save_it():
    text = "\ufeff# dusk\n\n" + LOOK.replace("gain=5", "gain=5\t# brighter").rstrip()
    path = write("my looks/A.PRESET", text.replace("\n", "\r\n"))
    assert near(probe(shader(SOURCE), "--preset", path), [5, 6, 3, 0])


@pytest.mark.parametrize(
    "text, line, cause",
    [
        ("", 1, "must start with 'gimbal preset 1'"),
        ("set gain=1\n", 1, "must start with 'gimbal preset 1'"),
        ("# new\ngimbal preset 2\nshine 4\n", 2, "needs a later gimbal"),
        (LOOK + "set gone=1\n", 5, "there is no parameter 'gone'"),
        (LOOK + "set gain=1,2\n", 5, "takes 1 value, not 2"),
        (LOOK + "fov wide\n", 5, "'wide' is not a finite number"),
        (LOOK + "orbit 1 2 3\n", 5, "expected: orbit YAW,ELEV,DIST"),
        (LOOK + "preset a.preset\n", 5, "neither 'set' nor a camera option"),
    ],
)
def test_a_bad_preset_is_an_error_at_its_line(text, line, cause):
    options = ["--preset", write("a.preset", text), "-o", "a.png"]
    assert f"a.preset:{line}" in fails(2, cause, "render", shader(SOURCE), *options)
    assert not Path("a.png").exists()


def test_no_command_writes_over_a_preset_that_it_reads():
    preset = write("a.png", LOOK)
    fails(
        2,
        "one of this command's inputs",
        "render",
        shader(SOURCE),
        "--preset",
        preset,
        "-o",
        preset,
    )
    tests = write("a.test.glsl", "void test_a() { expect(true); }\n")
    fails(2, "one of this command's inputs", "test", tests, "--preset", preset, "--junit", preset)
    assert Path(preset).read_text() == LOOK


def test_resume_notices_that_the_preset_has_changed():
    job = ["render", shader(SOURCE), "--size", "4x4", "-o", "%d.png", "--resume", "--preset"]
    run(*job, write("a.preset", LOOK))
    run(*job, write("a.preset", LOOK + "# the same look\n"))
    fails(2, "from another job", *job, write("a.preset", LOOK + "set gain=4\n"))


def test_a_test_names_a_preset_beside_itself():
    write("suite/a.preset", "gimbal preset 1\nset gain=5\n")
    source = """uniform float gain = 1.;
#pragma gimbal test --preset a.preset
void test_gain() { expect(gain == 5.); }
"""
    assert document("test", write("suite/a.test.glsl", source))["passed"] == 1


def test_a_bundle_takes_its_values():
    run("bundle", shader(SOURCE), "--preset", write("a.preset", LOOK), "-o", "b.glsl")
    assert near(probe("b.glsl"), [5, 6, 3, 0])
