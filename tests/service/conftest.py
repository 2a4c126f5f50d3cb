from tests.bot.conftest import shop  # noqa: F401
