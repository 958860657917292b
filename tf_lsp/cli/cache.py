"""Keeping each file's result between runs of `check`.

An entry is named after the file, its bytes, the command line's settings and this program. It holds
the questions that the check asked, and is used only if all of them get the same answers again. The
text of an imported module may differ, in parts that the check did not use.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from tf_lsp.check.catalogue import ensure_catalogue
from tf_lsp.check.suppression import MARK
from tf_lsp.cli.files import FileChecker, FileResult, Options
from tf_lsp.cli.packing import pack, unpack
from tf_lsp.cli.parallel import map_files
from tf_lsp.project.cache_folder import CacheFolder
from tf_lsp.project.disk import read_bytes
from tf_lsp.project.errors import ProjectError
from tf_lsp.project.installation import program_digest
from tf_lsp.project.questions import Question, Topic, digest
from tf_lsp.project.text_notes import TextNotes
from tf_lsp.project.usage import Revision, Usage, is_untouched, usage_of
from tf_lsp.syntax.stack import run_on_big_stack


def check_files(files: Sequence[Path], options: Options, jobs: int | None) -> list[FileResult]:
    """Each file's result, in order. Only those that the cache cannot give are analysed."""
    start = partial(CachingChecker, options)
    checker = start()
    results = run_on_big_stack(lambda: {path: checker.recall(path) for path in files})
    missing = [path for path in files if results[path] is None]
    added = sum(map(checker.uses_cache, missing))
    if added:
        ensure_catalogue()  # once, and not in each worker
    fresh = dict(zip(missing, map_files(start, missing, jobs, started=checker), strict=True))
    checker.keep_notes()
    checker.folder.prune_at_times(added)
    return [results[path] or fresh[path] for path in files]


class CachingChecker(FileChecker):
    """It asks each question once, so make a new one after files have changed."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.checker.workspace.notices_changes = False
        self.folder = CacheFolder()
        # By spelled question, as `_gist` gives them. Many files ask the same.
        self._answers: dict[str, str] = {}
        self._texts: dict[str, object] = {}
        self._stored: set[str] = set()
        self._revision = cache(self._compare)
        # An entry holds no rewrite, and the folders only matter through a file's premises.
        self._options_digest = digest(replace(options, fix=False, unsafe_fixes=False, folders=()))

    def uses_cache(self, path: Path) -> bool:
        workspace = self.checker.workspace
        is_used = workspace.last_project(path.parent).uses_cache
        if is_used and workspace.text_notes is None:
            workspace.text_notes = TextNotes(self.folder.read(self._notes_name()))
        return is_used

    def keep_notes(self) -> None:
        notes = self.checker.workspace.text_notes
        if notes and notes.current and notes.have_changed:
            self.folder.write(self._notes_name(), notes.current)

    def recall(self, path: Path) -> FileResult | None:
        if not self.uses_cache(path):
            return None
        try:
            data = read_bytes(path)
            entry = self.folder.read(self._name(path, data))
            result = unpack(entry)
            if self.options.fix and any(finding.fix for finding in result.findings):
                return None
            with self.opened(path, data) as (key, _):
                stands = self._texts_stand(key, entry) and self._answers_stand(key, entry)
            return result if stands else None
        except (ProjectError, AttributeError, LookupError, TypeError, ValueError):
            return None

    def check(self, path: Path | None, data: bytes) -> FileResult:
        if path is None or not self.uses_cache(path):
            return super().check(path, data)
        ensure_catalogue()
        with self.checker.workspace.transcript.recording() as (answers, sources):
            result = super().check(path, data)
        # An internal error is logged, which a stored result would not repeat.
        if not result.failure_count:
            texts = {x.path: answers.pop(x) for x in list(answers) if x.topic is Topic.TEXT}
            entry = pack(replace(result, rewrite=None, unfixable=None))
            entry["questions"] = ["\0".join(each) for each in answers]
            entry["answers"] = digest(list(map(_gist, answers.values())))
            entry["texts"] = {module: self._store_text(text) for module, text in texts.items()}
            entry["usage"] = {str(source.path): usage_of(source) for source in sources}
            self.folder.write(self._name(path, data), entry)
        return result

    def _answers_stand(self, key: str, entry: Any) -> bool:
        spelled: list[str] = entry["questions"]
        new = {x: _question(x) for x in spelled if x not in self._answers}
        answers = map(_gist, self.checker.answers(key, list(new.values())))
        self._answers.update(zip(new, answers, strict=True))
        stands = entry["answers"] == digest([self._answers[each] for each in spelled])
        # The open file counts among importers, so those answers are its own.
        for each in (x for x, question in new.items() if question.topic is Topic.IMPORTERS):
            del self._answers[each]
        return bool(stands)

    def _texts_stand(self, key: str, entry: Any) -> bool:
        """Whether each module is as it was, or differs only in what the check did not use."""
        digests, texts = entry["texts"], self._texts
        if new := [module for module in digests if module not in texts]:
            found = self.checker.answers(key, [Question(Topic.TEXT, module) for module in new])
            texts.update(zip(new, found, strict=True))
        revisions = {}
        for module in (x for x in digests if _text_digest(texts[x]) != digests[x]):
            revision = self._revision(digests[module], texts[module])
            # A finding that points into a module moves with any edit there.
            if revision is None or module in entry["strings"]:
                return False
            revisions[module] = revision
        if not revisions:
            return True
        usages = {module: Usage(*each) for module, each in entry["usage"].items()}
        return is_untouched(usages, revisions)

    def _store_text(self, text: object) -> str:
        name = _text_digest(text)
        if isinstance(text, str) and name not in self._stored and not self.folder.renew(name):
            self.folder.write(name, text)
        self._stored.add(name)
        return name

    def _compare(self, old_digest: str, new: object) -> Revision | None:
        old = self.folder.read(old_digest)
        if not (isinstance(old, str) and isinstance(new, str)) or _text_digest(old) != old_digest:
            return None
        # A suppression comment silences the findings of the module's callers too.
        return None if MARK in old or MARK in new else Revision(old, new)

    def _notes_name(self) -> str:
        return digest([program_digest(), "notes", Path.cwd(), self.options.folders])

    def _name(self, path: Path, data: bytes) -> str:
        return digest([program_digest(), self._options_digest, path, digest(data)])


def _question(spelled: str) -> Question:
    topic, path, detail = spelled.split("\0", 2)
    return Question(Topic(topic), path, detail)


def _gist(answer: object) -> str:
    """Most answers are the place of a module, or None."""
    if answer is None or isinstance(answer, Path):
        return f"at {answer or ''}"
    return digest(answer)


@lru_cache(maxsize=1024)
def _text_digest(text: object) -> str:
    return digest(text.encode(errors="surrogatepass") if isinstance(text, str) else text)
