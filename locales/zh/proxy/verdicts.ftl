## Why a lore entry is in a prompt or out of it. Each follows the entry's title.

verdict-key = 匹配到关键词“{ $key }”
verdict-recursion = 递归匹配到关键词“{ $key }”
verdict-group = 分组“{ $group }”中的另一个条目胜出
verdict-failed-by = 它的关键词或模板出错了（{ $category }）
verdict-failed = 它的关键词或模板出错了
verdict-constant = 它是常驻条目
verdict-meaning = 它的含义与最新消息相近
verdict-written = 它未被触发，但“append”布局把它留在了历史记录里
verdict-unplaced = 预设里没有它的位置，或者它随对话示例一起被略去了
verdict-tracker = 这是更新规则，已发给追踪器
verdict-sticky = 它仍在黏性期内
verdict-disabled = 它已被禁用
verdict-character = 它只用于其他角色
verdict-greeting = 它只用于其他开场白
verdict-trigger = 它只用于其他类型的回合
verdict-delay = 它要等到之后的消息才生效
verdict-cooldown = 它正在冷却
verdict-context = 上下文已满，它让出了位置
verdict-awaits-recursion = 它只能由递归触发
verdict-no-key = 没有匹配到关键词
verdict-secondary-keys = 它被次要关键词排除了
verdict-probability = 它没有通过概率判定
verdict-book-budget = 它所在世界书的预算已用完
verdict-budget = 世界书总预算已用完

## Why a passage was recalled.

verdict-neighbour = 它紧挨着一个匹配到的片段
verdict-words = 它与最近的消息有相同的词：{ $words }
