"""One run: finds the stale modules, generates them, then writes or checks their output."""

import os
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from genbindings.cache import changed_since, file_states
from genbindings.config.load import CONFIG_DIR
from genbindings.driver.console import count_files, print_problems, tally
from genbindings.driver.modules import load_modules
from genbindings.driver.options import Options
from genbindings.driver.workers import Generate, generate_all
from genbindings.errors import Diagnostic, InputError, shown
from genbindings.model.result import Generated
from genbindings.model.settings import Settings
from genbindings.output import stamp as stamps
from genbindings.output.api_changes import ApiChanges, describe_changes
from genbindings.output.depfile import render_depfile
from genbindings.output.folder import (
    Update,
    apply_updates,
    changed_files,
    leftover_files,
    remove_abandoned,
    write_atomically,
)
from genbindings.output.report import SUFFIX, Report, read_report, render_report
from genbindings.output.stamp import Stamp
from genbindings.paths import relative_path

_UP_TO_DATE = "up to date"


@dataclass
class _Module:
    settings: Settings
    stamp: Stamp
    generated: Generated | None = None  # None when the stamp showed that nothing changed
    update: Update = field(default_factory=Update)
    api_changes: ApiChanges = field(default_factory=ApiChanges)

    @property
    def files(self) -> list[str]:
        return [relative_path(path, self.settings.output_dir) for path in self.stamp.outputs]

    def content(self, name: str) -> str:
        if self.generated:
            return self.generated.files.get(name, "")
        return (self.settings.output_dir / name).read_text(encoding="utf-8")


def run(options: Options, generate: Generate, paths_read: list[Path]) -> int:
    """`paths_read` receives the inputs as they become known, so that it is of use after a failure too."""
    all_settings = load_modules(options, paths_read)
    paths_read += [folder for settings in all_settings for folder in settings.source_set.folders]
    modules = _generate_stale(all_settings, options, generate)
    config_files = [os.path.abspath(path) for path in paths_read if path.is_file()]
    paths_read += [Path(path) for module in modules for path in module.stamp.inputs]
    print_problems(dict.fromkeys(warning for module in modules for warning in module.stamp.warnings))

    wanted = _claim_files(modules)
    for module in modules:
        _plan_update(module, wanted)
    retired = _retired_modules(all_settings, options, wanted)
    if options.fail_on_break:
        _refuse_breaks(modules, retired)
    if options.check:
        return _report_staleness(modules, retired, options)

    remove_abandoned({Path(path) for module in modules for path in module.stamp.outputs})
    apply_updates([*(module.update for module in modules), *retired.values()])
    for module in modules:
        if module.generated:
            module.stamp = module.stamp._replace(outputs=file_states(module.stamp.outputs))
            stamps.write_stamp(module.settings.output_dir, module.settings.name, module.stamp)
    _write_build_files(modules, config_files, options)
    if not options.quiet:
        _print_summary(modules, retired)
    return 0


def _generate_stale(all_settings: Sequence[Settings], options: Options, generate: Generate) -> list[_Module]:
    fingerprints = {settings.name: stamps.fingerprint(settings, options.reference) for settings in all_settings}
    modules = {
        settings.name: _Module(settings, stamp)
        for settings in all_settings
        if (stamp := stamps.fresh_stamp(settings, fingerprints[settings.name]))
    }
    stale = [settings for settings in all_settings if settings.name not in modules]
    started = time.time_ns()
    for settings, generated in zip(stale, generate_all(generate, stale, options.reference, options.jobs), strict=True):
        inputs = file_states(path.absolute() for path in generated.inputs)
        # A header saved during the run may have been read before that, so the next run must not trust this one.
        trusted = not changed_since(inputs, started)
        stamp = Stamp(
            fingerprint=fingerprints[settings.name] if trusted else "",
            call=_naming_options(options),
            ini=str(settings.ini),
            section=settings.section,
            inputs=inputs,
            outputs={str(settings.output_dir / name): [] for name in (*generated.files, settings.name + SUFFIX)},
            tally=tally(generated.entries),
            warnings=[warning.format("warning") for warning in generated.warnings],
        )
        modules[settings.name] = _Module(settings, stamp, generated)
    return [modules[settings.name] for settings in all_settings]


def _naming_options(options: Options) -> str:
    return repr((options.name, options.definitions, options.profiles))


def _claim_files(modules: Sequence[_Module]) -> Collection[str]:
    """Modules may share a file, such as the stub of the runtime's own library, if they agree on its content."""
    owners: dict[str, _Module] = {}
    clashes = []
    for module in modules:
        for name in module.files:
            other = owners.setdefault(name, module)
            if other is not module and other.content(name) != module.content(name):
                message = f"modules {other.settings.name} and {module.settings.name} both write {name}"
                clashes.append(Diagnostic(module.settings.where("prefix"), message, "give one another prefix"))
    if clashes:
        raise InputError(*clashes)
    return owners


def _plan_update(module: _Module, wanted: Collection[str]) -> None:
    settings, generated = module.settings, module.generated
    if not generated:
        return
    report = read_report(settings.output_dir / (settings.name + SUFFIX))
    earlier = report.files if report else ()
    current = Report(tuple(generated.files), generated.entries, generated.classes, settings.parts)
    files = {**generated.files, settings.name + SUFFIX: render_report(current)}
    leftovers = leftover_files(settings.output_dir, settings.name, earlier, wanted)
    module.update = Update(changed_files(settings, files, earlier), leftovers)
    module.api_changes = describe_changes(report, current) if report else ApiChanges()


def _refuse_breaks(modules: Sequence[_Module], retired: Collection[str]) -> None:
    """Nothing is written, so that a second run fails too."""
    folder = modules[0].settings.output_dir
    breaks = {module.settings.name: module.api_changes.breaks for module in modules}
    breaks |= {name: (f"removed the module {name}",) for name in retired}
    problems = []
    for name, lines in breaks.items():
        path = folder / (name + SUFFIX)
        if lines:
            print(f"{name}: the Lua API changed", *lines, sep="\n  ", flush=True)
            remedy = "undo that, or accept it by a run without --fail-on-break"
            problems.append(Diagnostic(shown(path), "the Lua API changed in a way that can break scripts", remedy))
        elif not path.exists():
            print_problems([Diagnostic(shown(path), "no report to compare with", "commit this one").format("warning")])
        elif not read_report(path):
            remedy = "restore it, or replace it by a run without --fail-on-break"
            problems.append(Diagnostic(shown(path), "cannot compare with a damaged report", remedy))
    if problems:
        raise InputError(*problems)


def _retired_modules(current: Sequence[Settings], options: Options, wanted: Collection[str]) -> dict[str, Update]:
    """Modules that this same call used to generate, and whose prefix has since changed or whose section is gone."""
    folder = current[0].output_dir
    inis = {os.path.abspath(path) for path in options.configs}
    retired = {}
    for path in sorted(folder.glob("*" + SUFFIX)):
        name = path.name.removesuffix(SUFFIX)
        stamp = None if path.name in wanted else stamps.read_stamp(folder, name)
        if not stamp or stamp.call != _naming_options(options) or options.section not in (None, stamp.section):
            continue
        from_these_inis = stamp.ini in inis if inis else Path(stamp.ini).parent == CONFIG_DIR.absolute()
        if from_these_inis and (report := read_report(path)):
            retired[name] = Update(removals=(*leftover_files(folder, name, report.files, wanted), path))
    return retired


def _write_build_files(modules: Sequence[_Module], config_files: Sequence[str], options: Options) -> None:
    if options.depfile:
        sources = [name for module in modules for name in module.files if name.endswith((".cpp", ".hpp"))]
        targets = [options.stamp] if options.stamp else [options.output_dir / name for name in sources]
        # A missing input would make a build run this every time.
        read = [path for module in modules for path, state in module.stamp.inputs.items() if state]
        folders = [str(path) for module in modules for path in module.settings.source_set.folders if path.is_dir()]
        inputs = [*config_files, *read, *folders, *stamps.generator_files()]
        write_atomically(options.depfile, render_depfile(map(str, targets), inputs))
    if options.stamp:
        options.stamp.parent.mkdir(parents=True, exist_ok=True)
        options.stamp.touch()


def _print_summary(modules: Sequence[_Module], retired: dict[str, Update]) -> None:
    for name, update in retired.items():
        print(f"{name}: no longer configured; {count_files(len(update.removals))} removed")
    for module in modules:
        writes, removals = module.update.writes, module.update.removals
        actions = [f"{count_files(len(writes))} written to {shown(module.settings.output_dir)}"] if writes else []
        actions += [f"{count_files(len(removals))} removed"] if removals else []
        _print_module(module, ", ".join(actions) or _UP_TO_DATE)


def _print_module(module: _Module, outcome: str) -> None:
    if changes := (*module.api_changes.breaks, *module.api_changes.additions):
        print(f"{module.settings.name}: the Lua API changed", *changes, sep="\n  ")
    print(f"{module.settings.name}: {module.stamp.tally}; {outcome}", flush=True)


def _report_staleness(modules: Sequence[_Module], retired: dict[str, Update], options: Options) -> int:
    for module in () if options.quiet else modules:
        stale_count = len(module.update.writes) + len(module.update.removals)
        _print_module(module, f"{count_files(stale_count)} stale" if stale_count else _UP_TO_DATE)
    updates = [*(module.update for module in modules), *retired.values()]
    states = {path: "out of date" if path.exists() else "missing" for update in updates for path in update.writes}
    states |= {path: "no longer generated" for update in updates for path in update.removals}
    remedy = "run genbindings without --check"
    print_problems(Diagnostic(shown(path), state, remedy).format("error") for path, state in states.items())
    return 1 if states else 0
