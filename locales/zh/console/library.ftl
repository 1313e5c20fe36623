library-kind-card = 角色卡
library-kind-book = 世界书
library-kind-preset = 预设
library-kind-persona = 用户设定
library-kind-regex = 正则包
library-kind-script = 脚本
library-kind-chat = 聊天记录

library-tab-card = 角色卡 { $count }
library-tab-book = 世界书 { $count }
library-tab-preset = 预设 { $count }
library-tab-persona = 用户设定 { $count }
library-tab-regex = 正则包 { $count }
library-tab-script = 脚本 { $count }
library-tab-chat = 聊天记录 { $count }

library-choose-card = 选择角色卡
library-choose-book = 选择世界书
library-choose-preset = 选择预设
library-choose-persona = 选择用户设定
library-choose-regex = 选择正则包
library-choose-script = 选择脚本
library-choose-chat = 选择聊天记录

library-about-card = 角色卡是一个角色或一场游戏。每张卡都会作为一个模型出现在你的聊天客户端里。
library-about-book = 世界书是背景设定，被提到时就会加入提示词。
library-about-preset = 预设是围绕角色卡的指令，以及采样参数。
library-about-persona = 用户设定就是你在故事里的身份。
library-about-regex = 正则包是一组查找替换规则，作用于你看到的或模型读到的文字。
library-about-script = 脚本是随角色卡一起运行的酒馆助手代码。
library-about-chat = 聊天记录是从其他程序带来的故事，可以在这里继续。

library-title = 资料库
library-kinds = 资料类型
library-search = 搜索资料库
library-search-short = 搜索
library-order = 排序
library-order-newest = 最新在前
library-order-name = 按名称
library-new = 新建
library-new-question = 你想新建什么？
library-add-folder = 添加文件夹
library-add-files = 添加文件
library-add-samples = 添加两张示例角色卡
library-empty = 资料库还是空的
library-empty-advice = 把 SillyTavern 的备份或数据文件夹拖到页面任意位置，也可以拖入单独的角色卡、世界书、预设和聊天记录。
library-empty-advice-player = 把角色卡、世界书、预设和聊天记录拖到页面任意位置即可。
library-no-match = 没有匹配的结果
library-no-match-advice = 试试名称、作者或标签。
library-none-of-kind = 资料库里还没有这类资料
library-none-of-kind-advice = 把文件拖到任意页面，或在资料库里点“新建”。
library-done = 完成

library-by = 作者：{ $creator }
library-version = 版本 { $version }
library-shared = 共享
library-shared-by-host = 由管理员共享
library-tags = 标签
library-edit = 编辑
library-copy = 复制一份给自己
library-profile-to-play = 新建配置档以开始
library-creator-notes = 作者的话
library-description = 描述
library-personality = 性格
library-scenario = 场景
library-your-name = 你的名字
library-read-more = 展开全文
library-read-less = 收起
library-greeting-previous = 上一个开场白
library-greeting-next = 下一个开场白
library-greeting-place = { $number } / { $count }
library-greeting-command = 想在聊天客户端里用这个开场白开始，请发送“{ $command }”。

library-warnings = 值得留意
library-warnings-more = 还有 { $count } 条
library-place-and-line = { $place }，第 { $line } 行

library-contents = 内容
library-lore = 条目（{ $count }）
library-modules = 模块（{ $count }）
library-rules = 正则规则（{ $count }）
library-scripts = 脚本（{ $count }）
library-inert = 已保留，但在这里不起作用（{ $count }）
library-defaults-used = 使用了默认值的字段
library-entry = 条目 { $number }
library-unnamed = 未命名
library-off = 已关闭
library-constant = 常驻

library-profiles-advice-card = 配置档决定这张角色卡搭配哪个预设、哪些世界书、哪个用户设定和哪些设置。
library-profiles-advice = 要使用它，请把它加入某个配置档；加入默认设置则对所有配置档生效。
library-profiles-advice-player = 要使用它，请把它加入某个配置档。
library-new-profile = 新建配置档
library-open-profiles = 前往配置档
library-open-defaults = 前往默认设置
library-chats = 你带来的聊天记录
library-resume = 继续这段聊天
library-resume-advice = 在聊天客户端里选择这个模型，然后发送下面的命令。
library-resume-advice-any = 在聊天客户端里选择对应角色卡的模型，然后发送下面的命令。
library-model = 模型
library-command = 命令

library-download = 下载
library-download-original = 原始文件
library-saved = 保存于 { $time }

library-delete = 删除
library-delete-question = 要删除“{ $name }”吗？
library-delete-revisions = 它的所有历史版本会一并删除。
library-delete-defaults = 它会从默认设置中移除，沿用默认设置的配置档也将不再使用它。
library-delete-stories = 进行中的故事不受影响。
library-delete-others = 另外 { $count } 个
library-delete-profiles = 你没有改动过的 { $count } 个配置档也会被删除：{ $names }。
library-delete-changes = 它会从 { $count } 个配置档中移除：{ $names }。
library-delete-breaks = 有 { $count } 个配置档会保留你的设置，但要换一张角色卡才能开始新故事：{ $names }。
library-delete-chats = 它的 { $count } 份聊天记录会留在资料库里。

library-size-messages = { $count } 条消息
library-size-entries = { $count } 个条目
library-size-rules = { $count } 条规则
library-cards-chosen = 已选 { $count } 张角色卡
library-greetings =
    { $count ->
       *[other] 开场白
    }
library-profiles =
    { $count ->
        [0] 还没有配置档使用它
       *[other] 用于 { $count } 个配置档
    }
library-add-address = 从链接添加
library-address = 文件的地址
library-address-hint = 下载角色卡、世界书或预设的链接，不是它所在网页的链接。
library-address-add = 添加
library-export = 导出全部
library-export-about = 一个 ZIP 文件，包含资料库、配置档和所有故事，也包括玩家们的。SillyTavern 能读取它，另一个这样的代理也能。服务商的密钥，以及预设和脚本保存在设置里的密钥，都不会导出。
library-export-about-player = 一个 ZIP 文件，包含你的资料库、配置档，以及你的故事和它们的角色卡。SillyTavern 能读取它，你自己的代理也能。服务商的密钥，以及预设和脚本保存在设置里的密钥，都不会导出。
library-lore-linked = 来自它链接的世界书“{ $name }”
