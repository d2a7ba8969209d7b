#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| scry_eval::fuzzing::shard(bytes));
