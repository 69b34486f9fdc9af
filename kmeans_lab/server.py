"""A Jupyter server extension that sends the kernel's replies at once. server.json turns it on.

The server would hold each reply back until its "busy" notice had been acknowledged (Nagle's
algorithm), and a quiet browser takes 40 ms to do that: too long when a centroid is being dragged.
"""

from typing import Any


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    usual: Any = server.web_app.settings["kernel_websocket_connection_class"]

    class PromptConnection(usual):
        def connect(self) -> Any:
            if self.websocket_handler.ws_connection:  # unless the browser has already left
                self.websocket_handler.set_nodelay(True)
            return super().connect()

    server.web_app.settings["kernel_websocket_connection_class"] = PromptConnection
