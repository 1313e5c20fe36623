## Why a roll or a call to the tracker came to nothing. Each follows a colon, and may stand in a notice.

dice-unreadable = 这不是骰子的写法
dice-unreadable-target = vs 后面必须是整数，或游戏状态中的一个值
dice-too-many = 一次最多掷 { $limit } 个骰子
dice-too-long = 一次最多把 { $terms } 项相加
tracker-too-slow = { $seconds } 秒内没有回应
tracker-cut-off = 回答达到 token 上限，被截断了
tracker-no-changes = 回答中没有更新
tracker-no-choices = 回答中没有选项
tracker-no-model = 还没有连接模型
tracker-unknown-key = 状态表中没有这个值
tracker-list-full = 该列表已满，最多 { $limit } 项
tracker-too-many-changes = 一次回答中的改动太多
tracker-state-too-large = 追踪的状态最多 { $kib } KiB

## What is wrong with a setting.

tracker-schema-wrong = 追踪器的 JSON Schema 在 { $place } 处有误：{ $reason }
tracker-schema-no-default = 它需要一个“default”，即故事开始时的值
tracker-schema-reference = 引用必须指向同一个 Schema 的某一部分，例如“#/$defs/name”
tracker-schema-too-deep = 嵌套超过 { $levels } 层，或引用了自身
tracker-schema-too-large = 追踪器的 JSON Schema 在展开引用后最多 { $kib } KiB。
tracker-schema-no-object = 追踪器的 JSON Schema 必须描述一个对象，其“properties”中的每一项都要有“default”。
tracker-schema-bad-default = 追踪器的 JSON Schema 不接受它自己为 { $place } 设定的默认值：{ $reason }
tracker-too-many-choices = “choices”的取值为 0 到 { $limit }。

## The names in the panel of a built-in sheet.

panel-place = 地点
panel-time = 时间
panel-present = 在场
panel-health = 生命
panel-belongings = 物品
panel-quests = 任务
panel-quest-done = 已完成
panel-quest-failed = 已失败
