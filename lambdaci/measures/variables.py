"""The index set V. A subset of V is an integer whose bit i stands for variable i."""

from collections.abc import Iterable, Iterator, Sequence

from lambdaci.errors import BadInput, unknown_name


def members(subset: int) -> Iterator[int]:
    while subset:
        low = subset & -subset
        yield low.bit_length() - 1
        subset ^= low


def subset_of(indices: Iterable[int]) -> int:
    subset = 0
    for index in indices:
        subset |= 1 << index
    return subset


def subsets(whole: int) -> Iterator[int]:
    """Every subset, from the empty one up."""
    subset = 0
    while True:
        yield subset
        if subset == whole:
            return
        subset = (subset - whole) & whole


class Variables:
    """The declared names. `all` leaves out those that a marginal or a restriction has removed."""

    def __init__(self, names: Sequence[str], removed: int = 0) -> None:
        self.names = tuple(names)
        self.all = ((1 << len(self.names)) - 1) & ~removed
        self._index = {name: i for i, name in enumerate(self.names) if not removed >> i & 1}

    def index(self, name: object) -> int:
        try:
            return self._index[str(name)]
        except KeyError:
            raise BadInput(unknown_name("variable", name, self._index)) from None

    def coordinate(self, index: int) -> str:
        name = self.names[index]
        return f"y{name}" if name.isdigit() else name

    def parse(self, text: str) -> int:
        """Read `1, 2` or `{1, 2}`."""
        text = text.strip()
        if text.startswith("{") and text.endswith("}"):
            text = text[1:-1].strip()
        if text in ("", "∅"):
            return 0
        return subset_of(self.index(name.strip()) for name in text.split(","))

    def show(self, subset: int) -> str:
        return ",".join([self.names[i] for i in members(subset)]) or "{}"
