"""People's nicknames, which WeChat does not send with their messages."""

from collections.abc import Collection
from contextlib import suppress

from bot.adapters.contract import Rejected, Unavailable, WindowClosed
from bot.adapters.wechat_kf.client import Client
from bot.adapters.wechat_kf.protocol import MAX_CUSTOMERS_PER_CALL
from bot.domain.messages import Person

MAX_REMEMBERED = 10_000


class Customers:
    """Looks nicknames up with `kf/customer/batchget`, and remembers them."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._names: dict[str, str] = {}

    async def look_up(self, ids: Collection[str]) -> dict[str, Person]:
        """Returns each person by id. A name that cannot be had just now is empty, and holds up no message."""
        if len(self._names) > MAX_REMEMBERED:
            self._names.clear()
        unknown = [person_id for person_id in ids if person_id not in self._names]
        with suppress(Unavailable, Rejected, WindowClosed):
            for start in range(0, len(unknown), MAX_CUSTOMERS_PER_CALL):
                wanted = unknown[start : start + MAX_CUSTOMERS_PER_CALL]
                answer = await self._client.call("kf/customer/batchget", {"external_userid_list": wanted})
                for customer in answer.get("customer_list") or ():
                    match customer:
                        case {"external_userid": str(person_id), "nickname": str(name)}:
                            self._names[person_id] = name.encode(errors="replace").decode()
        return {person_id: Person(person_id, self._names.get(person_id, "")) for person_id in ids}
