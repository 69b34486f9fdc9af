"""The explorer's controls, and what each of them does to the board."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
from ipywidgets import Box, Button, Dropdown, ToggleButtons, VBox, Widget

from kmeans_lab import datasets, plots
from kmeans_lab.explorer.board import Board
from kmeans_lab.explorer.canvas import Canvas
from kmeans_lab.explorer.walk import count
from kmeans_lab.plots.style import number
from kmeans_lab.starts import plus_plus_start, random_start
from kmeans_lab.validation import Labels, Points, as_points_and_centroids, check_k

DATA: dict[str, Callable[[], Any]] = {
    "blobs": datasets.blobs,
    "Titanic": datasets.titanic_scaled,
    "stretched": datasets.stretched,
    "unequal": datasets.unequal,
    "rings": datasets.rings,
    "uniform": datasets.uniform,
}
STARTS = {"random": random_start, "k-means++": plus_plus_start}
TOOLS = {
    "Move centroids": "centroids",
    "Move points": "move",
    "Add points": "add",
    "Remove points": "remove",
}
YOURS, GIVEN = "your points", "as given"
USUAL_K, MOST_K = 12, 40  # the menu's length; and the number of different looks for a cluster


class Explorer(VBox):
    """The widget that `explore` returns. Its properties are copies of what is on show."""

    def __init__(
        self,
        points: Any,
        k: int,
        functions: dict[str, Callable[..., Any]],
        centroids: Any,
        seed: int,
        names: Sequence[str],
    ) -> None:
        data = "blobs" if points is None else YOURS
        self._yours = datasets.blobs() if points is None else deepcopy(points)
        self._functions, self._names = functions, names
        self._board = self._new_board(data)
        self._given = None
        if centroids is not None:
            self._given = as_points_and_centroids(self._yours, centroids)[1].copy()
            k = len(self._given)
        check_k(k, len(self._board.points))
        if k > MOST_K:
            raise ValueError(f"k={k}, but the explorer can tell only {MOST_K} clusters apart.")
        self._rng, self._home, self._most_k = np.random.default_rng(seed), data, max(k, USUAL_K)
        self._held: int | None = None  # the centroid or point under the pointer
        self._quiet = False

        super().__init__()
        self._build(data, int(k))
        self._new_start()

    @property
    def points(self) -> Points:
        """The (n, d) points, with any that were moved, added or removed."""
        return self._board.points.copy()

    @property
    def centroids(self) -> Points:
        """The (k, d) centroids."""
        return self._board.walk.now.centroids.copy()

    @property
    def labels(self) -> Labels:
        """The cluster of each point; -1 before the first assign."""
        return self._board.walk.now.labels.astype(int)

    @property
    def inertia(self) -> float | None:
        """The sum of squared distances to each point's own centroid; None before any assign."""
        return self._board.walk.now.inertia

    @property
    def step(self) -> int:
        """0 is the start, odd steps have just assigned, and even steps have just updated."""
        return self._board.walk.step

    def __repr__(self) -> str:
        size = f"{count(len(self._board.points), 'point')}, k = {len(self.centroids)}"
        score = "" if self.inertia is None else f", inertia {number(self.inertia)}"
        return f"Explorer: {size}, step {self.step}{score}. {self._board.walk.problem}".strip()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The live widget, with a picture for readers who have no kernel."""
        board = self._board
        d = board.points.shape[1]
        order = board.view + [column for column in range(d) if column not in board.view]
        picture = plots.clusters(
            board.points[:, order],
            self.labels,
            self.centroids[:, order],
            columns=[board.columns[column] for column in order],
            names=board.names,
            borders=d <= 2,
        )
        live = super()._repr_mimebundle_(**options)
        return {**live, **picture._repr_mimebundle_(), "text/plain": repr(self)}

    def close(self) -> None:
        """Let go of every widget inside. The properties can still be read."""
        if self.comm is not None:
            super().close()
            for part in _parts(self):
                part.close()

    # The controls

    def _build(self, data: str, k: int) -> None:
        self.canvas = Canvas()
        self.canvas.on_msg(self._hear)
        self.data_menu = self._menu("Data", list(dict.fromkeys([data, *DATA])), self._change_data)
        self.k_menu = self._menu("k", [k], self._draw_start)
        given = [] if self._given is None else [GIVEN]
        self.start_menu = self._menu("Start", [*given, *STARTS], self._new_start)
        self.across_menu = self._menu("Across", [], partial(self._change_view, 0))
        self.up_menu = self._menu("Up", [], partial(self._change_view, 1))
        self.new_start_button = _button("New start", self._draw_start)
        self.back_button = _button("Back", self._back)
        self.step_button = _button("Step", self._forward)
        self.step_button.add_class("km-main")
        self.play_button = _button("Play", self._play_or_pause)
        self.tool_buttons = ToggleButtons(options=TOOLS)
        self.tool_buttons.observe(lambda change: self.canvas.set_trait("tool", change.new), "value")
        menus = [self.data_menu, self.k_menu, self.start_menu, self.new_start_button]
        moves = _row(self.back_button, self.step_button, self.play_button)
        self.children = [
            _row(*menus, self.across_menu, self.up_menu),
            self.canvas,
            _row(moves, self.tool_buttons).add_class("km-apart"),
        ]
        self.add_class("km-explorer")

    def _menu(self, name: str, options: list[Any], action: Callable[[], None]) -> Dropdown:
        menu = Dropdown(description=name, options=options)
        menu.observe(lambda _: None if self._quiet else action(), "value")
        return menu

    def _set(self, menu: Dropdown, options: Sequence[Any], value: Any) -> None:
        """Change a menu without setting off its action."""
        self._quiet = True
        with menu.hold_sync():
            menu.options, menu.value = tuple(options), value
        self._quiet = False

    def _show(self, *, playing: bool = False, fit: bool = False, refusal: str = "") -> None:
        """Bring the canvas and the controls into line with the board."""
        board, walk = self._board, self._board.walk
        self.canvas.playing = playing and not walk.ended
        self.canvas.show(board, refusal, fit)
        self.play_button.description = "Pause" if self.canvas.playing else "Play"
        coming = "Step: update" if walk.step % 2 else "Step: assign"
        self.step_button.description = "Finished" if walk.now.last else coming
        # Dimmed and not disabled, because a disabled button drops the keyboard's focus.
        for button, spent in [(self.back_button, not walk.step), (self.step_button, walk.now.last)]:
            (button.add_class if spent else button.remove_class)("km-spent")
        most_k = min(self._most_k, len(board.points))
        self._set(self.k_menu, range(1, most_k + 1), len(walk.now.centroids))
        if fit:
            columns = [(name, index) for index, name in enumerate(board.columns)]
            for menu, column in zip([self.across_menu, self.up_menu], board.view * 2):
                self._set(menu, columns, column)
                menu.layout.display = None if len(columns) > 2 else "none"

    # What they do

    def _new_board(self, data: str) -> Board:
        if data == YOURS:
            return Board(self._yours, self._names, self._functions, self._yours)
        return Board(DATA[data](), (), self._functions, self._yours)

    def _change_data(self) -> None:
        self._board = self._new_board(self.data_menu.value)
        self._draw_start()

    def _draw_start(self) -> None:
        if self.start_menu.value == GIVEN:
            self._set(self.start_menu, self.start_menu.options, "random")
        self._new_start()

    def _new_start(self) -> None:
        if self._given is not None and self.start_menu.value == GIVEN:
            if self.data_menu.value != self._home or len(self._board.points) < len(self._given):
                self._set(self.data_menu, self.data_menu.options, self._home)
                self._board = self._new_board(self._home)
            start = self._given
        else:
            points = self._board.points
            k = min(self.k_menu.value, len(points))
            start = STARTS[self.start_menu.value](points, k, self._rng)
        self._held = None
        self._board.begin(start)
        self._show(fit=True)

    def _change_view(self, axis: int) -> None:
        view, column = self._board.view, [self.across_menu, self.up_menu][axis].value
        if column == view[1 - axis]:  # the other axis has it, so swap them
            view[1 - axis] = view[axis]
        view[axis] = column
        self._show(playing=self.canvas.playing, fit=True)

    def _forward(self, playing: bool = False) -> None:
        self._board.walk.forward()
        self._show(playing=playing)

    def _back(self) -> None:
        self._board.walk.back()
        self._show()

    def _play_or_pause(self) -> None:
        if self.canvas.playing:
            self._show()
        elif self._board.walk.now.last:  # play it again
            self._board.walk.step = 0
            self._show(playing=True)
        else:
            self._forward(playing=True)

    def _hear(self, canvas: Canvas, message: dict[str, Any], _: Any) -> None:
        """The script sends one message, and no other until that has been `heard`."""
        with canvas.hold_sync():  # the count travels with the new frame, even after an error
            canvas.heard += 1
            if message["event"] != "tick":
                self._point(**message)
            elif canvas.playing and message["step"] == self.step:
                self._forward(playing=True)

    def _point(
        self, event: str, place: list[float], reach: float = 0, centroid: int | None = None
    ) -> None:
        """The pointer has gone "down" or made a "move". It may be holding a `centroid`."""
        board, k = self._board, len(self.centroids)
        tool = self.canvas.tool if centroid is None else "centroids"
        if tool == "centroids":
            if centroid is not None:
                self._held = centroid
            elif event == "down":
                self._held = board.centroid_near(place)
            if self._held is not None and self._held < k:
                board.move_centroid(self._held, place)
        elif tool == "add":
            if event == "down" or board.point_near(place, reach / 2) is None:
                board.add_point(place)
        elif tool == "move":
            if event == "down":
                self._held = board.point_near(place, reach)
            elif self._held is not None and self._held < len(board.points):
                board.move_point(self._held, place)
        elif (row := board.point_near(place, reach)) is not None:
            if len(board.points) == k:
                self._show(
                    refusal=f"k = {k} needs at least {count(k, 'point')}, so this one stays."
                )
                return
            board.remove_point(row)
        self._show()


def _button(name: str, action: Callable[[], None]) -> Button:
    button = Button(description=name)
    button.on_click(lambda _: action())
    return button


def _row(*children: Widget) -> Box:
    return Box(children).add_class("km-row")


def _parts(widget: Widget) -> Iterator[Widget]:
    """Every widget inside this one. Layouts and styles are widgets too."""
    extras = [getattr(widget, name) for name in ("layout", "style") if widget.has_trait(name)]
    for part in [*getattr(widget, "children", ()), *extras]:
        yield part
        yield from _parts(part)
