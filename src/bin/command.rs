//! The `scry-eval` command.

/// Reading a large run is mostly small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    scry_eval::cli::main(std::env::args_os()).into()
}
