"""Where the MCID draws the line, under the EV rule."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core.text import Block
from ...decision.mcid import RiskRatio
from ...decision.recommendation import recommend
from ...display import style
from ...display.controls import slider
from ...display.explorer import Explorer
from ..committee import REFERENCE, smoking_effects
from ..curves import DASHED, area_key, area_style, line_key, named_rows
from ..smoking import ACTIVE, GROUP


def mcid_explorer() -> Explorer:
    """Each treatment's EV, and the band of those close enough to the leader."""
    effects, names = smoking_effects(), [*ACTIVE, REFERENCE]
    gains = [1000 * effects.gain(name).mean for name in names]
    rows, best = range(len(names)), max(gains)
    hollow = style.rule_marker("EV", markersize=10, markerfacecolor="white")
    filled = style.rule_marker("EV", markersize=10)

    def backdrop(figure: Figure) -> Axes:
        ax = figure.subplots()
        named_rows([ax], names)
        ax.hlines(rows, gains, best, color=style.GREY, linewidth=1)
        for row, gain in zip(rows, gains, strict=True):
            label = f"gap {best - gain:.1f}" if gain < best else "leader"
            ax.text(best + 3, row, label, va="center")
        ax.set(xlim=(-20, 108), xlabel="EV: extra quitters per 1,000")
        keys = {
            "Recommended": line_key(**filled),
            "Not recommended": line_key(**hollow),
            "Within the threshold of the leader": area_key(style.SKY),
        }
        style.legend_below(figure, keys)
        return ax

    def draw(ax: Axes, mcid: float) -> list[Block]:
        decision = recommend(effects, RiskRatio(mcid))
        threshold = 1000 * decision.ev_verdicts[GROUP].threshold
        ax.axvspan(best - threshold, best, **area_style(style.SKY))
        ax.axvline(best - threshold, **DASHED)
        for row, name in enumerate(names):
            ax.plot(gains[row], row, **(filled if name in decision.ev else hollow))
        return [
            f"An MCID of {mcid:g} gives a threshold of {threshold:.1f} per 1,000.",
            decision.headline("EV"),
        ]

    return Explorer(
        backdrop,
        draw,
        {"mcid": slider("MCID (risk ratio)", 1.5, 1.05, 2.5, 0.05)},
        presets={"Small MCID": {"mcid": 1.1}, "Slightly larger MCID": {"mcid": 1.6}},
        alt="A dot marks each treatment's expected gain. A shaded band reaches back from the "
        "leader, group counselling, by one threshold. Treatments in the band are recommended.",
        size=(7, 2.8),
    )
