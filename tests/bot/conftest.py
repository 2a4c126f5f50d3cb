import pytest

from tests.bot import routine
from tests.bot.stepped import SteppedBot


@pytest.fixture
def shop(tmp_path):
    """alice owns it, and bob is a member."""
    bot = SteppedBot(tmp_path / "home")
    bot.join("bob", bot.join("alice"))
    yield bot
    bot.ledger.close()


@pytest.fixture
def team(shop):
    """The same shop, as tests.bot.routine describes it."""
    shop.judge = routine.judge
    shop.clock.set(routine.MORNING)
    return shop
