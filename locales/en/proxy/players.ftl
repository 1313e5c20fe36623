no-such-host-key = There is no host key named “{ $name }”.
