"""Commands made from the models of the runs' options."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import typer

from rummy_experiments._cli._app import AsJson, app
from rummy_experiments._options.models import Options
from rummy_experiments._options.option import REQUIRED, Declared, allows, choices, declared


def _annotation(name: str, declaration: Declared, positional: bool) -> Any:
    """An option as Typer takes it. Its value stays text, for the model to read."""
    kind, option, default = declaration
    flag = option.flag or f"--{name.replace('_', '-')}"
    if allows(kind, bool):
        flags = flag if default is False else f"{flag}/--no-{flag[2:]}"
        return Annotated[bool | None, typer.Option(flags, help=option.help, show_default=False)]
    metavar = option.metavar or "|".join(choices(kind)) or ("N" if allows(kind, int) else "NUMBER")
    usual = ", ".join(default) if isinstance(default, tuple) else "" if default in (REQUIRED, None) else str(default)
    help = option.help + f" By default, {usual}." * bool(usual)
    text = list[str] | None if option.repeatable else str | None
    if positional and not option.flag:
        return Annotated[text, typer.Argument(metavar=metavar, help=help, show_default=False)]
    help += " Repeat it for more." * option.repeatable
    return Annotated[text, typer.Option(flag, metavar=metavar, help=help, show_default=False)]


def add_command(name: str, group: str, model: type[Options], body: Callable[[dict[str, Any], bool], None]) -> None:
    """`body` gets the options that were given, and whether `--json` was."""

    def command(as_json: AsJson, **given: Any) -> None:
        body({key: value for key, value in given.items() if value not in (None, [])}, as_json)

    keyword, parameters = partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY), []
    for key, declaration in declared(model).items():
        default = inspect.Parameter.empty if declaration.default is REQUIRED else None
        annotation = _annotation(key, declaration, key in model.positional)
        parameters.append(keyword(key, default=default, annotation=annotation))
    parameters.append(keyword("as_json", default=False, annotation=AsJson))
    command.__annotations__ = {}  # Typer would prefer these to the signature's
    vars(command)["__signature__"] = inspect.Signature(parameters)
    app.command(name, help=" ".join(str(model.__doc__).partition("\n\n")[0].split()), rich_help_panel=group)(command)
