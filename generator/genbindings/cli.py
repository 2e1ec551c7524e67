"""The `genbindings` command. Each mode imports what it needs, which keeps a run with nothing to do fast."""

import io
import sys
from collections.abc import Sequence

from genbindings.driver.console import print_failure
from genbindings.driver.options import Options, parse_options
from genbindings.driver.workers import Generate, run_pipeline
from genbindings.errors import InputError
from genbindings.resources import CMAKE_DIR, RUNTIME_DIR

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None, generate: Generate = run_pipeline) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show is no failure
    options = parse_options(arguments)
    try:
        return _dispatch(options, generate)
    except BrokenPipeError:
        sys.stdout = None  # the reader has left, so Python must not try to flush on exit
        return 1
    except (InputError, OSError) as error:
        print_failure(error)
        return 1
    except KeyboardInterrupt:
        return 0 if options.watch else _INTERRUPTED


def _dispatch(options: Options, generate: Generate) -> int:
    if options.runtime_dir or options.cmake_dir:
        print(RUNTIME_DIR if options.runtime_dir else CMAKE_DIR)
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
    elif options.watch:
        from genbindings.driver.watch import watch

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
