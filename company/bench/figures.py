from typing import Any, NamedTuple


class Figure(NamedTuple):
    name: str
    ours: float
    peer: float
    unit: str
    target: float

    @property
    def ratio(self) -> float:
        """Higher is better."""
        return self.ours / self.peer if self.unit.endswith("/s") else self.peer / self.ours

    def as_json(self) -> dict[str, Any]:
        rounded = {name: float(f"{getattr(self, name):.3g}") for name in ("ours", "peer", "ratio")}
        return {**self._asdict(), **rounded}
