shell-sections = 栏目
shell-section-sessions = 故事
shell-section-library = 资料库
shell-section-profiles = 配置档
shell-section-connect = 连接
shell-section-providers = 服务商
shell-section-players = 玩家
shell-section-account = 账户
shell-section-help = 帮助
shell-language = 语言

shell-sign-in = 登录
shell-token = 管理员令牌
shell-token-advice = 请打开代理启动时显示的链接，或粘贴其数据文件夹中“admin-token”文件里的令牌。如果配置文件设置了令牌，请使用那一个，不要带引号。
shell-token-refused = 该令牌未通过验证。
shell-key = 你的密钥
shell-key-advice = 管理员给你的密钥，你的聊天客户端用的也是它。
shell-key-refused = 该密钥未通过验证。
shell-stray-character = 其中含有字符“{ $character }”，而密钥和令牌都不会有这个字符。请从最初显示它的地方重新复制。

shell-leave-title = 不保存就离开？
shell-leave-body = 你的修改将会丢失。
shell-leave-discard = 放弃修改

shell-no-page = 找不到页面
shell-no-page-title = 这个地址没有内容
shell-no-page-advice = 链接可能有误或不完整。
shell-go-home = 前往你的故事
shell-loading = 加载中
shell-failed = 无法显示
shell-try-again = 重试
shell-out-of-date = 当前内容可能已过时。{ $reason }
shell-empty-answer = 代理返回了空的响应，请重试。
shell-download-broke = 下载中断，没有保存任何内容。请重试。
shell-upload-broke = 文件未能发送。代理还在运行吗？
shell-picture-failed = 头像未能加载。{ $reason }

shell-show-more = 显示更多
shell-just-now = 刚刚
shell-copy = 复制{ $label }
shell-copied = 已复制{ $label }
shell-copy-failed = 浏览器不允许复制。文字已选中，请手动复制。
