"""The MkDocs hook that gathers the site's files, and writes the reference from the public names' docstrings.

The site has the repository's own layout, so that a relative link works in both.
"""

import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from rummy_experiments._options.option import declared

ROOT = Path(__file__).parents[1]
MODULES = ("rummy_env", "rummy_env.compiled", "rummy_env.open_spiel", "rummy_agents", "rummy_experiments")
PATTERNS = (
    *("*.md", "LICENSE", "CITATION.cff", "docs/**/*.md", "docs/**/*.png", "results/**/*.*"),
    *("notebooks/*.ipynb", "examples/*.*", "experiments/*.py", "experiments/*/*.toml", "experiments/benchmarks/*.py"),
    "agents/rummy_agents/_games/knocking/expert.py",
)


def reference(name: str) -> Iterator[str]:
    module = import_module(name)
    yield f"# {name}\n\n{inspect.getdoc(module)}"
    for public in module.__all__:
        found = inspect.unwrap(getattr(module, public))
        if hasattr(found, "model"):  # made from the model of a run's options, so there is no source to read
            about = inspect.getdoc(found).partition("\n\nArgs:")[0]
            options = {", ".join(it.option.parts) or key: it.option.help for key, it in declared(found.model).items()}
            listed = "\n".join(f"- `{key}`: {text}" for key, text in options.items())
            arguments = re.sub(r", (?=\*|\w+:)", ",\n    ", str(inspect.signature(found)))
            yield f"## {public}\n\n```python\n{public}{arguments}\n```\n\n{about}\n\n{listed}"
        elif callable(found):
            yield f"::: {found.__module__}.{found.__name__}\n    options:\n      heading: {public}"
        else:
            yield f"## {public}\n\nThe constant `{found!r}`."


def on_files(files: Files, config: MkDocsConfig) -> Files:
    theme = [file for file in files if file.src_dir != config.docs_dir]
    paths = sorted({path.relative_to(ROOT).as_posix() for pattern in PATTERNS for path in ROOT.glob(pattern)})
    pages = [File(path, str(ROOT), config.site_dir, config.use_directory_urls) for path in paths]
    made = [File.generated(config, f"reference/{name}.md", content="\n\n".join(reference(name))) for name in MODULES]
    return Files([*theme, *pages, *made])
