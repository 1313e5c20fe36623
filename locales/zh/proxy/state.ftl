## Why a change to the game state was refused. Each follows a colon, and the model reads the English in a repair.

state-refused = { $written }：{ $reason }
state-no-arguments = 它没有参数
state-wrong-arguments = 它的参数个数不对
state-no-path = 这个路径不存在
state-closed = 这个容器不允许增删成员
state-read-only = 这个路径是只读的
state-root-not-object = 根节点必须仍是对象
state-number-expected = 这里需要数字
state-amount-not-number = 增量不是数字
state-cannot-add = 这个值既不是数字也不是日期
state-index-not-number = 下标不是数字
state-cannot-insert = 不能把它插入到那里
state-root-removed = 不能删除根节点
state-no-element = 没有这个元素
state-required = 这个成员是必需的
state-moved-to-root = 不能移动到根节点
state-too-deep = 这个值会嵌套得太深
state-not-a-list = 它不是列表
state-no-operation = 没有这种操作，或者它缺少值
state-operation-without-path = 其中有一项没有路径
state-no-command = 这不是命令
state-no-value = 它没有给出值
state-other-kind = 这个值与原有的值类型不同
state-never-closed = 有一个更新块没有闭合
state-schema-fails = 角色卡的变量结构脚本出错了，无法检查任何改动
state-schema-failed = 变量结构检查出错了
state-initial-not-object = 初始数据必须是嵌套不太深的对象
state-path-too-long = 路径最长 1 KiB
state-path-through-value = 这个路径经过了一个没有成员的值
state-whole-not-object = 整个状态必须仍是对象
state-not-in-schema = 角色卡的变量结构中没有这个变量
state-none = 这个故事没有游戏状态
state-holds-number = 这个变量存放的是数字
state-call-unfinished = 有一处 _.{ $verb } 调用没有写完，或者缺少分号
state-patch-skipped = 跳过了一个 JSONPatch 块：{ $reason }
state-too-many-commands = 更新太长，末尾已被跳过：一条回复最多可含 { $limit } 条命令
state-document-too-deep = 它的嵌套超过了 { $levels } 层
state-unknown-path = 游戏状态中没有 { $path }，最接近的是 { $nearest }
state-not-a-number = { $path } 不是数字
state-template-failed = 模板出错了。{ $detail }
state-clash = { $first } 和 { $second } 的初始数据都有变量 { $variable }，以 { $first } 的值为准

## Why a piece of a card failed.

state-ran-away = 它运行失控了。
state-no-time-left = 前面的内容用完了本回合的计算时间。
state-runs-again = 沙箱已中断，将重新尝试。
state-variables-too-deep = 变量的嵌套不能超过 { $levels } 层。
state-variables-too-large = 同一作用域的变量不能超过 { $mib } MiB。
