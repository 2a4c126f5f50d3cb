"""The cipher of WeCom's files and callbacks: AES-256-CBC, with the key's first half as the IV."""

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.padding import PKCS7

PADDING_BYTES = 32  # twice AES's own block


def decrypt(ciphertext: bytes, key: bytes) -> bytes:
    """Raises ValueError if the key is wrong or the ciphertext is damaged."""
    cipher = Cipher(algorithms.AES256(key), modes.CBC(key[:16])).decryptor()
    padding = PKCS7(PADDING_BYTES * 8).unpadder()
    return padding.update(cipher.update(ciphertext) + cipher.finalize()) + padding.finalize()
