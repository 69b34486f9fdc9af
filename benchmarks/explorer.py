"""Time the explorer in the real JupyterLab, from a pointer move to the frame that answers it."""

import runpy
import tempfile
from pathlib import Path

import numpy as np

driver = runpy.run_path(str(Path(__file__).parents[1] / "tests" / "jupyterlab_driver.py"))

CASES = {
    "6": "datasets.six_points()",
    "1,000": "datasets.blobs(1000)",
    "20,000": "datasets.blobs(20_000)",
    "200,000 (20,000 drawn)": "datasets.blobs(200_000)",
    "1,000, `assign` written with loops": "datasets.blobs(1000), assign=loops.assign",
}
MOVES, WARM_UP = 60, 5

# The inertia is written in the same animation frame as the points, and only Python can change it.
# A task posted from that frame runs once the frame has been painted.
STOPWATCH = """() => {
    const score = document.querySelector(".km-score b"), channel = new MessageChannel();
    let moved, shown = score.textContent;
    window.onpointermove = (event) => {
        moved = event.timeStamp;
        window.lap = new Promise((resolve) => {
            channel.port1.onmessage = () => resolve(performance.now() - moved);
        });
    };
    new MutationObserver(() => {
        if (score.textContent !== shown) channel.port2.postMessage(null);
        shown = score.textContent;
    }).observe(score, { childList: true });
}"""


def drag(page) -> list[float]:
    """Drag a centroid to and fro, and return the milliseconds that each move took to show."""
    cross = page.locator(".km-picture button").first
    cross.hover()
    box = cross.bounding_box()
    page.evaluate(STOPWATCH)
    page.mouse.down()
    laps = []
    for move in range(WARM_UP + MOVES):
        page.mouse.move(box["x"] - move, box["y"] - 60 * (move % 2))
        laps.append(page.evaluate("window.lap"))
        page.wait_for_timeout(move % 17)  # so that moves fall at every phase of the display
    page.mouse.up()
    return laps[WARM_UP:]


def main() -> None:
    if missing := driver["what_is_missing"]():
        raise SystemExit(missing)
    print("| Points (k = 3) | Pointer move to new frame, median | 90th percentile |")
    print("| --- | ---: | ---: |")
    imports = "from kmeans_lab import datasets, explore\nfrom kmeans_lab.forms import loops"
    with tempfile.TemporaryDirectory() as folder, driver["jupyterlab"](folder, height=900) as lab:
        for index, (name, arguments) in enumerate(CASES.items()):
            notebook = Path(folder, f"{index}.ipynb")
            driver["write_notebook"](notebook, f"{imports}\nexplore({arguments})")
            lab.open(notebook.name)
            lab.run_all()
            median, slow = np.percentile(drag(lab.page), [50, 90])
            print(f"| {name} | {median:.0f} ms | {slow:.0f} ms |", flush=True)
            lab.command("docmanager:save")


if __name__ == "__main__":
    main()
