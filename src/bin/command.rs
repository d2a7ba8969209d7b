//! The `scry-eval` command.

fn main() -> std::process::ExitCode {
    scry_eval::cli::main()
}
