no-such-host-key = 没有名为“{ $name }”的主机密钥。
host-key-name-taken = 已有名为“{ $name }”的主机密钥。请先吊销它，或换一个名称。
key-bad-name = 名称须为 1 至 { $limit } 个字符，不能含斜杠，首尾不能有空格。
player-unknown = 没有名为“{ $name }”的玩家。
player-name-taken = 已有名为“{ $name }”的玩家。请换一个名称。
gift-profile-not-allowed = “{ $name }”的限额不允许使用配置档“{ $profile }”，因此无法游玩这个故事。请先在限额中允许它，再重新赠送。

limits-negative-cost = 每月费用不能小于 0。
limits-model-without-provider = 请在模型“{ $model }”前写上服务商，格式为“服务商/模型”。
limits-unknown-profile = 没有名为“{ $name }”的配置档。请检查拼写；如果它是普通模型，请同时把它加入该玩家的模型列表。
limits-unpriced-provider = 服务商“{ $provider }”没有设置价格，因此费用限额会拒绝对它的所有调用。请设置价格，免费则填 0。
ledger-bad-day = 日期请写成 2027-01-31 这样的格式。

own-key-unknown-provider = 管理员没有向你提供名为“{ $provider }”的服务商。
own-key-too-long = 密钥最多 { $limit } 个字符。

visitor-not-admin = 管理员令牌缺失或有误。代理启动时会显示它。程序应以“Authorization: Bearer 令牌”的形式发送。
visitor-not-player = 你的玩家密钥缺失、有误或已被吊销。管理员可以给你一个新的。程序应以“Authorization: Bearer 密钥”的形式发送。
player-removed = 该玩家已被移除，因此没有保存任何内容。
own-key-address-has-hosts = “{ $provider }”的地址中含有管理员的密钥，因此无法使用你自己的密钥。
own-key-too-many-tests = 你一小时内已经试了 { $limit } 次密钥。请最多等一小时，再重新输入。
