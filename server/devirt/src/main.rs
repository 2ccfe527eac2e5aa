//! The `devirt` program.

mod allocator;

#[global_allocator]
static ALLOCATOR: allocator::Shrinking = allocator::Shrinking;

fn main() -> std::process::ExitCode {
    // SAFETY: nothing has run yet.
    unsafe { allocator::share_with_tree_sitter() };
    devirt::cli::run()
}
