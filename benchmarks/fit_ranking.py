"""Fits the ranking's network on Lean's own library and on the tuning half of a project."""

import json
import random

import numpy as np
from held_out import is_reported, parser_for, theorems

from resimind_lean import Library
from resimind_lean.memory.horizon import Horizon
from resimind_lean.premises.ranking import WEIGHTS, Ranker

HIDDEN = 24


def examples(view, ranker, wanted, count):
    found = [pair for pair in theorems(view, wanted) if pair[1]]
    chosen = random.Random(0).sample(found, min(count, len(found)))
    modules, earlier = view.modules(), {}
    for lemma, truth in sorted(chosen, key=lambda pair: pair[0].number):
        if lemma.module not in earlier:
            earlier = {lemma.module: view.in_module(lemma.module)}
        lemmas, signals = ranker.signals(
            lemma.features, Horizon.at(lemma, modules, earlier[lemma.module])
        )
        yield signals.astype(np.float32), np.isin(lemmas, list(truth)), len(truth)


def fit(data):
    """Logistic loss by Adam. Each theorem counts alike, however many premises it has."""
    generator = np.random.default_rng(0)
    kept = [used | (generator.random(len(used)) < 0.25) for _, used, _ in data]
    x = np.concatenate([signals[keep] for (signals, _, _), keep in zip(data, kept, strict=True)])
    y = np.concatenate([used[keep] for (_, used, _), keep in zip(data, kept, strict=True)])
    w = np.concatenate([np.where(u[k], 4 / n, 4) for (_, u, n), k in zip(data, kept, strict=True)])
    mean, spread = x.mean(0), x.std(0)
    x = np.column_stack([(x - mean) / spread, np.ones(len(x), np.float32)])
    layers = [generator.normal(0, 0.2, (x.shape[1], HIDDEN)), generator.normal(0, 0.2, HIDDEN + 1)]
    moments = [[0, 0], [0, 0]]
    steps = 12_000
    for step in range(steps):
        batch = generator.integers(len(x), size=4096)
        hidden = np.maximum(0, x[batch] @ layers[0])
        odds = (hidden @ layers[1][:-1] + layers[1][-1]).clip(-30, 30)
        error = (1 / (1 + np.exp(-odds)) - y[batch]) * w[batch] / len(batch)
        back = np.outer(error, layers[1][:-1]) * (hidden > 0)
        slopes = (x[batch].T @ back, np.append(error @ hidden, error.sum()))
        for layer, slope, moment in zip(layers, slopes, moments, strict=True):
            moment[:] = 0.9 * moment[0] + 0.1 * slope, 0.99 * moment[1] + 0.01 * slope**2
            layer -= (
                0.01 * (1 - step / steps) * (moment[0] / (np.sqrt(moment[1]) + 1e-8) + 0.02 * layer)
            )
    scaled = layers[0][:-1] / spread[:, None]
    return np.vstack([scaled, layers[0][-1] - mean @ scaled]), layers[1]


def recall(data, first, second):
    shares = []
    for signals, used, wanted in data:
        scores = np.maximum(0, signals @ first[:-1] + first[-1]) @ second[:-1]
        shares.append((used[np.argsort(-scores)[:32]].sum() / wanted, used.sum() / wanted))
    return "recall@32 {:.3f}, in the shortlist {:.3f}".format(*np.mean(shares, 0))


def main() -> None:
    parser = parser_for(__doc__)
    options = parser.parse_args()
    view = Library(options.library, frozen=True).view()
    ranker = Ranker(view)

    def is_tuning(module):
        return module.startswith(options.prefix) and not is_reported(module, options.prefix)

    core = list(examples(view, ranker, lambda module: module.startswith("Init"), 4000))
    own = list(examples(view, ranker, is_tuning, 4000))
    layers = fit(core + own)
    WEIGHTS.write_text(json.dumps([layer.round(4).tolist() for layer in layers]) + "\n")
    print(
        f"Init ({len(core)}): {recall(core, *layers)}\ntuning half ({len(own)}): {recall(own, *layers)}"
    )


if __name__ == "__main__":
    main()
