setup-welcome = 欢迎
setup-welcome-about = 这个代理能让你在任何聊天客户端里游玩角色卡。
setup-choose = 选择模型服务商
setup-choose-about = 需要一个服务商来生成回复。
setup-skip = 暂时跳过
setup-skip-effect = 没有服务商时，回复的内容就是本应发送的提示词。
setup-connected = 已连接
setup-connected-about = 模型已应答。现在可以去聊天客户端游玩，也可以就在这里玩：每张角色卡都能直接开始。
setup-to-library = 前往资料库
setup-unusable = 服务商“{ $name }”无法使用。
setup-see-why = 查看原因

setup-providers = 服务商
setup-providers-about = 服务商负责运行模型。除非配置档或默认设置另有指定，否则使用默认服务商。
setup-add = 添加服务商
setup-default = 默认
setup-no-model = 未选择
setup-has-key = 已设置
setup-has-no-key = 使用聊天客户端的密钥
setup-from-config = 它来自配置文件或环境变量，需要在那里修改。
setup-not-in-use = 未启用。{ $problem }
setup-test = 测试
setup-test-named = 测试 { $name }
setup-asking-model = 正在请模型回一句话……
setup-answered = 连接成功：模型已应答。
setup-failed = 连接失败。{ $reason }
setup-change = 修改
setup-make-default = 设为默认
setup-remove = 移除
setup-remove-title = 移除“{ $name }”？
setup-remove-effect =
    { $profiles ->
        [0] 已保存的密钥和设置将被删除。
       *[other] 已保存的密钥和设置将被删除。有 { $profiles } 个配置档要改用其他服务商后才能继续游玩。
    }
setup-not-saved-here = 这里没有设置过名为“{ $name }”的服务商。

setup-provider = 服务商
setup-choose-one = 请选择
setup-custom = 其他（自定义地址）
setup-address = 地址
setup-address-hint = 它的接口地址，通常以 /v1 结尾。已保存的密钥不会发往其他服务器。
setup-dialect = 接口格式
setup-dialect-usual = 按地址自动判断
setup-key = API 密钥
setup-key-hint = 密钥会加密保存，只发送给这个服务商，之后不再显示。
setup-key-optional = 仅在对方要求时填写
setup-unchanged = 保持不变
setup-bad-key = 这不是正确的 API 密钥。{ $reason }
setup-model = 模型
setup-list-models = 列出可用模型
setup-asking-provider = 正在询问服务商……
setup-models-listed =
    { $count ->
        [0] 它没有列出任何模型，请手动输入模型名称。
        [1] 共有 1 个模型。
       *[other] 共有 { $count } 个模型。请选择一个，或输入文字来筛选。
    }
setup-save = 测试并保存
setup-saving = 正在请模型回一句话，最多等待 20 秒。

setup-size-and-prices = 上下文长度与价格（可选）
setup-context = 上下文长度（Token）
setup-context-hint = 留空时，故事以预设的长度或 65,536 为限，且不超过服务商的上限。使用 Ollama 时请务必填写，因为它会悄悄丢弃放不下的内容。
setup-prices = 每百万 Token 的价格
setup-prices-hint = 填写价格后，每个故事都会显示花费和缓存节省的金额。请使用账本的货币。设有费用限额的玩家只能使用填了价格的服务商。免费的请填 0。
setup-price-input = 输入
setup-price-cached = 缓存命中的输入
setup-price-cache_write = 写入缓存
setup-price-output = 输出
setup-half-prices = 请同时填写“输入”和“输出”的价格，或者全部留空。

setup-more = 更多设置
setup-retries = 重试次数
setup-fallback = 备用服务商
setup-no-fallback = 无
setup-timeout = 最长等待（秒）
setup-shape = 提示词结构
setup-shape-strict = 严格：角色交替发言
setup-shape-verbatim = 原样：保持组装结果
setup-marks = 缓存标记
setup-marks-auto = 按模型需要
setup-marks-none = 不使用
setup-ttl = Claude 缓存保留时长
setup-ttl-auto = 按你的节奏自动选更省的
setup-ttl-minutes = 5 分钟
setup-ttl-hour = 1 小时
setup-drop = 要去除的字段
setup-drop-hint = 用逗号分隔，例如：seed, generationConfig.topK
setup-extra = 要添加的字段
setup-extra-hint = JSON 格式，例如 { $example }
setup-extra-not-object = “要添加的字段”必须是用花括号括起来的 JSON 对象。
setup-headers = 请求头
setup-headers-hint = 它们的值会加密保存，之后不再显示。
setup-header = 请求头名称
setup-header-value = 值
setup-add-header = 添加请求头
setup-remove-header = 移除此请求头
