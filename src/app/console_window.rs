//! The window that Windows opens for a program that is double-clicked, and closes as soon as that ends.

use std::io::{self, IsTerminal};

use windows_sys::Win32::System::Console::GetConsoleProcessList;

/// Waits for Enter if the window would close with this process, so that an error in it can be read.
pub fn hold_open() {
    if io::stdin().is_terminal() && processes_in_window() == 1 {
        eprintln!("Press Enter to close this window.");
        _ = io::stdin().read_line(&mut String::new());
    }
}

#[expect(unsafe_code, reason = "the standard library has no call for this")]
fn processes_in_window() -> u32 {
    let mut first_id = 0;
    // SAFETY: there is room for the one id that is asked for.
    unsafe { GetConsoleProcessList(&raw mut first_id, 1) }
}
