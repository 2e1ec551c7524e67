"""Chooses the mode. Each imports what it needs, so that none pays for the others."""

import contextlib
from collections.abc import Sequence

from genbindings.driver.console import print_failure
from genbindings.driver.options import Options, parse_options
from genbindings.driver.workers import Generate, run_pipeline
from genbindings.errors import InputError
from genbindings.resources import CMAKE_DIR, PROFILES_DIR, RUNTIME_DIR


def dispatch(arguments: Sequence[str], generate: Generate | None) -> int:
    try:
        return _run_mode(parse_options(arguments), generate or run_pipeline)
    except BrokenPipeError:
        raise
    except (InputError, OSError) as error:
        print_failure(error)
        return 1


def _run_mode(options: Options, generate: Generate) -> int:
    if options.runtime_dir or options.cmake_dir:
        print(RUNTIME_DIR if options.runtime_dir else CMAKE_DIR)
    elif options.profile_dir:
        print(PROFILES_DIR)
    elif options.version:
        from importlib.metadata import version

        print("genbindings", version("genbindings"))
    elif options.print_config:
        _print_config(options)
    elif options.init:
        from genbindings.driver.init import init

        init(options.init, options)
    elif options.explain is not None:
        from genbindings.driver.explain import explain

        explain(options.explain, options, generate)
    elif options.audit:
        from genbindings.driver.audit import audit

        audit(options, generate)
    elif options.watch:
        from genbindings.driver.watch import watch

        with contextlib.suppress(KeyboardInterrupt):
            watch(options, generate)
    else:
        from genbindings.driver.run import run

        return run(options, generate, [])
    return 0


def _print_config(options: Options) -> None:
    import json

    from genbindings.config.describe import describe
    from genbindings.driver.modules import load_modules

    print(json.dumps([describe(settings) for settings in load_modules(options, [])], indent=2, ensure_ascii=False))
