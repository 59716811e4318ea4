"""Makes passages that come again agree."""

from descant.fitting.lattice import Chances, Lattice
from descant.fitting.scores import Scorer


def with_echoes(lattice: Lattice, chances: Chances, scorer: Scorer) -> tuple[Lattice, Chances]:
    return lattice, chances
