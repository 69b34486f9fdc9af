"""The workers of lesson 11 do Dask's work, and leave nothing behind however they are stopped."""

import signal
import threading
from _thread import interrupt_main

import dask
import distributed
import psutil
import pytest
from jupyter_client.manager import start_new_kernel

from kmeans_lab.workers import Interrupted, local_workers


def listening():
    process = psutil.Process()  # Colab's psutil has only the older name
    sockets = (getattr(process, "net_connections", None) or process.connections)()
    return {socket.laddr for socket in sockets if socket.status == psutil.CONN_LISTEN}


def test_the_work_goes_to_workers_that_no_other_process_can_reach():
    before = listening()
    where = dask.delayed(lambda: distributed.get_worker().address)
    with local_workers(2) as client:
        assert len(client.nthreads()) == 2
        assert where().compute() in client.nthreads()
        addresses = [client.scheduler.address, *client.nthreads()]
        assert all(address.startswith("inproc://") for address in addresses)
        assert {address.ip for address in listening() - before} == {"127.0.0.1"}
    assert listening() == before
    assert dask.delayed(abs)(-1).compute() == 1  # Dask has gone back to its threads


def test_an_interrupt_while_the_workers_start_leaves_no_port_open(monkeypatch, request):
    # A job that a script puts in the background starts with interrupts ignored.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, usual))
    start = distributed.Worker.start_unsafe

    async def interrupted_start(worker):
        interrupt_main()
        return await start(worker)

    monkeypatch.setattr(distributed.Worker, "start_unsafe", interrupted_start)
    before = listening()
    with pytest.raises(Interrupted), local_workers(1):
        pytest.fail("the block should not begin")
    assert listening() == before


ENDLESS_WORK = """
from kmeans_lab.workers import local_workers

with local_workers(1) as client:
    never = client.map(abs, range(8), resources={"something that no worker has": 1})
    print("waiting", flush=True)
    client.gather(never)
"""


def test_a_notebook_shows_an_interrupt_during_the_work_as_one_sentence():
    manager, kernel = start_new_kernel()
    shown = []

    def watch(message):
        content = message["content"]
        if content.get("text", "").startswith("waiting"):
            threading.Timer(0.3, manager.interrupt_kernel).start()
        else:
            shown.extend(content.get("traceback", []) + content.get("text", "").splitlines())

    try:
        for code in (ENDLESS_WORK, "import gc; gc.collect()"):  # a task is logged as it is freed
            kernel.execute_interactive(code, output_hook=watch, stop_on_error=False, timeout=120)
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel(now=True)
    assert len(shown) == 1 and shown[0].startswith("Interrupted.")


def test_an_error_in_the_block_is_raised_as_it_is():
    before = listening()
    with pytest.raises(ZeroDivisionError), local_workers(1):
        dask.delayed(divmod)(1, 0).compute()
    assert listening() == before


def test_no_workers_is_refused_rather_than_waited_for():
    with pytest.raises(ValueError, match="choose 1 or more"), local_workers(0):
        pass
