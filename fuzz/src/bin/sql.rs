#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| cyberboar_fuzz::calls::sql(&String::from_utf8_lossy(input)));
