## The prompt

inspector-prompt = 提示词
inspector-zone-prefix = 每轮都相同
inspector-zone-history = 此前的故事
inspector-zone-tail = 每轮都会变
inspector-cache-ended = 缓存到此为止
inspector-role-system = 系统
inspector-role-user = 用户
inspector-role-assistant = 助手
inspector-role-tool = 工具

## Lore and recall

inspector-lore = 世界书：已加入 { $sent } / { $count } 条
inspector-lore-none = 这次的提示词里没有任何条目。
inspector-lore-sent = 在提示词里
inspector-lore-woken = 已触发，但不在提示词里
inspector-lore-no-text = 这些条目展开后是空的，或者由出口显示。
inspector-lore-left-out = 未加入（{ $count }）
inspector-recall = 回忆起的片段

## Problems

inspector-problems = 问题
inspector-problem-syntax = 它有语法错误。
inspector-problem-exception = 它抛出了错误。
inspector-problem-timeout = 它运行得太久。
inspector-problem-memory = 它占用了太多内存。
inspector-problem-stack = 它的递归太深。
inspector-problem-output = 它输出的内容太多。
inspector-problem-killed = 它被强制停止了。
inspector-problem-import = 它无法加载导入的内容。
inspector-problem-unavailable = 它需要的功能不可用。
inspector-problem-rejected = 它被拒绝了。
inspector-problem-halted = 它在之前的回合里失控过，因此被跳过。

## The pieces of a prompt

inspector-piece-card-description = 角色卡的描述
inspector-piece-card-personality = 角色卡的性格
inspector-piece-card-scenario = 角色卡的场景
inspector-piece-card-mes-example = 角色卡的对话示例
inspector-piece-card-depth-prompt = 角色卡的角色备注
inspector-piece-card-system-prompt = 角色卡的系统提示词
inspector-piece-card-post-history-instructions = 角色卡的结尾指令
inspector-piece-card-persona = 你的用户设定
inspector-piece-chat-message = 这条消息
inspector-piece-client-system = 聊天客户端的系统提示词
inspector-piece-client-changing = 客户端系统提示词中会变的行
inspector-piece-client-note = 网站附在你消息下方的提示
inspector-piece-client-prefill = 你在网站上设置的预填内容
inspector-piece-client-message = 来自聊天客户端的消息
inspector-piece-memory-chronicle = 章节
inspector-piece-memory-frame = 代理为章节加的标题
inspector-piece-pin-frame = 代理为固定记忆加的标题
inspector-piece-recall-frame = 代理为回忆片段加的标题
inspector-piece-note-author = 作者注释
inspector-piece-turn-instruction = 本轮的指令
inspector-piece-proxy-explanation = 代理对自己标签的说明
inspector-piece-proxy-tag = 代理为移动或添加的内容加的标签
inspector-piece-proxy-main = 代理的开头指令
inspector-piece-proxy-contract = 代理的扮演规则
inspector-piece-proxy-nudge = 代理对发言人的指定
inspector-piece-proxy-opener = 代理的起始语句
inspector-piece-proxy-continue = 代理的续写请求
inspector-piece-stage-template = 舞台上的模板
inspector-piece-state-guidance = 代理关于更新状态的指令
inspector-piece-state-current = 游戏的状态
inspector-piece-state-initial = 游戏的初始状态
inspector-piece-state-update = 状态的更新
inspector-piece-preset-wi-format = 预设的世界书格式
inspector-piece-preset-new-chat-prompt = 预设在故事前加的一句话
inspector-piece-preset-new-example-chat-prompt = 预设在示例前加的一句话
inspector-piece-preset-continue-nudge-prompt = 预设的续写请求
inspector-message = 一条消息
inspector-your-message = 你的消息“{ $text }”
inspector-reply = 回复“{ $text }”
inspector-entry = 世界书条目“{ $name }”
inspector-module = 预设模块“{ $name }”
inspector-rule = 正则规则“{ $name }”
inspector-script = 脚本“{ $name }”
inspector-injection = 脚本注入的文本“{ $name }”
inspector-passage = 回忆起的片段
inspector-pin = 固定记忆 { $number }
inspector-greeting = 开场白 { $number }
inspector-first-value = “{ $name }”的初始值
inspector-variables = 游戏的变量
inspector-card-field = 角色卡的字段“{ $name }”
inspector-preset-field = 预设的字段“{ $name }”
inspector-other-piece = 片段“{ $name }”
