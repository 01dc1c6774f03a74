"""Starting or joining a Dask cluster, and checking that it can do the work."""

import gc
import logging
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pkgutil import resolve_name
from typing import Any

import dask.config
from distributed import Client, LocalCluster
from distributed.versions import VersionMismatchWarning

from relatum._batch.work import Setup
from relatum._core.errors import ModelError, RelatumError
from relatum._core.interrupts import interrupts_held

logger = logging.getLogger(__name__)

_LOOPBACK = "127.0.0.1"
_CLIENT_SETTINGS = {"distributed.admin.large-graph-warning-threshold": "1GB"}
_LOCAL_SETTINGS = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    # These feed a dashboard and move shared data, and we have neither. They would take 5% of a core.
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.scheduler.active-memory-manager.start": False,
    # By default a worker that takes over 15 seconds to restart is given up for good.
    "distributed.deploy.lost-worker-timeout": "1h",
    # Dask's default has every large array fetched from the system anew.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
}


@contextmanager
def connected(workers: int | None, scheduler: str | None) -> Iterator[Any]:
    """A client of the scheduler at this address, or else of a new cluster that listens on loopback alone."""
    with ExitStack() as stack:
        stack.enter_context(
            dask.config.set(_CLIENT_SETTINGS if scheduler else _CLIENT_SETTINGS | _LOCAL_SETTINGS)
        )
        # A client that loses its scheduler logs tracebacks, which add nothing to our own error.
        client_log = logging.getLogger("distributed.client")
        stack.callback(client_log.setLevel, client_log.level)
        client_log.setLevel(logging.CRITICAL)
        # Dask lists libraries that we never send. `check_cluster` compares those that matter.
        warnings.filterwarnings("ignore", category=VersionMismatchWarning)
        try:
            with interrupts_held():
                address = scheduler or stack.enter_context(_local_cluster(workers))
            client: Any = stack.enter_context(Client(address, set_as_default=False))  # type: ignore[no-untyped-call]
            if not scheduler:  # our own workers collect garbage as seldom as the command does
                client.run(gc.set_threshold, *gc.get_threshold(), on_error="ignore")
        except (OSError, RuntimeError, ValueError) as error:
            failure = (
                f"cannot reach a Dask scheduler at {scheduler}" if scheduler else "cannot start the workers"
            )
            raise RelatumError(f"{failure}: {error}") from error
        yield client


def check_cluster(client: Any, setup: Setup) -> None:
    """Refuse a cluster on which any machine lacks relatum, or any worker would give other results."""
    # A function of the standard library, since the other side may be unable to unpickle one of ours.
    probe = resolve_name, "relatum:__version__"
    try:
        client.run_on_scheduler(*probe)
    except ImportError as error:
        raise not_installed("the Dask scheduler", error) from error
    if not client.nthreads():
        logger.warning("the scheduler has no workers; waiting for one")
        client.wait_for_workers(1)
    for address, version in client.run(*probe, on_error="return").items():
        if isinstance(version, Exception):
            raise not_installed(f"the worker at {address}", version)
        if version != setup.version:
            raise _mismatch(f"the worker at {address}", "relatum", version, setup.version)
    for address, refusal in client.run(check_worker, setup, on_error="return").items():
        if refusal:
            raise ModelError(f"{address}: {refusal}")


def check_worker(setup: Setup) -> None:
    for name, version in Setup.of(setup.model, setup.options).versions.items():
        if version != setup.versions[name]:
            raise _mismatch("a worker", name, version, setup.versions[name])


def not_installed(machine: str, error: Exception) -> RelatumError:
    return RelatumError(
        f"{machine} cannot import relatum ({error}); install it there, with the extra cluster"
    )


def _mismatch(machine: str, name: str, theirs: str, ours: str) -> ModelError:
    return ModelError(f"{machine} has {name} {theirs}, and this machine {ours}; install the same on each")


@contextmanager
def _local_cluster(workers: int | None) -> Iterator[Any]:
    cluster: Any = LocalCluster(  # type: ignore[no-untyped-call]
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        host=_LOOPBACK,
        # The scheduler opens an HTTP port even without a dashboard.
        dashboard_address=f"{_LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,  # with nothing to spill to disk, a worker that paused would never go on
        silence_logs=logging.CRITICAL,
    )
    try:
        yield cluster
    finally:
        # On a busy machine Dask stops waiting for a worker that it has killed. The results still count.
        with suppress(TimeoutError):
            cluster.close()
