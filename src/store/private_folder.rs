//! Making a folder that other users of the machine cannot open.

#[cfg(unix)]
pub use unix::create;
#[cfg(windows)]
pub use windows::create;

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::DirBuilderExt;
    use std::path::Path;
    use std::{fs, io};

    /// Makes the folder and its parents. One that exists stays as it is.
    pub fn create(folder: &Path) -> io::Result<()> {
        fs::DirBuilder::new().mode(0o700).recursive(true).create(folder)
    }
}

/// Outside a user's own folder, as at `D:\`, what a new folder inherits lets every user read it.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library cannot set who may open a folder")]
mod windows {
    use std::os::windows::ffi::OsStrExt;
    use std::path::{self, Path};
    use std::{fs, io, ptr, slice};

    use windows_sys::Win32::Foundation::{HANDLE, LocalFree};
    use windows_sys::Win32::Security::Authorization::{
        ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1,
    };
    use windows_sys::Win32::Security::{
        GetTokenInformation, SECURITY_ATTRIBUTES, SECURITY_MAX_SID_SIZE, TOKEN_USER, TokenUser,
    };
    use windows_sys::Win32::Storage::FileSystem::CreateDirectoryW;

    /// `GetCurrentProcessToken()`, which Windows has only as an inline function.
    const OWN_TOKEN: HANDLE = ptr::without_provenance_mut((-4_isize).cast_unsigned());

    /// Makes the folder and its parents. One that exists stays as it is.
    pub fn create(folder: &Path) -> io::Result<()> {
        let folder = path::absolute(folder)?;
        fs::create_dir_all(folder.parent().unwrap_or(&folder))?;
        match create_with_access(&folder, &private_access()?) {
            Err(_) if folder.is_dir() => Ok(()),
            created => created,
        }
    }

    /// Returns, in SDDL, full access to a folder and its contents for this user, the system and administrators alone.
    fn private_access() -> io::Result<String> {
        Ok(format!("D:P(A;OICI;FA;;;{})(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)", user_id()?))
    }

    fn create_with_access(folder: &Path, sddl: &str) -> io::Result<()> {
        let folder: Vec<_> = folder.as_os_str().encode_wide().chain([0]).collect();
        let sddl: Vec<_> = sddl.encode_utf16().chain([0]).collect();
        let mut attributes =
            SECURITY_ATTRIBUTES { nLength: size_of::<SECURITY_ATTRIBUTES>() as u32, ..Default::default() };
        // SAFETY: both texts end in a zero, and the descriptor is freed after its one use.
        unsafe {
            check(ConvertStringSecurityDescriptorToSecurityDescriptorW(
                sddl.as_ptr(),
                SDDL_REVISION_1,
                &raw mut attributes.lpSecurityDescriptor,
                ptr::null_mut(),
            ))?;
            let created = check(CreateDirectoryW(folder.as_ptr(), &raw const attributes));
            LocalFree(attributes.lpSecurityDescriptor);
            created
        }
    }

    /// Returns the security identifier of the user who runs this process, such as `S-1-5-21-…-1001`.
    fn user_id() -> io::Result<String> {
        /// Room for a `TOKEN_USER`, and behind it the identifier that it points to.
        #[repr(C)]
        struct Answer(TOKEN_USER, [u8; SECURITY_MAX_SID_SIZE as usize]);

        let mut answer = Answer(TOKEN_USER::default(), [0; _]);
        let answer = &raw mut answer;
        let mut written = 0;
        let mut text = ptr::null_mut();
        // SAFETY: the answer has the size that is given. The text ends in a zero, and is freed after its one use.
        unsafe {
            check(GetTokenInformation(
                OWN_TOKEN,
                TokenUser,
                answer.cast(),
                size_of::<Answer>() as u32,
                &raw mut written,
            ))?;
            check(ConvertSidToStringSidW((*answer).0.User.Sid, &raw mut text))?;
            let length = (0..).take_while(|index| *text.add(*index) != 0).count();
            let id = String::from_utf16_lossy(slice::from_raw_parts(text, length));
            LocalFree(text.cast());
            Ok(id)
        }
    }

    fn check(outcome: i32) -> io::Result<()> {
        if outcome == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    }
}
