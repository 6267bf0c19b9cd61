#!/usr/bin/python3
"""Compares gimbal with the bare driver on the generated programs of a range of seeds.

Prints the count of each verdict, and exits with 1 if any program fails. GIMBAL_BUILD names the
build folder, if that is not build/."""
import argparse
import functools
import multiprocessing
import os
import sys
from collections import Counter
from pathlib import Path

import comparison
from generator.program import DEFAULT_SIZE, generate

# Large enough to repay starting the runner.
SEEDS_IN_A_BATCH = 100


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("last", type=int, help="the last seed, which is run too")
    parser.add_argument("--failures", type=Path, required=True, help="a folder for what fails")
    parser.add_argument("--jobs", type=int, default=1, help="the number of processes")
    parser.add_argument("--size", type=int, default=DEFAULT_SIZE, help="larger programs cost more")
    arguments = parser.parse_args()
    if arguments.last < arguments.first:
        parser.error("the last seed comes before the first")
    return arguments


def run_batch(arguments, seeds):
    """Leaves SEED.glsl, and the reason in SEED.txt, for each program that fails."""
    sources = [generate(seed, arguments.size) for seed in seeds]
    outcomes = comparison.compare(sources)
    for seed, source, outcome in zip(seeds, sources, outcomes):
        if outcome.verdict not in comparison.PASSES:
            (arguments.failures / f"{seed}.glsl").write_text(source)
            (arguments.failures / f"{seed}.txt").write_text(
                f"{outcome.verdict}: {outcome.detail}\n"
            )
    return Counter(outcome.verdict for outcome in outcomes)


def main():
    arguments = parse_arguments()
    arguments.failures.mkdir(parents=True, exist_ok=True)
    seeds = range(arguments.first, arguments.last + 1)
    batches = [seeds[i : i + SEEDS_IN_A_BATCH] for i in range(0, len(seeds), SEEDS_IN_A_BATCH)]
    counts = Counter()
    with multiprocessing.Pool(arguments.jobs) as pool:
        for batch_counts in pool.imap_unordered(functools.partial(run_batch, arguments), batches):
            counts += batch_counts
            print(f"{sum(counts.values())} of {len(seeds)}", end="\r", file=sys.stderr)
        pool.close()
        pool.join()
    for verdict in comparison.PASSES + comparison.FAILURES:
        print(f"{counts[verdict]:7} {verdict}")
    times = os.times()
    seconds = times.children_user + times.children_system
    print(f"{1000 * seconds / len(seeds):7.0f} ms of CPU a program")
    return 0 if set(counts) <= set(comparison.PASSES) else 1


if __name__ == "__main__":
    sys.exit(main())
