"""gimbal draws generated programs as the bare driver does. run_seeds.py runs longer ranges."""
import comparison
import pytest
from generator.program import generate
from support import img

SEEDS = range(200)


@pytest.fixture(scope="module")
def outcomes():
    return dict(zip(SEEDS, comparison.compare([generate(seed) for seed in SEEDS])))


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_program(outcomes, seed):
    outcome = outcomes[seed]
    assert outcome.verdict in comparison.PASSES, f"{outcome.detail}\n{generate(seed)}"


def test_the_programs_draw_something_else_at_each_pixel(outcomes):
    assert all(len(set(outcome.pixels)) > 16 for outcome in outcomes.values())


def only_in_gimbal(line):
    return f"#ifdef HW_PERFORMANCE\n{line}\n#endif\n"


@pytest.mark.parametrize(
    "verdict, source",
    [
        (comparison.EQUAL, img("o = vec4(p, 0, 1);")),
        (comparison.DIFFERENT, only_in_gimbal("#define x y") + img("o = vec4(p.x, 0, 0, 1);")),
        (comparison.REFUSED_BY_GIMBAL, only_in_gimbal("#error") + img("o = vec4(1);")),
        (comparison.REFUSED_BY_DRIVER, img("o = vec4(iTime);")),
    ],
    ids=["equal", "different", "refused by gimbal", "refused by the driver"],
)
def test_each_verdict_can_be_reached(verdict, source):
    (outcome,) = comparison.compare([source])
    assert outcome.verdict == verdict, outcome.detail
