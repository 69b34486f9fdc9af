"""Declare an exercise, or a mistake that can be made in one."""

import difflib
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from kmeans_lab.exercises.values import size
from kmeans_lab.exercises.verdict import Verdict

Function = Callable[..., Any]
Probe = tuple[Any, ...]  # the arguments of one call
Probes = Iterable[Any] | Callable[[np.random.Generator], Iterable[Any]]


@dataclass
class Mistake:
    """A named mistake. It is known by a wrong version, or else by a symptom or an error."""

    name: str
    nudge: str
    versions: list[Function] = field(default_factory=list)
    symptoms: list[Function] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Exercise:
    """A right answer, the inputs to try an answer on, and the help to give.

    `probes` are ordinary inputs, as tuples of arguments, or a function that makes them from a
    random generator. Each of the `edge_cases` is tried only when all of those pass. Where several
    results are right, `accept(result, *arguments)` replaces the comparison with the solution.
    """

    name: str
    solution: Function
    probes: Probes
    hints: Sequence[str] = ()
    edge_cases: Probes = ()
    accept: Function | None = None
    call: Function | None = None  # call(answer, *arguments) gives the result to compare
    requires: Function | None = None  # requires(*arguments): whether an input is a fair one
    awkward: int | None = None  # how many awkward inputs to derive; None leaves it to the checker
    seed: int | Sequence[int] = 0  # for the generator that makes the probes
    afterwards: Callable[["Exercise", Function], Verdict] | None = None  # once the probes pass
    why: str = ""  # a prediction's reasoning
    drawn: bool = True  # False if the result looks like labels or centroids, but is neither
    mistakes: dict[str, Mistake] = field(default_factory=dict)
    hints_given: int = 0

    @cached_property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.caller(self.solution)).parameters)

    def caller(self, answer: Function) -> Function:
        """The answer as a function from a probe's arguments to the result."""
        return partial(self.call, answer) if self.call else answer

    @cached_property
    def groups(self) -> list[list[Probe]]:
        """The ordinary probes, smallest first, and then each edge case on its own."""
        rng = np.random.default_rng(self.seed)
        ordinary, edges = (
            [p if isinstance(p, tuple) else (p,) for p in (made(rng) if callable(made) else made)]
            for made in (self.probes, self.edge_cases)
        )
        if not ordinary:
            raise ValueError(f"The exercise {self.name!r} has no probes; give at least one.")
        return [sorted(ordinary, key=size), *([edge] for edge in edges)]


EXERCISES: dict[str, Exercise] = {}


def find(name: str | Exercise) -> Exercise:
    """The exercise of that name."""
    if isinstance(name, Exercise):
        return name
    if not isinstance(name, str):
        raise ValueError(
            'Name the exercise in quotes, as in check(assign, "loops.assign") '
            'or hint("loops.assign").'
        )
    if name not in EXERCISES:
        close = [known for known in EXERCISES if known.endswith(f".{name}")]
        close = close or difflib.get_close_matches(name, EXERCISES)
        advice = "Did you mean {}?" if close else "Choose from {}."
        names = (" or " if close else ", ").join(f'"{known}"' for known in close or EXERCISES)
        raise ValueError(f'There is no exercise "{name}". {advice.format(names)}')
    return EXERCISES[name]


def exercise[F: Function](
    name: str, probes: Probes, hints: Sequence[str] = (), **options: Any
) -> Callable[[F], F]:
    """Declare the decorated function as the solution of an exercise. See `Exercise`."""

    def declare(function: F) -> F:
        EXERCISES[name] = Exercise(name, function, probes, hints, **options)
        return function

    return declare


def mistake[F: Function](exercise: str | Exercise, name: str, nudge: str) -> Callable[[F], F]:
    """Declare the decorated function as a wrong version. Several may share one name."""
    return _adding_to(_named(exercise, name, nudge).versions)


def symptom[F: Function](exercise: str | Exercise, name: str, nudge: str) -> Callable[[F], F]:
    """Declare the decorated `test(result, *arguments)` as the sign of a mistake."""
    return _adding_to(_named(exercise, name, nudge).symptoms)


def raising(exercise: str | Exercise, name: str, nudge: str, pattern: str) -> None:
    """Declare that an error whose message matches the regular expression is a sign of a mistake."""
    _named(exercise, name, nudge).errors.append(pattern)


def prediction(
    name: str,
    answer: Any,
    why: str,
    hints: Sequence[str] = (),
    wrong: Iterable[tuple[Any, str, str]] = (),
) -> None:
    """Declare a question whose answer is a value. `wrong` lists (value, name, nudge)."""
    exercise(name, [()], hints, why=why)(always(answer))
    for value, label, nudge in wrong:
        mistake(name, label, nudge)(always(value))


def always(value: Any) -> Function:
    """A prediction as a function. Capitals and stray spaces do not count."""
    return lambda: value.strip().lower() if isinstance(value, str) else value


def _named(exercise: str | Exercise, name: str, nudge: str) -> Mistake:
    known = find(exercise).mistakes.setdefault(name, Mistake(name, nudge))
    known.nudge = nudge
    return known


def _adding_to[F: Function](functions: list[Function]) -> Callable[[F], F]:
    def add(function: F) -> F:
        functions.append(function)
        return function

    return add
