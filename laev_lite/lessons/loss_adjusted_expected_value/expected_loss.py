"""The expected loss: from four values, to slices of a curve, to the formula."""

import numpy as np
import pandas as pd
from scipy import special

from ...core.contrast import NormalContrast
from ...core.text import Shown
from ...display import style
from ...display.picture import Picture, picture
from ..curves import (
    area_key,
    density_axis,
    draw_normal,
    minus,
    normal_density,
    point_out,
    shade_normal,
)
from ..losses import HATCHED, LOSS, chance_times_loss

GAINS_OF_Y = np.array([-3, 1, 2, 4])
MEAN, SD = 1, 2
_SLICES = 6


def harm_counted_twice() -> Picture:
    """Y's four gains as EV counts them, and as LaEV does."""
    axes = style.new_axes(6.5, 3.2, ncols=2, sharey=True)
    cases = np.arange(1, 5)
    for ax, rule, again in zip(axes, ("EV", "LaEV"), (0, np.minimum(GAINS_OF_Y, 0)), strict=True):
        ax.bar(cases, GAINS_OF_Y, color=style.SKY, width=0.6)
        counted = GAINS_OF_Y + again
        bars = ax.bar(cases, counted, color=LOSS, width=0.6, zorder=0)
        ax.bar_label(bars, [minus(f"{each}") for each in counted], padding=2)
        ax.axhline(0, color=style.GREY, linewidth=1)
        ax.set(title=f"{rule}: these average {counted.mean():g}", xticks=[], ylim=(-7.4, 5.4))
        ax.set_xlabel("Y's four equally likely cases")
    axes[0].set_ylabel("Points")
    keys = {"The gain": style.SKY, "The harm, counted again": LOSS}
    style.legend_below(
        axes[0].figure, {key: area_key(its, facecolor=its) for key, its in keys.items()}
    )
    return picture(
        axes,
        alt="Two bar charts. For EV the bars are −3, 1, 2 and 4, and average 1. For LaEV the "
        "first bar is doubled to −6, and they average 0.25.",
    )


def slices_of_harm() -> Picture:
    """The harmful side of the curve in slices 1 point wide, with the sum beneath."""
    ax = style.new_axes(6.5, 2.4)
    gain, rows = NormalContrast(MEAN, SD), {}
    for near in range(_SLICES):
        far, loss = near + 1, near + 0.5
        chance = gain.probability(-far) - gain.probability(-near)
        rows[minus(f"{-near} to {-far}")] = [loss, chance, loss * chance]
        shade_normal(ax, MEAN, SD, LOSS, low=-far, high=-near, linewidth=1, **HATCHED)
        top = normal_density(-near, MEAN, SD)
        ax.text(-loss, top + 0.004, f"{chance:.1%}", ha="center", fontsize=style.SMALL)
    draw_normal(ax, MEAN, SD, style.INK)
    density_axis(ax, 0.22)
    ax.set(xlim=(-6.2, 8), xticks=range(-6, 9), xlabel="True gain (points)")
    ax.set_title("The chance of each slice of harm")
    table = pd.DataFrame(rows.values(), list(rows), ["Loss", "Chance", "Loss × chance"])
    shown = table.map("{:.3f}".format).assign(Loss=table["Loss"].map("{:.1f}".format))
    shown.loc["Total"] = ["", *table.iloc[:, 1:].sum().map("{:.2f}".format)]
    alt = "A bell curve with mean 1 and SD 2, whose part below zero is cut into six slices."
    return Picture(picture(ax, alt).image, alt, [shown.rename_axis(columns="True gain")])


def loss_as_an_area() -> Picture:
    """How likely each gain is, times what it loses."""
    belief, size, product = axes = chance_times_loss(MEAN, SD, high=0)
    for ax in axes:
        ax.axvline(0, color=style.GREY, linewidth=1)
    product.set_xlabel("True gain (points)")
    harm = NormalContrast(-MEAN, SD)
    point_out(belief, f"Chance of harm: {harm.probability():.0%}", (-1, 0.3), (-5.8, 0.8))
    point_out(product, f"Expected loss: {harm.excess():.2f} points", (-1, 0.06), (1, 0.12))
    gain = -2
    height = normal_density(gain, MEAN, SD)
    marks = [
        (belief, height / normal_density(MEAN, MEAN, SD), f"The curve at −2: {height:.3f}"),
        (size, -gain, f"Loss at −2: {-gain}"),
        (product, -gain * height, f"{height:.3f} × {-gain} = {-gain * height:.2f}"),
    ]
    for ax, y, words in marks:
        ax.plot(gain, y, "o", color=style.INK, markersize=4, zorder=4)
        point_out(ax, words, (gain, y), (-5.8, 0.75 * y if ax is size else 1.2 * y))
    return picture(
        axes,
        alt="Three panels. A bell curve for the gain has 31% of its area below zero. The loss "
        "grows in a straight line as the gain falls below zero. Their product is a hump left of "
        "zero, whose area of 0.40 is the expected loss.",
    )


def the_drop() -> Picture:
    """The way down from Y's mean to its bad case, split at zero."""
    ax = style.new_axes(6.5, 2.1)
    mean, worst = GAINS_OF_Y.mean(), GAINS_OF_Y.min()
    ax.annotate("", (worst, 1.3), (mean, 1.3), arrowprops={"arrowstyle": "->", "linewidth": 1.5})
    ax.text((mean + worst) / 2, 1.45, f"The drop: {mean - worst:g}", ha="center")
    for end, part, fill, ink in (worst, "loss", LOSS, "white"), (mean, "mean", style.SKY, "black"):
        ax.barh(0.6, end, height=0.7, color=fill)
        ax.text(end / 2, 0.6, f"The {part}: {abs(end):g}", color=ink, ha="center", va="center")
    density_axis(ax, 1.9)
    ax.set_xticks([worst, 0, mean], ["−3\nThe bad case", "0\nUsual care", "1\nThe mean"])
    ax.set(xlim=(-3.5, 1.5), xlabel="Y's gain (points)")
    return picture(
        ax,
        alt="An arrow runs from Y's mean of 1 down to its bad case of −3: a drop of 4. Beneath "
        "it, the drop is split at zero into the mean, 1, and the loss, 3.",
    )


def height_and_tail() -> Picture:
    """The two numbers that the formula takes from the standard normal curve."""
    ax = style.new_axes(6.5, 2.6)
    cut = -MEAN / SD
    height = normal_density(cut, 0, 1)
    draw_normal(ax, 0, 1, style.INK)
    shade_normal(ax, 0, 1, LOSS, high=cut, **HATCHED)
    ax.plot([cut, cut], [0, height], color=style.BLUE, linewidth=3, solid_capstyle="butt")
    point_out(ax, f"Height: {height:.3f}", (cut, 0.16), (-0.2, 0.16))
    point_out(ax, f"Tail (the hatched\narea): {special.ndtr(cut):.3f}", (-1.1, 0.1), (-3.2, 0.2))
    ax.set(xlim=(-3.4, 3.4), ylim=(0, 0.42), xticks=[-3, -2, -1, cut, 0, 1, 2, 3])
    ax.set(title="The standard normal curve, cut at −z", xlabel="SDs from the mean")
    point_out(ax, "A gain of zero is here,\n0.5 SDs below the mean", (cut, height), (-3.2, 0.37))
    return picture(
        ax,
        alt="The standard normal curve, cut half an SD below its middle. Its height there is "
        "0.352, and the area to the left is 0.309.",
    )


def normal_table() -> Shown:
    """Heights and tails, for working an expected loss by hand."""
    z = np.array([0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3])
    table = pd.DataFrame({"Height": normal_density(z, 0, 1), "Tail": special.ndtr(-z)})
    table.index = pd.Index([f"{each:g}" for each in z])
    return Shown(table.map("{:.3f}".format).rename_axis(columns="z"))
