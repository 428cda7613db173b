"""Multistart search for a formula's best fit. It knows no model by name, and assumes no units."""

from collections.abc import Mapping

import numpy as np

from ...budget import Budget
from ...formula import Node
from ...formula.structure import factors, repeated
from ...lazy import lazy
from ...models.curve import named
from ...models.rows import Rows
from ...numerics.arrays import Array, Indices, finite, length
from . import frequencies
from .guesses import draw
from .projection import EXACT, TIE, Projection, distinct

SKETCH_ROWS = 256
_CLOSER_ROWS = 2_500
"""The best fits to the sketch are compared again on so many rows."""
_KEPT = 8
_MANY_TERMS = 4
_SAME_FIT = 1e-5
"""Fits whose squared errors differ by less than this share count as one."""
_PROGRESS = 1e-4
"""A round has found a better fit if it lowers the squared error by this share."""
_CLEAR_PROGRESS = 1e-2
"""Moving a term goes on only while it gains this share."""
_UNPOLISHED, _SAMPLED = 1.001, 1.15
"""A fit with so many times the least squared error may still win with more steps, or on more rows."""
_UNANIMOUS = 0.9
"""If this share of a round's guesses end at the best fit, another valley is unlikely. It counts as two."""
_FAINT = 0.3
"""A fit that leaves more than this share of the variation may have missed the signal."""


class Search:
    """Rounds of drawing guesses and letting the best of them run downhill, on a sketch of ordered rows.

    After the first round, most guesses keep part of a good fit and draw the rest afresh: one peak or one
    wave is moved while the others stay.
    """

    def __init__(
        self, projection: Projection, rows: Rows, hints: Mapping[str, float], budget: Budget
    ) -> None:
        self.projection, self.all_rows, self.budget = projection, rows, budget
        self.hints = {name: value for name, value in hints.items() if name in projection.nonlinear}
        self.rows, self.rng = (
            rows.sketched(max(SKETCH_ROWS, 32 * len(projection.nonlinear))),
            np.random.default_rng(0),
        )
        self.best, self.errors = np.zeros((0, len(projection.nonlinear))), np.zeros(0)
        self.exhausted = False
        """Whether the work ran out while better fits were still turning up."""
        self._agreement = 0.0
        """The share of the last guesses that ended at the best fit."""
        along = {name for wave in projection.curve.waves for name in wave.variables & rows.inputs.keys()}
        self.limits = {name: frequencies.sampling_limit(rows.inputs[name]) for name in sorted(along)}
        self._peaks: dict[Node, Array] = {}

    def run(self) -> Array:
        """All the parameters of the best few distinct fits, best first."""
        if not self.projection.nonlinear:
            return self.projection.completed(np.zeros((1, 0)), self.all_rows)
        self._rounds()
        if len(self.best) and self.rows is not self.all_rows:
            self.rows = self.all_rows.sketched(_CLOSER_ROWS)
            guesses, self.best, self.errors = self.best, self.best[:0], self.errors[:0]
            self._admit(guesses, steps=12)
            if len(self.best) and len(self.projection.nonlinear) > 2 and self.budget.left:
                self._round(0.3)  # One part of several may show only in rows that the sketch left out.
            # A faint feature in noise shows only on many rows.
            while len(self.best) and self.budget.left and self._is_faint() and self._round(0.5):
                pass
        if len(self.best) and self.projection.curve.breakpoints:
            self._move_breakpoints()
        return self.projection.completed(self.best, self.rows)

    def _move_breakpoints(self) -> None:
        """Each gap between rows is a valley of its own for a breakpoint, so other gaps are tried in turn."""
        names = self.projection.nonlinear
        for _ in range(8):
            before = self.errors[0]
            for each in self.projection.curve.breakpoints:
                x, at = np.unique(self.rows.inputs[each.along]), names.index(each.name)
                if len(x) < 2 or not self.budget.share().left:
                    continue
                values = each.value.evaluate(named(names, self.best[0]) | {each.along: (x[1:] + x[:-1]) / 2})
                values = np.broadcast_to(values, len(x) - 1)
                nearest = np.argmin(np.nan_to_num(np.abs(values - self.best[0, at]), nan=np.inf))
                reach = np.geomspace(1, len(x), 30).astype(np.intp)
                gaps = np.unique(np.clip(nearest + np.concatenate([-reach, reach]), 0, len(x) - 2))
                guesses = np.tile(self.best[0], (len(gaps), 1))
                guesses[:, at] = np.clip(values[gaps], self.projection.low[at], self.projection.high[at])
                self._admit(guesses[distinct(self.projection.errors(guesses, self.rows), 0)[:6]], steps=8)
            if not (self.errors[0] < before * (1 - _SAME_FIT) and self.budget.left):
                return

    def contenders(self) -> int:
        """How many of the best fits might be the very best on more rows, or with more steps."""
        margin = _UNPOLISHED if len(self.rows) == len(self.all_rows) else _SAMPLED
        return int(np.clip(np.sum(self.errors <= margin * self.errors[:1]), 1, 4))

    def _rounds(self) -> None:
        size, idle = len(self.projection.nonlinear), 0
        while self.budget.left:
            is_better = self._round(0.25 if self._terms else 1) | self._replace_terms()
            idle = 0 if is_better else idle + (2 if self._agreement >= _UNANIMOUS else 1)
            if len(self.best) and self.errors[0] <= EXACT * self.rows.rounding:
                return
            # Residuals that look like noise leave little for a better fit to explain.
            patience = size // 2 if len(self.best) and self._is_noise() else 1 + size
            if idle >= patience:
                return
        self.exhausted = idle == 0

    def _round(self, share: float = 1.0) -> bool:
        """Whether it found a better fit."""
        size, before = len(self.projection.nonlinear), self.errors[0] if len(self.best) else np.inf
        count = share * (min(250 * size, 900) + (500 if self.limits else 0))
        count = int(
            max(count * min(1, self.budget.total / 12 / self.projection.work(int(count), len(self.rows))), 60)
        )
        groups = self._draw(count)
        wanted = int(share * min(10 + 8 * size, 48))
        wanted = max(
            min(wanted, int(self.budget.total / 60 / self.projection.work(1, len(self.rows), True) * 8)), 6
        )
        chosen = []
        for guesses in groups:
            errors = self._aliases_penalised(guesses, self.projection.screened(guesses, self.rows))
            chosen.append(guesses[self._promising(errors, -(-wanted // len(groups)))])
        self._admit(np.vstack([*chosen, self.best[:2]]), steps=40)
        return bool(len(self.best) and self.errors[0] < before * (1 - _PROGRESS))

    @lazy
    def _terms(self) -> dict[int, set[str]]:
        """In a sum of many peaks or the like, the parameters that belong to each column alone."""
        used = [column.variables & {*self.projection.nonlinear} for column in self.projection.columns]
        own = {k: {*names}.difference(*used[:k], *used[k + 1 :]) for k, names in enumerate(used)}
        own = {k: names for k, names in own.items() if names}
        return own if len(own) >= _MANY_TERMS else {}

    def _replace_terms(self) -> bool:
        """Moves the least needed term to where the residuals are largest, for as long as that helps."""
        if not (self._terms and len(self.best)):
            return False
        names, first, failures = self.projection.nonlinear, self.errors[0], 0
        while failures < 4 and self.budget.left:
            before, fit = self.errors[0], self.projection.project(self.best[:1], self.rows)
            triangle, shares = (
                finite(fit.triangle[0] / length(finite(fit.triangle[0]), axis=0)),
                fit.shares[0],
            )
            others = {k: np.delete(triangle, k, axis=1) for k in self._terms}
            need = {k: length(shares - rest @ np.linalg.lstsq(rest, shares)[0]) for k, rest in others.items()}
            moved = self._terms[sorted(need, key=lambda k: float(need[k]))[failures // 2]]
            kept = {name: np.full(100, self.best[0, j]) for j, name in enumerate(names) if name not in moved}
            guesses = draw(
                self.projection, self.rows, 100, self.rng, finite(fit.residuals[0]), self._cycles, kept
            )
            self._admit(
                guesses[distinct(self.projection.errors(guesses, self.rows), _PROGRESS)[:2]], steps=12
            )
            failures = 0 if self.errors[0] < before * (1 - _CLEAR_PROGRESS) else failures + 1
        return bool(self.errors[0] < first * (1 - _PROGRESS))

    def _promising(self, errors: Array, count: int) -> Indices:
        """The very best, which tend to lie in one valley, and a spread of the fairly good."""
        order = distinct(errors, TIE)
        spread = np.geomspace(count // 2 + 1, max(len(order) / 3, count), count - count // 2)
        places = np.unique(np.concatenate([np.arange(count // 2), spread.astype(np.intp)]))
        return np.asarray(order[places[places < len(order)]])

    def _draw(self, count: int) -> list[Array]:
        nonlinear, rows = self.projection.nonlinear, self.rows
        misses = self._residuals(rows)
        self._peaks = {}

        def drawn(count: int, given: Mapping[str, Array]) -> Array:
            return draw(self.projection, rows, count, self.rng, misses, self._cycles, given)

        if not len(self.best):
            hinted = {name: np.full(count // 4, value) for name, value in self.hints.items()}
            # Where one parameter plays several parts, no size may suit them all. Plain numbers often do.
            plain = self.rng.lognormal(-0.5, 1, (count // 16, len(nonlinear))) * self.rng.choice(
                [1, 1, -1], (count // 16, len(nonlinear))
            )
            first = np.vstack([drawn(count, {}), np.clip(plain, self.projection.low, self.projection.high)])
            return [first, *([drawn(count // 4, hinted)] if hinted else [])]
        redrawn = [self._parts[at] for at in self.rng.permutation(len(self._parts))[:3]]
        redrawn.append({name for name in nonlinear if self.rng.random() < 0.5} or set(nonlinear))
        each = count // 3 if self.limits else count // (len(redrawn) + 1)
        groups = [drawn(each, {})]
        for names in redrawn:
            parents = self.best[np.minimum(self.rng.geometric(0.6, each), len(self.best)) - 1]
            groups.append(drawn(each, {n: parents[:, j] for j, n in enumerate(nonlinear) if n not in names}))
        # A parameter with several parts to play, as in c/(1 + k·c·x), often has the size of y.
        if self._shared and not self._is_noise():
            for shared in dict.fromkeys([*zip(self._shared[:3]), tuple(self._shared)]):
                groups.append(drawn(each // 2, {name: self._like_y(name, each // 2) for name in shared}))
        # A neighbouring valley may be very near, as a wave's is when x is far from 0.
        nudges = self.rng.normal(size=(each // 2, len(nonlinear))) * 10 ** self.rng.uniform(
            -3.5, 0, (each // 2, 1)
        )
        return [*groups, np.clip(self.best[0] * (1 + nudges), self.projection.low, self.projection.high)]

    @lazy
    def _parts(self) -> list[set[str]]:
        """The parameters of each column, and of each function, where they are not all there are."""
        nonlinear, nodes = set(self.projection.nonlinear), [self.projection.offset, *self.projection.columns]
        nodes += [node for node in self.projection.curve.node.nodes if node.is_call]
        parts = dict.fromkeys(node.variables & nonlinear for node in nodes)
        return [set(part) for part in parts if part and part != nonlinear]

    @lazy
    def _shared(self) -> list[str]:
        return repeated(self.projection.curve.node, self.projection.nonlinear)

    def _like_y(self, name: str, count: int) -> Array:
        at = self.projection.nonlinear.index(name)
        values = self.rng.choice(self.rows.y, count) * self.rng.lognormal(0, 0.5, count)
        return np.asarray(np.clip(values, self.projection.low[at], self.projection.high[at]))

    @lazy
    def _modulating(self) -> set[Node]:
        """The waves that multiply another, or stand in its angle."""
        waves, nodes = self.projection.curve.waves, self.projection.curve.node.nodes
        products = ([part for part, _ in factors(node) if part in waves] for node in nodes)
        inner = {part for wave in waves for part in wave.parts[0].nodes if part in waves}
        return inner | {wave for product in products for wave in product[:-1]}

    def _cycles(self, wave: Node, name: str, count: int) -> Array:
        limit, x, y = self.limits[name], self.all_rows.inputs[name], self.all_rows.y
        if wave not in self._peaks and self._modulating:
            self._peaks[wave] = frequencies.sidebands(x, y, limit)[wave in self._modulating]
        elif wave not in self._peaks and wave.symbol == "tan":  # Its poles would swamp the spectrum of y.
            self._peaks[wave] = frequencies.strongest(x, np.sign(y - np.median(y)), limit, beyond=0)[:2]
        elif wave not in self._peaks:
            self._peaks[wave] = frequencies.strongest(x, self._residuals(self.all_rows), limit)
        share = 0.6 if self._modulating or wave.symbol == "tan" else 0.2
        return frequencies.scan(limit, self._peaks[wave], share, count, self.rng)

    def _residuals(self, rows: Rows) -> Array:
        if not len(self.best):
            return rows.y - np.median(rows.y)
        return finite(self.projection.project(self.best[:1], rows).residuals[0])

    def _is_noise(self) -> bool:
        """Whether neighbouring residuals are as unlike as chance would have them (Durbin and Watson)."""
        misses = self._residuals(self.rows)
        alike = misses[1:] @ misses[:-1] / (misses @ misses)
        return bool(alike < min(1.5 / np.sqrt(len(misses)), 0.2) and not self._is_faint())

    def _is_faint(self) -> bool:
        spread = self.rows.weighted(self.rows.y - np.median(self.rows.y))
        return bool(self.errors[0] > _FAINT * (spread @ spread))

    def _admit(self, guesses: Array, steps: int) -> None:
        if not len(guesses):
            return
        steps = self.budget.share().count(self.projection.work(len(guesses), len(self.rows), True), 6, steps)
        guesses, errors = self.projection.descend(guesses, self.rows, steps, keep=4)
        errors += self.projection.curve.rounding_in_sse(
            self.projection.completed(guesses, self.rows), self.rows, errors
        )
        errors[np.isnan(errors)] = np.inf
        guesses = np.vstack([self.best, guesses])
        errors = np.concatenate([self.errors, self._aliases_penalised(guesses[len(self.best) :], errors)])
        self._agreement = np.mean(errors[len(self.best) :] <= errors.min() * (1 + _PROGRESS))
        kept = distinct(errors, _SAME_FIT)[:_KEPT]
        self.best, self.errors = guesses[kept], errors[kept]

    def _aliases_penalised(self, guesses: Array, errors: Array) -> Array:
        """A wave beyond the sampling limit has a slower alias, so it counts only if it is far better."""
        if not self.limits:
            return errors
        curve = self.projection.curve
        values = np.zeros((len(guesses), len(curve.names)))
        values[:, self.projection.places] = guesses
        too_fast = curve.cycles(values, self.all_rows.ends) > sum(self.limits.values()) * (1 + TIE)
        return np.where(too_fast.any(axis=1), 4 * errors + TIE * self.rows.total, errors)
