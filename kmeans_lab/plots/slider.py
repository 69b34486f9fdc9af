"""A picture that is drawn again as a slider moves."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from kmeans_lab.plots.picture import Picture


def slider(draw: Callable[[int], Picture], ks: Iterable[int], *, start: int) -> Any:
    """Show `draw(k)` for the k that the learner picks. Without a kernel it shows `draw(start)`."""
    import ipywidgets as widgets

    @cache
    def drawn(k: int) -> dict[str, str]:
        return draw(k)._repr_mimebundle_()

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
        options=list(ks), value=start, description="k", continuous_update=False
    )
    status, view = widgets.Label(), widgets.HTML(drawn(start)["text/html"])
    control.observe(redraw, "value")
    return Slider([widgets.HBox([control, status]), view])
