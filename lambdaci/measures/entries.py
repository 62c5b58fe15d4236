"""Values from a problem file or a certificate, each knowing its place for error messages."""

from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

from lambdaci.errors import BadInput, quoted, unknown_name

Tables = Mapping[str, Any]


class Entry:
    def __init__(self, value: Any, place: str = "") -> None:
        self.value = value
        self.place = place

    def fail(self, cause: str) -> NoReturn:
        raise BadInput(f"{self.place}: {cause}" if self.place else cause)

    def _expect(self, kind: type | tuple[type, ...], what: str) -> Any:
        if not isinstance(self.value, kind) or isinstance(self.value, bool) != (kind is bool):
            self.fail(f"expected {what}, found {quoted(self.value)}")
        return self.value

    def text(self) -> str:
        return str(self._expect(str, "text in quotes"))

    def integer(self) -> int:
        return int(self._expect(int, "a whole number"))

    def flag(self) -> bool:
        return bool(self._expect(bool, "true or false"))

    def scalar(self) -> int | str:
        """A name, a number or a formula. Decimals arrive as text, so that they stay exact."""
        value: int | str = self._expect((int, str), "a number, a name or a formula")
        return value

    def choice(self, what: str, options: tuple[str, ...]) -> str:
        if self.text() not in options:
            self.fail(unknown_name(what, self.value, options))
        return self.text()

    def items(self, length: int | None = None) -> list["Entry"]:
        values = self._expect((list, tuple), "a list")
        if length is not None and len(values) != length:
            self.fail(f"expected {length} entries, found {len(values)}")
        return [Entry(value, f"{self.place}[{i}]") for i, value in enumerate(values, 1)]

    def table(self) -> Tables:
        if not isinstance(self.value, dict):
            self.fail(f"expected a table, found {quoted(self.value)}")
        return self.value

    def only(self, *keys: str) -> "Entry":
        for key in self.table():
            if key not in keys:
                self.fail(unknown_name("key", key, keys))
        return self

    def pairs(self) -> Iterator[tuple[str, "Entry"]]:
        return ((key, self[key]) for key in self.table())

    def get(self, key: str, default: Any) -> "Entry":
        return Entry(self.table().get(key, default), f"{self.place}.{key}" if self.place else key)

    def __getitem__(self, key: str) -> "Entry":
        if key not in self:
            self.fail(f"the key '{key}' is missing")
        return self.get(key, None)

    def __contains__(self, key: str) -> bool:
        return key in self.table()
