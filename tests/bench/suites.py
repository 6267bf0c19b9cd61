"""Test files of several kinds, for timing `gimbal test`. Each kind writes one assertion."""
import random
import re

from support import ROOT, write

SIGNATURE = r"^(float|vec[234]|mat[34]) (gim_\w+)\(((?:(?:float|vec[234]|mat[34]) \w+,?\s*)+)\)"
LIBRARY = [
    (result, name, [parameter.split()[0] for parameter in parameters.split(",")])
    for path in sorted((ROOT / "shaders/gimbal").glob("*.glsl"))
    for result, name, parameters in re.findall(SIGNATURE, path.read_text(), re.MULTILINE)
]
random.Random(1).shuffle(LIBRARY)


def literal(rng, kind):
    count = int(kind[3]) if kind.startswith("vec") else 1
    numbers = ", ".join(f"{rng.uniform(0.1, 3):.3f}" for _ in range(count))
    return numbers if kind == "float" else f"{kind}({numbers})"


def expression(rng, kind, depth):
    if not depth:
        return literal(rng, kind)
    forms = "(@ + @);(@ - @);(@ * @);sin(@);cos(@);abs(@);fract(@);min(@, @);max(@, @);mix(@, @, @)"
    form = rng.choice(forms.split(";") + ["dot($, $)", "length($)", "$.y"] * (kind == "float"))
    return re.sub(
        "[@$]",
        lambda hole: expression(rng, kind if hole[0] == "@" else "vec3", rng.randrange(depth)),
        form,
    )


def of_one_function(rng, test, number):
    return f"expect_near(f({test + number}.), {(test + number) ** 2 + 1}., 1e-3);"


def of_a_function_a_test(rng, test, number):
    return f"expect_near(g{test}({number}.), {number**2 + 1 + test}., 1e-3);"


def of_a_local_variable(rng, test, number):
    local = f"v{number}"
    return (
        f"vec2 {local} = vec2({test}, {number}); expect_near(f({local}.y), {number**2 + 1}., 1e-3);"
    )


def of_a_random_expression(rng, test, number):
    kind = rng.choice(["float", "float", "vec2", "vec3"])
    return f"expect_near({expression(rng, kind, 2)}, {literal(rng, kind)}, 1e9);"


def call(rng, function):
    return f"{function[1]}({', '.join(literal(rng, kind) for kind in function[2])})"


def library_call(rng, function, number):
    local, kind = f"v{number}", function[0]
    return (
        f"{kind} {local} = {call(rng, function)}; expect_near({local}, {literal(rng, kind)}, 1e30);"
    )


def of_10_library_functions(rng, test, number):
    return library_call(rng, LIBRARY[test % 10], number)


def of_80_library_functions(rng, test, number):
    return library_call(rng, LIBRARY[test % 80], number)


KINDS = {
    "on one function": of_one_function,
    "on a function for each test": of_a_function_a_test,
    "on local variables": of_a_local_variable,
    "on random expressions": of_a_random_expression,
    "on 10 library functions": of_10_library_functions,
    "on 80 library functions": of_80_library_functions,
}


def suite(tests, assertions, kind=of_one_function):
    """Writes a file of `tests` tests with `assertions` assertions each, and returns its name."""
    rng = random.Random(1)
    lines = ["#include <gimbal/all.glsl>"] * ("library" in kind.__name__)
    lines += ["float f(float x) { return x * x + 1.; }"]
    for test in range(tests):
        lines += [f"float g{test}(float x) {{ return f(x) + {test}.; }}", f"void test_{test}() {{"]
        lines += [kind(rng, test, number) for number in range(assertions)] + ["}"]
    return write(f"{tests}x{assertions}_{kind.__name__}.test.glsl", "\n".join(lines))
