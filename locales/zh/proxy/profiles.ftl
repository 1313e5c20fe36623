profile-unknown = 没有名为“{ $name }”的配置档。
profile-bad-name = 配置档名称须为 1 至 { $limit } 字节（一个汉字占 3 字节），不能含 @ 或斜杠，首尾不能有空格。
profile-unknown-field = 配置档没有“{ $field }”字段。最接近的是“{ $nearest }”。
profile-wrong-field = 配置档的“{ $field }”字段有误：{ $detail }。
profile-config-defaults = 配置文件中的默认设置无法使用。{ $problem }
profile-no-members = 群聊没有成员。请至少添加一张角色卡。
profile-player-defaults = 玩家的默认设置只能包含用户设定。其余内容请在配置档中设置。
profile-too-many-packs = 一个配置档最多只能有 { $limit } 个正则包（含默认设置中的）。
profile-bad-talkativeness = 成员的健谈度须为 0 到 1 之间的数。
profile-no-speakers = 每轮至少要有 1 位发言者。
profile-card-in-defaults = 角色卡和群聊成员只能放在配置档里，不能放在默认设置中。

save-name-taken = 这个名称已被占用。请换一个。
save-deleted-meanwhile = 在你打开之后，它已被删除。
save-changed-meanwhile = 在你打开之后，它已被修改。请重新载入，再做一次修改。
profile-name-taken = 已有名为“{ $name }”的配置档。请换一个名称，不能只是大小写不同。
