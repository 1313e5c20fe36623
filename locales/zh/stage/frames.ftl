## A link that leads to no story

frames-dead-link-title = 此链接打不开任何故事
frames-dead-link-causes = 原因是以下之一：
frames-dead-link-key = 生成此链接的密钥已被吊销或更换。故事仍然保留着。
frames-dead-link-deleted = 故事已被删除。
frames-dead-link-incomplete = 链接没有复制完整。
frames-dead-link-advice = 要获取新链接，请在该故事的聊天中输入 /rp stage，或在控制台中打开该故事。
frames-dead-link-unsent = 你刚才写的内容

## Panels inside a chat client

frames-embed-title = 角色卡面板
frames-embed-dead = 此面板的链接已失效：对应的密钥已被吊销或更换，或故事已被删除。如果故事还在，可以输入 /rp stage 查看。
frames-embed-failed = 无法显示此面板。{ $cause }
frames-embed-retry = 重试
frames-embed-read-only = 聊天中的面板只能查看游戏。输入 /rp stage 即可使用全部功能。
frames-embed-no-line = 没有可以发送的内容。

## Scripts

frames-status-starting = 启动中
frames-status-running = 运行中
frames-status-blocked = 已拦截
frames-status-timed-out = 已超时
frames-status-failed = 出错
frames-open = 打开
frames-open-script = 打开{ $name }
frames-close = 关闭
frames-phone = 小手机
frames-cannot-start = 无法启动。{ $reason }
frames-script-failed = 脚本“{ $name }”出错了。{ $problem }
frames-script-starting = 脚本“{ $name }”还在启动，请稍后再试。
frames-button-unused = 脚本“{ $name }”没有为这个按钮设置任何操作。

## Why a frame does not work

frames-message-failed = 无法完整显示这条消息。{ $cause }
frames-timed-out = 未能在 { $seconds } 秒内启动。
frames-unloaded = 无法从代理加载所需文件。如果它没有自行启动，请刷新页面。
frames-at-line = 第 { $line } 行：{ $cause }
frames-unsupported = 这里不支持 { $name }。
frames-no-such-book = 这个故事里没有名为“{ $name }”的世界书。
frames-unasked = 有一个提问不是由点击引发的，已视为取消：“{ $question }”

## What a frame is refused

frames-not-available = 角色卡请求的功能在这里不可用。
frames-too-large = 角色卡一次发送的数据超出了页面的上限。
frames-needs-click = 只有在你点击之后，角色卡才能这样做。
frames-only-players-line = 面板只能添加一条消息，而且必须是你的发言。
frames-only-scripts = 只有脚本可以这样做，面板不行。
frames-no-such-message = 角色卡请求的消息不在故事中。
frames-foreign-variables = 面板不能修改脚本或其他消息的变量。
frames-busy = 回复还在生成中，请等它结束后再试。
frames-question-open = 还有一个问题在等你回答。
frames-not-a-web-address = 只能打开网页地址。
frames-not-allowed = 你没有允许此操作。
frames-sharer-stopped = 共享“{ $name }”的脚本已停止。
frames-no-such-function = “{ $name }”没有这个函数。

## A frame’s questions

frames-ok = 确定
frames-no = 否
frames-answer = 你的回答
frames-wants-page = “{ $name }”想打开一个网页
frames-open-page = 打开
frames-may-generate = 允许“{ $name }”调用模型吗？
frames-may-list-models = 允许“{ $name }”列出模型吗？
frames-may-cost = 这会使用你的服务商，可能产生费用。
frames-allow-once = 允许一次
frames-allow-visit = 本次访问期间都允许
frames-trial-read-only = 试玩里的面板只能读取游戏。要完整使用它，请开始游玩这张角色卡。
