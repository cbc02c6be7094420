"""Moves over the exact posterior of a model for counts, in the coordinates of its stand-in."""

import numpy as np

from ...scales import Floats, Integers
from ..sampling.metropolis import Walkers, alike
from ..sampling.proposals import Proposals, accepts
from .likelihoods import Counts, some_counts
from .stand_in import Layout, StandIn

_CANDIDATES = 6
_MOST_LEAPS = 40
_MOST_ROUNDS = 10


class CountWalkers:
    """Each walker has its SDs (`real`, on the real line) and the stand-in's `noise`.

    `loose` are the rows of the noise that only a wall and the prior limit. Only the curves of
    `held` arms are refitted: the others would tie those rows to the rest.
    """

    def __init__(
        self,
        stand_in: StandIn,
        counts: Counts,
        held: np.ndarray,
        loose: Integers,
        generator: np.random.Generator,
    ) -> None:
        self.counts, self.generator = counts, generator
        self._held, self._loose, self._leaps = held, loose, 2
        # More walkers spread Python's overhead, until their arrays outgrow the processor's cache.
        self.count = 128 if len(held) <= 160 else 64
        self._walls = some_counts(counts, ~held)
        self.real = stand_in.structure.draw_real(self.count, generator)
        if len(self.real):
            start = Walkers(
                lambda real: stand_in.layout(real).log_density, self.real, self.count, generator
            )
            start.anneal()
            self.real = start.points
            self._proposals = Proposals(self.real, generator)
        self.noise = generator.standard_normal((stand_in.size, self.count)) / 2
        self._adopt(stand_in)

    def _adopt(self, stand_in: StandIn) -> None:
        self.stand_in, self.layout = stand_in, stand_in.layout(self.real)
        self.departures, self._excess = self._visit(self.layout, self.noise)
        for _ in range(3):
            self._redraw_loose()

    def _visit(self, layout: Layout, noise: Floats) -> tuple[Floats, Floats]:
        departures = self.stand_in.departures(layout, noise)
        return departures, self._excess_of(self.counts, slice(None), departures)

    def _excess_of(self, counts: Counts, arms: slice | np.ndarray, departures: Floats) -> Floats:
        """How far the exact log likelihood is above the stand-in's."""
        exact = counts.log_likelihood(self.stand_in.centre[arms] + departures)
        return exact.sum(axis=-2) + self.stand_in.precision[arms, 0] @ departures**2 / 2

    def _keep(self, accepted: np.ndarray, departures: Floats, excess: Floats) -> None:
        self.departures = np.where(accepted, departures, self.departures)
        self._excess = np.where(accepted, excess, self._excess)

    def _move_sds(self) -> np.ndarray:
        """Change the SDs at the same noise, so that every effect shrinks or spreads to suit."""
        real, log_ratio = self._proposals.propose(self.real)
        layout = self.stand_in.layout(real)
        departures, excess = self._visit(layout, self.noise)
        log_ratio += layout.log_density + excess - self.layout.log_density - self._excess
        accepted = accepts(log_ratio, self.generator)
        self.real = np.where(accepted, real, self.real)
        self.layout = layout.where(accepted, self.layout)
        self._keep(accepted, departures, excess)
        return accepted

    def _move_noise(self) -> np.ndarray:
        """A Hamiltonian move. The stand-in's part is an exact rotation; the excess gives kicks."""
        stand_in, noise = self.stand_in, self.noise
        momentum = self.generator.standard_normal(noise.shape)
        momentum[self._loose] = 0
        log_ratio = _energy(noise, momentum) - self._excess
        # A quarter turn gives an independent draw. Some short turns free walkers from steep places.
        turn = np.pi / 2 * np.minimum(6 * self.generator.random(self.count), 1) / self._leaps
        for leap in range(self._leaps + 1):
            angle = turn / 2 if leap in (0, self._leaps) else turn
            cos, sin = np.cos(angle), np.sin(angle)
            noise, momentum = cos * noise + sin * momentum, cos * momentum - sin * noise
            noise[self._loose] = self.noise[self._loose]
            if leap < self._leaps:
                departures = stand_in.departures(self.layout, noise)
                slope = self.counts.slope(stand_in.centre + departures)
                slope += stand_in.precision * departures
                momentum += stand_in.pull_back(self.layout, turn * slope)
            momentum[self._loose] = 0
        departures, excess = self._visit(self.layout, noise)
        accepted = accepts(log_ratio + excess - _energy(noise, momentum), self.generator)
        self.noise = np.where(accepted, noise, self.noise)
        self._keep(accepted, departures, excess)
        return accepted

    def _redraw_loose(self) -> None:
        """Choose each loose row among its present value and fresh draws, by their likelihood."""
        if not len(self._loose):
            return
        walls, columns = ~self._held, np.arange(self.count)
        departures = self.departures[walls]
        for row in self._loose:
            self.noise[row] += 1
            direction = self.stand_in.departures(self.layout, self.noise)[walls] - departures
            self.noise[row] -= 1
            shifts = self.generator.standard_normal((_CANDIDATES, self.count)) - self.noise[row]
            shifts[0] = 0
            excess = self._excess_of(self._walls, walls, departures + shifts[:, None] * direction)
            scores = np.fmax(excess, -np.inf) + self.generator.gumbel(size=excess.shape)
            shift = shifts[scores.argmax(axis=0), columns]
            self.noise[row] += shift
            departures += shift * direction
        self.departures, self._excess = self._visit(self.layout, self.noise)

    def sweep(self, tune: bool = False) -> float:
        """Move everything once, and give the share of Hamiltonian moves that were accepted."""
        self._redraw_loose()
        for _ in range(min(len(self.real), 2)):
            accepted = self._move_sds()
            if tune:
                self._proposals.tune(accepted)
        return float(self._move_noise().mean())

    def warm_up(self) -> None:
        """Refit the curves and the proposals at the posterior itself, until it stops moving."""
        before = self.reported()
        for round_ in range(_MOST_ROUNDS):
            path = []
            for _ in range(min(4 + (2 + 128 // self.count) * round_, 24)):
                accepted = self.sweep(tune=True)
                if accepted < 0.4:
                    self._leaps = min(_MOST_LEAPS, self._leaps + 1 + self._leaps // 3)
                path.append((self.real, self.departures, self.reported(), np.array([accepted])))
            real, departures, after, rates = map(np.hstack, zip(*path[1:], strict=True))
            rate = rates[len(rates) // 2 :].mean()
            if rate < 0.82:
                self._leaps = min(_MOST_LEAPS, self._leaps + 1 + self._leaps // 4)
            elif rate > 0.95:
                self._leaps = max(1, self._leaps - 1 - self._leaps // 4)
            if len(real):
                self._proposals.refit(real, worth=real.shape[1] / 2)
            if round_ >= 2 and alike(before, after, 0.25):
                return
            before = after
            self._adopt(self._refitted(departures))

    def _refitted(self, departures: Floats) -> StandIn:
        """The curves whose slopes best follow the exact ones over these draws."""
        old = self.stand_in
        predictor = old.centre + departures
        slope, mean = self.counts.slope(predictor), predictor.mean(axis=1)
        centred = predictor - mean[:, None]
        precision = np.maximum(-(slope * centred).sum(axis=1) / (centred**2).sum(axis=1), 1e-6)
        centre = mean + slope.mean(axis=1) / precision
        usable = self._held & np.isfinite(centre) & np.isfinite(precision)
        centre = np.where(usable, centre, old.centre[:, 0])
        precision = np.where(usable, precision, old.precision[:, 0])
        return type(old)(old.trials, old.structure, old.basis, centre, precision)

    def reported(self) -> Floats:
        """The unknown effects, then the SDs."""
        structure = self.stand_in.structure
        effects = self.stand_in.basis @ self.stand_in.unknowns(self.layout, self.noise)
        return np.vstack([structure.basis.T @ effects, structure.sds_at(self.real)])


def _energy(noise: Floats, momentum: Floats) -> Floats:
    return (np.einsum("iw,iw->w", noise, noise) + np.einsum("iw,iw->w", momentum, momentum)) / 2
