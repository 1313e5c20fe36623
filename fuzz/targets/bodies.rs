#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| agentrp_proxy::fuzz::bodies(input));
