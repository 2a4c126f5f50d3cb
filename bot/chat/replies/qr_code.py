"""A link as a QR code."""

import io

from bot.domain.messages import Document


def qr_picture(link: str, name: str) -> Document:
    import qrcode  # it loads Pillow

    picture = io.BytesIO()
    qrcode.make(link).get_image().convert("L").save(picture, "PNG")
    return Document(name, picture.getvalue(), is_picture=True)
