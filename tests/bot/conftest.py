import pytest

from tests.bot.stepped import SteppedBot


@pytest.fixture
def shop(tmp_path):
    """alice owns it, and bob is a member."""
    bot = SteppedBot(tmp_path / "home")
    bot.join("bob", bot.join("alice"))
    yield bot
    bot.ledger.close()
