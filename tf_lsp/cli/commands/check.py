"""Report mistakes in Python files and notebooks, and fix them."""

from __future__ import annotations

import argparse
import logging
import os
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TextIO

from tf_lsp.check.baseline import Checked, read_baseline, write_baseline
from tf_lsp.check.catalogue import follow_kept_catalogue
from tf_lsp.check.selection import select_rules, selectors
from tf_lsp.cli.cache import check_files
from tf_lsp.cli.causes import report_at_causes
from tf_lsp.cli.diff import print_diff
from tf_lsp.cli.files import FileChecker, FileResult, Options
from tf_lsp.cli.formats.github import write_github
from tf_lsp.cli.formats.json import write_json
from tf_lsp.cli.formats.sarif import write_sarif
from tf_lsp.cli.formats.text import write_concise, write_full
from tf_lsp.cli.inputs import Inputs, find_inputs, read_standard_input
from tf_lsp.cli.located import shown_path
from tf_lsp.cli.main import FAILED
from tf_lsp.cli.summary import fix_advice, summary
from tf_lsp.cli.terminal import counted, say
from tf_lsp.project.disk import absolute
from tf_lsp.project.errors import ProjectError
from tf_lsp.project.settings import parse_settings
from tf_lsp.project.workspace import Workspace
from tf_lsp.project.writing import replace_file
from tf_lsp.rules.findings import Severity
from tf_lsp.syntax.stack import run_on_big_stack

_FORMATS = {
    "full": write_full,
    "concise": write_concise,
    "json": write_json,
    "github": write_github,
    "sarif": write_sarif,
}
_DEFAULT_BASELINE = "tf-lsp-baseline.json"
_MAX_FIX_PASSES = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders (default: .), or - for stdin")
    add("--tensorflow", metavar="X.Y", help="the TensorFlow release to check against")
    add("--keras", metavar="X.Y", help="the Keras release, if not the one that goes with it")
    add("--backend", metavar="NAME", help="the backend of Keras 3: tensorflow, jax, torch or any")
    rules = partial(add, metavar="RULES", action="extend", type=_words)
    rules("--select", help="run only these rules or families, separated by commas")
    rules("--ignore", help="do not run these rules or families")
    flag = partial(add, action="store_true")
    flag("--isolated", help="ignore tf-lsp.toml and [tool.tf-lsp]")
    flag("--no-read-data", help="do not look into the data files that programs name")
    flag("--no-cache", help="analyse every file, and keep no results for the next run")
    flag("--fix", help="apply the safe fixes, and report what remains")
    flag("--unsafe-fixes", help="with --fix or --diff, also apply fixes that guess the intent")
    flag("--diff", help="print the fixes as a diff, and change no file")
    add("--output-format", choices=list(_FORMATS), default="full", help="default: full")
    add("--baseline", metavar="FILE", help="hide the findings that this file records")
    flag("--write-baseline", help="record today's findings in the baseline")
    flag("--force-exclude", help="apply `exclude` also to files that are named here")
    add("--stdin-filename", metavar="PATH", help="the file that standard input stands for")
    add("-j", "--jobs", type=_positive, metavar="N", help="processes to use (default: all cores)")


def run(arguments: argparse.Namespace) -> int:
    logging.basicConfig(format="tf-lsp: %(message)s")
    if arguments.write_baseline and arguments.diff:
        raise ProjectError("--write-baseline cannot be used with --diff, which changes no file")
    if not arguments.no_cache:
        follow_kept_catalogue()
    options = _options(arguments)
    workspace = Workspace(selectors(), options.settings, options.isolated)
    workspace.set_folders(options.folders)
    inputs = find_inputs(
        arguments.paths, workspace, arguments.stdin_filename, arguments.force_exclude
    )
    if options.use_baselines:
        for baseline in {project.baseline for project in inputs.projects if project.baseline}:
            read_baseline(baseline)  # a broken one stops the run before any work

    fixes_in_place = arguments.fix and not arguments.diff
    if inputs.is_standard_input:
        results = [_check_standard_input(inputs, options, fixes_in_place)]
    elif fixes_in_place:
        results = _fix_files(inputs.files, options, arguments.jobs)
    else:
        results = _check_files(inputs.files, options, arguments.jobs)
    results += (FileResult(folder, skipped=why) for folder, why in inputs.unreadable)

    if arguments.write_baseline:
        _record(results, workspace)
    elif arguments.diff:
        _print_diffs(results)
    else:
        code_is_on_stdout = inputs.is_standard_input and fixes_in_place
        _report(results, arguments.output_format, sys.stderr if code_is_on_stdout else sys.stdout)
    if any(_has_failed(result, inputs) for result in results):
        return FAILED
    return int(not arguments.write_baseline and _has_mistakes(results))


def _words(text: str) -> list[str]:
    if not (words := text.replace(",", " ").split()):
        raise argparse.ArgumentTypeError("name at least one rule or family")
    return words


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"`{text}` is not a positive whole number")
    return int(text)


def _options(arguments: argparse.Namespace) -> Options:
    keys = ("tensorflow", "keras", "backend", "select", "ignore", "baseline")
    table = {key: value for key in keys if (value := getattr(arguments, key)) is not None}
    if arguments.no_read_data:
        table["read-data"] = False
    if arguments.no_cache:
        table["cache"] = False
    paths = (absolute(path) for path in arguments.paths or ["."])
    return Options(
        parse_settings(table, "the command line", Path.cwd(), selectors()),
        folders=tuple(path for path in paths if os.path.isdir(path)),
        isolated=arguments.isolated,
        use_baselines=not arguments.write_baseline,
        fix=arguments.fix or arguments.diff,
        unsafe_fixes=arguments.unsafe_fixes,
    )


def _check_standard_input(inputs: Inputs, options: Options, prints_code: bool) -> FileResult:
    """With `prints_code`, standard output gets the code, fixed or not, whatever happens."""
    path, data = next(iter(inputs.files), None), read_standard_input()
    check = partial(FileChecker(options).check, path)
    try:
        result = run_on_big_stack(partial(check, data))
        if prints_code and result.rewrite:
            data = result.rewrite.after
            result = run_on_big_stack(partial(check, data))
    except ProjectError as error:
        result = FileResult(path, skipped=str(error))
    if prints_code:
        sys.stdout.buffer.write(data)
    return result


def _check_files(files: Sequence[Path], options: Options, jobs: int | None) -> list[FileResult]:
    results = check_files(files, options, jobs)
    report_at_causes(results, options)
    return results


def _fix_files(files: Sequence[Path], options: Options, jobs: int | None) -> list[FileResult]:
    """Fix, then check again: a fix in one file may change what is found in another."""
    refused: dict[Path, str] = {}
    applied: Counter[Path] = Counter()
    for passes_left in range(_MAX_FIX_PASSES, -1, -1):
        results = _check_files(files, replace(options, fix=passes_left > 0), jobs)
        total_before = applied.total()
        for path, result in zip(files, results, strict=True):
            if result.rewrite and path not in refused:
                try:
                    replace_file(path, result.rewrite.before, result.rewrite.after)
                    applied[path] += result.rewrite.fix_count
                except ProjectError as error:
                    refused[path] = str(error)
            result.unfixable = result.unfixable or refused.get(path)
        if applied.total() == total_before:
            break
    if applied:
        fixes = counted(applied.total(), "fix", "fixes")
        say(f"Applied {fixes} to {counted(len(applied), 'file')}.")
    return results


def _report(results: Sequence[FileResult], output_format: str, stream: TextIO) -> None:
    _FORMATS[output_format]([found for result in results for found in result.findings], stream)
    stream.flush()
    for line in (*summary(results), *fix_advice(results)):
        say(line)


def _print_diffs(results: Sequence[FileResult]) -> None:
    rewrites = [(result.path, result.rewrite) for result in results if result.rewrite]
    for path, rewrite in rewrites:
        print_diff(path, rewrite.before, rewrite.after)
    sys.stdout.flush()
    for line in summary(results):
        say(line)
    fixes = counted(sum(rewrite.fix_count for _, rewrite in rewrites), "fix", "fixes")
    say(f"Would apply {fixes} to {counted(len(rewrites), 'file')}.")


def _record(results: Sequence[FileResult], workspace: Workspace) -> None:
    by_baseline: dict[Path | None, dict[Path, Checked]] = {}
    for result in results:
        if result.path and not result.skipped:
            project = workspace.project(result.path.parent)
            checked = Checked(select_rules(project.layers, result.path).names, result.fingerprints)
            by_baseline.setdefault(project.baseline, {})[result.path] = checked
    for line in summary(results):
        say(line)
    for baseline, findings in by_baseline.items():
        path = baseline or absolute(_DEFAULT_BASELINE)
        write_baseline(path, findings)
        count = counted(sum(len(each.findings) for each in findings.values()), "finding")
        say(f"Recorded {count} in {shown_path(path)}.")
        if baseline is None:
            say(f'To use it, pass --baseline or set `baseline = "{_DEFAULT_BASELINE}"`.')


def _has_failed(result: FileResult, inputs: Inputs) -> bool:
    """A file that was only met in a folder may be skipped; one that was asked for may not."""
    was_asked_for = inputs.is_standard_input or result.path in inputs.named
    return bool(result.unfixable or (result.skipped and (was_asked_for or result.failure_count)))


def _has_mistakes(results: Sequence[FileResult]) -> bool:
    severities = {finding.severity for result in results for finding in result.findings}
    return bool(severities & {Severity.ERROR, Severity.WARNING})
