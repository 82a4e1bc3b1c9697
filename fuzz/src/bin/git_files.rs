#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| cyberboar_fuzz::records::git_file(input));
