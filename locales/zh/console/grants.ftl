grants-title = 其他网站
grants-none = 它不需要从其他网站加载任何内容。
grants-risk = 获得授权的网站能知道你在游玩，来自它的代码还能读取这张角色卡的故事。
grants-waiting = 它想访问这些网站，只有管理员可以授权。
grants-for-script = 用于脚本“{ $script }”
grants-approve-all = 全部授权
grants-all-switch = 兼容模式：允许所有 HTTPS 网站
grants-all-question = 要允许所有网站吗？
grants-all-warning = 开启后，这张角色卡可以在自己的框架内加载并运行任何 HTTPS 网站的任何内容。请只对你信任的角色卡开启。
grants-all-confirm = 开启

grants-class-script = 代码
grants-class-style = 样式
grants-class-font = 字体
grants-class-image = 图片
grants-class-media = 音频和视频
grants-class-frame = 内嵌页面
grants-class-connect = 数据连接
