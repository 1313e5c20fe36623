common-cancel = 取消
common-none = 无
common-no-answer = 代理没有响应。它还在运行吗？
common-bad-answer = 代理返回了错误 { $status }，请稍后重试。
