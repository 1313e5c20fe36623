help-headings = | 命令 | 作用 |
help-row = | `{ $usage }` | { $summary } |
help-usage = /rp { $name } { $arguments }
help-no-such-command = 没有这条命令。
help-did-you-mean = 没有这条命令。你想用的是不是 `{ $usage }`？

## What follows a command's name.

help-takes-maybe-number = [编号]
help-takes-path-value = 路径 值
help-takes-maybe-text = [内容]
help-takes-text = 内容
help-takes-number = 编号
help-takes-maybe-number-text = [编号 内容]
help-takes-maybe-hint = [提示]
help-takes-maybe-name = [名称]
help-takes-maybe-switch = [名称 on/off]
help-takes-name = 名字
help-takes-id = ID

## What each command does.

help-start = 用指定的开场白开始故事
help-state = 显示游戏状态
help-set = 修改一个值，例如 `/rp set 米拉.好感度 40`
help-note = 显示或设置作者注释；`off` 可以移除
help-remember = 固定一条记忆，之后每次的提示词都会带上它
help-forget = 移除这条固定记忆
help-memory = 显示固定记忆和章节，或更正一个章节
help-hide = 对模型隐藏此前所有含有这段内容的消息
help-unhide = 让模型重新读到它们
help-ooc = 给出只对下一条回复生效的指示
help-impersonate = 替你起草下一句话
help-persona = 显示或更换你在这个故事中的身份
help-preset = 列出预设，或切换这个故事的预设
help-module = 列出或开关这个故事所用预设中的提示词
help-next = 让群聊中的这位成员发言
help-mute = 禁言一位成员，点名时除外
help-unmute = 解除禁言
help-lore = 显示上一次的提示词用到了哪些世界书条目及其原因
help-cost = 显示这个故事的花费，以及缓存节省了多少
help-stage = 给出舞台的链接，那里有角色卡自带的界面
help-reload = 改用最新的配置档，并保留你的设置
help-chats = 列出你与这个角色的其他聊天
help-resume = 继续其中一个聊天
help-help = 显示这份列表
