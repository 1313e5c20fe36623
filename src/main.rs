fn main() -> std::process::ExitCode {
    agentrp_proxy::main()
}
