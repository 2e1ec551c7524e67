"""Runs the pipeline on several modules at once."""

import atexit
import gc
import os
from collections.abc import Sequence
from typing import Protocol

from genbindings.errors import Diagnostic, InputError
from genbindings.model.result import Generated
from genbindings.model.settings import Settings
from genbindings.progress import show_progress

# Most of what a run makes lasts to its end, and the default has it walked again and again.
_OBJECTS_BETWEEN_COLLECTIONS = 500_000


class Generate(Protocol):
    def __call__(self, settings: Settings, *, reference: bool = False) -> Generated: ...


def run_pipeline(settings: Settings, *, reference: bool = False) -> Generated:
    from genbindings.pipeline import generate  # clang and Jinja2 take longer to import than an idle run takes in all

    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # nor need it be walked at the exit
    return generate(settings, reference=reference)


def generate_all(generate: Generate, modules: Sequence[Settings], reference: bool, jobs: int) -> list[Generated]:
    """Tries every module, and raises one error with the problems of all."""
    processes = min(len(modules), jobs or os.cpu_count() or 1)
    # Sources are read in parallel themselves, and the next module may find them in the cache.
    has_sources = any(module.source_set.files for module in modules)
    try:
        if processes > 1 and not has_sources:
            outcomes = _in_processes(generate, modules, reference, processes)
        else:
            outcomes = []
            for done, module in enumerate(modules):
                _show_remaining(modules[done:], len(modules))
                outcomes.append(_attempt(generate, module, reference))
    finally:
        show_progress("")
    if failures := [outcome for outcome in outcomes if isinstance(outcome, InputError)]:
        raise InputError(*dict.fromkeys(problem for failure in failures for problem in failure.diagnostics))
    return [outcome for outcome in outcomes if isinstance(outcome, Generated)]


def _attempt(generate: Generate, module: Settings, reference: bool) -> Generated | InputError:
    try:
        return generate(module, reference=reference)
    except InputError as error:
        return error


def _in_processes(
    generate: Generate, modules: Sequence[Settings], reference: bool, processes: int
) -> list[Generated | InputError]:
    import signal
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed

    try:  # submit raises too, if a worker is dead by then
        # Ctrl-C ends a worker at once, even inside clang, and without a traceback.
        with ProcessPoolExecutor(
            processes, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_DFL)
        ) as pool:
            futures = {pool.submit(_attempt, generate, module, reference): module for module in modules}
            _show_remaining(modules, len(modules))
            for _ in as_completed(futures):
                _show_remaining([module for future, module in futures.items() if not future.done()], len(modules))
        return [future.result() for future in futures]
    except BrokenExecutor as error:
        problem = Diagnostic("genbindings", "a worker process died", "run with -j 1, which also needs less memory")
        raise InputError(problem) from error


def _show_remaining(remaining: Sequence[Settings], total: int) -> None:
    show_progress(f"[{total - len(remaining)}/{total}] generating {', '.join(module.name for module in remaining)}")
