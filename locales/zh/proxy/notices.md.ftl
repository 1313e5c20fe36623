## The clauses of the line *(agentrp: …)*. It is found again by its brackets, so a clause has none outside a code span.

notice-separator = ；
notice-no-story = 模型这次没有写剧情，只写了给游戏用的内容；可以重新生成，也可以继续玩
notice-update-cut-off = 这条回复的更新被截断了，游戏状态可能没有跟上；请续写或重新生成
notice-update-refused =
    { $count ->
        [1] 对游戏状态的一项改动被拒绝了，{ $first }；请重新生成，或使用 `/rp set`
       *[other] 对游戏状态的 { $count } 项改动被拒绝了，第一项是 { $first }；请重新生成，或使用 `/rp set`
    }
notice-update-in-edit = 编辑只改文字，不改游戏状态，所以其中的更新没有生效；要改数值请用 `/rp set`
notice-repair-failed = 为这条回复补写更新的额外调用失败了，游戏状态可能没有跟上：{ $cause }
notice-tracker-failed = 追踪器未能读取这一轮，会在下一轮之后补上：{ $cause }
notice-choices-failed = 这次没能给出选项：{ $cause }
notice-roll-refused = 没有掷骰：{ $cause }；写法如 `/rp roll 2d6+3` 或 `/rp roll 1d20 adv vs 12 我跳过缺口`
notice-nothing-to-undo = 故事还没有开始，没有可以撤回的内容
notice-nothing-to-redo = 故事的最后一条不是模型的回复，没有可以重写的内容
notice-no-saves = 这个故事没有存档；`/rp save 名称` 可以存档
notice-no-such-save = 没有这个名称的存档；最近的存档有 { $names }
notice-schema-failed = 角色卡的变量结构脚本“{ $script }”出错了，所以游戏状态没有改变
notice-script-halted =
    { $more ->
        [0] 角色卡的脚本“{ $script }”运行失控，已被停止；`/rp reload` 可以重试
       *[other] 角色卡的脚本“{ $script }”和另外 { $more } 项运行失控，已被停止；`/rp reload` 可以重试
    }
notice-template-halted =
    { $more ->
        [0] 角色卡的一个模板或规则运行失控，已被停止；`/rp reload` 可以重试
       *[other] 角色卡的一个模板或规则和另外 { $more } 项运行失控，已被停止；`/rp reload` 可以重试
    }
notice-variables =
    { $more ->
        [0] { $named }
       *[other] { $named } 及另外 { $more } 项
    }
notice-began-afresh = 这里没有这个聊天之前那些回复的记录，所以游戏从头开始了
notice-overruled = 你为 { $variables } 手动设置的值随上一条回复一起撤销了，因为那条回复也改过它；可以用 `/rp set` 重新设置
notice-left-behind = 你为 { $variables } 手动设置的值留在了当时的分支上；可以用 `/rp set` 在这里设置
notice-inherited = 你在这个故事的另一个分支上所做的改动在这里同样有效：{ $settings }
notice-forked = 这个故事在另一台设备上也从这里往下进行了；`/rp resume { $place }` 可以转到那个分支
notice-first-line-again = 这句话是你做过设置的一个故事的第一句，所以继续那个故事；`/rp start` 可以开始新故事
notice-settings-stay = 这是一个新故事；你的设置留在了上一个故事里，`/rp resume { $session }` 可以继续它
notice-command-ran-before = 这条命令在这里执行过，之后又有了别的改动；要再次执行，请再发送一遍
notice-no-greeting = 这张角色卡没有开场白，请由你来写第一条消息
notice-greeting-is-sites = 这个角色和开场白由网站提供，直接接着写即可；想重新开始，请在网站上新建一个聊天
notice-no-such-greeting = 这张角色卡的开场白编号是 1 到 { $count }
notice-correction-outdated = 你更正过的一个章节所涵盖的消息变了，所以它正在重写；你写的文字仍可用 `/rp memory` 查看
notice-chapters-failing = 这个故事的章节无法写出；可以用 `/rp memory` 查看原因
notice-embeddings-failing = 嵌入模型持续出错，所以回忆只按词语匹配；可以用 `/rp memory` 查看原因
notice-not-a-group = 这条命令只用于群聊，而这个故事只有一个角色
notice-no-such-member = 请写出一位群聊成员的名字：{ $members }
notice-everyone-muted = 所有人都被禁言了；`/rp next 名字` 可以点名发言，`/rp unmute 名字` 可以解除禁言
notice-nobody-due = 现在没有轮到任何人发言；`/rp next 名字` 可以点名发言
notice-speaker-silent = { $speaker } 没有说话
notice-speaker-failed = { $speaker } 没能回复：{ $cause }；`/rp next { $speaker }` 可以再问一次
notice-import-other-character = 这个聊天属于另一个角色，所以它的脚本对世界书、规则和脚本所做的改动没有带上；要保留这些改动，请用那个角色的模型继续它
notice-import-switched-off = 这个配置档关闭了角色卡的规则或脚本，所以这个聊天带来的规则或脚本没有启用
notice-import-without-grants = 这个聊天带来了配置档的文件中没有的脚本，它们不能加载任何外部内容；`/rp reload` 可以换回文件自带的脚本
notice-import-missing-preset = 你为这个聊天选的预设不在资料库中，所以改用配置档的预设；`/rp preset` 可以列出其他预设
notice-import-tracker = 这个对话的追踪器未被采用，将使用配置档的设置：{ $cause }

## What the player calls each setting of a story.

notice-setting-note = 作者注释
notice-setting-pins = 固定记忆
notice-setting-persona = 用户设定
notice-setting-preset = 预设
notice-setting-modules = 预设的开关
notice-setting-mutes = 禁言名单
notice-setting-tracker = 追踪器
notice-setting-choices = 选项
notice-setting-locks = 锁定的值
notice-setting-profile = 重新载入的配置档
notice-setting-messages = 编辑或隐藏的消息
notice-setting-chapters = 章节
notice-setting-other = 其他设置
notice-piece-failed =
    { $more ->
        [0] 文本 { $name } 出错，已被略过：{ $cause }
       *[other] 文本 { $name } 和另外 { $more } 项出错，已被略过：{ $cause }
    }
