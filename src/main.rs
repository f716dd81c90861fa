// A batch of cases makes thousands of small blocks and frees them on another thread, which glibc does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    refute::main()
}
