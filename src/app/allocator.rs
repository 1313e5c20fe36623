//! Keeping glibc's allocator from holding on to memory for threads that only take turns.

/// Allows one pool of memory for each core, where glibc would make eight.
///
/// Blocking work moves among many threads, and what is freed in one pool cannot serve another. On the `memory`
/// benchmark this saves a tenth.
#[allow(unsafe_code)]
pub fn limit_arenas() {
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get());
    // SAFETY: `mallopt` takes no pointers, and no other thread allocates yet.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, cores.try_into().unwrap_or(libc::c_int::MAX)) };
}
