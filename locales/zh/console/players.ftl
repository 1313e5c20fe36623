gift-offer = 赠送给玩家
gift-title = 把它赠送给玩家
gift-player = 玩家
gift-story-effect = 对方可以在自己的页面上，或通过 /rp resume 继续这个故事。现有的舞台链接将失效。
gift-item-effect = 对方会得到一份副本。
gift-give = 赠送
gift-given = 已赠送给“{ $name }”。
