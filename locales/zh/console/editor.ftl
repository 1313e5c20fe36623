## The page

editor-title = 编辑“{ $name }”
editor-new-card = 新建角色卡
editor-new-book = 新建世界书
editor-new-preset = 新建预设
editor-new-persona = 新建用户设定
editor-new-regex = 新建正则包
editor-new-script = 新建脚本
editor-new = 新建
editor-no-such-kind = 资料库里没有这种类型。
editor-back = 返回详情页
editor-added = 已加入资料库。
editor-saved = 已保存为版本 { $revision }。在进行中的聊天里，请发送 /rp reload。
editor-sections = 各部分
editor-tab-character = 角色
editor-tab-greetings = 开场白
editor-tab-instructions = 指令
editor-tab-lore = 世界书
editor-tab-rules = 正则
editor-tab-scripts = 脚本
editor-tab-about = 简介
editor-tab-entries = 条目
editor-tab-book = 设置
editor-tab-modules = 模块
editor-tab-sampling = 采样
editor-tab-texts = 文本
editor-tab-persona = 用户设定
editor-tab-source = 源码
editor-tab-revisions = 历史版本
editor-json = JSON
editor-json-hint = 完整的文件，包括没有专门控件的字段。

## What several editors have

editor-name = 名称
editor-name-needed = 请起一个名称。
editor-description = 描述
editor-on = 启用
editor-yes = 是
editor-no = 否
editor-more = 更多设置
editor-role = 发送身份
editor-depth = 深度
editor-depth-hint = 距离最后一条消息的条数。
editor-scan-depth = 扫描的消息条数
editor-position = 位置
editor-place-before-character = 角色定义之前
editor-place-after-character = 角色定义之后
editor-place-above-note = 作者注释之前
editor-place-below-note = 作者注释之后
editor-place-in-chat = 聊天中的指定深度
editor-place-before-examples = 对话示例之前
editor-place-after-examples = 对话示例之后
editor-place-outlet = 指定的出口处
editor-place-preset = 由预设决定
editor-place-unsent = 不发送

## A card

editor-portrait = 头像
editor-portrait-choose = 选择图片
editor-portrait-saved = 头像已保存。
editor-portrait-later = 保存角色卡之后，就可以为它设置头像。
editor-card-nickname = 昵称
editor-card-nickname-hint = 填写后，{ "{{char}}" } 将代表昵称而不是名称。
editor-card-personality = 性格
editor-card-scenario = 场景
editor-card-examples = 对话示例
editor-card-examples-hint = 每段示例以 <START> 开头。
editor-card-first-greeting = 第一条开场白
editor-card-first-greeting-hint = 聊天由此开始。发送 /rp start 2 可改用第二条。
editor-card-greeting = 开场白 { $number }
editor-card-add-greeting = 添加开场白
editor-card-group-greetings = 仅用于群聊的开场白
editor-card-add-group-greeting = 添加群聊开场白
editor-card-system = 系统提示词
editor-card-system-hint = 会取代预设的主提示词。写上 { "{{original}}" } 可以保留原文。
editor-card-closing = 结尾指令
editor-card-closing-hint = 在故事之后、回复之前发送。
editor-card-reminder = 角色备注
editor-card-reminder-hint = 插在最后几条消息之间发送，与 SillyTavern 的角色备注相同。
editor-card-book = 关联的世界书
editor-card-book-hint = 链接的世界书会代替角色卡里的设定条目生效。
editor-card-about-note = 这些内容都不会发送给模型。
editor-card-creator = 作者
editor-card-version = 版本
editor-card-tags = 标签
editor-card-notes = 给玩家的说明

## A world book

editor-book-note = 只有配置档采用各世界书自己的设置时，这些才会生效。
editor-book-budget = 预算（Token）
editor-book-recursive = 条目之间可以互相触发
editor-entry-add = 添加条目
editor-entry-numbered = 条目 { $number }
editor-entry-always = 常驻
editor-entry-title = 标题
editor-entry-keys = 关键词
editor-entry-keys-hint = 触发它的词，用逗号分隔。也可以写 /正则表达式/。
editor-entry-constant = 常驻：每次都加入提示词
editor-entry-order = 顺序
editor-entry-order-hint = 数值越大越靠后，空间不够时也越优先。
editor-entry-outlet = 出口名称
editor-entry-outlet-hint = 会写在每个 { "{{outlet::名称}}" } 所在的位置。
editor-entry-secondary-keys = 次要关键词
editor-entry-logic = 次要关键词的条件
editor-logic-any = 还须匹配任意一个
editor-logic-not-all = 不能全部匹配
editor-logic-none = 一个也不能匹配
editor-logic-all = 还须全部匹配
editor-entry-chance = 触发概率（%）
editor-entry-as-profile = 跟随配置档
editor-entry-case = 关键词区分大小写
editor-entry-whole-words = 关键词全词匹配
editor-entry-sticky = 黏性
editor-entry-sticky-hint = 触发后保持这么多条消息。
editor-entry-cooldown = 冷却
editor-entry-cooldown-hint = 之后的这么多条消息内不再触发。
editor-entry-delay = 延迟
editor-entry-delay-hint = 聊天达到这么多条消息后才会触发。
editor-entry-group = 分组
editor-entry-group-hint = 同一分组里只有一个条目会加入。
editor-entry-group-weight = 组内权重
editor-entry-excludes-recursion = 不会被其他条目触发
editor-entry-prevents-recursion = 不触发其他条目
editor-entry-ignores-budget = 不受世界书预算限制
editor-entry-vectorized = 语义相近时也触发

## A persona

editor-persona-description-hint = 模型对你的了解。{ "{{user}}" } 代表上面的名称。
editor-persona-book = 世界书
editor-persona-book-hint = 随这个用户设定一起生效的世界书。

## A preset

editor-modules-note = 提示词的各个部分，按先后排列。
editor-module-add = 添加模块
editor-module-numbered = 模块 { $number }
editor-module-marker-note = 这只是在顺序中标出一个位置。
editor-module-locked = 不允许角色卡取代它
editor-built-in-main = 主提示词
editor-built-in-closing = 结尾指令
editor-built-in-lore-before = 角色定义之前的世界书
editor-built-in-persona = 你的用户设定
editor-built-in-description = 角色卡的描述
editor-built-in-personality = 角色卡的性格
editor-built-in-scenario = 角色卡的场景
editor-built-in-lore-after = 角色定义之后的世界书
editor-built-in-examples = 对话示例
editor-built-in-story = 故事正文
editor-sampling-note = 聊天客户端发来的值优先于这里的值。
editor-preset-temperature = 温度
editor-preset-openai-max-tokens = 最长回复（Token）
editor-preset-top-p = Top P
editor-preset-top-k = Top K
editor-preset-top-a = Top A
editor-preset-min-p = Min P
editor-preset-frequency-penalty = 频率惩罚
editor-preset-presence-penalty = 存在惩罚
editor-preset-repetition-penalty = 重复惩罚
editor-preset-seed = 随机种子
editor-preset-reasoning-effort = 推理强度
editor-preset-verbosity = 详细程度
editor-level-auto = 自动
editor-level-min = 最低
editor-level-low = 低
editor-level-medium = 中
editor-level-high = 高
editor-level-max = 最高
editor-preset-wi-format = 世界书的格式，{ "{0}" } 代表条目内容
editor-preset-scenario-format = 场景的格式
editor-preset-personality-format = 性格的格式
editor-preset-new-chat-prompt = 故事开始前的一句话
editor-preset-new-example-chat-prompt = 每段示例前的一句话
editor-preset-continue-nudge-prompt = 续写回复的请求
editor-preset-impersonation-prompt = 替你起草发言的请求
editor-preset-assistant-prefill = 每条回复的开头文字
editor-join-system = 合并相邻的系统消息

## Regex rules

editor-rule-add = 添加规则
editor-rule-numbered = 规则 { $number }
editor-rule-find = 查找
editor-rule-find-hint = JavaScript 正则表达式，例如 /hp: (\d+)/g。
editor-rule-replace = 替换为
editor-rule-replace-hint = $1 是第一个分组，{ "{{match}}" } 是整个匹配。
editor-rule-sources = 作用于
editor-source-user = 你的消息
editor-source-reply = 回复
editor-source-lore = 世界书
editor-rule-shown-only = 仅改变显示的内容
editor-rule-prompt-only = 仅改变模型读到的内容
editor-rule-neither = 两项都不开时，会改动保存下来的消息。
editor-rule-min-depth = 最小深度
editor-rule-min-depth-hint = 0 是最新的一条消息。
editor-rule-max-depth = 最大深度
editor-rule-macros = 表达式里的宏
editor-macros-untouched = 保持原样
editor-macros-raw = 展开
editor-macros-escaped = 展开为纯文本
editor-rule-trims = 从每个匹配中删去
editor-rule-trims-hint = 每行一段文字。
editor-rule-trial = 用这段文字试试规则
editor-rule-no-match = 规则没有匹配这段文字。
editor-rule-matches = 共 { $count } 处匹配。结果如下：

## Scripts

editor-scripts-note = 酒馆助手脚本，例如游戏状态的变量结构。
editor-script-add = 添加脚本
editor-script-numbered = 脚本 { $number }
editor-script-folder = 文件夹
editor-script-code = 代码

## Findings and Try it

editor-findings = 检查结果
editor-no-findings = 没有发现可能的错误。
editor-checking = 正在检查…
editor-trial = 试一试
editor-trial-line = 示例发言
editor-trial-line-hint = 它接在开场白之后。不会保存任何内容，也不会调用模型。
editor-trial-first-line = 你好。
editor-trial-prompt = 模型将会读到的内容

## Revisions

editor-revisions-note = 每次保存都会保留。恢复某个版本会把它再存为最新版本，所以不会丢失任何内容。
editor-revision = 版本 { $revision }
editor-revision-current = 当前版本
editor-cause-upload = 上传
editor-cause-backup = 来自备份
editor-cause-edit = 编辑
editor-cause-portrait = 更换头像
editor-cause-restore = 恢复
editor-compare = 比较
editor-compare-revision = 比较版本 { $revision }
editor-compare-title = 版本 { $revision } 之后的更改
editor-compare-same = 它的内容与编辑器里的相同。
editor-compare-colours = 红色部分只在版本 { $revision } 中，绿色部分只在编辑器中。
editor-restore = 恢复
editor-restore-revision = 恢复版本 { $revision }
editor-restored = 已恢复版本 { $revision }。在进行中的聊天里，请发送 /rp reload。
editor-link-none = 无
editor-link-missing = “{ $name }”（不在资料库里）
editor-link-choose = 选择世界书
editor-link-remove = 移除链接
editor-link-edit = 编辑世界书
editor-link-plays = 这张角色卡的设定是“{ $name }”的 { $count } 个条目。生效的是它们，随角色卡导出的也是它们。
editor-link-own-lore-rests = 角色卡里的设定条目仍然保留，移除链接后会重新生效。
editor-portrait-hint = 也可以把图片拖到这里。
editor-cause-merge = 已合并你的修改
editor-trial-reply = 示例回复
editor-trial-reply-hint = 模型可能给出的回复，连同其中的更新。
editor-trial-from-state = 从另一个状态开始
editor-trial-state = 示例状态
editor-trial-initial-state = 使用初始状态
editor-trial-new-state = 新的状态
editor-trial-no-change = 没有任何变化。
editor-trial-whole-state = 完整状态
editor-trial-panel = 角色卡的面板
editor-trial-refused = 更新中有 { $count } 处被拒绝：
