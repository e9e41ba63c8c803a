"""Workers on a Dask cluster."""

import hashlib
import importlib
import logging
import pickle
import sys
from functools import cache
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from rummy_agents._core.faults import one_line
from rummy_env._base.errors import RummyError, quoted
from rummy_experiments._workers.pickling import Packer, run_pickled
from rummy_experiments._workers.pool import Job, Workers

_PACKAGES = ("rummy_env", "rummy_agents", "rummy_experiments")
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_CONNECT_SECONDS = 10
_WAIT_SECONDS = 60  # for a cluster's first worker


class ClusterError(RummyError):
    """A cluster that cannot be reached, or cannot do the work."""


@cache
def _release() -> str:
    """A hash of the code that plays, which must be the same on every machine if the rows are to be."""
    digest = hashlib.sha256()
    for package in _PACKAGES:
        [folder] = importlib.import_module(package).__path__
        for source in sorted(Path(folder).rglob("*.py")):
            digest.update(source.read_text(encoding="utf-8").encode())
    return digest.hexdigest()


def _on_worker(release: str, pickled: bytes) -> Any:
    """Do a job. Its own errors are renamed here, so that they are not taken for a lost connection."""
    if release != _release():
        raise ClusterError("a worker has another release of rummy-lab: install the same one on every machine")
    try:
        return run_pickled(pickled)
    except OSError as error:
        raise ClusterError(f"a job failed on a worker, with {one_line(error)}") from None


class _Parcel:
    """A job that is done by unpickling it. To Dask it is plain bytes, so a scheduler needs none of our code, and a
    worker that lacks it fails the task. Had Dask met our code in the task itself, that worker would never answer.
    """

    def __init__(self, pickled: bytes) -> None:
        self._pickled = pickled

    def __reduce__(self) -> tuple[Any, ...]:
        return _on_worker, (_release(), self._pickled)


def _users_modules() -> list[ModuleType]:
    """The imported modules that are the user's own, which a worker may not have.

    The rest are libraries, wherever they lie: any package that an installer put in place or that has compiled parts.
    """
    modules = {
        name: (module, Path(file))
        for name, module in list(sys.modules.items())
        if isinstance(file := getattr(module, "__dict__", {}).get("__file__"), str) and module.__name__ == name
    }
    installed = {
        Path(str(package.locate_file(file)))
        for package in metadata.distributions()
        if not _LIBRARY_FOLDERS & set(Path(str(package.locate_file(""))).parts) and package.read_text("RECORD")
        for file in package.files or ()
    }
    libraries = {*_PACKAGES, *sys.stdlib_module_names} | {
        name.partition(".")[0]
        for name, (_, file) in modules.items()
        if file.suffix != ".py" or file in installed or _LIBRARY_FOLDERS & set(file.parts)
    }
    return [module for name, (module, _) in modules.items() if name.partition(".")[0] not in libraries]


class ClusterWorkers(Workers):
    """The scheduler gives a dead worker's jobs to others. Only this process writes to the run's folder.

    Slow agents are played here all the same, since their keys and their saved moves stay on this machine.

    Args:
        most: how many jobs the cluster may be given at once; None for as many as keep it busy.
    """

    def __init__(self, address: str, most: int | None = None) -> None:
        super().__init__(1)
        self._most, self._packer = most, Packer(portable=True)
        try:
            import distributed
        except ImportError:
            raise ClusterError("a cluster needs Dask: pip install 'rummy-lab[cluster]'") from None
        if not isinstance(address, str) or not address.strip():
            raise ClusterError(f"cluster must be a scheduler's address, as in tcp://HOST:8786, not {quoted(address)}")
        self._address, self._dask = address.strip(), distributed
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # each failure is raised as well as logged
        try:
            client = distributed.Client(self._address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ClusterError(f"cannot reach a Dask scheduler at {self._address}: {one_line(error)}") from None
        self._client = client
        self.callback(client.close)
        try:
            client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        except TimeoutError:
            self.close()
            raise ClusterError(f"the scheduler at {self._address} has had no workers for {_WAIT_SECONDS} s") from None
        self._begun = 0
        for module in _users_modules():
            cloudpickle.register_pickle_by_value(module)
            self.callback(cloudpickle.unregister_pickle_by_value, module)

    def _begin(self, job: Job[Any], alone: bool) -> Any:
        if job.concurrency:
            return super()._begin(job, alone)
        try:
            if self._begun % (8 * self.count) == 0:  # workers come and go
                self.count = max(1, sum(self._client.nthreads().values()))
            self._begun += 1
            parcel = pickle.dumps(_Parcel(self._packer.pack(job)))
            return self._client.submit(pickle.loads, parcel, pure=False, priority=-self._begun)
        except (OSError, RuntimeError) as error:
            raise self._lost() from error

    def _backlog(self, job: Job[Any]) -> int:
        return super()._backlog(job) if self._most is None or job.concurrency else self._most - 1

    def _product(self, job: Job[Any], future: Any) -> Any:
        if job.concurrency:
            return future.result()
        try:
            return future.result()
        except ImportError as error:
            needs = "rummy-lab, and the libraries that your agents import, on every worker"
            raise ClusterError(f"a worker cannot load the job ({one_line(error)}): install {needs}") from None
        except self._dask.KilledWorker:
            raise self._death(job) from None
        except (OSError, self._dask.client.FutureCancelledError) as error:
            raise self._lost() from error

    def _lost(self) -> ClusterError:
        return ClusterError(f"lost the scheduler at {self._address}: a run with a folder goes on if it is given again")
