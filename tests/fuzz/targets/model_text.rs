#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| scry_eval::fuzzing::model_text(text));
