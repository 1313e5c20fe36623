// placeholder for the type check
