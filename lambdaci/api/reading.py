"""Checked proofs, laid out for a reader."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

from lambdaci.kernel.steps import Note, Setting, Step
from lambdaci.kernel.verdicts import VALID, Established
from lambdaci.measures.facts import Fact, show_fact
from lambdaci.search.export import in_order

MOST_NOTES = 24


class Formula(str):
    """A stretch of a note that is a formula, in the syntax of problem files."""


class Line(NamedTuple):
    """A numbered step; or, with number 0, a heading such as that of a case."""

    number: int
    depth: int
    text: str
    source: str = ""
    cited: tuple[int, ...] = ()
    notes: tuple[tuple[str, ...], ...] = ()


def in_words(fact: Fact, setting: Setting) -> str:
    variables = setting.variables
    if wording := setting.book.wording.get(fact.kind):
        names = [variables.show(subset) for subset in fact.sets]
        # A wording may name other forms for when its last set is empty.
        bare = "-bare" if fact.sets and not fact.sets[-1] and "reads-bare" in wording else ""
        ys = [f"y_{name}" if "," not in name else f"y_{{{name}}}" for name in names]
        return wording[("reads" if fact.holds else "denied") + bare].format(*names, y=ys)
    text = show_fact(fact.positive(), variables).replace("_||_", "⊥")
    return text if fact.holds else f"{text} fails"


class Layout(Sequence[Line]):
    """The lines of a proof, written when they are first read. Pickled, they are a plain tuple."""

    def __init__(self, established: Established) -> None:
        self._established = established

    @cached_property
    def _lines(self) -> tuple[Line, ...]:
        return _lay_out(self._established)

    def __getitem__(self, index: Any) -> Any:
        return self._lines[index]

    def __len__(self) -> int:
        return len(self._lines)

    def __eq__(self, other: object) -> bool:
        return other == self._lines

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (self._lines,)


def _lay_out(established: Established) -> tuple[Line, ...]:
    lines: list[Line] = []
    numbers = count(1)
    number: dict[Step, int] = {}
    for last in established.steps:
        if established.at and last is established.steps[-1]:
            values = ", ".join(f"{name} = {value}" for name, value in established.at.items())
            lines.append(Line(0, 0, f"Take {values}."))
        if last.fact == VALID and not last.assumptions:
            # Validity is asked of every problem; `prove FILE B` shows its steps.
            lines.append(Line(next(numbers), 0, in_words(VALID, last.setting), "checked part by part"))
        else:
            lines += _lines(last, 0, numbers, number)
    return tuple(lines)


def _lines(last: Step, depth: int, numbers: Iterator[int], number: dict[Step, int]) -> Iterator[Line]:
    for step in in_order(last):
        if step in number:
            continue
        for relation, branch in zip("<=>", step.branches, strict=False):
            if branch:
                yield Line(0, depth, f"Case {step.witness['on']} {relation} 0:")
                yield from _lines(branch, depth + 1, numbers, number)
        number[step] = next(numbers)
        cited = tuple(number[earlier] for earlier in (*step.premises, *step.branches) if earlier)
        source = step.rule.source + ("" if step.contrapose is None else ", contraposed")
        yield Line(number[step], depth, in_words(step.fact, step.setting), source, cited, _notes(step.note))


def _notes(note: Note) -> tuple[tuple[str, ...], ...]:
    shown = [tuple(x if isinstance(x, str) else Formula(x) for x in line) for line in note[:MOST_NOTES]]
    if len(note) > MOST_NOTES:
        shown.append((f"… and {len(note) - MOST_NOTES} more lines like these",))
    return tuple(shown)


def citation(line: Line) -> str:
    cited = sorted(set(line.cited))
    if len(cited) > 3 and cited[-1] - cited[0] == len(cited) - 1:
        return f"{line.source}; from {cited[0]}–{cited[-1]}"
    return f"{line.source}; from {', '.join(map(str, cited))}" if cited else line.source


def plain_text(lines: Iterable[Line]) -> str:
    text = []
    for line in lines:
        indent = "  " + "    " * line.depth
        if not line.number:
            text.append(indent + line.text)
            continue
        text.append(f"{indent}{line.number}. {line.text}   [{citation(line)}]")
        text += [f"{indent}     {''.join(note)}" for note in line.notes]
    return "\n".join(text)
