//! Keeping what is typed off the screen.

use std::io;
use std::mem::MaybeUninit;

/// While it lives, the terminal on standard input echoes nothing but line ends.
pub struct Unechoed(libc::termios);

impl Unechoed {
    pub fn new() -> io::Result<Self> {
        let mut original = MaybeUninit::uninit();
        // SAFETY: `tcgetattr` fills the structure, which is read only if it succeeded.
        let original = unsafe {
            if libc::tcgetattr(libc::STDIN_FILENO, original.as_mut_ptr()) != 0 {
                return Err(io::Error::last_os_error());
            }
            original.assume_init()
        };
        let mut quiet = original;
        quiet.c_lflag = quiet.c_lflag & !libc::ECHO | libc::ECHONL;
        set(&quiet).map(|()| Self(original))
    }
}

impl Drop for Unechoed {
    fn drop(&mut self) {
        _ = set(&self.0);
    }
}

fn set(settings: &libc::termios) -> io::Result<()> {
    // SAFETY: the reference is valid for the whole call.
    match unsafe { libc::tcsetattr(libc::STDIN_FILENO, libc::TCSANOW, settings) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
