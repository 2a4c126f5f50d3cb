"""Messages that are only good manners."""


def is_greeting(text: str) -> bool:
    return text.strip().lower() in ("你好", "在吗", "hi")


def is_thanks(text: str) -> bool:
    return text.strip().lower() in ("谢谢", "收到", "好的", "ok")
