"""`gimbal new`, and what the examples teach. tests/glsl has a picture of each."""
import shlex
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, document, fails, frames, results, run, shader, write

EXAMPLES = ROOT / "shaders/examples"


def test_new_starts_from_each_example_and_never_overwrites():
    names = [example["name"] for example in document("new", "--list")["examples"]]
    assert names == sorted(names) and {"2d", "feedback", "template", "test"} < set(names)
    paths = [f"{name}/mine{'.test' if name == 'test' else ''}.glsl" for name in names]
    for name, path in zip(names, paths):
        run("new", path, "--from", name)
    run("check", *paths)
    fails(2, "already exists", "new", shader("mine"))
    assert Path("s.glsl").read_text() == "mine"
    fails(2, "template", "new", "b.glsl", "--from", "nope")


def suggestion(*args):
    return shlex.split(run("new", *args).stdout.split(": gimbal ")[1])


def test_the_2d_starter_has_ten_lines_and_moves():
    assert suggestion("a.glsl", "--from", "2d") == ["run", "a.glsl"]
    assert len(Path("a.glsl").read_text().splitlines()) == 10
    first, second = frames("a.glsl", 32, 18, "--frames", 2, "--fps", 2)
    assert first.std() > 20 and np.abs(first - second).mean() > 10


def test_the_feedback_starter_leaves_a_trail_and_follows_a_drag():
    run("new", "a.glsl", "--from", "feedback")
    lit = frames("a.glsl", 64, 36, "--frames", 30, "--fps", 30).max(axis=3) > 40
    assert lit[-1].sum() > 4 * lit[0].sum() > 0
    dragged = frames("a.glsl", 64, 36, "--mouse", "8,8,8,8")[0].max(axis=2)
    assert dragged[28, 8] > 100 and dragged[18, 32] == 0


@pytest.mark.parametrize("path", ["x.test.glsl", "my tests/X.TEST.GLSL"])
def test_a_name_for_tests_gets_tests_that_pass(path):
    command = suggestion(path)
    assert command == ["test", path]
    assert "3 passed, 0 failed" in run(*command).stdout


def test_the_starter_tests_catch_the_slip_that_they_suggest():
    run("new", "x.test.glsl")
    source = Path("x.test.glsl").read_text()
    write("x.test.glsl", source.replace("clamp(t, 0.0, 1.0)", "t"))
    assert "1 failed" in run("test", status=1).stdout


def test_new_keeps_tests_and_pictures_apart():
    fails(2, "must end in .test.glsl", "new", "a.glsl", "--from", "test")
    fails(2, "is a picture", "new", "a.test.glsl", "--from", "2d")
    assert not list(Path().glob("a.*"))


def unit(vector):
    return vector / np.linalg.norm(vector)


def through_the_spaces(point):
    """The scene of `spaces` from the textbook's formulas, with none of the library's."""
    c, s = np.cos(np.radians(15)), np.sin(np.radians(15))
    world = 0.7 * np.array([[c, 0, s], [0, 1, 0], [-s, 0, c]]) @ point + [0.45, 0.1, 0.75]
    eye = np.array([-1.2, 0.8, 3.4])
    right = unit(np.cross([0, 1, 0], eye))
    x, y, z = view = np.array([right, np.cross(unit(eye), right), unit(eye)]) @ (world - eye)
    focal, near, far = 1 / np.tan(np.radians(20)), 2, 5
    clip = [focal * x * 480 / 640, focal * y, ((far + near) * z + 2 * far * near) / (near - far)]
    ndc = np.array(clip) / -z
    window = (ndc + 1) / 2 * [640, 480, 1]
    return [[*point, 1], [*world, 1], [*view, 1], [*clip, -z], list(ndc), list(window)]


def vector(values):
    return f"vec{len(values)}({', '.join(f'{value:.7f}' for value in values)})"


def test_each_space_is_drawn_by_its_own_coordinates_and_axes():
    source = f'#include "{EXAMPLES.as_posix()}/scenes/spaces.glsl"\n'
    for space, values in enumerate(through_the_spaces([0.8, 1, 0.2]), 1):
        source += f"""
            #pragma gimbal test --set space={space}
            void test_{space}() {{
                set_scene();
                vec3 p = followed_point(), drawn = on_show(p);
                expect_near(vec{len(values)}(coordinates({space}, p)), {vector(values)}, 1e-3);

                // Measured along the arrows, the point is drawn at its coordinates.
                vec3 measured = inverse(axes) * (drawn - origin) * leaving.arrows;
                expect_near(measured, {vector(values[:3])}, 2e-3);
                expect_eq(determinant(axes) < 0.0, {str(space >= 4).lower()});

                mat3 steps = mat3(0.01);
                for (int i = 0; i < 3; i++) steps[i] = on_show(p + steps[i]) - drawn;
                expect(determinant(steps) > 0.0);
            }}"""
    assert len(results(source, status=0)) == 6


def spaces(space, *args):
    return frames(EXAMPLES / "spaces.glsl", 480, 360, "--set", f"space={space}", *args)[0]


def columns_of(picture, linear):
    """The columns of the pixels that have this unlit colour, between the table and the caption."""
    color = 255 * np.array(linear) ** (1 / 2.2)
    return np.nonzero(np.abs(picture[90:335] - color).max(axis=2) < 1.5)[1]


@pytest.mark.parametrize("space", range(1, 7))
def test_the_f_is_never_mirrored_and_the_z_arrow_turns_round(space):
    front = spaces(space, "--orbit", "0,0,13")
    red, green, blue = np.moveaxis(front[90:335], 2, 0)
    letter = (red > 130) & (red > 1.8 * green) & (green > 1.2 * blue)
    rows, columns = np.nonzero(letter)
    is_foot = rows > rows.max() - 0.2 * np.ptp(rows)
    is_top = rows < rows.min() + 0.2 * np.ptp(rows)
    assert columns[is_foot].mean() < columns[is_top].mean() - 5
    assert abs(columns_of(front, (1, 1, 1)).mean() - columns[is_top].max()) < 12

    # From the right, the eye is on the left. An arrow is thickest at its head.
    side = spaces(space, "--orbit", "90,0,16", "--projection", "orthographic")
    z_axis = columns_of(side, (0.2, 0.42, 1))
    y_axis = columns_of(side, (0.25, 0.85, 0.15))
    head = np.bincount(z_axis).argmax()
    assert (head > np.bincount(y_axis).argmax()) == (space >= 4)


NAMES = {" ": "_", ".": "_STOP", "-": "_MINUS", "*": "_TIMES"}


def lettering(body, *args, size=(480, 360)):
    """The picture of what `body` writes, in white on black."""
    source = f"""
        #include "{EXAMPLES.as_posix()}/common/text.glsl"
        void mainImage(out vec4 o, vec2 p) {{
            text_begin(p, 25.0);
            {body}
            o = vec4(pow(text_over(vec3(0)), vec3(1.0 / 2.2)), 1);
        }}"""
    return frames(shader(source), *size, *args)[0, :, :, 0]


def spelt(rows, anchor, offset):
    """GLSL that writes the rows character by character, with no use of number()."""
    width = len(rows[0])
    names = ", ".join(NAMES.get(letter, f"_{letter}") for letter in "".join(rows))
    return f"""
        if (text_box({anchor}, {offset}, vec2({width}, {len(rows)}), vec3(1)))
            text_character = int[]({names})[int(text_place.y) * {width} + int(text_place.x)];"""


def test_the_table_shows_the_coordinates_of_the_point():
    table = through_the_spaces([-0.6, -0.3, 0.9])
    rows = []
    for part in range(4):
        cells = [f"{values[part]:.2f}" if part < len(values) else "" for values in table]
        rows.append("".join(f"{cell:>6}   " for cell in cells[:5]) + f"{cells[5]:>7}  ")
    expected = lettering(spelt(rows, "vec2(0.5, 1) * iResolution.xy", "vec2(1, -3.7)"))
    shown = spaces(1, "--set", "point=-0.6,-0.3,0.9")[:, :, 2]
    area = np.s_[25:82, 36:]
    assert (expected[area] > 250).sum() > 100
    assert shown[area][expected[area] > 250].min() > 130
    assert shown[area][expected[area] == 0].max() < 70


def test_numbers_are_rounded_signed_and_never_cut_short():
    values = [0, -0.004, -0.006, 0.996, -9.999, 10, -100.5, 1000, 9999.99, -999.99, -1000, 10000]
    rows = [f"{value:7.2f}".replace("-0.00", " 0.00") for value in values[:-2]] + ["*" * 7] * 2
    expected = lettering(spelt(rows, "0.5 * iResolution.xy", "vec2(0)"))
    shown = lettering(
        f"""if (text_box(0.5 * iResolution.xy, vec2(0), vec2(7, {len(values)}), vec3(1)))
                number(float[]({", ".join(map(str, values))})[int(text_place.y)], 7);"""
    )
    assert expected.max() > 250 and np.abs(shown - expected).max() <= 1


@pytest.mark.parametrize("yaw, elevation", [(0, 0), (70, 30), (-140, -20)])
def test_a_smooth_label_follows_its_point(yaw, elevation):
    body = "if (label(vec3(1, 0.5, -0.8), vec2(0), 1, vec3(1))) word(_O);"
    ink = lettering(body, "--orbit", f"{yaw},{elevation},5", "--fov", 60)
    a, e = np.radians([yaw, elevation])
    back = np.array([np.sin(a) * np.cos(e), np.sin(e), np.cos(a) * np.cos(e)])
    right = np.array([np.cos(a), 0, -np.sin(a)])
    x, y, z = np.array([right, np.cross(back, right), back]) @ ([1, 0.5, -0.8] - 5 * back)
    scale = 180 / np.tan(np.radians(30)) / -z
    rows, columns = np.nonzero(ink)
    assert np.hypot(columns.mean() + 0.5 - 240 - scale * x, 179.5 - rows.mean() - scale * y) < 2
    assert len(np.unique(ink)) > 10


def test_a_label_behind_the_camera_is_hidden():
    body = "if (label(vec3(0, 0, 7), vec2(0), 1, vec3(1))) word(_O);"
    assert lettering(body, "--orbit", "0,0,5").max() == 0
    assert lettering(body, "--orbit", "0,0,9").max() > 250
