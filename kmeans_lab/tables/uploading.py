"""A button that brings a file from the learner's computer into the kernel's memory."""

import io
from functools import cache
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from kmeans_lab.tables.files import MOST_BYTES, TOO_LARGE


class Upload(anywidget.AnyWidget):
    """`file` is the latest upload, or None.

    ipywidgets' own button sends a file as one message, and Jupyter's server takes none over
    10 MB. This one sends it in pieces.
    """

    _esm = Path(__file__).with_name("upload.js")
    what = traitlets.Unicode().tag(sync=True)
    status = traitlets.Unicode("No file yet.").tag(sync=True)
    most_bytes = traitlets.Int(MOST_BYTES).tag(sync=True)

    def __init__(self, what: str) -> None:
        super().__init__(what=what)
        self.file: io.BytesIO | None = None
        self._arriving = io.BytesIO()
        self.on_msg(self._receive)

    def _receive(self, _: Any, piece: dict[str, Any], buffers: list[Any]) -> None:
        name, size = piece["name"], piece["size"]
        if piece["start"] == 0:
            self._arriving, self.file = io.BytesIO(), None
        if size > MOST_BYTES:
            self.status = f"{name} {TOO_LARGE}"
            return
        self._arriving.write(b"".join(buffers))
        if self._arriving.tell() < size:
            self.status = f"Receiving {name}: {self._arriving.tell() / size:.0%}"
        else:
            self.file = self._arriving
            self.file.name = name
            self.status = f"Received {name}. Now run the cells below."

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        text = f"Run this cell in Jupyter for a button that uploads your {self.what}."
        return data | {"text/plain": text}, metadata


@cache
def upload(what: str = "table") -> Upload:
    """The same button every time, so running its cell again does not lose the file."""
    return Upload(what)
