"""The paper's Figure 1, with a panel for validator calls and a curve for `frontier`."""

from benchmarks.validity.arithmetic import learning_curve

STRINGS = 256_000
"""Each of the paper's strategies is trained on this many."""
PANELS = {"trained_on": "strings trained on", "calls": "validator calls", "seconds": "seconds"}


def redraw(picture, seed):
    import matplotlib

    matplotlib.use("svg")
    matplotlib.rcParams["svg.fonttype"] = "none"
    from matplotlib import pyplot

    curves = {
        strategy: learning_curve(strategy, 10**9, seed, STRINGS)[1]
        for strategy in ("vanilla", "balanced", "active")
    }
    curves["frontier"] = learning_curve("frontier", 200_000, seed)[1]
    figure, panels = pyplot.subplots(1, 3, figsize=(10.5, 3.3), sharey=True, layout="constrained")
    for strategy, points in curves.items():
        last = points[-1]
        print(
            f"  {strategy:<9} {last.trained_on:>9,} strings {last.calls:>11,} calls"
            f" {last.seconds:>6.1f} s  AUC {last.auc:.3f}"
        )
        points = [point for point in points if point.trained_on]
        for panel, field in zip(panels, PANELS, strict=True):
            along = [getattr(point, field) for point in points]
            panel.plot(along, [point.auc for point in points], label=strategy)
    for panel, label in zip(panels, PANELS.values(), strict=True):
        panel.set(xscale="log", xlabel=label, ylim=(0.45, 1))
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("mean prefix AUC")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    figure.savefig(picture, metadata={"Date": None})
