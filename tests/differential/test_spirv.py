"""The SPIR-V that each of our passes writes is valid."""
import os
import subprocess

from generator.program import generate
from support import BUILD, ROOT, img, write

VALIDATOR = BUILD / "tests/fuzz/replay-spirv"
# Each speed pass changes this one.
MARCH = img(
    "float t, a[2]; for (int i = 0; i < 99; i++) { float d = length(vec3(p, t) - sin(iTime));"
    " if (d < .001) { o = sin(vec4(t, i, p)); break; } t += d; }"
    " o += texelFetch(iChannel0, ivec2(t), 0) + texelFetchOffset(iChannel1, ivec2(t), 0, ivec2(1));"
)
# This nests too deeply for llvmpipe.
DEEP = "".join(f"if (p.x < {n}. && a[iFrame] < t / 0.) return;" for n in range(70))


def test_each_pass_leaves_a_valid_module():
    sources = [generate(seed) for seed in range(20)]
    sources += [MARCH, MARCH.replace("if (d <", DEEP + " if (d <")]
    sources += [(ROOT / "shaders/examples/template.glsl").read_text()]
    for number, source in enumerate(sources):
        write(f"inputs/{number}", source)
    environment = {**os.environ, "GIMBAL_COUNT_VARIANTS": "1"}
    done = subprocess.run([VALIDATOR, "inputs"], capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stdout[-40:] + done.stderr
    assert done.stdout.count("11 variants") == len(sources)
