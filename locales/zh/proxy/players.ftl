no-such-host-key = 没有名为“{ $name }”的主机密钥。
