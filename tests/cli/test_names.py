"""No name in the GLSL that gimbal wraps around the user's can meet one of theirs."""
import re

import pytest
from support import ROOT, document, fails, img, probe, results, run, shader, write

KEYWORDS = """bool const discard do else false float for if in inout int layout out precision return
struct true uint uniform void while highp break continue""".split()
TYPES = r"[biu]?vec\d|mat\d(x\d)?|[iu]?sampler[23C]\w*|gl_\w+|GL_\w+"
# The host feeds these when they are declared as uniforms.
FED = r"iChannel(Time|Resolution)|i(Resolution|Time|TimeDelta|Frame|FrameRate|Mouse|Date|SampleRate|GlobalTime|Mesh|\w+Offset)|u_\w+|i(Eye|View|ViewMatrix|Projection|Model)"


HOST_GLSL = "".join(path.read_text() for path in sorted((ROOT / "shaders/host").rglob("*.glsl")))
HOST_UNIFORMS = (ROOT / "src/project/host_uniforms.c").read_text()
PRIVATE_UNIFORMS = sorted(set(re.findall(r"uniform \w+ (gim_\w+)", HOST_GLSL)))


def host_names():
    words = set(re.findall(r"(?<![\w.#])[A-Za-z_]\w*", re.sub(r"//.*", "", HOST_GLSL)))
    words |= set(re.findall(r'\.name = "(\w+)"', HOST_UNIFORMS)) | {"iChannel0", "iChannel9"}
    words |= {"gim_entry", "gim_chosen", "gim_argument0", "gim_zero_marker", "gim_own_color", "u0"}
    return sorted(w for w in words - {*KEYWORDS, "main", "defined"} if not re.fullmatch(TYPES, w))


NAMES = host_names()


def test_the_names_were_found():
    assert {"mainImage", "gim_print", "iTime", "Key_A", "normalize"} <= set(NAMES)
    assert PRIVATE_UNIFORMS and set(PRIVATE_UNIFORMS) <= set(NAMES)


def test_as_an_output():
    def source(name):
        return f"out vec4 {name}; void main() {{ {name} = vec4(.5); }}\n"

    # One run draws them all, as the buffers of several files.
    for first in range(0, len(NAMES), 10):
        names = NAMES[first : first + 10]
        head, total = "", ""
        for channel, name in enumerate(names):
            write(f"{channel}.glsl", source(name))
            head += f'#iChannel{channel} "{channel}.glsl"\n'
            total += f"o += texelFetch(iChannel{channel}, ivec2(0), 0);"
        assert probe(shader(head + img(total)), size="1x1") == [len(names) / 2] * 4, names


def as_uniforms():
    names = [name for name in NAMES if not re.fullmatch(FED, name)]
    return "".join(f"uniform float {name} = 1.;\n" for name in names), names


def as_functions():
    text = "".join(f"float {name}() {{ return 1.; }}\n" for name in NAMES)
    return text, [f"{name}()" for name in NAMES]


def as_macros():
    return "".join(f"#define {name} 1.\n" for name in NAMES), NAMES


def as_variables():
    return "".join(f"float {name} = 1.;\n" for name in NAMES), NAMES


def as_structs():
    text = "".join(f"struct {name} {{ float {name}; }};\n" for name in NAMES)
    return text, [f"{name}(1.).{name}" for name in NAMES]


def define(form, leave_out):
    text, uses = form()
    wanted = zip(text.splitlines(), uses)
    kept = [(line, use) for line, use in wanted if re.match(r"\w+", use)[0] not in leave_out]
    total = "float total_of_all() { return " + " + ".join(use for _, use in kept) + "; }\n"
    return "".join(line + "\n" for line, _ in kept) + total, len(kept)


@pytest.mark.parametrize("form", [as_uniforms, as_functions, as_macros, as_variables, as_structs])
def test_in_every_kind_of_program(form):
    text, count = define(form, ["mainImage", "mainSound", "mainCubemap"])
    loop = "for (int i_ = 0; i_ < 2; i_++) o_ += total_of_all() / 2.;"
    path = shader(text + f"void mainImage(out vec4 o_, vec2 p_) {{ {loop} }}\n")
    assert probe(path) == [count] * 4
    assert document("probe", path, "--nan", "--size=2x2")["nan"] == 0
    run("render", path, "--cost", "--size=2x2", "-o", "cost.png")
    assert document("eval", "total_of_all()", path)["value"] == count
    results(text + f"void test_a(float x_) {{ expect_eq(total_of_all(), {count}.); }}", status=0)

    sound = shader(text + "vec2 mainSound(int n_, float t_) { return vec2(total_of_all()); }")
    assert probe(sound, "--pass", "Sound")[:2] == [count] * 2
    cube = "void mainCubemap(out vec4 o_, vec2 p_, vec3 e_, vec3 d_) { o_ += total_of_all(); }"
    write("cube.glsl", text + cube)
    write(
        "v.glsl",
        text
        + "flat out float n_; void main() { n_ = total_of_all(); gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }",
    )
    assert probe(shader('#iVertex "v.glsl"\nflat in float n_;\n' + img("o += n_;"))) == [count] * 4
    run("check", shader('#pragma gimbal cubemap "cube.glsl"\n' + img("")))


def test_a_uniform_named_as_one_of_the_hosts_is_a_parameter():
    path = shader(
        f"uniform float {', '.join(PRIVATE_UNIFORMS)};\n"
        + img(f"o = vec4(p, {' + '.join(PRIVATE_UNIFORMS)}, 1);")
    )
    settings = [f"--set={name}=3" for name in PRIVATE_UNIFORMS]
    assert probe(path, *settings) == [0.5, 0.5, 3 * len(PRIVATE_UNIFORMS), 1]


def test_the_hosts_private_names_are_undeclared():
    for name in PRIVATE_UNIFORMS:
        fails(1, f"'{name}': undeclared", "check", shader(img(f"{name};")))


def test_a_bundle_adds_no_name_that_the_source_has():
    path = shader(
        "out vec4 gim_own_color; float gim_own_main = .5, gim_print = 1.;\n"
        "void main() { gim_own_color = vec4(gim_own_main * gim_print); }"
    )
    run("bundle", path, "-o", "b.glsl")
    assert probe("b.glsl") == [0.5] * 4
