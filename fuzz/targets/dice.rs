#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| agentrp_proxy::fuzz::dice(input));
