"""A picture that is drawn again as a slider moves."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from kmeans_lab.plots.picture import Picture


def slider(
    draw: Callable[[int], Picture], values: Iterable[int], *, start: int, name: str = "k"
) -> Any:
    """Show `draw(value)` for the value that the learner picks, or `draw(start)` with no kernel."""
    import ipywidgets as widgets

    @cache
    def drawn(value: int) -> dict[str, str]:
        return draw(value)._repr_mimebundle_()

    class Slider(widgets.VBox):
        def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
            return super()._repr_mimebundle_(**options) | drawn(control.value)

    def redraw(_: Any) -> None:
        status.value = "Working…"
        try:
            view.value, status.value = drawn(control.value)["text/html"], ""
        except Exception as error:  # Jupyter would put it in a log that nobody reads
            view.value, status.value = "", f"{type(error).__name__}: {error}"

    control = widgets.SelectionSlider(
        options=list(values), value=start, description=name, continuous_update=False
    )
    status, view = widgets.Label(), widgets.HTML(drawn(start)["text/html"])
    control.observe(redraw, "value")
    return Slider([widgets.HBox([control, status]), view])
