"""Pages in the manner of several apps. Each layout draws the reviews on a canvas `c`, and returns a Drawing."""

from tests.intake.page_layouts import chats, no_reviews, shops

LAYOUTS = {
    layout.__name__: layout
    for layout in (
        *(shops.jd, shops.taobao, shops.pinduoduo, chats.wechat, chats.wechat_group, shops.meituan, shops.douyin),
        *(shops.takeaway, shops.dish, shops.back_office, chats.market_chat, chats.web_chat, chats.voice_chat),
        *(no_reviews.menu, no_reviews.shop_profile, no_reviews.inbox),
        *(shops.desktop_shop, shops.signed_below, shops.cards, shops.product_page),
        *(chats.support_widget, chats.market_orders, chats.wallpaper_chat),
        *(no_reviews.orders, no_reviews.tracking, no_reviews.no_ratings_yet),
    )
}
