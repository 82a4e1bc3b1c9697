#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| cyberboar_fuzz::images::image_body(input));
