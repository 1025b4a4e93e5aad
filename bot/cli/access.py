"""`askwell user` and `askwell token`."""

from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import BotOption
from core.errors import AskwellError

if TYPE_CHECKING:
    from bot.store.credentials import Credentials

users = typer.Typer(help="Who may sign in to the console.", no_args_is_help=True)
tokens = typer.Typer(help="Tokens for the HTTP API.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(help="Letters, digits and . @ _ -")]


def _credentials(bot: BotOption) -> "Credentials":
    from bot.cli.opening import open_database
    from bot.store.credentials import Credentials

    return Credentials(open_database(bot))


@users.command("add")
def add_user(name: Name, bot: BotOption = None) -> None:
    """Add an operator, and print their first password."""
    print(_credentials(bot).add_operator(name))


@users.command("reset")
def reset_user(name: Name, bot: BotOption = None) -> None:
    """Print a new password for an operator, and sign them out everywhere."""
    credentials = _credentials(bot)
    if all(operator.name != name.lower() for operator in credentials.operators()):
        raise AskwellError(f"There is no operator called {name}. `askwell user add {name}` makes one.")
    print(credentials.set_password(name))


@users.command("remove")
def remove_user(name: Name, bot: BotOption = None) -> None:
    """Remove an operator, and revoke the tokens that they made."""
    for token in _credentials(bot).remove_operator(name):
        print(f"Revoked their token {token}.")


@users.command("list")
def list_users(bot: BotOption = None) -> None:
    """List the operators."""
    for operator in _credentials(bot).operators():
        print(operator.name)


@tokens.command("add")
def add_token(name: Name, bot: BotOption = None) -> None:
    """Make a token, and print it."""
    print(_credentials(bot).add_token(name))


@tokens.command("remove")
def remove_token(name: Name, bot: BotOption = None) -> None:
    """Revoke a token."""
    _credentials(bot).remove_token(name)
    print(f"Revoked the token {name}.")


@tokens.command("list")
def list_tokens(bot: BotOption = None) -> None:
    """List the tokens' names, each with the operator who made it in the console."""
    for token in _credentials(bot).tokens():
        print(f"{token.name}\t{token.made_by}".strip())
