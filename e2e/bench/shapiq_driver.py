"""Reads games as tables of chances. Writes the mean squared error of each estimator on each."""

import importlib.metadata
import json
import sys
import warnings

import numpy as np
import shapiq
from threadpoolctl import threadpool_limits

# These may play a coalition more than once, so they can take the whole budget as it is.
REPEATING = ["PermutationSamplingSV", "StratifiedSamplingSV", "OwenSamplingSV"]
# These are cheap enough to run many times over.
LINEAR = ["KernelSHAP", "UnbiasedKernelSHAP", "LeverageSHAP"]
OTHERS = ["SVARM", "kADDSHAP", "PolySHAP", "OddSHAP", "RegressionMSR"]
ARGUMENTS = {"RegressionMSR": {"index": "SV"}, "PolySHAP": {"max_order": 2}}


def ways(players, budget):
    """Each way to spend the budget: label, estimator, runs, coalitions a run, rollouts a coalition."""
    coalitions = min(budget, 2**players)
    for name in REPEATING:
        yield name, name, 1, budget, 1
    for name in LINEAR + OTHERS:
        yield name, name, 1, coalitions, budget // coalitions
    # With fewer than all the coalitions, a run spends more on those that weigh most.
    part = coalitions // 2 if coalitions // 2 > 2 * players else coalitions
    for name in LINEAR:
        yield f"{name}, averaged", name, budget // part, part, 1


def estimate(name, chances, players, coalitions, rollouts, random):
    def play(held):
        rows = np.atleast_2d(held) @ (1 << np.arange(players))
        return random.binomial(rollouts, chances[rows]) / rollouts

    estimator = getattr(shapiq.approximator, name)(
        n=players, random_state=int(random.integers(2**31)), **ARGUMENTS.get(name, {})
    )
    values = estimator.approximate(coalitions, play)
    return [values[(player,)] for player in range(players)]


def errors(game, budget, repetitions):
    chances, truth = np.clip(game["chances"], 0, 1), np.array(game["truth"])
    random = np.random.default_rng(0)
    result = {}
    for label, name, runs, coalitions, rollouts in ways(len(truth), budget):
        if hasattr(shapiq.approximator, name):
            estimates = [
                [estimate(name, chances, len(truth), coalitions, rollouts, random) for _ in range(runs)]
                for _ in range(repetitions)
            ]
            result[label] = float(np.mean((np.mean(estimates, axis=1) - truth) ** 2))
    return result


warnings.simplefilter("ignore")
job = json.load(sys.stdin)
with threadpool_limits(1):
    games = [errors(game, job["budget"], job["repetitions"]) for game in job["games"]]
json.dump({"version": importlib.metadata.version("shapiq"), "games": games}, sys.stdout)
