"""python -m tests.support.registrations [CATALOGUE]: what a new process finds registered, as JSON.

With no catalogue it imports everything. With one, it asks for each key, the last first.
"""

import importlib.machinery
import json
import sys
from pathlib import Path

from tf_lsp import plugins


class WatchingLoader(importlib.machinery.SourceFileLoader):
    """Notes the lists, dicts and sets of our modules and classes that change after their import."""

    tables = {}  # noqa: RUF012

    def exec_module(self, module):
        super().exec_module(module)
        for name, value in vars(module).items():
            is_ours = getattr(value, "__module__", None) == module.__name__
            members = getattr(value, "__dict__", {}).items() if is_ours else ()
            for member, table in ((name, value), *members):
                if isinstance(table, list | dict | set) and not member.startswith("_" * 2):
                    label = f"{module.__name__}.{member}"
                    self.tables.setdefault(id(table), (label, table, len(table)))

    @classmethod
    def find_spec(cls, name, path, _target=None):
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if spec and spec.origin and name.startswith("tf_lsp."):
            spec.loader = cls(name, spec.origin)
        return spec


def described(entry):
    function = getattr(entry, "check", None) or getattr(entry, "function", entry)
    code = getattr(function, "__code__", None)
    return f"{code.co_filename}:{code.co_firstlineno}" if code else type(entry).__name__


def main():
    sys.meta_path.insert(0, WatchingLoader)
    if sys.argv[1:]:
        catalogue = json.loads(Path(sys.argv[1]).read_text())
        plugins.follow_catalogue(catalogue)
    else:
        importlib.import_module("tf_lsp.models").load_models()
        importlib.import_module("tf_lsp.rules.registry").load_rules()
        catalogue = plugins.make_catalogue()
    entries = {}
    for name in reversed(catalogue):
        importlib.import_module("tf_lsp." + name.partition(":")[0])
        registry = plugins._registries[name]
        for key in reversed(list(registry)):
            entries[f"{name} {key}"] = list(map(described, registry.entries(key)))
    grown = [label for label, table, size in WatchingLoader.tables.values() if len(table) != size]
    json.dump({"catalogue": catalogue, "entries": entries, "grown": grown}, sys.stdout)


if __name__ == "__main__":
    main()
