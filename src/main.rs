fn main() -> std::process::ExitCode {
    refute::main()
}
