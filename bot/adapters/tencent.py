"""The encodings that 微信客服 and WeCom's bot share: Tencent's cipher, and its dialect of JSON."""

import json
import re

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.padding import PKCS7

PADDING_BYTES = 32  # twice AES's own block
_JSON_ESCAPE = re.compile(r"\\u....|(\\.)")


def decrypt(ciphertext: bytes, key: bytes) -> bytes:
    """Decrypts AES-256-CBC, with the key's first half as the IV. Raises ValueError for a wrong key or damaged data."""
    cipher = Cipher(algorithms.AES256(key), modes.CBC(key[:16])).decryptor()
    padding = PKCS7(PADDING_BYTES * 8).unpadder()
    return padding.update(cipher.update(ciphertext) + cipher.finalize()) + padding.finalize()


def to_json(body: object) -> str:
    r"""Writes JSON with no \uXXXX, which Tencent refuses. The control characters that need one are left out."""
    text = json.dumps(body, ensure_ascii=False).encode(errors="replace").decode()
    return _JSON_ESCAPE.sub(r"\1", text)
