## Answers to any command. Text from a card or a player goes in a fence below them.

command-client-only = 这条命令只能在聊天客户端中使用。
command-ooc-usage = 请在后面写上指示，例如 `/rp ooc 回复请短一些`。
command-stage = [这个故事的舞台]({ $url })
command-unchanged = 未作改动：
command-so-already = 已经是这样了，未作改动：

## /rp start and /rp resume. No refusal may open with an asterisk, which is how a resumption is known.

command-resume-other-model =
    那个聊天是在另一个模型下进行的。请选择下面这个模型，然后再试：

    { $model }
command-resume-unknown = 导入的聊天以及你与这个角色的聊天中，都没有这个 ID。`/rp chats` 可以列出它们。

## /rp state and /rp set

command-state-chat = 聊天变量：
command-state-global = 全局变量：
command-state-none = 这个故事没有游戏状态。
command-set-usage = 请写出路径和值，例如 `/rp set 米拉.好感度 40`。
command-set-already = 它已经是这个值了，未作改动。
command-set-done = 已修改。

## /rp next, /rp mute and /rp unmute

command-group-now = 群聊成员现在是：
command-group-muted = { $name }（已禁言）

## /rp preset

command-preset-is = 这个故事的预设是：
command-preset-no-others = 资料库中没有可选的预设，请在控制台上传。
command-preset-usage = `/rp preset 名称` 可以切换这个故事的预设，写出名称的一部分即可。`/rp preset reset` 可以换回配置档的预设。
command-preset-unknown = 资料库中没有这个名称的预设。`/rp preset` 可以列出它们。
command-preset-several = 有多个预设符合。请把名称写得更完整，或者写出名称后面的 ID：
command-preset-already = 这个故事已经在用这个预设了，未作改动：
command-preset-now = 故事将使用这个预设继续：
command-preset-none = 无

## /rp hide and /rp unhide

command-hide-usage = 请在后面写出那条消息中的几个字，例如 `/rp hide 我的真名`。
command-hide-already = 含有这段文字的消息都已隐藏，未作改动。
command-hide-no-match = 没有消息含有这段文字，未作改动。
command-hide-done = 在你发送 `/rp unhide` 之前，模型不再读到以下消息。游戏状态保持不变：
command-unhide-none = 你在这里没有隐藏过消息，未作改动。
command-unhide-no-match = 你在这里没有隐藏过含有这段文字的消息，未作改动。
command-unhide-done = 模型会重新读到以下消息：
command-hide-more = 另有 { $count } 条

## /rp remember, /rp forget and /rp memory

command-remember-usage = 请在后面写出要记住的事，例如 `/rp remember 我妹妹叫小禾`。
command-forget-none = 这个故事没有固定记忆，未作改动。`/rp remember 内容` 可以添加一条。
command-chapter-none = 这个故事还没有可以更正的章节。`/rp remember 内容` 可以固定一条记忆。
command-chapter-already = 这个章节已经是这样写的，未作改动。
command-remember-already = 这已经是第 { $number } 条固定记忆了，未作改动。
command-remember-done = 在你发送 `/rp forget { $number }` 之前，每次的提示词都会带上这条：
command-forget-usage = 请在后面写出固定记忆的编号，例如 `/rp forget 1`：
command-chapter-usage = 请写成 `/rp memory 编号 内容`，章节编号是 1 到 { $count }。
command-chapter-corrected = 从现在起，模型读到的是你的版本。
command-forget-done = 已取消固定：
command-forget-none-left = 已经没有固定记忆了。
command-forget-rest = 以下仍然保留：
command-memory-chapter-failed = 上一个章节没能写出，稍后会重试：
command-memory-embedding-failed = 嵌入模型出错了，稍后会重试：
command-memory-no-pins = 还没有固定记忆。`/rp remember 内容` 可以添加一条。
command-memory-pins = **固定记忆**，可以用 `/rp forget 编号` 移除
command-memory-summary = **聊天自带的摘要**
command-memory-how-to-correct = `/rp memory 编号 内容` 可以改写那个章节。
command-memory-waiting = **留待下次截断时使用**，第 { $first } 至 { $last } 条消息
command-memory-outdated = **你之前写的文字**，对应第 { $first } 至 { $last } 条消息。这些消息后来变了，所以模型不再读取它。请把仍然成立的内容复制到新的章节里。
command-memory-both = 被截去的内容会概括成章节，并在相关时被引用。
command-memory-recall-only = 被截去的内容会在相关时被引用。配置档关闭了章节。
command-memory-chapters-only = 被截去的内容会概括成章节。配置档关闭了回忆。
command-memory-neither = 被截去的内容会被遗忘。要保留它，请在配置档中打开回忆和章节，然后发送 `/rp reload`。
command-memory-overview =
    { $cut ->
        [0] 模型仍能读到整个故事。{ $means }
       *[other] 模型已经读不到最早的 { $cut } 条消息。{ $means }
    }
command-memory-chapter = **第 { $number } 章**，第 { $first } 至 { $last } 条消息
command-memory-chapter-empty = 这个章节是空的。如果服务商的过滤器拦截了其中的消息，章节就会留空。

## /rp note, /rp persona and /rp module

command-note-none = 这个故事没有作者注释。`/rp note 内容` 可以添加。
command-note-removed = 作者注释已移除。
command-persona-only-name = 请只写名字。带描述的用户设定需要在控制台中创建。
command-module-no-preset = 这个故事没有预设，所以没有可以开关的模块。
command-module-unknown = 预设中没有这个名称的模块。`/rp module` 可以列出它们。
command-note-too-large = 作者注释最多 { $kib } KiB，未作改动。
command-note-is = 在你发送 `/rp note off` 之前，作者注释是：
command-note-now = 作者注释现在是：
command-persona-no-description = 资料库中没有这个用户设定，所以它没有描述。
command-persona-already = 你已经在扮演这个身份了，未作改动：
command-persona-now = 从现在起，你扮演的是：
command-module-usage = `/rp module 名称 on` 或 `off` 可以开关其中一项，写出名称的一部分即可。
command-module-switched = 已为这个故事切换：
command-module-on = 开 { $name }
command-module-off = 关 { $name }
command-persona-is = 你扮演的是：
command-persona-usage = `/rp persona 名字` 可以更换。
command-persona-choices = `/rp persona 名字` 可以使用任何名字，也可以从下面选一个：
command-module-several = 有多个模块符合。请把名称写得更完整，或者写出名称前面的 ID：

## /rp reload

command-reload-deleted = 配置档已被删除，所以这个故事继续使用它现有的文件。
command-reload-unhalted = 被停止的脚本和模板会重新尝试
command-reload-client-text = 客户端的系统文本按现在的内容重新缓存
command-reload-gift = 这个故事是别人给你的，而你的同名配置档用的是另一张角色卡，所以故事继续使用它现有的文件。
command-reload-variable = 新变量：{ $path } = { $value }
command-reload-already = 这个故事用的已经是最新的配置档，未作改动。
command-reload-done = 已重新载入。故事将使用最新的配置档继续。
command-reload-kind =
    { $kind ->
        [card] 角色卡
        [book] 世界书
        [preset] 预设
        [regex] 正则包
        [script] 脚本
       *[other] { $kind }
    }
command-reload-added = 新增了{ $kind }：{ $name }
command-reload-edited = 修改了{ $kind }：{ $name }
command-reload-removed = 移除了{ $kind }：{ $name }
command-reload-setting =
    设置有变：{ $setting ->
        [persona] 用户设定
        [layout] 提示词的顺序
        [context_tokens] 提示词长度
        [tools] 工具
        [depth_injections] 按深度插入的文字
        [continue_mode] 续写方式
        [world_info] 世界书
        [memory] 记忆
        [chores] 后台任务
        [status] 状态显示
        [render] 面板显示
        [language] 语言
        [marks] 隐藏标记
        [repair_updates] 补写更新
        [tracker] 追踪器
        [choices] 选项
        [modules] 预设的开关
        [members] 群聊成员
        [group] 群聊
        [note] 作者注释
        [character_note] 该角色专属的注释
        [global_variables] 全局变量
        [card_book] 角色卡的世界书
        [card_rules] 角色卡的正则
        [card_scripts] 角色卡的脚本
       *[other] { $setting }
    }
command-reload-schema-refuses = 角色卡的变量结构不接受当前的游戏状态。在用 `/rp set` 修正以下问题之前，任何更新都不会生效：

## /rp lore, /rp cost and /rp chats

command-lore-no-prompt = 还没有发送过提示词。请先玩一个回合再查看。
command-cost-none = 这个故事还没有调用过模型。
command-chats-none = 你与这个角色没有其他聊天。
command-cost-of-drafts = 草稿、脚本的请求和失败的尝试
command-cost-of-tracker = 追踪器和选项
command-cost-of-repairs = 补写更新
command-cost-of-chapters = 章节
command-cost-of-embeddings = 嵌入
command-lore-in = 已用 { $title }：{ $reason }
command-lore-out = 未用 { $title }：{ $reason }
command-lore-more = 另有 { $count } 个条目未用
command-lore-count = 上一次的提示词用到了 { $count } 个世界书条目中的 { $active } 个。
command-cost-replies = - 回复次数（含重新生成）：{ $count }
command-cost-sent = - 发送的 Token：{ $tokens }，其中 { $percent }% 来自缓存
command-cost-written = - 生成的 Token：{ $tokens }
command-cost-no-tokens = - 服务商没有报告任何 Token 用量
command-cost-unreported = - 服务商没有计数的 Token（如中途停止的回复）：约 { $tokens }
command-cost-filled = - 费用：{ $paid }，其中 { $filled } 用于写入缓存
command-cost-saved = - 费用：{ $paid }；缓存节省了 { $saved }
command-cost-no-prices = - 要查看费用，请在控制台或配置文件中填写服务商的价格
command-cost-share-paid = - { $what }：{ $calls } 次调用，共 { $tokens } Token，费用 { $paid }，已计入上面的数字
command-cost-share = - { $what }：{ $calls } 次调用，共 { $tokens } Token，已计入上面的数字
command-chats-imported = { $id }  { $day }  导入：{ $name }
command-chats = `/rp resume ID` 可以继续下面的任意一个：
