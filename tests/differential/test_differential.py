"""gimbal draws generated programs as the bare driver does. run_seeds.py runs longer ranges."""
import comparison
import pytest
from generator.program import generate
from support import img, shader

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


def test_the_second_driver_stores_through_an_index_that_differs_within_a_quad():
    path = shader(img("float a[2] = float[](1., 2.); a[int(p.x) & 1] = 5.; o = vec4(a[0]);"))
    (report,) = comparison.run([path], ["--driver-in-quads"], comparison.SOFTPIPE)
    assert report["driver"]["pixels"].split()[:2] == ["5,5,5,5", "1,1,1,1"]


@pytest.mark.parametrize(
    "gimbal, driver, second_driver, verdict",
    [
        ("1", "2", "1", comparison.DRIVER_DIFFERS),
        ("1", "1", "2", comparison.BOTH_DIFFER),
        ("1", "2", "3", comparison.DIFFERENT),
        ("1", "2", None, comparison.DIFFERENT),
    ],
)
def test_the_second_driver_settles_whose_fault_it_is(gimbal, driver, second_driver, verdict):
    assert comparison.judge_pixels(gimbal, driver, second_driver).verdict == verdict
