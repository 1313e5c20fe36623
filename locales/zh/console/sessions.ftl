## The home page

home-title = 故事
home-title-of = “{ $profile }”的故事
home-all = 全部故事
home-search = 搜索故事
home-new = 新故事
home-continue-named = 继续“{ $title }”
home-nothing-found = 没有同时包含这些词的故事
home-nothing-found-advice = 试试少用几个词，比如角色名、标题或说过的话。
home-empty = 你的第一个故事从这里开始
home-empty-advice = 选一个角色就能开始游玩。所有故事都会保存在这里，包括在聊天客户端里玩的。
home-choose-character = 选择角色

## A story’s page

session-name-separator = 、
session-continue = 继续
session-tabs = 故事的各个部分
session-tab-story = 故事
session-tab-state = 状态
session-tab-memory = 记忆
session-tab-turns = 回合
session-played-by = 玩家：{ $player }
session-messages = { $count } 条消息
session-messages-in-all = 各分支共 { $count } 条消息
session-begun = 始于 { $date }
session-profile = 配置档“{ $profile }”
session-rename = 重命名
session-rename-title = 重命名这个故事
session-title = 标题
session-title-hint = 留空则使用角色的名字。
session-export = 导出
session-export-title = 导出哪个分支？
session-export-body = 一个 SillyTavern 聊天文件只能保存一个分支，从开头到结尾。
session-export-current = 当前故事（{ $count } 条消息）
session-export-read = 正在阅读的分支（{ $count } 条消息）
session-delete = 删除
session-delete-title = 删除“{ $title }”？
session-delete-effect = 它的 { $count } 条消息、状态、固定记忆和章节都将永久删除。如果在聊天客户端里继续，会以客户端自己的记录开始一个新故事。
session-delete-grown = 在你确认期间故事又有了新进展，所以还没有删除。
session-delete-unexported = 开始导出之后又新增了 { $count } 条消息，你的文件里可能没有它们。
session-delete-branches = 这包括所有分支。导出的文件只含一个分支及其备选回复。

## Reading

session-find = 在这个故事中查找
session-latest = 最新
session-earlier = 显示更早的消息（{ $count }）
session-later = 显示之后的消息（{ $count }）
session-nothing-found = 这个分支里没有同时包含这些词的消息。
session-no-messages = 还没有任何消息。
session-branch-left = 这是一个已经离开的分支。
session-read-current = 阅读当前故事
session-resume = 要在聊天客户端里继续，请发送
session-tool = 工具
session-narrator = 旁白
session-show-in-story = 在故事中查看
session-version = 第 { $number }/{ $count } 版
session-next-version = 阅读下一个版本
session-inspect = 查看详情
session-badge-staged = 在舞台上进行
session-badge-hidden = 对模型隐藏
session-badge-edited = 已编辑
session-badge-unfinished = 未完成
session-badge-problem = 有问题
session-html-page = 一个 HTML 页面，会在舞台上显示

## Saving while the story goes on

session-saved = 已保存，从下一条回复起生效。
session-clash = 在你修改之后，故事也改动了这些值。保存会用你的值覆盖它们。
session-clash-theirs = 故事中的值
session-clash-mine = 你的值
session-change-what = 名称
session-value-removed = 无此项
session-value-on = 开
session-value-off = 关
session-value-empty = 空

## State

state-title = 游戏状态
state-about = 故事当前的各项数值。角色卡自带的规则可能会调整或拒绝某个值。
state-none = 这个故事没有游戏状态。
state-save = 保存状态
state-saved-adjusted = 已保存，但角色卡的规则调整了部分值。
state-adjusted = 角色卡的规则没有按你填写的内容保存以下各项。
state-adjusted-sent = 你填写的
state-adjusted-stored = 实际保存的
state-others = 其他变量
state-others-about = 这些变量由宏和脚本使用，修改只对这个故事有效。
state-json = 以 JSON 编辑
state-scope-chat = 聊天变量
state-scope-character = 角色变量
state-scope-preset = 预设变量
state-scope-global = 全局变量
state-scope-script = 脚本变量
state-add = 添加
state-add-to = 添加到“{ $name }”
state-remove = 移除“{ $name }”
state-item = { $list } { $number }
state-name = 名称
state-name-taken = 已经有同名的值了。
state-kind = 类型
state-kind-number = 数字
state-kind-text = 文本
state-kind-switch = 开关
state-kind-list = 列表
state-kind-group = 一组值

## Memory

memory-save = 保存记忆
memory-pins = 固定记忆
memory-pins-about = 你自己写下的事实，模型每次都会读到。在聊天中可用 /rp remember 添加。
memory-add-pin = 添加固定记忆
memory-pin = 固定记忆 { $number }
memory-chapters = 章节
memory-chapters-about = 模型读这些章节来代替故事的开头部分。写错的地方可以直接修改。
memory-no-chapters = 目前还没有用到章节。
memory-summary = 随聊天记录导入的摘要
memory-span = 第 { $first } 至 { $last } 条消息
memory-chapter-gone = 你修改的一个章节刚刚被合并或清除了。请先复制需要的内容，再放弃这处修改。
memory-drop-correction = 放弃这处修改
memory-chapter = 第 { $number } 章：第 { $first } 至 { $last } 条消息
memory-waiting = 已写好备用：第 { $first } 至 { $last } 条消息
memory-outdated = 你之前为第 { $first } 至 { $last } 条消息写的文字。这些消息后来变了，所以模型不再读取它。
memory-cut = 模型已不再读取最前面的 { $count } 条消息。
memory-all-fits = 模型目前还能读完整个故事。
memory-chronicle-on = 放不下的每一部分都会写成一个章节。
memory-chronicle-off = 章节撰写已关闭。
memory-recall-on = 相关的旧片段会在需要时被引用。
memory-recall-off = 引用旧片段已关闭。
memory-unembedded = 还有 { $count } 个片段尚未建立语义索引。
memory-calls = 记忆功能已调用模型 { $calls } 次。
memory-cost = 记忆功能已调用模型 { $calls } 次，花费 { $cost }。
memory-chapter-failed = 上一个章节未能写成。{ $reason }
memory-index-failed = 建立语义索引失败。{ $reason }

## Turns

turns-none = 还没有回合
turns-none-advice = 模型回复之后，可以在这里看到它读了什么、花费多少。
turns-totals = 整个故事
turns-totals-about = 所有调用都计算在内，包括追踪器、章节、补写、草稿和失败的尝试。
turns-no-prices = 服务商还没有设置价格，因此无法计算费用。
turns-count = 回合数
turns-sent = 发送的 Token
turns-cached = 缓存命中
turns-fresh = 未缓存的 Token
turns-written = 生成的 Token
turns-unreported = 服务商未报告的 Token
turns-cost = 费用
turns-saved = 缓存节省
turns-cache-filled = 写入缓存的花费
turns-chart = 第 { $first } 至 { $last } 回合发送的 Token
turns-bar = 第 { $number } 回合：{ $size } 个 Token 中有 { $cached } 个来自缓存
turns-bar-estimated = 第 { $number } 回合：{ $size } 个 Token 中约有 { $cached } 个来自缓存
turns-key-cached = 来自缓存
turns-key-fresh = 按原价计费
turns-key-estimated = 浅色柱为估算值，服务商没有提供数据。
turns-turn = 回合
turns-inspected-message = 正在查看的消息
turns-earlier = 更早的回合
turns-later = 之后的回合
turns-title = 第 { $number } 回合
turns-model = { $model }（服务商：{ $upstream }）
turns-repeats = 这次的提示词有 { $share } 与上一次相同。
turns-cache-ends = 缓存在第一处不同的地方中断：{ $piece }。
turns-adjustments = 为适配该模型所做的调整
turns-no-call = 这条消息没有调用模型，因此没有提示词。
turns-raw = 原始文本
turns-not-exact = 这是重新构建的提示词，与当时发送的不同。代理可能在那之后升级过。
turns-changes = 状态的变化
turns-by-command = 之后由命令修改
turns-by-admin = 之后在控制台修改
turns-by-stage = 之后在舞台上修改
turns-by-script = 之后由脚本修改
turns-by-import = 之后由导入修改
turns-by-client = 之后由聊天客户端修改
turns-by-settings = 之后由故事设置修改
turns-by-tracker = 之后由追踪器读取故事得出
turns-tracker = 追踪器的调用
turns-repair = 补写更新的调用
turns-tracker-about = { $upstream } 的 { $model } 读了 { $messages } 条消息。
turns-tracker-failed = 没有得到可用的结果：{ $cause }
