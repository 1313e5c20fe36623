## The page

story-story = 故事
story-details = 详情
story-reconnecting = 正在重新连接…
story-latest = 跳到最新
story-not-begun = 故事还没有开始
story-not-begun-advice = 在这里或聊天客户端里写下第一条消息吧。

## The input box

story-your-message = 你的消息
story-placeholder = 说点什么，或输入 /rp help
story-send = 发送
story-stop = 停止
story-not-stopped = 回复可能仍在继续。{ $reason }
story-go-on = 推进
story-reply = 获取回复
story-try-again = 重试
story-notice = 提示：
story-dismiss = 关闭提示

## A message

story-writing = 正在等待回复
story-thinking = 思考中…
story-reasoning = 思考过程
story-unfinished = 未完成
story-unfinished-hint = 它没有改变游戏状态。
story-edited = 已编辑
story-edited-hint = 你改写过这条消息。
story-hidden = 已隐藏
story-hidden-hint = 模型不会读到这条消息。
story-hide = 对模型隐藏
story-unhide = 对模型显示
story-delete = 删除
story-delete-title = 删除这条消息？
story-delete-last = 故事和游戏状态都会回到这条消息之前。
story-delete-earlier = 模型将不再看到它，游戏状态保持不变。
story-previous-swipe = 上一条备选回复
story-next-swipe = 下一条备选回复
story-regenerate = 重新生成
story-continue = 续写

## Editing

story-edit = 编辑
story-edit-box = 消息内容
story-edit-hint = 编辑只改变文字，不会改变游戏状态。
story-edit-empty = 消息不能为空。请取消编辑，改为删除它。
story-edit-stranded = 你正在编辑的消息已不在当前故事中，你写的内容保留在这里。保存后，切换回那条消息时就会显示。
story-edit-overtaken = 你开始编辑后，这条消息在别处被改动过。保存会覆盖那次改动。
story-save = 保存
story-discard = 放弃
story-unsaved-title = 先保存你的编辑吗？
story-unsaved = 有 { $count } 条即将被替换的消息，你的编辑还没有保存。

## Greetings

story-greetings = 开场白
story-choose-greeting = 选择开场白
story-greeting-without-text = （没有文字）
story-begin-with-it = 以此开场
story-begin-again = 重新开始
story-begin-again-title = 换一个开场白重新开始？
story-begin-again-effect = 故事将重新开始。你玩过和编辑过的内容会离开舞台，但仍可在控制台查看。

## Groups

story-members = 成员
story-call = 让{ $name }发言
story-call-muted = { $name }已被禁言，只有点这里才会发言。
story-mute = 禁言{ $name }
story-unmute = 解除{ $name }的禁言
story-regenerate-speaker = 重新生成{ $name }的发言
story-regenerate-round = 重新生成本轮
story-regenerate-from-here = 从这里重新生成
story-round-edited-title = 替换你编辑过的回复？
story-round-edited = 你的编辑会随它一起离开故事，而且无法切换回之前的那一轮。

## A card's panels

story-panel-loading = 正在加载面板…
story-panel-blank = 角色卡的这一部分没有显示任何内容，它需要的文件可能无法获取。
story-panel-failed = 角色卡的这一部分出错了。{ $problem }
story-panel-blocked = 此面板的部分内容被拦截
story-panel-needs-approval = 它需要来自 { $origin } 的文件。请在控制台的角色卡页面授权。
story-panel-needs-https = 它需要来自 { $origin } 的文件。只有 HTTPS 地址才能授权。

## The drawer

story-state = 状态
story-scripts = 脚本
story-requests = 等待授权
story-requests-advice = 以下内容已被拦截。请在控制台“资料库”的角色卡页面授权。
story-request-of-card = { $what }，供角色卡使用
story-request-of-script = { $what }，供“{ $name }”使用
story-class-script = 代码
story-class-style = 样式
story-class-font = 字体
story-class-image = 图片
story-class-media = 音频和视频
story-class-frame = 内嵌页面
story-class-connect = 数据
story-language = 语言
story-picture = 立绘
story-picture-beside = 显示在故事旁
story-picture-backdrop = 作为背景
story-picture-none = 不显示
